title: "Korean AMR parsing: iterative inference, STOG and our default"
description: >
  The experiment of Min, Na, Choe and Kim (2020) on the published split of the Korean AMR corpus.
  `spacy project run all` writes scores.json and prints the table of docs/amr.md. Set KOREF_CORPORA
  to use a local copy of the corpus.

vars:
  # The pipeline that gives token vectors, the parse and the entities.
  base: "spacy_koref"
  # For the paper's setting: a model of the Hugging Face hub, or a folder. It needs the extra
  # `transformers`.
  transformer: "FacebookAI/xlm-roberta-base"
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  downloads: "../../assets/downloads"
  scores: "scores.json"

workflows:
  all:
    - check
    - fetch
    - convert
    - train-default
    - train-stog
    - train-iterative
    - train-transformer
    - evaluate
    - table

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../check.py spacy-transformers"

  - name: fetch
    help: "Download the corpus at its pinned commit"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} korean-amr"

  - name: convert
    help: "Convert the three splits to .spacy files"
    script:
      - >-
        python -m spacy_koref.corpora.convert penman ${vars.downloads}/korean-amr/train.txt
        corpus/train.spacy
      - >-
        python -m spacy_koref.corpora.convert penman ${vars.downloads}/korean-amr/dev.txt
        corpus/dev.spacy
      - >-
        python -m spacy_koref.corpora.convert penman ${vars.downloads}/korean-amr/test.txt
        corpus/test.spacy
    deps:
      - "${vars.downloads}/korean-amr"
    outputs:
      - "corpus"

  - name: train-default
    help: "Train the default architecture, as five networks"
    script:
      - >-
        python -m spacy train ../../configs/amr.cfg -o training/default
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/amr.cfg"
      - "corpus"
    outputs:
      - "training/default/model-best"

  - name: train-stog
    help: "Train STOG"
    script:
      - >-
        python -m spacy train ../../configs/amr_stog.cfg -o training/stog
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/amr_stog.cfg"
      - "corpus"
    outputs:
      - "training/stog/model-best"

  - name: train-iterative
    help: "Train iterative inference with 1 to 5 rounds"
    script:
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o training/iterative-1
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 1
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o training/iterative-2
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 2
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o training/iterative-3
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 3
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o training/iterative-4
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 4
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o training/iterative-5
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 5
    deps:
      - "../../configs/amr_iterative.cfg"
      - "corpus"
    outputs:
      - "training/iterative-1/model-best"
      - "training/iterative-2/model-best"
      - "training/iterative-3/model-best"
      - "training/iterative-4/model-best"
      - "training/iterative-5/model-best"

  - name: train-transformer
    help: "Train STOG and iterative inference on a frozen transformer"
    script:
      - >-
        python -m spacy train ../../configs/transformer/amr_stog.cfg
        -o training/stog-transformer --vars.transformer ${vars.transformer}
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu}
      - >-
        python -m spacy train ../../configs/transformer/amr_iterative.cfg
        -o training/iterative-4-transformer --vars.transformer ${vars.transformer}
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/transformer/amr_stog.cfg"
      - "../../configs/transformer/amr_iterative.cfg"
      - "corpus"
    outputs:
      - "training/stog-transformer/model-best"
      - "training/iterative-4-transformer/model-best"

  - name: evaluate
    help: "Score every trained model on dev and test, from raw text. Other rows stay as they are"
    script:
      - >-
        python scripts/evaluate.py training corpus ${vars.scores}
        --gpu-id ${vars.gpu}
    deps:
      - "training"
      - "corpus"
    outputs:
      - "${vars.scores}"

  - name: table
    help: "Print our scores beside the paper's, as a Markdown table"
    script:
      - "python scripts/table.py ${vars.scores}"
    deps:
      - "${vars.scores}"
    no_skip: true
