title: "Training spacy-nccp"
description: >
  Fetches and prepares a treebank, and trains, scores, packages and times a parser. `train` needs nothing
  but git. `all` makes an English model: a teacher, its lessons on your text, and a student.
  Override a variable as in `spacy project run train . --vars.config cm`.

vars:
  config: "dm"        # a file in ../configs
  corpus: "masc"      # a name in sources.yml, or any folder in `data`
  data: "assets"      # the folder that holds the corpus's folder
  gpu_id: -1
  overrides: ""       # for `spacy train`, such as " --training.dropout 0.2". On the command line, the space is needed
  run: "training/default"
  model: "model-best" # the pipeline in `run` that `sentences`, `evaluate` and `package` take
  extra: "craft"      # the teacher's second treebank
  trf: "en_core_web_trf"  # the pipeline, or its folder, whose transformer the teacher starts from
  teacher: "training/teacher"
  text: "unlabelled"  # the folder in `data` whose text the teacher labels: a genre a file, a paragraph a line
  words: 14000000     # how many of its words to label; 0 for all
  trials: 20          # of `tune`

directories: ["assets", "corpus", "training", "metrics", "packages"]

# spaCy can fetch only the head of a branch. Each step fetches the pinned corpora that it needs instead.
assets:
  - dest: "sources.yml"
    description: "The addresses and hashes of MASC, CRAFT, GUM, Alpino and Keyaki"

workflows:
  all: [teacher, label, distil, sentences, evaluate, package, benchmark]
  demo: [demo-train, demo-try]

