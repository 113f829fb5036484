"""From DM's discontinuity and affinity scores to groups (thesis 3.4.5)."""

import numpy as np

from .ply import Floats, Ints, Segments
from .system import DISCONTINUITY, Scores, log_sigmoid

# These bound the work on nonsense scores. Treebank plies have a few dozen discontinuous nodes at most.
MAX_NODES = 128
MAX_THRESHOLDS = 32


def find_groups(ply: Segments, scores: Scores, threshold: float) -> list[tuple[Ints, float]]:
    """The discontinuous groups of a ply, each with its log probability. A lone node stays continuous."""
    discontinuity = scores.signal(DISCONTINUITY)
    flagged = np.flatnonzero((discontinuity > threshold) & ply.may_cross[ply.owners])
    by_sentence = np.split(flagged, np.flatnonzero(np.diff(ply.owners[flagged])) + 1)
    candidates = [nodes[:MAX_NODES] for nodes in by_sentence if len(nodes) > 1]
    if not candidates:
        return []
    left, right = (np.concatenate(side) for side in zip(*(all_pairs(n, n) for n in candidates), strict=True))
    matrices = np.split(scores.affinity(left, right), np.cumsum([len(nodes) ** 2 for nodes in candidates]))
    groups = []
    for nodes, matrix in zip(candidates, matrices, strict=False):
        leaders = partition(matrix.reshape(len(nodes), -1))
        for leader in np.flatnonzero(np.bincount(leaders) > 1):
            group = nodes[leaders == leader]
            groups.append((group, float(log_sigmoid(discontinuity[group]).sum())))
    return groups


def all_pairs(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    return np.repeat(left, len(right)), np.tile(right, len(left))


def partition(affinity: Floats) -> Ints:
    """For each node, the first node of its group.

    Thresholds are tried outward from 0 until the matrix is an equivalence. If none is, all nodes are one group.
    """
    others = ~np.eye(len(affinity), dtype=bool)
    values = affinity[others]
    for threshold in (0, *values[np.argsort(np.abs(values), kind="stable")[:MAX_THRESHOLDS]]):
        linked = (affinity > threshold) | ~others
        leaders = linked.argmax(axis=1)
        if (linked == (leaders[:, None] == leaders)).all():
            return leaders
    return np.zeros(len(affinity), dtype=np.int64)
