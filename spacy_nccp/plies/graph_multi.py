"""GM: DM whose groups may overlap, and whose shared nodes stay in the ply for their next parent (thesis 7.4.2)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Rows
from .affinity import find_groups
from .multi import DM
from .ply import Regrouping, Segments
from .sharing import reordered, with_relays
from .skeleton import Skeleton
from .system import AFFINITY, DISCONTINUITY, IGNORE, JOINT, PRIMARY, SHARING, Scores, Step

# Keeping a node may leave a ply as long as it was. After this many such plies, no node is kept.
MAX_IDLE = 8
_TIE_BREAK = 0.01

Groups = dict[int, list[int]]  # for some phrases of a skeleton, the positions of their children in the ply


@dataclass(frozen=True, kw_only=True)
class GM(DM):
    """Graphs, multi-branching. Each group uses up at least one node, so a ply never grows."""

    signals = (JOINT, DISCONTINUITY, AFFINITY, SHARING, PRIMARY)
    shares = True

    def oracle(self, skeleton: Skeleton, rng: Random) -> list[Step]:
        oracle = _Oracle(skeleton, self._gold_medoid(rng))
        steps = []
        while len(oracle.ply) > 1:
            steps.append(oracle.step())
        return steps

    def regroup(self, ply: Segments, scores: Scores) -> Regrouping:
        if not ply.may_share.any():
            return super().regroup(ply, scores)
        joint = scores.signal(JOINT)
        found = find_groups(ply, scores, joint, self.threshold, overlapping=True)
        groups, preferences = self._all_groups(ply, scores, joint, found)
        members, by_group = groups.members, Rows(groups.sizes)
        n_uses = np.bincount(members[groups.is_child], minlength=len(ply))
        may_stay = (ply.may_share & (ply.idle < MAX_IDLE))[ply.owners]
        stays = (scores.signal(SHARING) > 0) & (n_uses > 0) & may_stay

        # A group takes the place of a member that is its alone and does not stay. If it has none, none stays.
        has_own_member = by_group.any(((n_uses < 2) & ~stays)[members])
        stays[members[~has_own_member[by_group.owners]]] = False
        is_own = ((n_uses < 2) & ~stays)[members]
        places = members[by_group.argmax(np.where(is_own, preferences, -np.inf))]

        claimed = replace(groups, claims=_claims(groups, scores.signal(PRIMARY), n_uses))
        staying = np.flatnonzero(stays)
        return reordered(with_relays(claimed, staying), np.argsort(np.concatenate([places, staying]), kind="stable"))


def _claims(groups: Regrouping, primary: Floats, n_uses: Ints) -> Floats:
    """Each group's claim on each of its members. Of the groups that take a node in one ply, the nearest wins."""
    by_group, claims = Rows(groups.sizes), primary[groups.members]
    for row in np.flatnonzero(n_uses[groups.members] > 1):
        group = by_group.owners[row]
        positions = groups.members[by_group.starts[group] : by_group.lasts[group] + 1].tolist()
        claims[row] -= _TIE_BREAK * _distance(groups.members[row], positions)
    return claims


def _distance(position: int, group: Sequence[int]) -> float:
    """The mean distance to the group's other members. Those on the left count as a little nearer."""
    return sum(abs(other - position + 0.1) for other in group if other != position) / (len(group) - 1)


class _Placed(NamedTuple):
    """A node of the next ply, where it goes, and the positions that it is made of."""

    place: float
    positions: tuple[int, ...]
    node: int


class _Oracle:
    """Derives one graph, ply by ply."""

    def __init__(self, skeleton: Skeleton, medoid: Callable[[list[int]], int]) -> None:
        self.ply = list(range(skeleton.n_words))
        self._medoid = medoid
        self._parents, self._arities = skeleton.all_parents(), skeleton.arities()
        self._awaited = [parents.copy() for parents in self._parents]  # the parents that each node has yet to get

    def step(self) -> Step:
        """Close what phrases can be closed, and move on to the next ply."""
        ply, closing = self.ply, self._closing()
        n_uses = Counter(chain(*closing.values()))
        stays = {position: len(self._awaited[ply[position]]) > count for position, count in n_uses.items()}
        targets = {signal: [IGNORE] * len(ply) for signal in (SHARING, PRIMARY)}
        targets |= {JOINT: [0] * (len(ply) - 1) + [IGNORE], DISCONTINUITY: [0] * len(ply)}
        for position in n_uses:
            primary, *others = self._parents[ply[position]]
            targets[SHARING][position] = int(stays[position])
            targets[PRIMARY][position] = int(primary in closing) if others else IGNORE

        following = [_Placed(i, (i,), node) for i, node in enumerate(ply) if stays.get(i, True)]
        for phrase, group in closing.items():
            has_gap = group[-1] - group[0] >= len(group)
            needs_affinity = has_gap or any(n_uses[position] > 1 for position in group)
            for position in group:
                self._awaited[ply[position]].remove(phrase)
                targets[DISCONTINUITY][position] = int(needs_affinity)
                if position + 1 in group:
                    targets[JOINT][position] = 1
            own = [position for position in group if n_uses[position] == 1 and not stays[position]] or group
            following.append(_Placed((self._medoid(own) if needs_affinity else own[0]) + 0.5, tuple(group), phrase))
        following.sort()
        self.ply = [placed.node for placed in following]
        phrases = [placed.node for placed in following if len(placed.positions) > 1]
        return Step([placed.positions for placed in following], phrases, targets)

    def _closing(self) -> Groups:
        """Of the phrases whose children are all in the ply, as many as parsing could tell apart. The others wait."""
        present = defaultdict(list)
        for position, node in enumerate(self.ply):
            for phrase in self._awaited[node]:
                present[phrase].append(position)
        ready = {phrase: group for phrase, group in present.items() if len(group) == self._arities[phrase]}
        if self._is_decodable(ready):
            return ready
        closing: Groups = {}
        for phrase, group in ready.items():
            if self._is_decodable(closing | {phrase: group}):
                closing[phrase] = group
        # A phrase of shared nodes alone is learned all the same, though parsing will not keep them all.
        return closing or dict([next(iter(ready.items()))])

    def _is_decodable(self, closing: Groups) -> bool:
        """Whether each group uses up a node, and each node's primary parent is the nearest of those that take it."""
        takers = defaultdict(list)
        for phrase, group in closing.items():
            for position in group:
                takers[position].append(phrase)
        for position, phrases in takers.items():
            primary = self._parents[self.ply[position]][0]
            if len(phrases) > 1 and primary in phrases:
                distances = [_distance(position, closing[phrase]) for phrase in phrases]
                if phrases[distances.index(min(distances))] != primary:
                    return False
        used_up = {i for i, phrases in takers.items() if len(phrases) == len(self._awaited[self.ply[i]]) == 1}
        return all(used_up.intersection(group) for group in closing.values())
