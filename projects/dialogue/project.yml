title: "Mentions and coreference in English dialogue"
description: >
  The experiment of Kim, Kim, Park and Kim on the CODI-CRAC 2021 test sets, with our default
  resolver as a further row. `spacy project run all` writes scores.json and prints the tables of
  docs/dialogue-experiment.md. Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  # The paper's encoder. The committed scores are those of FacebookAI/roberta-base.
  transformer: "google/electra-base-discriminator"
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  # Folders of .CONLLUA files, for those who hold the licences. Switchboard's has train and test.
  switchboard: ""
  arrau: ""
  downloads: "../../assets/downloads"
  scores: "scores.json"

workflows:
  all:
    - check
    - fetch
    - convert
    - train-mentions
    - tune-mentions
    - train-pointer
    - train-ranker
    - evaluate
    - table

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../check.py spacy-transformers"

  - name: fetch
    help: "Download the corpora at their pinned commits"
    script:
      - >-
        python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads}
        codi-crac gum-spoken gum-more

  - name: convert
    help: "Convert the corpora to .spacy files, and take a dev set from the training files"
    script:
      - >-
        python scripts/convert.py ${vars.downloads} corpus
        '--switchboard=${vars.switchboard}' '--arrau=${vars.arrau}'
    deps:
      - "${vars.downloads}/codi-crac"
      - "${vars.downloads}/gum-spoken"
      - "${vars.downloads}/gum-more"
    outputs:
      - "corpus"

  - name: train-mentions
    help: "Train the bracket tagger"
    script:
      - >-
        python -m spacy train ../../configs/dialogue_mentions.cfg -o training/first-mentions
        --paths.train corpus/pieces --paths.dev corpus/dev
        --vars.transformer ${vars.transformer} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/dialogue_mentions.cfg"
      - "corpus"
    outputs:
      - "training/first-mentions/model-best"

  - name: tune-mentions
    help: "Train it further, on the dialogues and little else"
    script:
      - >-
        python -m spacy train configs/tune_mentions.cfg -o training/mentions
        --paths.train corpus/pieces --paths.dev corpus/dev
        --paths.base training/first-mentions/model-best --gpu-id ${vars.gpu}
    deps:
      - "configs/tune_mentions.cfg"
      - "training/first-mentions/model-best"
    outputs:
      - "training/mentions/model-best"

  - name: train-pointer
    help: "Train the pointer network as the paper has it, and with our attention"
    script:
      - >-
        python -m spacy train ../../configs/dialogue_pointer.cfg -o training/pointer
        --paths.train corpus/train --paths.dev corpus/dev
        --paths.base training/mentions/model-best
        --vars.transformer ${vars.transformer} --gpu-id ${vars.gpu}
        --components.coref.model.first_match false --components.coref.model.by_chain false
      - >-
        python -m spacy train ../../configs/dialogue_pointer.cfg -o training/first-match
        --paths.train corpus/train --paths.dev corpus/dev
        --paths.base training/mentions/model-best
        --vars.transformer ${vars.transformer} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/dialogue_pointer.cfg"
      - "corpus"
      - "training/mentions/model-best"
    outputs:
      - "training/pointer/model-best"
      - "training/first-match/model-best"

  - name: train-ranker
    help: "Train our default resolver"
    script:
      - >-
        python -m spacy train ../../configs/dialogue_ranker.cfg -o training/ranker
        --paths.train corpus/train --paths.dev corpus/dev
        --paths.base training/mentions/model-best
        --vars.transformer ${vars.transformer} --gpu-id ${vars.gpu}
    deps:
      - "../../configs/dialogue_ranker.cfg"
      - "corpus"
      - "training/mentions/model-best"
    outputs:
      - "training/ranker/model-best"

  - name: evaluate
    help: "Score the trained models on the test sets: gold tokens, exact match, singletons counted"
    script:
      - >-
        python scripts/evaluate.py training corpus/test ${vars.scores}
        --gpu-id ${vars.gpu}
    deps:
      - "training"
      - "corpus"
    outputs:
      - "${vars.scores}"

  - name: table
    help: "Print our scores beside the paper's, as Markdown tables"
    script:
      - "python scripts/table.py ${vars.scores}"
    deps:
      - "${vars.scores}"
    no_skip: true
