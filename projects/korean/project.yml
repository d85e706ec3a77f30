title: "The bundled Korean pipeline"
description: >
  `spacy project run all` fetches the corpora, trains the pipeline in stages, scores it and packages
  it. Set KOREF_CORPORA to use a local copy of the corpora. `spacy project run install` then makes
  the result the pipeline that `spacy.load("spacy_koref")` gives. `large` and `install-large` do the
  same for the large pipeline, which builds on the installed default one.

vars:
  gpu: -1
  configs: "../../configs"
  downloads: "../../assets/downloads"
  modern: "../../assets/modern"
  # The base of the teachers and of the large pipeline: a model of the Hugging Face hub, or
  # a folder. It needs the extra `transformers`.
  transformer: "FacebookAI/xlm-roberta-base"
  revision: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
  # The pipeline that the large one builds on, and where its encoder's parts begin and end. The
  # transformer's part is its hidden size plus 96.
  default: "../../spacy_koref/pretrained/pipeline"
  small_start: 864
  kiwi_start: 1184
  width: 1280
  large_parser_steps: 2000
  large_ner_steps: 2400
  large_coref_steps: 5000
  large_tuning_steps: 2000
  syntax_steps: 3000
  teacher_steps: 600
  distil_steps: 2000
  coref_steps: 6500
  amr_teacher_steps: 1200
  amr_steps: 4000
  # How many sentences of each other corpus the AMR teacher labels.
  amr_sentences: 5000
  ner_steps: 400
  pattern_steps: 1000
  pattern_rows: 262144
  # How many of Kiwi's morpheme vectors the encoder stores.
  vector_rows: 75000
  # What `spacy package` builds: wheel, sdist or none.
  build: "wheel"

directories: ["packages"]

workflows:
  all:
    - check
    - fetch
    - convert
    - train-syntax
    - train-teacher
    - add-trees
    - distil
    - settle-dates
    - tune-ner
    - train-patterns
    - train-coref
    - train-amr-teacher
    - train-amr
    - assemble
    - evaluate
    - package
  large:
    - check
    - fetch
    - convert
    - widen
    - settle-dates
    - train-large-parser
    - train-large-ner
    - train-large-coref
    - tune-large-coref
    - assemble-large
    - evaluate-large

