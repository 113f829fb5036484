"""The gold trees of spaCy's examples."""

from bisect import bisect_right
from itertools import accumulate

from spacy.training import Example

from ..attributes.sentences import Sentence
from ..attributes.store import trees_of
from ..trees import Tree


def gold_sentences(example: Example) -> list[tuple[Sentence, Tree]]:
    """The reference's trees over the predicted Doc. A gold word reads the token in which it starts."""
    doc = example.predicted
    tokens = [(token.i, size) for token in doc if (size := _size(token.text))]
    ends = list(accumulate(size for _, size in tokens))
    pairs, count = [], 0
    for tree in trees_of(example.reference):
        indices = []
        for word in tree.words:
            indices.append(tokens[bisect_right(ends, count)][0])
            count += _size(word)
        pairs.append((Sentence(doc, indices, list(tree.words)), tree))
    return pairs


def _size(text: str) -> int:
    return len("".join(text.split()))
