"""Sibling patterns: runs of consecutive children of one phrase (Cui, Yang and Zhang, 2022)."""

from collections.abc import Iterator
from typing import NamedTuple

from .tree import Tree


class Occurrence(NamedTuple):
    """`pattern` is the children's labels or tags, and `start` and `end` are the words that they cover."""

    pattern: tuple[str, ...]
    start: int
    end: int
    children: tuple[int, ...]


def occurrences(tree: Tree, size: int) -> Iterator[Occurrence]:
    """The runs of `size` children that have a phrase among them, and no punctuation."""
    labels, ranges, n = tree.labels, tree.ranges, len(tree.words)
    for node in tree.nodes:
        for first in range(len(node.children) - size + 1):
            run = node.children[first : first + size]
            pattern = tuple(labels[child] for child in run)
            if max(run) >= n and all(label[:1].isalpha() for label in pattern):
                yield Occurrence(pattern, ranges[run[0]][0][0], ranges[run[-1]][-1][1], run)
