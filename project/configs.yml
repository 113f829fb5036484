# What the files in ../configs differ in. `spacy project run configs` writes them from the package's template.
# The keys are those of `Recipe`. A value such as $paths.extra refers to another value of the config.

cb:
  about: |
    CB: continuous and binary, listening to a shared transformer component.
    The thesis has context = "lstm" and loss = "hinge".
  parser: CB
  system: {right_chance: 0.15, empty_rate: 0.0}
  <<: &listening
    encoder_kind: listener
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2}
    learn_rate: 2.0e-4
    train: &continuous {traces: drop}
    dev: *continuous

cm:
  about: |
    CM: continuous and multi-branching, listening to a shared transformer component.
    The thesis has context = "lstm" and loss = "hinge".
  parser: CM
  system: {empty_rate: 0.05}
  <<: *listening

db:
  about: |
    DB: discontinuous and binary, on our own encoder.
    Penn traces become crossing branches, and punctuation on the root moves into the phrases.
  parser: DB
  system: {alpha_left: 1.0, alpha_right: 1.0, shuffle: true, empty_rate: 0.05}
  encoder: &small {name: sentence-transformers/all-MiniLM-L12-v2, n_layers: 6, inner_width: 768}
  train: &crossing {traces: discontinuous, attach_punctuation: true}
  dev: *crossing

dm:
  about: |
    DM: discontinuous and multi-branching, on our own encoder.
    Penn traces become crossing branches, and punctuation on the root moves into the phrases.
  parser: DM
  system: {medoid: uhead, in_ply_rate: 0.1, inter_ply_rate: 1.0, empty_rate: 0.05}
  encoder: *small
  train: *crossing
  dev: *crossing

gb:
  about: "GB: graphs, binary. Penn traces and gapping become shared phrases; secondary edges are learned as they are."
  parser: GB
  system: {alpha_left: 1.0, alpha_right: 1.0}
  encoder: *small
  train: &graphs {traces: dag, attach_punctuation: true}
  dev: *graphs

gm:
  about: "GM: graphs, multi-branching. Penn traces and gapping become shared phrases; secondary edges are learned as they are."
  parser: GM
  system: {medoid: rightmost, in_ply_rate: 0.1}
  encoder: *small
  train: *graphs
  dev: *graphs

chart: &chart
  about: A span chart with CKY, on our own encoder.
  parser: chart
  loss_weights: {tag: 0.5, margin: 1.0}
  encoder: *small
  train: *continuous
  dev: *continuous

nfc:
  <<: *chart
  about: |
    The chart with non-local features: losses on sibling patterns, which cost nothing when parsing.
    The same [components.nccp.model.patterns] block works with nccp.Parser.v1.
  loss_weights: {tag: 0.5, margin: 1.0, pattern: 1.0, consistency: 5.0}
  patterns: {size: 3, min_count: 5, consistency: corpus}

incremental:
  <<: *chart
  about: |
    Incremental codes: GPT-2 reads left to right and gives each word one small code. The chart sees only the codes.
    It needs the extra "codes". Train for well over three times `phase_steps`.
  loss_weights: {tag: 0.5, margin: 1.0, commitment: 1.0}
  model: {word_context: attention, word_depth: 3, n_codes: 256, phase_steps: 600}
  encoder_kind: causal
  encoder: {name: openai-community/gpt2, n_layers: null}
  learn_rate: 1.5e-4
  learn_rate_scale: 10.0

trf:
  about: |
    CM as a layer on the transformer of spaCy's en_core_web_trf, which must be installed, or be in `paths.pipeline`.
    That pipeline stays as it is, so one pass of its encoder serves tagger, parser, entities and phrases.
    The vectors of the training set are kept in memory: about 4 GB for a million words.
  parser: CM
  paths: {pipeline: en_core_web_trf}
  system: {empty_rate: 0.05}
  encoder_kind: sourced
  encoder: {width: 768}
  train: *continuous
  dev: {traces: drop, limit: 600}
  steps: 6000
  n_evaluations: 6
  batch_words: 1000
  learn_rate: 2.0e-3
  learn_rate_scale: 1.0
  score_weights:
    {tag_acc: null, dep_uas: null, dep_las: null, sents_p: null, sents_r: null, sents_f: null, lemma_acc: null, ents_f: null, ents_p: null, ents_r: null}

cb_static:
  about: |
    CB without a transformer: hashed word vectors and a BiLSTM.
    For static vectors too, give --paths.vectors and --components.nccp.model.tok2vec.include_static_vectors true.
  parser: CB
  system: {right_chance: 0.15}
  model: {word_context: lstm, word_depth: 2}
  encoder_kind: static
  encoder: {width: 128, attrs: [NORM, PREFIX, SUFFIX, SHAPE], rows: [10000, 1000, 2500, 1000], include_static_vectors: false}
  train: *continuous
  dev: *continuous
  steps: 12000
  n_evaluations: 24
  learn_rate: 2.0e-3
  learn_rate_scale: 1.0
  dropout: 0.2

