"""The pairs of nodes on which DM's affinity is trained (thesis 3.5.2 and 3.5.4)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, Rows, ranks_in
from .affinity import all_pairs
from .ply import Ply, Regrouping


class Pairs(NamedTuple):
    """Nodes are numbered through all plies in a row."""

    left: Ints
    right: Ints
    targets: Ints


class GoldNodes:
    """Where each node of a batch's gold plies is, and where it goes."""

    def __init__(self, plies: Sequence[Ply], regroupings: Sequence[Regrouping], discontinuous: Bools) -> None:
        self.discontinuous = discontinuous
        self.sentences = np.concatenate([ply.sentences[ply.owners] for ply in plies])
        self.heights = np.concatenate([np.full(len(ply), ply.height) for ply in plies])
        successors, members, offset = [], [], 0
        for ply, regrouping in zip(plies, regroupings, strict=True):
            members.append(offset + regrouping.members)
            offset += len(ply)
            stays = ~ply.after(regrouping)[1]
            successors.append((offset + np.cumsum(stays) - 1)[regrouping.group_of])
        self.successors = np.concatenate(successors)
        nodes, groups = np.concatenate(members), Rows(np.concatenate([some.sizes for some in regroupings]))
        sizes = groups.lengths[groups.owners]
        partners = nodes[np.repeat(groups.starts[groups.owners], sizes) + ranks_in(sizes)]
        self._grouped = self._code(np.repeat(nodes, sizes), partners)

    def _code(self, left: Ints, right: Ints) -> Ints:
        return left * len(self.heights) + right

    def _by_ply(self, chosen: Bools) -> Iterator[Ints]:
        """The chosen nodes of each ply of each sentence, sentence after sentence."""
        nodes = np.flatnonzero(chosen)
        nodes = nodes[np.argsort(self.sentences[nodes], kind="stable")]
        cuts = np.flatnonzero(np.diff(self.sentences[nodes]) | np.diff(self.heights[nodes])) + 1
        return iter(np.split(nodes, cuts) if len(nodes) else ())

    def _within_plies(self, chosen: Bools) -> Pairs:
        left, right = _joined([all_pairs(nodes, nodes) for nodes in self._by_ply(chosen)])
        return Pairs(left, right, np.isin(self._code(left, right), self._grouped, kind="sort").astype(np.int64))

    def discontinuous_pairs(self) -> Pairs:
        """The discontinuous nodes of a ply with each other."""
        return self._within_plies(self.discontinuous)

    def in_ply_pairs(self, sampled: Bools) -> Pairs:
        """Sampled continuous nodes with each other, and with the discontinuous nodes of their ply."""
        pairs = self._within_plies(sampled | self.discontinuous)
        new = ~(self.discontinuous[pairs.left] & self.discontinuous[pairs.right])
        return Pairs(*(column[new] for column in pairs))

    def inter_ply_pairs(self, stays: Bools) -> Pairs:
        """Discontinuous nodes with those of the next ply that has any, bar a node and the one that holds it.

        stays (Bools): The shared nodes that stay in their ply. They are left out, since they do join later groups.
        """
        plies = list(self._by_ply(self.discontinuous & ~stays))
        found = []
        for lower, upper in zip(plies, plies[1:], strict=False):
            if self.sentences[lower[0]] == self.sentences[upper[0]]:
                holders = lower
                for _ in range(self.heights[upper[0]] - self.heights[lower[0]]):
                    holders = self.successors[holders]
                left, right = all_pairs(lower, upper)
                apart = np.repeat(holders, len(upper)) != right
                found += [(left[apart], right[apart]), (right[apart], left[apart])]
        left, right = _joined(found)
        return Pairs(left, right, np.zeros_like(left))


def _joined(pairs: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    none = np.empty(0, dtype=np.int64)
    return np.concatenate([none, *(left for left, _ in pairs)]), np.concatenate([none, *(right for _, right in pairs)])
