"""What a user asks of a parse: a scheme, and spans that must be phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .ply import Ints, Ply, Regrouping, Segments, starts_of
from .system import runs


class Required(NamedTuple):
    """Words that must make a phrase, with this label on top if one is given."""

    start: int
    end: int
    label: str = ""


class Request(NamedTuple):
    """How to parse one sentence. The required spans differ, and nest or are disjoint."""

    scheme: int
    crossing: bool = False
    required: Sequence[Required] = ()


class Constraints:
    """Keeps the words of each required span to themselves until they are one node.

    A zone is a sentence or a required span. Each node belongs to the innermost unfinished zone around it.
    """

    def __init__(self, lengths: Ints, requests: Sequence[Request]) -> None:
        self._may_cross = np.array([request.crossing for request in requests])
        self._active = any(request.required for request in requests)
        self._found: list[tuple[int, str]] = []
        if not self._active:
            return
        # A batch makes fewer phrases than it has words.
        self._zones = np.resize(np.repeat(np.arange(len(lengths)), lengths), 2 * lengths.sum())
        self._sizes = np.ones_like(self._zones)
        zones = [(length, -1, "") for length in lengths.tolist()]
        for offset, request in zip(starts_of(lengths).tolist(), requests, strict=True):
            for start, end, label in sorted(request.required, key=lambda span: span.start - span.end):
                if end - start == 1:
                    self._found.append((offset + start, label))
                else:
                    zones.append((end - start, int(self._zones[offset + start]), label))
                    self._zones[offset + start : offset + end] = len(zones) - 1
        self._lengths, self._outer, self._labels = (np.array(column) for column in zip(*zones, strict=True))

    def segments(self, ply: Ply) -> Segments:
        may_cross = self._may_cross[ply.sentences]
        if not self._active:
            return Segments(ply.lengths, np.ones_like(may_cross), may_cross, ply.idle)
        zones = self._zones[ply.nodes]
        starts, lengths = runs(np.append(zones[:-1] == zones[1:], False))
        whole = np.add.reduceat(self._sizes[ply.nodes], starts) == self._lengths[zones[starts]]
        return Segments(lengths, whole, may_cross[ply.owners[starts]], ply.idle[ply.owners[starts]])

    def record(self, ply: Ply, regrouping: Regrouping) -> None:
        if not self._active:
            return
        children, starts = ply.nodes[regrouping.children], starts_of(regrouping.arities)
        made = ply.made + np.arange(len(starts))
        zones = self._zones[children[starts]]
        self._sizes[made] = np.add.reduceat(self._sizes[children], starts)
        finished = self._sizes[made] == self._lengths[zones]
        self._zones[made] = np.where(finished, self._outer[zones], zones)
        self._found += zip(made[finished].tolist(), self._labels[zones[finished]].tolist(), strict=True)

    def labelled(self, roots: Ints) -> dict[str, list[int]]:
        """The nodes that must have a label, by that label; "" stands for any."""
        nodes = {"": roots.tolist()}
        for node, label in self._found:
            nodes.setdefault(label, []).append(node)
        return nodes
