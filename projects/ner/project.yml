title: "Named entities: the LSTM-CRF and the Stack-LSTM"
description: >
  The experiment of Lample et al. (2016) on CoNLL-2003 English. `spacy project run all` trains both
  models, adds their scores to scores.json and prints the tables of docs/entities.md. The workflows
  `ablations` and `korean` add rows, and `own` takes other CoNLL-2002 or CoNLL-2003 files.
  Set KOREF_CORPORA to use a local copy of the corpora.

vars:
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  # The data. `name` keeps one corpus's files and scores apart from another's.
  name: "conll2003"
  lang: "en"
  train: "../../assets/downloads/conll2003/train.txt"
  dev: "../../assets/downloads/conll2003/dev.txt"
  test: "../../assets/downloads/conll2003/test.txt"
  # A pipeline with word vectors: a folder, or a name that `spacy download` knows.
  # The committed scores are with two tables joined, as docs/entities.md shows.
  vectors: "en_core_web_lg"
  # At least the number of distinct words in the training file.
  word_rows: 25000
  # The paper's ablations. Set `suffix` too, so that the run has a folder and a row of its own.
  pretrained: true
  characters: true
  crf: true
  dropout: 0.35
  suffix: ""
  # Steps must be a multiple of eval_frequency, or the last ones are never evaluated.
  crf_steps: 2400
  stack_steps: 2400
  eval_frequency: 1200
  # For KLUE-NER.
  short_steps: 300
  downloads: "../../assets/downloads"
  scores: "scores.json"

workflows:
  all:
    - fetch
    - vectors
    - convert
    - train-lstm-crf
    - train-stack-lstm
    - evaluate
    - table
  own:
    - vectors
    - convert
    - train-lstm-crf
    - train-stack-lstm
    - evaluate
    - table
  ablations:
    - fetch
    - vectors
    - convert
    - train-ablations
    - evaluate
    - table
  korean:
    - fetch-korean
    - train-korean
    - evaluate
    - table

commands:
  - name: fetch
    help: "Download CoNLL-2003 English at its pinned commit"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} conll2003"

  - name: vectors
    help: "Download the word vectors, unless they are there"
    script:
      - "python scripts/vectors.py ${vars.vectors}"

  - name: convert
    help: "Convert the three splits to .spacy files, with the corpus's own tokens"
    script:
      - >-
        python scripts/convert.py ${vars.train} ${vars.dev} ${vars.test}
        corpus/${vars.name}
    outputs:
      - "corpus/${vars.name}"
    no_skip: true

  - name: train-lstm-crf
    help: "Train the LSTM-CRF"
    script:
      - >-
        python -m spacy train configs/lstm_crf.cfg
        -o training/${vars.name}/lstm-crf${vars.suffix} --gpu-id ${vars.gpu}
        --paths.train corpus/${vars.name}/train.spacy
        --paths.dev corpus/${vars.name}/dev.spacy
        --paths.vectors ${vars.vectors} --nlp.lang ${vars.lang}
        --training.max_steps ${vars.crf_steps} --training.eval_frequency ${vars.eval_frequency}
        --components.ner.model.tok2vec.word_rows ${vars.word_rows}
        --components.ner.model.tok2vec.pretrained ${vars.pretrained}
        --components.ner.model.tok2vec.characters ${vars.characters}
        --components.ner.model.tok2vec.dropout ${vars.dropout}
        --components.ner.model.crf ${vars.crf}
    deps:
      - "configs/lstm_crf.cfg"
      - "corpus/${vars.name}"
    outputs:
      - "training/${vars.name}/lstm-crf${vars.suffix}/model-best"

  - name: train-stack-lstm
    help: "Train the Stack-LSTM"
    script:
      - >-
        python -m spacy train configs/stack_lstm.cfg
        -o training/${vars.name}/stack-lstm${vars.suffix} --gpu-id ${vars.gpu}
        --paths.train corpus/${vars.name}/train.spacy
        --paths.dev corpus/${vars.name}/dev.spacy
        --paths.vectors ${vars.vectors} --nlp.lang ${vars.lang}
        --training.max_steps ${vars.stack_steps} --training.eval_frequency ${vars.eval_frequency}
        --components.ner.model.tok2vec.word_rows ${vars.word_rows}
        --components.ner.model.tok2vec.pretrained ${vars.pretrained}
        --components.ner.model.tok2vec.characters ${vars.characters}
        --components.ner.model.tok2vec.dropout ${vars.dropout}
    deps:
      - "configs/stack_lstm.cfg"
      - "corpus/${vars.name}"
    outputs:
      - "training/${vars.name}/stack-lstm${vars.suffix}/model-best"

  - name: train-ablations
    help: "Train the LSTM-CRF without each of four parts"
    script:
      - >-
        python scripts/ablate.py configs/lstm_crf.cfg corpus/${vars.name}
        training/${vars.name} --vectors ${vars.vectors} --lang ${vars.lang}
        --word-rows ${vars.word_rows} --steps ${vars.crf_steps} --gpu-id ${vars.gpu}
    deps:
      - "configs/lstm_crf.cfg"
      - "corpus/${vars.name}"
    outputs:
      - "training/${vars.name}/no-characters/model-best"

  - name: fetch-korean
    help: "Download KLUE-NER and convert it"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} klue-ner"
      - >-
        python -m spacy_koref.corpora.convert klue-ner ${vars.downloads}/klue-ner/train.tsv
        corpus/klue-ner/train.spacy
      - >-
        python -m spacy_koref.corpora.convert klue-ner ${vars.downloads}/klue-ner/dev.tsv
        corpus/klue-ner/dev.spacy
    outputs:
      - "corpus/klue-ner"

  - name: train-korean
    help: "Train both models briefly on KLUE-NER, over the morpheme encoder"
    script:
      - >-
        python -m spacy train ../../configs/ner.cfg -o training/klue-ner/lstm-crf
        --paths.train corpus/klue-ner/train.spacy
        --paths.dev corpus/klue-ner/dev.spacy --gpu-id ${vars.gpu}
        --training.max_steps ${vars.short_steps} --training.eval_frequency ${vars.short_steps}
      - >-
        python -m spacy train ../../configs/ner_stack_lstm.cfg
        -o training/klue-ner/stack-lstm
        --paths.train corpus/klue-ner/train.spacy
        --paths.dev corpus/klue-ner/dev.spacy --gpu-id ${vars.gpu}
        --training.max_steps ${vars.short_steps} --training.eval_frequency ${vars.short_steps}
    deps:
      - "../../configs/ner.cfg"
      - "../../configs/ner_stack_lstm.cfg"
      - "corpus/klue-ner"
    outputs:
      - "training/klue-ner/lstm-crf/model-best"
      - "training/klue-ner/stack-lstm/model-best"

  - name: evaluate
    help: "Record the scores of every trained model; other rows of the scores file are kept"
    script:
      - >-
        python scripts/evaluate.py training corpus ${vars.scores}
        --gpu-id ${vars.gpu}

  - name: table
    help: "Print our scores beside the paper's, as Markdown tables"
    script:
      - "python scripts/table.py ${vars.scores}"
