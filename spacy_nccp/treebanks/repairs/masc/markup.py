"""MASC hides brackets, slashes and apostrophes in mark-up."""

from ....trees.draft import Draft
from ....trees.labels import split_label
from ..editing import leaves

_BRACKETS = {"(": "(", ")": ")", "<bracket>": "[", "<$$bracket>": "]", "<curly>": "{", "<$$curly>": "}"}
_SQUARE_TAGS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-"}


def restore_text(top: Draft) -> None:
    """Other mark-up loses its word, so that `freeze` drops it."""
    for leaf in leaves(top):
        word = leaf.word or ""
        if leaf.label == "CODE" and word in _BRACKETS:
            leaf.word = _BRACKETS[word]
            leaf.label = "-LRB-" if leaf.word in "([{" else "-RRB-"
        elif leaf.label in ("CODE", "SU"):
            leaf.word = None
        else:
            leaf.word = word.replace("$$", "/").replace("RSQUO", "’")
            leaf.label = _SQUARE_TAGS.get(leaf.label, split_label(leaf.label).category)
