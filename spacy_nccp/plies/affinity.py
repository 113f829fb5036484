"""From DM's discontinuity and affinity scores to groups (thesis 3.4.5)."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .ply import Segments
from .system import DISCONTINUITY, Scores, log_sigmoid, runs

# These bound the work on nonsense scores. Treebank plies have a few dozen discontinuous nodes at most.
MAX_NODES = 128
MAX_THRESHOLDS = 32
OVERLAP_MARGIN = 0.5  # groups overlap only if no affinity among their nodes is nearer to 0 than this

Group = tuple[Ints, float]  # positions, and their log probability


def find_groups(
    ply: Segments, scores: Scores, joint: Floats, threshold: float, *, overlapping: bool = False
) -> list[Group]:
    """The discontinuous groups of a ply. A lone node stays continuous.

    Nodes that have joints between them are siblings either way, so each such run is judged by its mean scores.
    """
    joins = joint > 0
    joins[ply.lasts] = False
    starts, sizes = runs(joins)
    run_starts = starts.repeat(sizes)
    discontinuity = (np.add.reduceat(scores.signal(DISCONTINUITY), starts) / sizes).repeat(sizes)
    flagged = np.flatnonzero((discontinuity > threshold) & ply.may_cross[ply.owners])
    by_sentence = np.split(flagged, np.flatnonzero(np.diff(ply.owners[flagged])) + 1)
    candidates = [nodes[:MAX_NODES] for nodes in by_sentence if len(nodes) > 1]
    if not candidates:
        return []
    left, right = (np.concatenate(side) for side in zip(*(all_pairs(n, n) for n in candidates), strict=True))
    matrices = np.split(scores.affinity(left, right), np.cumsum([len(nodes) ** 2 for nodes in candidates]))
    groups = []
    for nodes, matrix in zip(candidates, matrices, strict=False):
        affinity = matrix.reshape(len(nodes), -1)
        parts = _overlapping_parts(affinity) if overlapping and ply.may_share[ply.owners[nodes[0]]] else None
        if parts is None:
            leaders = _partition_runs(affinity, run_starts[nodes])
            parts = [np.flatnonzero(leaders == leader) for leader in np.flatnonzero(np.bincount(leaders) > 1)]
        groups += [(nodes[part], float(log_sigmoid(discontinuity[nodes[part]]).sum())) for part in parts]
    return groups


def _partition_runs(affinity: Floats, run_starts: Ints) -> Ints:
    """As `partition`, but a run stays together. RETURNS: For each node, the first run of its group."""
    _, starts, sizes = np.unique(run_starts, return_index=True, return_counts=True)
    sums = np.add.reduceat(np.add.reduceat(affinity, starts, axis=0), starts, axis=1)
    return partition((sums + sums.T) / (2 * np.outer(sizes, sizes))).repeat(sizes)


def _overlapping_parts(affinity: Floats) -> list[Ints] | None:
    both_ways = (affinity + affinity.T) / 2
    np.fill_diagonal(both_ways, np.inf)
    return cliques(both_ways > 0) if np.abs(both_ways).min() > OVERLAP_MARGIN else None


def cliques(linked: Bools) -> list[Ints] | None:
    """The maximal cliques of a symmetric relation, if each has a node that is in no other; otherwise None.

    Such a node is linked to exactly its clique, so no search is needed.
    """
    rows = np.unique(linked, axis=0)[::-1]
    found = [part for part in map(np.flatnonzero, rows) if linked[np.ix_(part, part)].all()]
    covered = np.zeros_like(linked)
    for part in found:
        covered[np.ix_(part, part)] = True
    return [part for part in found if len(part) > 1] if (covered == linked).all() else None


def all_pairs(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Each item of `left` with each of `right`, as two columns."""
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
