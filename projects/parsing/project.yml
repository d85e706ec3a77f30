title: "Dependency parsing: the pointer paper's table, and UD Korean GSD"
description: >
  The experiment of Park and Lee (2016) on KLUE-DP, and UD Korean GSD with the small encoder and
  with a transformer. `spacy project run all` writes scores.json and prints the tables of
  docs/parsing.md. Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  # A model of the Hugging Face hub, or a folder. It needs the extra `transformers`.
  transformer: "FacebookAI/xlm-roberta-base"
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  # 13 epochs.
  klue_steps: 400
  ud_steps: 500
  ud_transformer_steps: 1000
  distil_steps: 2000
  configs: "../../configs"
  downloads: "../../assets/downloads"
  scores: "scores.json"

workflows:
  all:
    - check
    - fetch
    - convert
    - train-klue
    - train-ud
    - train-ud-transformer
    - label-sentences
    - distil-ud
    - evaluate
    - table

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../check.py spacy-transformers"

  - name: fetch
    help: "Download the two treebanks at their pinned commits"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} klue-dp ud-korean-gsd"

  - name: convert
    help: "Convert the treebanks to .spacy files"
    script:
      - "python scripts/convert.py ${vars.downloads} corpus"
    deps:
      - "${vars.downloads}/klue-dp"
      - "${vars.downloads}/ud-korean-gsd"
    outputs:
      - "corpus"

  - name: train-klue
    help: "Train the six pointer networks and the biaffine parser on KLUE-DP"
    script:
      - >-
        python scripts/train_klue.py ${vars.configs} corpus/klue-dp training/klue-dp
        --steps ${vars.klue_steps} --gpu-id ${vars.gpu}
    deps:
      - "${vars.configs}/parser_pointer.cfg"
      - "${vars.configs}/parser_biaffine.cfg"
      - "corpus/klue-dp"
    outputs:
      - "training/klue-dp"

  - name: train-ud
    help: "Train a parser with UD labels on the small encoder"
    script:
      - >-
        python -m spacy train ${vars.configs}/parser_ud.cfg -o training/ud-korean-gsd/small
        --paths.train corpus/ud-korean-gsd/train.spacy --paths.dev corpus/ud-korean-gsd/dev.spacy
        --training.max_steps ${vars.ud_steps} --gpu-id ${vars.gpu}
    deps:
      - "${vars.configs}/parser_ud.cfg"
      - "corpus/ud-korean-gsd"
    outputs:
      - "training/ud-korean-gsd/small/model-best"

  - name: train-ud-transformer
    help: "Train a parser with UD labels on a frozen transformer"
    script:
      - >-
        python -m spacy train ${vars.configs}/transformer/parser_ud.cfg
        -o training/ud-korean-gsd/transformer --vars.transformer ${vars.transformer}
        --paths.train corpus/ud-korean-gsd/train.spacy --paths.dev corpus/ud-korean-gsd/dev.spacy
        --training.max_steps ${vars.ud_transformer_steps} --gpu-id ${vars.gpu}
    deps:
      - "${vars.configs}/transformer/parser_ud.cfg"
      - "corpus/ud-korean-gsd"
    outputs:
      - "training/ud-korean-gsd/transformer/model-best"

  - name: label-sentences
    help: "Give KLUE-NER's sentences the transformer's trees"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} klue-ner"
      - >-
        python scripts/label_sentences.py training/ud-korean-gsd/transformer/model-best
        ${vars.downloads}/klue-ner/train.tsv corpus/ud-korean-gsd training/silver --gpu-id ${vars.gpu}
    deps:
      - "training/ud-korean-gsd/transformer/model-best"
    outputs:
      - "training/silver"

  - name: distil-ud
    help: "Train the small encoder further, on those trees and the treebank"
    script:
      - >-
        python -m spacy train ${vars.configs}/parser_ud.cfg -o training/ud-korean-gsd/distilled
        --paths.train training/silver --paths.dev corpus/ud-korean-gsd/dev.spacy
        --paths.base training/ud-korean-gsd/small/model-best
        --corpora.train.corpus.repeat '{"gold":2}'
        --training.max_steps ${vars.distil_steps} --gpu-id ${vars.gpu}
    deps:
      - "${vars.configs}/parser_ud.cfg"
      - "training/ud-korean-gsd/small/model-best"
      - "training/silver"
    outputs:
      - "training/ud-korean-gsd/distilled/model-best"

  - name: evaluate
    help: "Score every trained model. The rows of other models stay as they are"
    script:
      - "python scripts/evaluate.py training corpus ${vars.scores} --gpu-id ${vars.gpu}"
    deps:
      - "training"
      - "corpus"
    outputs:
      - "${vars.scores}"

  - name: table
    help: "Print our scores beside the published ones, as Markdown tables"
    script:
      - "python scripts/table.py ${vars.scores}"
    deps:
      - "${vars.scores}"
    no_skip: true
