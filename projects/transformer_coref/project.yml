title: "Korean coreference with a transformer"
description: >
  The default resolver on ECMT and KoCoNovel, with and without a transformer beside its small
  encoder. `spacy project run all` writes scores.json and prints the table of docs/transformers.md.
  Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  # A model of the Hugging Face hub, or a folder. It needs the extra `transformers`.
  transformer: "FacebookAI/xlm-roberta-base"
  # The hidden states that are mixed, and how many top layers learn: 0 freezes the model.
  layers: "[5,8]"
  trained_layers: 0
  # The pipeline that gives token vectors, the parse, the entities and the mentions.
  base: "spacy_koref"
  steps: 400
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  configs: "../../configs"
  downloads: "../../assets/downloads"
  scores: "scores.json"

workflows:
  all:
    - check
    - fetch
    - convert
    - train-small
    - train-transformer
    - evaluate
    - table

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../check.py spacy-transformers"

  - name: fetch
    help: "Download the two corpora at their pinned commits"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} ecmt koconovel"

  - name: convert
    help: "Convert the corpora as the bundle's project does"
    script:
      - >-
        python -m spacy_koref.corpora.convert conllu ${vars.downloads}/ecmt/train.conllu
        corpus/train/ecmt.spacy --scope names --trim-particles --drop-syntax
      - >-
        python -m spacy_koref.corpora.convert conllu ${vars.downloads}/ecmt/dev.conllu
        corpus/dev/ecmt.spacy --scope names --trim-particles --drop-syntax
      - >-
        python -m spacy_koref.corpora.convert koconovel ${vars.downloads}/koconovel/train
        corpus/train/koconovel.spacy
      - >-
        python -m spacy_koref.corpora.convert koconovel ${vars.downloads}/koconovel/dev
        corpus/dev/koconovel.spacy
    deps:
      - "${vars.downloads}/ecmt"
      - "${vars.downloads}/koconovel"
    outputs:
      - "corpus"

  - name: train-small
    help: "Train the resolver on the small encoder alone"
    script:
      - >-
        python -m spacy train ${vars.configs}/coref.cfg -o training/small --gpu-id ${vars.gpu}
        --paths.train corpus/train --paths.dev corpus/dev --paths.base ${vars.base}
        --training.max_steps ${vars.steps} --training.eval_frequency ${vars.steps}
    deps:
      - "${vars.configs}/coref.cfg"
      - "corpus"
    outputs:
      - "training/small/model-last"

  - name: train-transformer
    help: "Train the resolver with the transformer beside it, and the same optimizer"
    script:
      - >-
        python -m spacy train ${vars.configs}/transformer/coref.cfg -o training/transformer
        --gpu-id ${vars.gpu} --paths.train corpus/train --paths.dev corpus/dev
        --paths.base ${vars.base} --vars.transformer ${vars.transformer}
        --training.max_steps ${vars.steps} --training.eval_frequency ${vars.steps}
        --training.optimizer.use_averages true --training.optimizer.learn_rate.initial_rate 0.004
        --components.coref.model.tok2vec.learn_rate_scale 0.01
        --components.coref.model.tok2vec.layers ${vars.layers}
        --components.coref.model.tok2vec.trained_layers ${vars.trained_layers}
        --components.coref.model.tok2vec.save_base false
    deps:
      - "${vars.configs}/transformer/coref.cfg"
      - "corpus"
    outputs:
      - "training/transformer/model-last"

  - name: evaluate
    help: "Score every trained model from raw text. The rows of other models stay as they are"
    script:
      - >-
        python scripts/evaluate.py training corpus/dev ${vars.scores} --base ${vars.base}
        --gpu-id ${vars.gpu}
    deps:
      - "training"
      - "corpus"
    outputs:
      - "${vars.scores}"

  - name: table
    help: "Print the scores as a Markdown table"
    script:
      - "python scripts/table.py ${vars.scores}"
    deps:
      - "${vars.scores}"
    no_skip: true
