title: "Accuracy, speed and memory beside stock spaCy and Kiwi alone"
description: >
  `spacy project run all` trains stock spaCy on the bundle's data, measures every system in one run,
  and writes results.json, the tables of docs/results.md and the README's chart. It needs matplotlib,
  Linux or macOS, two idle cores and 8 GB of memory. Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  pipeline: "spacy_koref"
  downloads: "../assets/downloads"
  stock_ner_steps: 6000
  stock_parser_steps: 2500

workflows:
  all:
    - check
    - fetch
    - train-stock
    - measure
    - report

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../projects/check.py matplotlib"

  - name: fetch
    help: "Download the corpora at their pinned commits"
    script:
      - >-
        python -m spacy_koref.corpora.fetch ../projects/sources.json ${vars.downloads}
        klue-ner klue-dp kowiki

  - name: train-stock
    help: "Train spaCy's own parser and entity recognizer, with its config for efficiency"
    script:
      - >-
        python train_stock.py ${vars.downloads} training
        --ner-steps ${vars.stock_ner_steps} --parser-steps ${vars.stock_parser_steps}
    deps:
      - "${vars.downloads}/klue-ner"
    outputs:
      - "training/stock"

  - name: measure
    help: "Measure each system in a process of its own"
    script:
      - "python measure.py ${vars.downloads} training/stock results.json --pipeline ${vars.pipeline}"
    no_skip: true

  - name: report
    help: "Print the tables and draw the chart"
    script:
      - "python report.py results.json --chart ../docs/images/speed.svg"
    no_skip: true
