"""The packaged model's scores must not fall.

`sample.mrg` is model-labelled by the Penn guidelines, without the parser's help: news, law, fiction, forums,
instructions and science. Nothing is trained on it.
"""

from pathlib import Path

import pytest

from spacy_nccp import prepare, read_trees
from spacy_nccp.attributes.building import doc_from_words
from spacy_nccp.trees.scoring import Evaluation, choose_convention

SAMPLE = Path(__file__).with_name("sample.mrg")


# Each floor is about one wrong attachment under the score, since processors round differently.
@pytest.mark.parametrize(
    ("scheme", "traces", "floors"),
    [
        ("continuous", "drop", {"f1": 96.0, "tags": 98.2, "function_f1": 90}),
        ("discontinuous", "discontinuous", {"f1": 96.3, "disc_f1": 90}),
        ("graph", "dag", {"f1": 96.0, "shared_recall": 66}),
    ],
)
def test_the_scores_on_our_own_sample(nlp, scheme, traces, floors):
    trees = list(prepare(read_trees(SAMPLE), traces=traces))
    evaluation = Evaluation(choose_convention(trees))
    for gold in trees:
        doc = doc_from_words(nlp.vocab, gold.words)
        doc._.nccp_scheme = scheme
        evaluation.add(gold, nlp(doc)._.parse[0])
    scores = evaluation.scores()
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}
