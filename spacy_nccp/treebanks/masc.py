"""Repairs for MASC, whose published trees hide brackets, slashes and quotes in mark-up."""

from itertools import cycle

from ..trees import Tree
from ..trees.draft import freeze, thaw
from ..trees.labels import NULL_TAG, split_label
from ..trees.tree import ROOT

_BRACKETS = {"(": "(", ")": ")", "<bracket>": "[", "<$$bracket>": "]", "<curly>": "{", "<$$curly>": "}"}
_SQUARE_TAGS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-"}


def repair(tree: Tree) -> Tree | None:
    """Restore the text and keep the traces. None for what is only mark-up, or is not one phrase."""
    drafts = thaw(tree)
    quotes = cycle(("``", "''"))
    leaves = drafts[: len(tree.words)]
    for leaf, word in zip(leaves, tree.words, strict=True):
        if leaf.label == "CODE" and word in _BRACKETS:
            leaf.word = _BRACKETS[word]
            leaf.label = "-LRB-" if leaf.word in "([{" else "-RRB-"
        elif leaf.label in ("CODE", "SU"):
            leaf.word = None
        else:
            leaf.word = word.replace("$$", "/").replace("RSQUO", "’")
            tag = _SQUARE_TAGS.get(leaf.label, split_label(leaf.label).category)
            leaf.label = next(quotes) if tag == '"' else tag
    if all(leaf.word is None or leaf.label == NULL_TAG for leaf in leaves):
        return None
    repaired = freeze(drafts[-1], tree.name)
    return None if repaired.root.label == ROOT else repaired
