"""A tree in its place among a Doc's tokens."""

import sys
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc

from ..trees import Tree
from ..trees.tree import ROOT

# A word or a continuous phrase with the unary chain above it: its first token, its end, its labels (outermost first),
# the outermost phrase's index in the tree (or the word's), and its rank in pre-order. A corpus has millions,
# and the garbage collector skips only plain tuples.
Constituent = tuple[int, int, tuple[str, ...], int, int]
Characters = tuple[int, int]


class Outline(NamedTuple):
    """By rank: each constituent, its parent's rank or -1, and the rank after the last one below it."""

    items: list[tuple[Characters, Constituent]]
    parents: list[int]
    ends: list[int]


@dataclass(frozen=True)
class Placed:
    """A tree, and the token index and character offset of each of its words."""

    tree: Tree
    tokens: list[int]
    offsets: list[int]

    def fits(self, doc: Doc, start: int = 0, end: int = sys.maxsize) -> bool:
        """Whether the words are still these tokens; or only those from the token `start` up to the token `end`."""
        first, stop = bisect_left(self.tokens, start), bisect_left(self.tokens, end)
        last = self.tokens[stop - 1]
        return (
            first < stop
            and last < len(doc)
            and [doc[i].idx for i in self.tokens[first:stop]] == self.offsets[first:stop]
            and len(doc[last]) == len(self.tree.words[stop - 1])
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

    @cached_property
    def outline(self) -> Outline:
        parents, ends = [], [len(self.constituents)] * len(self.constituents)
        above: list[tuple[int, int]] = []
        for start, end, _, _, rank in self.constituents.values():
            while above and above[-1][1] <= start:
                ends[above.pop()[0]] = rank
            parents.append(above[-1][0] if above else -1)
            above.append((rank, end))
        return Outline(list(self.constituents.items()), parents, ends)
