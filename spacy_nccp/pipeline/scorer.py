"""Bracket scores for spaCy's training table and `spacy evaluate`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..trees import Tree
from ..trees.scoring import Evaluation, choose_convention
from .corpus import DEFAULT_SCHEME, SCHEME_KEY
from .store import index_of

SCORE_NAMES = {
    "const_f": "f1",
    "const_p": "precision",
    "const_r": "recall",
    "const_exact": "exact",
    "const_tag_acc": "tags",
    "disc_f": "disc_f1",
}


def trees_of(doc: Doc) -> list[Tree]:
    index = index_of(doc)
    return [placed.tree for placed in index.whole()] if index else []


def score_parses(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Each score is the mean over the annotation schemes that have it; `const_per_scheme` has them apart."""
    pairs = defaultdict(list)
    for example in examples:
        if gold := trees_of(example.reference):
            pairs[example.reference.user_data.get(SCHEME_KEY) or DEFAULT_SCHEME].append(
                (gold, trees_of(example.predicted))
            )
    per_scheme = {}
    for scheme, texts in pairs.items():
        evaluation = Evaluation(choose_convention(tree for gold, _ in texts for tree in gold))
        for gold, predicted in texts:
            evaluation.add_text(gold, predicted)
        found = evaluation.scores()
        per_scheme[scheme] = {ours: found[name] / 100 for ours, name in SCORE_NAMES.items() if name in found}
    scores: dict[str, Any] = {"const_per_scheme": per_scheme or None}
    for name in SCORE_NAMES:
        values = [found[name] for found in per_scheme.values() if name in found]
        scores[name] = sum(values) / len(values) if values else None
    return scores


@registry.scorers("nccp.scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_parses
