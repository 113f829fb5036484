title: "Training spacy-nccp"
description: >
  Prepares a treebank, and trains, scores, packages and times a parser. With the defaults, `all`
  reproduces the packaged English model. Override a variable as in `spacy project run train . --vars.config cm`.

vars:
  config: "packaged"  # a file in ../configs
  corpus: "masc"      # a name in `splits`, or any folder in `data` that has train, dev and test
  data: "assets"      # the folder that holds the corpus's folder
  gpu_id: -1
  overrides: ""       # for `spacy train`, such as "--training.dropout 0.2"
  run: "training/default"
  model: "model-best" # the pipeline in `run` that `evaluate` and `package` take

  # Used where a corpus does not come as train, dev and test. A number in each file's name (`files`),
  # or else each tree's number or its remainder by `every`, must lie in one of the ranges.
  splits:
    masc: {documents: "masc-split.tsv"}
    alpino: {files: '(\d)\.xml$', train: "1-4 6-8", dev: "9", test: "0"}
    keyaki: {folder: "treebank", every: 20, train: "2-19", dev: "1", test: "0"}
    sinica: {every: 20, train: "2-19", dev: "1", test: "0"}
    ptb: {files: 'wsj_(\d\d)\d\d\.mrg$', train: "2-21", dev: "22", test: "23"}
    ctb: {files: 'chtb_(\d+)\.\w+$', train: "1-270 440-1151", dev: "301-325", test: "271-300"}
    tiger: {train: "1-40474", dev: "40475-45474", test: "45475-50474"}
    negra: {encoding: "latin-1", train: "1-18602", dev: "19603-20602", test: "18603-19602"}

directories: ["assets", "corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/masc"
    description: "MASC's Penn Treebank syntax (CC BY 3.0 US). Unpack it here from https://anc.org/data/masc/downloads/data-download"
  - dest: "assets/alpino"
    description: "The Alpino treebank (Dutch; LGPL 2.1+)"
    extra: true
    git: {repo: "https://github.com/rug-compling/Alpino", branch: "master", path: "Treebank/cdb"}

workflows:
  all: [train, narrow, evaluate, package, benchmark]
  demo: [demo-train, demo-try]

commands:
  - name: prepare
    help: "Split the corpus and mend its known faults. Traces are kept for the config's reader."
    script:
      - &prepare 'python scripts/prepare.py ${vars.corpus} "${vars.data}" corpus/${vars.corpus}'

  - name: train
    help: "Prepare the corpus, and train on it."
    script:
      - *prepare
      - >-
        python -m spacy train ../configs/${vars.config}.cfg --output ${vars.run} --gpu-id ${vars.gpu_id}
        --paths.train corpus/${vars.corpus}/train.txt --paths.dev corpus/${vars.corpus}/dev.txt ${vars.overrides}

  - name: narrow
    help: "Prune the trained encoder for speed, and train it further. The result replaces the first stage's."
    script:
      - python -c "import shutil; shutil.copytree('${vars.run}/model-last', '${vars.run}/wide', dirs_exist_ok=True)"
      - >-
        python -m spacy train ${vars.run}/wide/config.cfg --output ${vars.run} --gpu-id ${vars.gpu_id}
        --initialize.components.nccp.checkpoint ${vars.run}/wide --initialize.components.nccp.inner_width 448
        --system.seed 1 --training.max_steps 2100 --training.eval_frequency 1050
        --training.optimizer.learn_rate.total_steps 2100 --training.optimizer.learn_rate.warmup_steps 40
        --training.optimizer.learn_rate.initial_rate 1.3e-4

  - name: evaluate
    help: "Score the trained pipeline on the test set, in int8 and in float."
    script:
      - >-
        python scripts/evaluate.py ${vars.run}/${vars.model} corpus/${vars.corpus}/test.txt
        --output metrics/${vars.config}-${vars.corpus}.json --gpu-id ${vars.gpu_id}

  - name: package
    help: "Shrink the weights, calibrate confidence on the development set, and build a wheel."
    script:
      - python scripts/finish.py ${vars.run}/${vars.model} corpus/${vars.corpus}/dev.txt ${vars.run}/model-final
      - python -m spacy package ${vars.run}/model-final packages --name nccp_${vars.corpus} --build wheel --force

  - name: bundle
    help: "Make the packaged pipeline the model that spacy-nccp itself ships."
    script:
      - python -c "import shutil; shutil.copy('${vars.run}/model-final/nccp/model', '../spacy_nccp/models/en/model')"

  - name: benchmark
    help: "Time the shipped model beside benepar, which is installed in an environment of its own."
    script:
      - python scripts/benchmark.py corpus/${vars.corpus}/train.txt corpus/${vars.corpus}/test.txt --output metrics/speed.json

  - name: demo-train
    help: "Train a small parser on the model-labelled sample."
    script:
      - >-
        python -m spacy train ../configs/dm.cfg --output training/demo --gpu-id ${vars.gpu_id}
        --paths.train demo/train.txt --paths.dev demo/dev.txt
        --components.nccp.model.tok2vec.n_layers 3 --training.batcher.size 250
        --training.max_steps 200 --training.eval_frequency 50 --training.optimizer.learn_rate.warmup_steps 20
        --training.optimizer.learn_rate.total_steps 200

  - name: demo-try
    help: "Parse with it, and draw the trees."
    script:
      - python -m spacy_nccp parse demo/text.txt --model training/demo/model-best -o training/demo/trees.txt
      - python -m spacy_nccp draw training/demo/trees.txt
