title: "Accuracy, speed and memory beside stock spaCy, Kiwi alone and the first release"
description: >
  `spacy project run all` trains stock spaCy on the bundle's data, measures every system in one run,
  and writes results.json, the tables of docs/results.md and the README's chart. It needs the extra
  `projects`, a clone with its history, Linux or macOS, two idle cores and 16 GB of memory.
  Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  pipeline: "spacy_koref"
  downloads: "../assets/downloads"
  release: "191c27a"
  stock_ner_steps: 4000
  stock_parser_steps: 2500
  # To time a stock spaCy of fewer steps and keep its scores: "--stock-scores results.json"
  options: ""

workflows:
  all:
    - check
    - fetch
    - train-stock
    - install-release
    - measure
    - report

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../projects/check.py matplotlib spacy-transformers"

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

  - name: install-release
    help: "Install the first release into a folder of its own"
    script:
      - "git -C .. archive --output benchmarks/training/release.tar ${vars.release}"
      - "python -m pip install --quiet --no-deps --upgrade --target training/release training/release.tar"
    outputs:
      - "training/release"

  - name: measure
    help: "Measure each system in a process of its own"
    script:
      - >-
        python measure.py ${vars.downloads} training/stock training/release results.json
        --pipeline ${vars.pipeline} ${vars.options}
    no_skip: true

  - name: report
    help: "Print the tables and draw the chart"
    script:
      - "python report.py results.json --chart ../docs/images/speed.svg"
    no_skip: true