commands:
  - name: check
    help: "Check that the packages which later steps need are installed"
    script:
      - "python ../check.py spacy-transformers --build ${vars.build}"

  - name: fetch
    help: "Download the corpora at their pinned commits"
    script:
      - >-
        python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads}
        klue-ner klue-dp ecmt koconovel korean-amr
      - "python -m spacy_koref.corpora.restore ${vars.modern} ${vars.downloads}/modern"

  - name: convert
    help: "Convert the corpora to .spacy files, and report what does not fit our tokens"
    script:
      - "python scripts/convert.py ${vars.downloads} corpus"
      - >-
        python -m spacy_koref.corpora.synthetic.swapped_names corpus/syntax/train/klue-ner.spacy
        corpus/syntax/train/swapped-names.spacy
    deps:
      - "${vars.downloads}"
    outputs:
      - "corpus/syntax"
      - "corpus/coref/dev"
      - "corpus/coref/test"
      - "corpus/amr"

  - name: train-syntax
    help: "Train the encoder with the parser and the entity tagger"
    script:
      - >-
        python -m spacy train ${vars.configs}/syntax.cfg --output training/syntax --gpu-id ${vars.gpu}
        --paths.train corpus/syntax/train --paths.dev corpus/syntax/dev
        --training.max_steps ${vars.syntax_steps}
        --components.tok2vec.model.vector_rows ${vars.vector_rows}
    deps:
      - "${vars.configs}/syntax.cfg"
      - "corpus/syntax"
    outputs:
      - "training/syntax/model-best"

  - name: train-teacher
    help: "Train a parser on a transformer"
    script:
      - >-
        python -m spacy train configs/teacher.cfg --output training/teacher --gpu-id ${vars.gpu}
        --paths.train corpus/syntax/train/klue-dp.spacy --paths.dev corpus/syntax/dev/klue-dp.spacy
        --vars.transformer ${vars.transformer} --training.max_steps ${vars.teacher_steps}
        --components.parser.model.tok2vec.beside.vector_rows ${vars.vector_rows}
    deps:
      - "configs/teacher.cfg"
      - "corpus/syntax"
    outputs:
      - "training/teacher/model-best"

  - name: add-trees
    help: "Copy the training data, with the teacher's trees on the entity corpus"
    script:
      - >-
        python scripts/add_trees.py training/teacher/model-best corpus/syntax corpus/distil
        --gpu-id ${vars.gpu}
    deps:
      - "training/teacher/model-best"
      - "corpus/syntax"
    outputs:
      - "corpus/distil"

  - name: distil
    help: "Train the encoder, the parser and the entity tagger further on that copy"
    script:
      - >-
        python -m spacy train configs/distil.cfg --output training/distil --gpu-id ${vars.gpu}
        --paths.train corpus/distil --paths.dev corpus/syntax/dev
        --paths.base training/syntax/model-best --training.max_steps ${vars.distil_steps}
    deps:
      - "configs/distil.cfg"
      - "corpus/distil"
      - "training/syntax/model-best"
    outputs:
      - "training/distil/model-best"

  - name: tune-ner
    help: "Train the entity tagger on consistent dates, and on names that the encoder has not met"
    script:
      - >-
        python -m spacy_koref.corpora.synthetic.swapped_names corpus/entities/klue-ner.spacy
        corpus/entities/swapped-names.spacy --copies 1 --seed 7
      - >-
        python -m spacy train configs/entities.cfg --output training/entities --gpu-id ${vars.gpu}
        --paths.train corpus/entities --paths.dev corpus/syntax/dev/klue-ner.spacy
        --paths.base training/distil/model-best --training.max_steps ${vars.ner_steps}
    deps:
      - "configs/entities.cfg"
      - "training/distil/model-best"
    outputs:
      - "training/entities/model-best"

  - name: train-patterns
    help: "Give the entity tagger a table of patterns, and train it"
    script:
      - >-
        python scripts/add_patterns.py training/entities/model-best training/empty-patterns
        --rows ${vars.pattern_rows}
      # With this eps and beta2, Adam does not blow up the small gradients of rare patterns.
      - >-
        python -m spacy train configs/entities.cfg --output training/patterns --gpu-id ${vars.gpu}
        --paths.train corpus/entities --paths.dev corpus/syntax/dev/klue-ner.spacy
        --paths.base training/empty-patterns --training.max_steps ${vars.pattern_steps}
        --training.eval_frequency ${vars.pattern_steps}
        --training.optimizer.learn_rate.initial_rate 0.005
        --training.optimizer.eps 0.0004 --training.optimizer.beta2 0.9999
    deps:
      - "configs/entities.cfg"
      - "training/entities/model-best"
    outputs:
      - "training/patterns/model-best"

  - name: train-coref
    help: "Train the resolver, and with it the mention tagger, on the frozen encoder"
    script:
      - >-
        python -m spacy train ${vars.configs}/coref_joint.cfg --output training/coref
        --gpu-id ${vars.gpu} --paths.train corpus/coref/train --paths.dev corpus/coref/dev
        --paths.base training/distil/model-best --paths.entities training/patterns/model-best
        --training.max_steps ${vars.coref_steps}
    deps:
      - "${vars.configs}/coref_joint.cfg"
      - "corpus/coref"
      - "training/distil/model-best"
      - "training/patterns/model-best"
    outputs:
      - "training/coref/model-last"

  - name: train-amr-teacher
    help: "Train several AMR networks on a transformer"
    script:
      - >-
        python -m spacy train configs/amr_teacher.cfg --output training/amr-teacher
        --gpu-id ${vars.gpu} --paths.train corpus/amr/train --paths.dev corpus/amr/dev
        --paths.base training/distil/model-best --paths.entities training/patterns/model-best
        --vars.transformer ${vars.transformer} --training.max_steps ${vars.amr_teacher_steps}
    deps:
      - "configs/amr_teacher.cfg"
      - "corpus/amr"
      - "training/distil/model-best"
      - "training/patterns/model-best"
    outputs:
      - "training/amr-teacher/model-best"

  - name: train-amr
    help: "Train the AMR parser, one small network, on the corpus and the teacher's probabilities"
    script:
      - >-
        python scripts/distil_amr.py training/amr-teacher/model-best corpus
        ${vars.downloads}/korean-amr training/amr
        --sentences ${vars.amr_sentences} --steps ${vars.amr_steps} --gpu-id ${vars.gpu}
    deps:
      - "training/amr-teacher/model-best"
    outputs:
      - "training/amr"

  - name: assemble
    help: "Join the stages into one pipeline with 16-bit weights, and record what it trained on"
    script:
      - >-
        python scripts/assemble.py training/coref/model-last training/amr
        corpus training/bundle
    deps:
      - "training/coref/model-last"
      - "training/amr"
    outputs:
      - "training/bundle"

  - name: evaluate
    help: "Score the pipeline on the dev documents that it did not train on"
    script:
      - "python scripts/evaluate.py training/bundle corpus training/scores.json --gpu-id ${vars.gpu}"
    deps:
      - "training/bundle"
    outputs:
      - "training/scores.json"

  - name: package
    help: "Make an installable package of the pipeline"
    script:
      - "python -m spacy package training/bundle packages --build ${vars.build} --force"
    deps:
      - "training/bundle"

  - name: install
    help: "Replace the pipeline inside the spacy_koref package"
    script:
      - "python scripts/install.py training/bundle training/scores.json ../../spacy_koref/pretrained"

  - name: widen
    help: "Put the frozen transformer beside the default pipeline's encoder"
    script:
      - >-
        python scripts/widen.py ${vars.default} corpus/coref/train/modern.spacy training/wide
        --transformer ${vars.transformer} --revision ${vars.revision}
    deps:
      - "${vars.default}"
    outputs:
      - "training/wide"

  - name: settle-dates
    help: "Copy the entity corpus, with dates marked in one way"
    script:
      - "python scripts/settle_dates.py corpus/syntax/train/klue-ner.spacy corpus/entities/klue-ner.spacy"
    deps:
      - "corpus/syntax/train/klue-ner.spacy"
    outputs:
      - "corpus/entities/klue-ner.spacy"

  - name: train-large-parser
    help: "Train a second parser, on the transformer"
    script:
      - >-
        python -m spacy train configs/large_parser.cfg --output training/large-parser
        --gpu-id ${vars.gpu} --paths.base training/wide
        --paths.train corpus/syntax/train/klue-dp.spacy --paths.dev corpus/syntax/dev/klue-dp.spacy
        --training.max_steps ${vars.large_parser_steps} --vars.small_start ${vars.small_start}
        --vars.kiwi_start ${vars.kiwi_start} --vars.width ${vars.width}
    deps:
      - "configs/large_parser.cfg"
      - "training/wide"
    outputs:
      - "training/large-parser/model-last"

  - name: train-large-ner
    help: "Train a second entity tagger, on the transformer"
    script:
      - >-
        python -m spacy train configs/large_ner.cfg --output training/large-ner
        --gpu-id ${vars.gpu} --paths.base training/wide
        --paths.train corpus/entities/klue-ner.spacy --paths.dev corpus/syntax/dev/klue-ner.spacy
        --training.max_steps ${vars.large_ner_steps} --vars.small_start ${vars.small_start}
        --vars.kiwi_start ${vars.kiwi_start} --vars.width ${vars.width}
    deps:
      - "configs/large_ner.cfg"
      - "training/wide"
    outputs:
      - "training/large-ner/model-last"

  - name: train-large-coref
    help: "Train a resolver on both encoders"
    script:
      - >-
        python -m spacy train configs/large_coref.cfg --output training/large-coref
        --gpu-id ${vars.gpu} --paths.base training/wide
        --paths.train corpus/coref/train --paths.dev corpus/coref/dev
        --training.max_steps ${vars.large_coref_steps} --vars.small_start ${vars.small_start}
        --vars.kiwi_start ${vars.kiwi_start} --vars.width ${vars.width}
    deps:
      - "configs/large_coref.cfg"
      - "training/wide"
    outputs:
      - "training/large-coref/model-last"

  - name: tune-large-coref
    help: "Train that resolver further, with more of ECMT and KoCoNovel"
    script:
      - >-
        python -m spacy train configs/large_coref_tune.cfg --output training/large-tuned
        --gpu-id ${vars.gpu} --paths.base training/large-coref/model-last
        --paths.train corpus/coref/train --paths.dev corpus/coref/dev
        --training.max_steps ${vars.large_tuning_steps}
    deps:
      - "configs/large_coref_tune.cfg"
      - "training/large-coref/model-last"
    outputs:
      - "training/large-tuned/model-last"

  - name: assemble-large
    help: "Join the default pipeline and those stages into the large pipeline"
    script:
      - >-
        python scripts/assemble_large.py ${vars.default} training/large-parser/model-last
        training/large-ner/model-last training/large-coref/model-last
        training/large-tuned/model-last training/large
    deps:
      - "training/large-parser/model-last"
      - "training/large-ner/model-last"
      - "training/large-tuned/model-last"
    outputs:
      - "training/large"

  - name: evaluate-large
    help: "Score the large pipeline"
    script:
      - >-
        python scripts/evaluate.py training/large corpus training/scores_large.json
        --default ${vars.default} --gpu-id ${vars.gpu}
    deps:
      - "training/large"
    outputs:
      - "training/scores_large.json"

  - name: install-large
    help: "Replace the large pipeline inside the spacy_koref package"
    script:
      - >-
        python scripts/install.py training/large training/scores_large.json
        ../../spacy_koref/pretrained --name large

  - name: teach
    help: "Measure what the installed default pipeline gains from the large one's labels"
    script:
      - "python -m spacy_koref.corpora.fetch ../sources.json ${vars.downloads} kowiki"
      - "python scripts/teach.py corpus ${vars.downloads}/kowiki/articles.txt.gz teaching.json"

  - name: ablate
    help: "Train the resolver on parts of the corpus, and with each of its parts left out"
    script:
      - "python scripts/ablate.py ${vars.configs}/coref_joint.cfg training/coref/model-last corpus/coref ablations.json"
