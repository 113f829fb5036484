"""CM and DM: a phrase closes in the first ply that holds all its children (thesis 3.1.2, 3.2.2)."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Literal

import numpy as np

from ..arrays import Floats, Ints, Rows
from .affinity import Group, find_groups
from .ply import Regrouping, Segments
from .sharing import reordered
from .skeleton import Skeleton
from .system import AFFINITY, DISCONTINUITY, IGNORE, JOINT, Scores, Step, System, log_sigmoid, runs

_NONE = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, kw_only=True)
class CM(System):
    """Continuous and multi-branching: each run of joints composes."""

    signals = (JOINT,)

    def oracle(self, skeleton: Skeleton, rng: Random) -> list[Step]:
        return _close_phrases(skeleton, min)

    def regroup(self, ply: Segments, scores: Scores) -> Regrouping:
        return chunk_ply(ply, scores.signal(JOINT), _NONE)


@dataclass(frozen=True, kw_only=True)
class DM(System):
    """Discontinuous and multi-branching: as CM, but nodes flagged discontinuous group by their affinity.

    medoid (str): The child whose place a discontinuous phrase takes. `uhead` trains on random children
        and parses with the one that has the highest composition logit.
    threshold (float): The logit above which parsing takes a node as discontinuous. It does not affect training.
    in_ply_rate, inter_ply_rate (float): The sampling rates of the two extra affinity losses (thesis 3.5.4).
    """

    signals: ClassVar[tuple[str, ...]] = (JOINT, DISCONTINUITY, AFFINITY)
    crosses = True

    medoid: Literal["random", "leftmost", "rightmost", "uhead"] = "uhead"
    threshold: float = 0.0
    in_ply_rate: float = 0.1
    inter_ply_rate: float = 1.0

    def oracle(self, skeleton: Skeleton, rng: Random) -> list[Step]:
        return _close_phrases(skeleton, self._gold_medoid(rng))

    def _gold_medoid(self, rng: Random) -> Callable[[list[int]], int]:
        ends: dict[str, Callable[[list[int]], int]] = {"leftmost": min, "rightmost": max}
        return ends.get(self.medoid, rng.choice)

    def regroup(self, ply: Segments, scores: Scores) -> Regrouping:
        joint = scores.signal(JOINT)
        found = find_groups(ply, scores, joint, self.threshold) if ply.may_cross.any() else []
        if not found:
            return chunk_ply(ply, joint, _NONE)
        groups, preferences = self._all_groups(ply, scores, joint, found)
        return reordered(groups, np.argsort(groups.members[Rows(groups.sizes).argmax(preferences)]))

    def _all_groups(
        self, ply: Segments, scores: Scores, joint: Floats, found: list[Group]
    ) -> tuple[Regrouping, Floats]:
        """The chunks of the other nodes, then the groups found. The member most preferred gives a group its place."""
        taken = np.concatenate([_NONE, *(group for group, _ in found)])
        chunks = chunk_ply(ply, joint, taken)
        assert chunks.certainty is not None
        free = np.ones(len(ply), dtype=bool)
        free[taken] = False
        members, others = np.flatnonzero(free), free[chunks.firsts]
        groups = Regrouping(
            np.concatenate([members, taken]),
            np.concatenate([chunks.sizes[others], np.array([len(group) for group, _ in found], dtype=np.int64)]),
            np.concatenate([chunks.certainty[others], np.array([chance for _, chance in found], dtype=np.float32)]),
        )
        return groups, np.concatenate(
            [np.zeros(len(members), dtype=np.float32), self._preferences(found, taken, scores)]
        )

    def _preferences(self, found: list[Group], taken: Ints, scores: Scores) -> Floats:
        if self.medoid == "uhead" and found:
            return scores.headedness(taken)
        if self.medoid == "random" and found:
            # Seeded by the group's shape, so that a parse depends on nothing outside its sentence.
            draws = [np.random.default_rng(group - group[0]).random(len(group), np.float32) for group, _ in found]
            return np.concatenate(draws)
        return (taken * (self.medoid == "rightmost")).astype(np.float32)


def _close_phrases(skeleton: Skeleton, medoid: Callable[[list[int]], int]) -> list[Step]:
    ply = list(range(skeleton.n_words))
    steps = []
    while len(ply) > 1:
        present = defaultdict(list)
        for position, node in enumerate(ply):
            present[skeleton.parents[node]].append(position)
        joints, gapped = [0] * (len(ply) - 1) + [IGNORE], [0] * len(ply)
        places: dict[int, tuple[int, ...]] = {position: (position,) for position in range(len(ply))}
        for phrase, positions in present.items():
            if len(positions) == len(skeleton.children[phrase]):
                has_gap = positions[-1] - positions[0] >= len(positions)
                for position, following in zip(positions, [*positions[1:], -1], strict=True):
                    del places[position]
                    gapped[position] = int(has_gap)
                    if following == position + 1:
                        joints[position] = 1
                place = medoid(positions) if has_gap else positions[0]
                places[place], ply[place] = tuple(positions), phrase
        order = sorted(places)
        phrases = [ply[place] for place in order if len(places[place]) > 1]
        steps.append(Step([places[place] for place in order], phrases, {JOINT: joints, DISCONTINUITY: gapped}))
        ply = [ply[place] for place in order]
    return steps


def chunk_ply(ply: Segments, joint: Floats, taken: Ints) -> Regrouping:
    """Group the runs of joints. The `taken` positions are left alone, and cut the runs around them."""
    wanted, joint = joint > 0, joint.copy()
    joint[ply.lasts] = joint[taken] = joint[taken - 1] = -np.inf
    joins = joint > 0
    if not ply.whole.all():
        # A run that would go on into a required span waits until that span is one node.
        starts, sizes = runs(joins)
        waits = ~ply.whole[ply.owners[starts]] & (wanted[starts - 1] | wanted[starts + sizes - 1])
        joins[np.repeat(waits, sizes)] = False
    stalled = ply.whole & ~ply.any(joins)
    stalled[ply.owners[taken]] = False
    if stalled.any():
        joins[ply.argmax(joint)[stalled]] = True
    starts, sizes = runs(joins)
    gaps = log_sigmoid(np.where(joins, joint, -joint))
    return Regrouping(np.arange(len(ply)), sizes, np.add.reduceat(gaps, starts) + gaps[starts - 1])