multilingual:
  about: |
    Several treebanks in one model. Each scheme has tags and labels of its own, and all else is shared.
    A scheme without a path is left out. `doc._.nccp_scheme` or the component's `scheme` chooses; the first is the default.
  parser: DM
  lang: xx
  paths: {nl_train: null, nl_dev: null, ja_train: null, ja_dev: null}
  system: {medoid: rightmost, empty_rate: 0.05}
  encoder: &multilingual {name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, n_layers: 6, inner_width: null}
  train: *continuous
  dev: *continuous
  schemes:
    en: {train: {}, dev: {}}
    nl: {train: {path: $paths.nl_train, attach_punctuation: true}, dev: {path: $paths.nl_dev, attach_punctuation: true}}
    ja: {train: {path: $paths.ja_train}, dev: {path: $paths.ja_dev}}

segmentation:
  about: |
    CM that reads characters and finds the words itself, for Japanese and Chinese.
    Sentences are given as bare characters, so the scores are with predicted words.
  parser: CM
  lang: xx
  model: {segment: true}
  system: {empty_rate: 0.05}
  encoder: *multilingual
  train: &characters {traces: drop, given: characters}
  dev: *characters
  batch_words: 900
  score_weights: {token_f: 0.0}

sentiment:
  about: |
    CB with five sentiment classes on every node, from the Stanford Sentiment Treebank's brackets.
    The development set is scored on its given structure, as in the thesis; `given = "words"` predicts it.
    With `paths.syntax`, a treebank is learned too, as the scheme "syntax".
  parser: CB
  paths: {syntax: null}
  loss_weights: {tag: 0.1, label: 0.1, structure: 0.1, sentiment: 0.5, root_sentiment: 4.0}
  encoder: {name: FacebookAI/roberta-base, n_layers: null}
  schemes:
    sentiment: {train: {sentiment: true}, dev: {sentiment: true, given: structure}}
    syntax: {train: {path: $paths.syntax, traces: drop}}
  steps: 1000
  n_evaluations: 4
  learn_rate: 4.0e-5
  learn_rate_scale: 20.0
  score_weights:
    {const_f: null, const_p: null, const_r: null, const_tag_acc: null, sentiment_root: 0.5, sentiment_all: 0.5, polarity_root: 0.0, polarity_all: 0.0}

accurate:
  about: |
    For accuracy above speed, and the packaged model's teacher: GM on RoBERTa-base, or on `paths.encoder`.
    The three main schemes are made from the same Penn-style trees, so the files must still have their traces.
    `paths.tagged` may name a CoNLL-U file, whose tags are learned too.
    `paths.extra` may name a second treebank. It gets labels of its own, so it may bracket differently.
  parser: GM
  paths: {extra: null, tagged: null, encoder: FacebookAI/roberta-base}
  system: &graph_system {medoid: rightmost, threshold: 0.0, empty_rate: 0.05}
  encoder: {name: $paths.encoder}
  schemes:
    <<: &english
      continuous: {train: {traces: drop, tagged: $paths.tagged}, dev: {traces: drop, limit: 1200}}
      discontinuous: {train: {traces: discontinuous, tagged: $paths.tagged}, dev: {traces: discontinuous, limit: 600}}
      graph: {train: {traces: dag, tagged: $paths.tagged}, dev: {traces: dag, limit: 600}}
    extra: {train: {path: $paths.extra, traces: discontinuous, limit: 2500}}
  steps: 5500
  n_evaluations: 11
  batch_words: 1400
  learn_rate: 6.0e-5
  learn_rate_scale: 25.0

packaged:
  about: |
    The packaged English model: a small GM that learns from a teacher's lessons and from gold trees.
    The schemes are made from the same Penn-style trees, so the files must still have their traces.
    Without `paths.lessons`, it learns from the gold trees alone.
  parser: GM
  paths: {lessons: null, tagged: null}
  system: *graph_system
  loss_weights: {tag: 0.2, label: 0.3, structure: 0.5, hint: 2.0, pairing: 10.0}
  encoder:
    name: sentence-transformers/all-MiniLM-L12-v2
    n_layers: 7
    inner_width: 640
    n_heads: 8
    whole_words: true
    activation: relu
    train_embeddings: true
  schemes: *english
  lessons: {gold_share: 0.12, recase: 0.05, vector_share: 0.4}
  teacher: {own_plies: 0.2, temperature: 1.0}
  steps: 30000
  n_evaluations: 12
  batch_words: 2000
  learn_rate: 5.0e-4
  learn_rate_scale: 2.0
  dropout: 0.0
