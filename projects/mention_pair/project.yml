title: "The mention-pair SVM, beside the pointer model"
description: >
  The experiment of Choi, Park and Lee (2015) on ECMT and KoCoNovel: five-fold cross-validation
  with gold and with rule-based mentions. `spacy project run all` writes scores.json and prints
  the table of docs/mention-pair.md. Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  # The pipeline that gives token vectors, the parse and the entities.
  base: "spacy_koref"
  downloads: "../../assets/downloads"
  corpus: "corpus"
  scores: "scores.json"
  folds: 5
  # For each fold. configs/coref_pointer.cfg trains for longer.
  pointer_steps: 250

workflows:
  all:
    - fetch
    - convert
    - cross-validate
    - table

commands:
  - name: fetch
    help: "Download the two corpora at their pinned commits"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} ecmt koconovel"

  - name: convert
    help: "Convert the corpora to .spacy files, a folder for each"
    script:
      - >-
        python -m spacy_koref.corpora.convert conllu ${vars.downloads}/ecmt/train.conllu
        ${vars.corpus}/ecmt/train.spacy --scope names --trim-particles --drop-syntax
      - >-
        python -m spacy_koref.corpora.convert conllu ${vars.downloads}/ecmt/dev.conllu
        ${vars.corpus}/ecmt/dev.spacy --scope names --trim-particles --drop-syntax
      - >-
        python -m spacy_koref.corpora.convert koconovel ${vars.downloads}/koconovel
        ${vars.corpus}/koconovel/all.spacy
    deps:
      - "${vars.downloads}/ecmt"
      - "${vars.downloads}/koconovel"
    outputs:
      - "${vars.corpus}/ecmt"
      - "${vars.corpus}/koconovel"

  - name: cross-validate
    help: "Train and score both models on every fold"
    script:
      - >-
        python scripts/cross_validate.py ${vars.corpus} ${vars.scores} --base ${vars.base}
        --folds ${vars.folds} --pointer-steps ${vars.pointer_steps}
    deps:
      - "${vars.corpus}/ecmt"
      - "${vars.corpus}/koconovel"

  - name: table
    help: "Print the scores as a Markdown table"
    script:
      - "python scripts/table.py ${vars.scores}"
    deps:
      - "${vars.scores}"
