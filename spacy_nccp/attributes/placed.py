"""A tree in its place among a Doc's tokens."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from spacy.tokens import Doc

from ..trees import Tree
from ..trees.tree import ROOT

# A word or a continuous phrase with the unary chain above it: its first token, its end, its labels (outermost first),
# the outermost phrase's index in the tree (or the word's), and its rank in pre-order. A corpus has millions,
# and the garbage collector skips only plain tuples.
Constituent = tuple[int, int, tuple[str, ...], int, int]
Characters = tuple[int, int]


@dataclass(frozen=True)
class Placed:
    """A tree, and the token index and character offset of each of its words."""

    tree: Tree
    tokens: list[int]
    offsets: list[int]

    def fits(self, doc: Doc) -> bool:
        """Whether the words are still these tokens."""
        last = self.tokens[-1]
        return (
            last < len(doc)
            and [doc[i].idx for i in self.tokens] == self.offsets
            and len(doc[last]) == len(self.tree.words[-1])
        )

    def extent(self, index: int) -> tuple[int, int]:
        """The tokens from a phrase's first word to its last."""
        ranges = self.tree.ranges[index]
        return self.tokens[ranges[0][0]], self.tokens[ranges[-1][1] - 1] + 1

    @cached_property
    def constituents(self) -> dict[Characters, Constituent]:
        """In pre-order. A discontinuous phrase is passed over."""
        tree, tokens, offsets = self.tree, self.tokens, self.offsets
        words, names, ranges = tree.words, tree.labels, tree.ranges
        found: dict[Characters, Constituent] = {}
        order = tree.preorder()
        if any(len(parts) > 1 for parts in ranges):
            order = sorted((i for i in order if len(ranges[i]) == 1), key=lambda i: (ranges[i][0][0], -ranges[i][0][1]))
        for index in order:
            ((first, end),) = ranges[index]
            characters = offsets[first], offsets[end - 1] + len(words[end - 1])
            label = (names[index],) if index >= len(words) and names[index] != ROOT else ()
            if characters not in found:
                found[characters] = tokens[first], tokens[end - 1] + 1, label, index, len(found)
            elif label:
                start, stop, above, top, rank = found[characters]
                found[characters] = start, stop, above + label, top, rank
        return found

    def within(self, top: Constituent) -> list[Constituent]:
        """All below `top`, in pre-order."""
        end = top[1]
        return [one for one in islice(self.constituents.values(), top[4] + 1, None) if one[0] < end]
