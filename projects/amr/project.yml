title: "Korean AMR parsing: iterative inference, STOG and our default"
description: >
  The experiment of Min, Na, Choe and Kim (2020) on the published split of the Korean AMR corpus.
  `spacy project run all` writes scores.json and prints the table of docs/amr.md. Set KOREF_CORPORA
  to use a local copy of the corpus.

vars:
  # The pipeline that gives token vectors, the parse and the entities.
  base: "spacy_koref"
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  downloads: "../../assets/downloads"
  corpus: "corpus"
  training: "training"
  scores: "scores.json"

workflows:
  all:
    - fetch
    - convert
    - train-default
    - train-stog
    - train-iterative
    - evaluate
    - table

commands:
  - name: fetch
    help: "Download the corpus at its pinned commit"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} korean-amr"

  - name: convert
    help: "Convert the three splits to .spacy files"
    script:
      - >-
        python -m spacy_koref.corpora.convert penman ${vars.downloads}/korean-amr/train.txt
        ${vars.corpus}/train.spacy
      - >-
        python -m spacy_koref.corpora.convert penman ${vars.downloads}/korean-amr/dev.txt
        ${vars.corpus}/dev.spacy
      - >-
        python -m spacy_koref.corpora.convert penman ${vars.downloads}/korean-amr/test.txt
        ${vars.corpus}/test.spacy
    deps:
      - "${vars.downloads}/korean-amr"
    outputs:
      - "${vars.corpus}"

  - name: train-default
    help: "Train the bundle's parser"
    script:
      - >-
        python -m spacy train ../../configs/amr.cfg -o ${vars.training}/default
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/amr.cfg"
      - "${vars.corpus}"
    outputs:
      - "${vars.training}/default/model-best"

  - name: train-stog
    help: "Train STOG"
    script:
      - >-
        python -m spacy train ../../configs/amr_stog.cfg -o ${vars.training}/stog
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/amr_stog.cfg"
      - "${vars.corpus}"
    outputs:
      - "${vars.training}/stog/model-best"

  - name: train-iterative
    help: "Train iterative inference with 1 to 5 rounds"
    script:
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o ${vars.training}/iterative-1
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 1
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o ${vars.training}/iterative-2
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 2
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o ${vars.training}/iterative-3
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 3
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o ${vars.training}/iterative-4
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 4
      - >-
        python -m spacy train ../../configs/amr_iterative.cfg -o ${vars.training}/iterative-5
        --paths.train ${vars.corpus}/train.spacy --paths.dev ${vars.corpus}/dev.spacy
        --paths.base ${vars.base} --gpu-id ${vars.gpu} --components.amr.model.rounds 5
    deps:
      - "../../configs/amr_iterative.cfg"
      - "${vars.corpus}"
    outputs:
      - "${vars.training}/iterative-1/model-best"
      - "${vars.training}/iterative-2/model-best"
      - "${vars.training}/iterative-3/model-best"
      - "${vars.training}/iterative-4/model-best"
      - "${vars.training}/iterative-5/model-best"

  - name: evaluate
    help: "Score every trained model on dev and test, from raw text"
    script:
      - >-
        python scripts/evaluate.py ${vars.training} ${vars.corpus} ${vars.scores}
        --gpu-id ${vars.gpu}
    deps:
      - "${vars.training}"
      - "${vars.corpus}"
    outputs:
      - "${vars.scores}"

  - name: table
    help: "Print our scores beside the paper's, as a Markdown table"
    script:
      - "python scripts/table.py ${vars.scores}"
    deps:
      - "${vars.scores}"
    no_skip: true
