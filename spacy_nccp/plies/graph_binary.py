"""GB: DB with a third orientation. A node that points neither way is replicated when it joins (thesis 7.4.1)."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

import numpy as np

from ..arrays import Bools, Rows
from ..trees.graphs import reach
from .binary import DB, Places, facing_gaps, join_or_swap, point
from .ply import Regrouping, Segments
from .sharing import keep_in_ply
from .skeleton import Skeleton
from .system import IGNORE, JOINT, ORIENTATION, PARTIAL, PRIMARY, SHARING, Scores, Step, Underivable

# Replicating does not shrink a ply, so it may idle this much longer than in DB. After that, nothing is replicated.
SPARE_PLIES = 16


@dataclass(frozen=True, kw_only=True)
class GB(DB):
    """Graphs, binary. A node with two or more parents still to get points neither way, and the others come to it."""

    signals = (ORIENTATION, JOINT, SHARING, PRIMARY)
    shares = True

    shuffle: bool = False

    def oracle(self, skeleton: Skeleton, rng: Random) -> list[Step]:
        return _steps(skeleton, rng.betavariate(self.alpha_right, self.alpha_left), rng)

    def regroup(self, ply: Segments, scores: Scores) -> Regrouping:
        ply = replace(ply, idle=ply.idle - SPARE_PLIES)
        allowed = ply.may_share & (ply.idle < ply.lengths)
        still = (scores.signal(SHARING) > 0) & allowed[ply.owners]
        still &= ply.any(~still)[ply.owners]
        joint = scores.signal(JOINT)
        facing, certainty = facing_gaps(ply, scores, still)
        regrouping = join_or_swap(ply, _acting(facing, joint > 0, still, ply), certainty, joint)
        return keep_in_ply(regrouping, still, scores.signal(PRIMARY))


def _acting(facing: Bools, joints: Bools, still: Bools, sentences: Rows) -> Bools:
    """The facing gaps that act. A node faced from both sides acts on its left, unless only its right is a joint.

    What points at a still node from the left, such as "that" at a subject, mostly waits for the clause that it starts.
    So the two swap only if nothing else in the sentence can act.
    """
    waits = np.roll(still, -1) & ~joints
    facing = facing & ~(waits & sentences.any(facing & ~waits)[sentences.owners])
    both = np.flatnonzero(facing[:-1] & facing[1:])
    facing[both + (joints[both] | ~joints[both + 1])] = False
    return facing


@dataclass
class _Node:
    """`wanted` are the phrases that it has yet to join. `primary` is set if it is, or was, shared."""

    wanted: list[int]
    primary: int | None = None


def _steps(skeleton: Skeleton, factor: float, rng: Random) -> list[Step]:
    parents, remaining = skeleton.all_parents(), skeleton.arities()
    above = [set(reach(node, parents.__getitem__)[1:]) for node in range(len(parents))]

    def whole(node: int) -> _Node:
        return _Node(parents[node].copy(), parents[node][0] if len(parents[node]) > 1 else None)

    ply = [whole(word) for word in range(skeleton.n_words)]
    steps: list[Step] = []
    while len(ply) > 1:
        if len(steps) > 10 * len(parents):
            raise Underivable  # nodes that point neither way never meet, so no phrase can be made of those alone
        # A shared node joins its lowest parents first.
        ready = [[p for p in node.wanted if not any(p in above[other] for other in node.wanted)] for node in ply]
        still = [len(node.wanted) > 1 for node in ply]
        right = _orient(ready, still, above, factor, rng)
        common = [[phrase for phrase in left if phrase in other] for left, other in pairwise(ready)] + [[]]
        ways = np.where(still, 0, 2 * np.array(right) - 1)
        facing, joints = np.append(ways[:-1] > ways[1:], False), np.array(list(map(bool, common)))
        acts = _acting(facing, joints, np.array(still), Rows(np.array([len(ply)])))
        groups: list[tuple[int, ...]] = []
        phrases, following, primary = [], [], [IGNORE] * len(ply)
        for i, node in enumerate(ply):
            if acts[i] and common[i]:
                phrase = common[i][0]
                remaining[phrase] -= 1
                phrases.append(phrase if remaining[phrase] == 1 else PARTIAL)
                made = whole(phrase) if remaining[phrase] == 1 else _Node([phrase])
                for position in (i, i + 1):
                    ply[position].wanted.remove(phrase)
                    if ply[position].primary is not None:
                        primary[position] = int(ply[position].primary == phrase)
                groups += [(i,)] * still[i] + [(i, i + 1)] + [(i + 1,)] * still[i + 1]
                following += [node] * still[i] + [made] + [ply[i + 1]] * still[i + 1]
            elif acts[i]:
                groups += [(i + 1,), (i,)]
                following += [ply[i + 1], node]
            elif not (i and acts[i - 1]):
                groups.append((i,))
                following.append(node)
        targets = {
            ORIENTATION: [IGNORE if stays else way for stays, way in zip(still, right, strict=True)],
            JOINT: [*(int(bool(some)) for some in common[:-1]), IGNORE],
            SHARING: list(map(int, still)),
            PRIMARY: primary,
        }
        steps.append(Step(groups, phrases, targets))
        ply = following
    return steps


def _orient(ready: list[list[int]], still: list[bool], above: list[set[int]], factor: float, rng: Random) -> list[int]:
    present: Places = defaultdict(list)
    below: Places = defaultdict(list)
    for position, phrases in enumerate(ready):
        for phrase in phrases:
            present[phrase].append(position)
            for ancestor in () if still[position] else above[phrase]:
                below[ancestor].append(position)
    right = point(len(ready), present, below, factor, rng)
    # A node waits for the siblings that it touches, so that they go to a shared node as one and not one by one.
    for phrase, positions in present.items():
        parts = {*positions, *below[phrase]}
        for position in positions:
            if (position - 1 in parts) != (position + 1 in parts):
                right[position] = int(position + 1 in parts)
    right[0], right[-1] = 1, 0  # as parsing forces them
    return right
