"""The gold trees of spaCy's examples."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..attributes.store import placed_trees
from ..encoders.words import Words
from ..errors import NccpError
from ..layers.parser import ParserLayer
from ..plies.constraints import Request
from ..sentences.text import Text
from ..sentences.tokens import Tokens
from ..trees import Tree
from ..trees.labels import UNPARSED
from ..trees.structure import ROOT
from .objective import Task


class GoldText(NamedTuple):
    """The references' sentences over the predicted Docs, and for each its tree and its reference."""

    text: Text
    trees: list[Tree]
    references: list[Doc]


def gold_text(examples: Sequence[Example]) -> GoldText:
    """A gold word reads the first token that it is aligned with."""
    tokens = Tokens([example.predicted for example in examples])
    trees, references, rows = [], [], []
    for example, offset in zip(examples, tokens.bounds.tolist(), strict=False):
        sentences = placed_trees(example.reference)
        aligned = _aligned_tokens(example) if sentences else {}
        for placed in sentences:
            trees.append(placed.tree)
            references.append(example.reference)
            rows += [offset + aligned[i] for i in placed.tokens]
    return GoldText(Text(tokens, Words.of(tree.words for tree in trees), np.array(rows, np.int64)), trees, references)


def _aligned_tokens(example: Example) -> Sequence[int] | dict[int, int]:
    """For each word of the reference, a token of the predicted Doc."""
    reference, doc = example.reference, example.predicted
    if len(reference) == len(doc) and (reference.to_array("ORTH") == doc.to_array("ORTH")).all():
        return range(len(doc))
    words = [token.i for token in reference if not token.text.isspace()]
    try:
        return {i: int(example.alignment.y2x[i][0]) for i in words}
    except ValueError, IndexError:  # spaCy aligns only texts that differ in nothing but space and case
        tokens = [token.i for token in doc if not token.text.isspace()]
        if len(tokens) == len(words):
            return dict(zip(words, tokens, strict=True))
    raise NccpError(
        f"An example's text, {doc.text[:80]!r}, cannot be aligned with the words of its trees, "
        f"{' '.join(token.text for token in islice(reference, 16))!r}. Make the predicted Doc from the reference's text"
    )


class GoldTrees:
    """The objective of learning the references' own trees."""

    def __init__(self, layer: ParserLayer) -> None:
        self._layer = layer
        self._reported: set[tuple[int, str]] = set()

    def task(self, examples: Sequence[Example], request_for: Callable[[Doc], Request]) -> Task:
        text, trees, references = gold_text(examples)
        requests = list(map(request_for, references))
        self.warn_of_unseen(zip((request.scheme for request in requests), trees, strict=True))
        return Task(text, requests, lambda decoder, batch: decoder.score_gold(batch, trees), len(text.rows))

    def warn_of_unseen(self, trees: Iterable[tuple[int, Tree]]) -> None:
        """Name, once, each gold label that its scheme lacks."""
        schemes = self._layer.decoder.schemes
        known = {*zip(schemes.categories.owners, schemes.categories.names, strict=True), *self._reported}
        for scheme, tree in trees:
            for label in {node.label for node in tree.nodes} - {ROOT, UNPARSED}:  # neither is scored
                if (scheme, label) not in known:
                    known.add((scheme, label))
                    self._reported.add((scheme, label))
                    warnings.warn(
                        f"The model does not know the label {label!r}, so it cannot predict it. If a part of it is "
                        f"a function tag, read the trees with other `separators`. It is in {str(tree)[:300]}",
                        stacklevel=3,
                    )