commands:
  - name: prepare
    help: "Fetch the corpus if it is missing, split it and mend its known faults. Traces are kept."
    script:
      - &prepare 'python scripts/prepare.py ${vars.corpus} "${vars.data}" corpus/${vars.corpus}'

  - name: train
    help: "Prepare the corpus, and train on it."
    script:
      - *prepare
      - >-
        python -m spacy train ../configs/${vars.config}.cfg --output ${vars.run} --gpu-id ${vars.gpu_id}
        --paths.train corpus/${vars.corpus}/train.txt --paths.dev corpus/${vars.corpus}/dev.txt
        --paths.progress ${vars.run}/progress ${vars.overrides}

  - name: teacher
    help: "Convert spaCy's transformer, and train the accurate parser from it on the corpus, the extra one and GUM's tags."
    script:
      - &convert 'python scripts/convert_trf.py "${vars.trf}" training/trf'
      - *prepare
      - python scripts/rare_trees.py corpus/${vars.corpus}/train.txt corpus/${vars.corpus}/enriched.txt
      - &prepare-extra 'python scripts/prepare.py ${vars.extra} "${vars.data}" corpus/${vars.extra}'
      - &prepare-gum 'python scripts/prepare.py gum "${vars.data}" corpus/gum'
      - >-
        python -m spacy train ../configs/accurate.cfg --output ${vars.teacher} --gpu-id ${vars.gpu_id}
        --paths.train corpus/${vars.corpus}/enriched.txt --paths.dev corpus/${vars.corpus}/dev.txt
        --paths.extra corpus/${vars.extra}/train.txt --paths.tagged corpus/gum/train.conllu
        --paths.encoder training/trf --paths.progress ${vars.teacher}/progress ${vars.overrides}

  - name: label
    help: "Write the teacher's lessons on the text, and on the corpus's training sentences. Add imperatives and headings to the trees."
    script:
      - >-
        python scripts/label.py ${vars.teacher}/model-last corpus/lessons "${vars.data}/${vars.text}"
        --trees corpus/${vars.corpus}/enriched.txt --gold corpus/${vars.corpus}/for-student.txt
        --words ${vars.words} --gpu-id ${vars.gpu_id}

  - name: distil
    help: "Train the small parser on the lessons and on the gold trees."
    script:
      - >-
        python -m spacy train ../configs/packaged.cfg --output ${vars.run} --gpu-id ${vars.gpu_id}
        --paths.train corpus/${vars.corpus}/for-student.txt --paths.dev corpus/${vars.corpus}/dev.txt
        --paths.tagged corpus/gum/train.conllu --paths.lessons corpus/lessons
        --paths.progress ${vars.run}/progress ${vars.overrides}

  - name: sentences
    help: "Teach the trained pipeline where English sentences end."
    script:
      - *prepare-extra
      - *prepare-gum
      - >-
        python scripts/sentence_ends.py ${vars.run}/${vars.model} corpus/gum/train.conllu --text "${vars.data}/${vars.text}"
        --treebank corpus/${vars.corpus}/train.txt --treebank corpus/${vars.extra}/train.txt

  - name: tune
    help: "Search loss weights, rate and augmentation from the trained pipeline, and write the best config."
    script:
      - >-
        python scripts/tune.py ${vars.run}/${vars.model} corpus/${vars.corpus}/train.txt corpus/${vars.corpus}/dev.txt
        ${vars.run}/tuned --trials ${vars.trials} --gpu-id ${vars.gpu_id}

  - name: systems
    help: "Train and score CB, CM, DB, DM, GB, GM and the chart on spaCy's transformer, frozen, with one schedule."
    script:
      - *convert
      - *prepare
      - python scripts/compare_systems.py training/trf corpus/${vars.corpus} training/systems-${vars.corpus} --gpu-id ${vars.gpu_id}

  - name: static
    help: "Train CB without a transformer."
    script:
      - 'python scripts/prepare.py masc "${vars.data}" corpus/masc'
      - >-
        python -m spacy train ../configs/cb_static.cfg --output training/static --gpu-id ${vars.gpu_id}
        --paths.train corpus/masc/train.txt --paths.dev corpus/masc/dev.txt ${vars.overrides}

  - name: multilingual
    help: "Train one parser on MASC, Alpino and Keyaki."
    script:
      - 'python scripts/prepare.py alpino "${vars.data}" corpus/alpino'
      - 'python scripts/prepare.py keyaki "${vars.data}" corpus/keyaki'
      - 'python scripts/prepare.py masc "${vars.data}" corpus/masc'
      - >-
        python -m spacy train ../configs/multilingual.cfg --output training/multilingual --gpu-id ${vars.gpu_id}
        --paths.train corpus/masc/train.txt --paths.dev corpus/masc/dev.txt
        --paths.nl_train corpus/alpino/train.txt --paths.nl_dev corpus/alpino/dev.txt
        --paths.ja_train corpus/keyaki/train.txt --paths.ja_dev corpus/keyaki/dev.txt ${vars.overrides}

  - name: segmentation
    help: "Train CM on Keyaki's characters."
    script:
      - 'python scripts/prepare.py keyaki "${vars.data}" corpus/keyaki'
      - >-
        python -m spacy train ../configs/segmentation.cfg --output training/segmentation --gpu-id ${vars.gpu_id}
        --paths.train corpus/keyaki/train.txt --paths.dev corpus/keyaki/dev.txt ${vars.overrides}

  - name: sentiment
    help: "Train CB on the Stanford Sentiment Treebank."
    script:
      - 'python scripts/prepare.py sst "${vars.data}" corpus/sst'
      - >-
        python -m spacy train ../configs/sentiment.cfg --output training/sentiment --gpu-id ${vars.gpu_id}
        --paths.train corpus/sst/train.txt --paths.dev corpus/sst/dev.txt ${vars.overrides}

  - name: evaluate
    help: "Score the trained pipeline on the test set."
    script:
      - >-
        python scripts/evaluate.py ${vars.run}/${vars.model} corpus/${vars.corpus}/test.txt
        --output metrics/${vars.config}-${vars.corpus}.json --gpu-id ${vars.gpu_id}

  - name: chunks
    help: "Score its base phrases, from one ply."
    script:
      - python scripts/evaluate.py ${vars.run}/${vars.model} corpus/${vars.corpus}/test.txt --chunks

  - name: raw-text
    help: "Score it on the test set typed out as raw text, and score its sentence boundaries."
    script:
      - python scripts/raw_text.py corpus/${vars.corpus}/test.txt --model ${vars.run}/${vars.model}

  - name: real-text
    help: "Score its sentences, tags and parentheses on GUM's development set."
    script:
      - *prepare-gum
      - python scripts/real_text.py corpus/gum/dev.conllu --model ${vars.run}/${vars.model}

  - name: package
    help: "Shrink the weights, calibrate confidence on the development set, and build a wheel."
    script:
      - python scripts/finish.py ${vars.run}/${vars.model} corpus/${vars.corpus}/dev.txt ${vars.run}/model-final
      - python -m spacy package ${vars.run}/model-final packages --name nccp_${vars.corpus} --build wheel --force

  - name: bundle
    help: "Make the packaged pipeline the model that spacy-nccp itself ships."
    script:
      - python scripts/bundle.py ${vars.run}/model-final

  - name: benchmark
    help: "Time the shipped model beside benepar, which is installed in an environment of its own."
    script:
      - python scripts/benchmark.py corpus/${vars.corpus}/train.txt corpus/${vars.corpus}/test.txt --output metrics/speed.json

  - name: same-encoder
    help: "Time the trained pipeline beside a benepar that has the same encoder."
    script:
      - >-
        python scripts/same_encoder.py ${vars.run}/${vars.model}
        corpus/${vars.corpus}/train.txt corpus/${vars.corpus}/test.txt

  - name: interfaces
    help: "Time every interface of the shipped package at two sizes, on the extra corpus."
    script:
      - *prepare-extra
      - python scripts/interfaces.py corpus/${vars.extra}/train.txt

  - name: benepar
    help: "Train benepar on the corpus for one epoch, and score it."
    script:
      - python scripts/train_benepar.py corpus/${vars.corpus}/train.txt corpus/${vars.corpus}/test.txt metrics/benepar.txt
      - python -m spacy_nccp evaluate corpus/${vars.corpus}/test.txt metrics/benepar.txt

  - name: configs
    help: "Write ../configs from the package's template and configs.yml."
    script:
      - python scripts/write_configs.py configs.yml ../configs

  - name: api
    help: "Write the manual's API reference from the source."
    script:
      - python scripts/write_api.py ../docs/api.md

  - name: demo-train
    help: "Train a small parser on the model-labelled sample."
    script:
      - >-
        python -m spacy train ../configs/dm.cfg --output training/demo --gpu-id ${vars.gpu_id}
        --paths.train demo/train.txt --paths.dev demo/dev.txt
        --components.nccp.model.tok2vec.n_layers 3 --training.batcher.size 200
        --training.max_steps 200 --training.eval_frequency 50 --training.optimizer.learn_rate.warmup_steps 20

  - name: demo-try
    help: "Parse with it, and draw the trees."
    script:
      - python -m spacy_nccp parse demo/text.txt --model training/demo/model-best -o training/demo/trees.txt
      - python -m spacy_nccp draw training/demo/trees.txt
