"""GM: DM whose groups may overlap, and whose shared nodes stay in the ply for their next parent (thesis 7.4.2)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

import numpy as np

from .affinity import find_groups
from .multi import DM
from .ply import Regrouping, Rows, Segments
from .sharing import reordered, with_relays
from .skeleton import Skeleton
from .system import AFFINITY, DISCONTINUITY, IGNORE, JOINT, PRIMARY, SHARING, Scores, Step

# Keeping a node may leave a ply as long as it was. After this many such plies, no node is kept.
MAX_IDLE = 8
_TIE_BREAK = 0.01


@dataclass(frozen=True, kw_only=True)
class GM(DM):
    """Graphs, multi-branching. Each group uses up at least one node, so a ply never grows.

    The inter-ply loss is off: a node that stays has true affinities with later plies.
    """

    signals = (JOINT, DISCONTINUITY, AFFINITY, SHARING, PRIMARY)
    shares = True

    inter_ply_rate: float = 0.0

    def oracle(self, skeleton: Skeleton, rng: Random) -> list[Step]:
        return _steps(skeleton, self._gold_medoid(rng))

    def regroup(self, ply: Segments, scores: Scores) -> Regrouping:
        found = find_groups(ply, scores, self.threshold, overlapping=True) if ply.may_cross.any() else []
        groups, preferences = self._all_groups(ply, scores, found)
        members, rows = groups.members, Rows(groups.sizes)
        uses = np.bincount(members[groups.is_child], minlength=len(ply))
        kept = (scores.signal(SHARING) > 0) & (uses > 0) & (ply.may_share & (ply.idle < MAX_IDLE))[ply.owners]
        kept[members[~rows.any(((uses < 2) & ~kept)[members])[rows.owners]]] = False
        places = members[rows.argmax(np.where(((uses < 2) & ~kept)[members], preferences, -np.inf))]

        claims = scores.signal(PRIMARY)[members]
        for row in np.flatnonzero(uses[members] > 1):
            start, size = rows.starts[rows.owners[row]], groups.sizes[rows.owners[row]]
            claims[row] -= _TIE_BREAK * _distance(members[row], members[start : start + size].tolist())
        staying = np.flatnonzero(kept)
        everything = with_relays(replace(groups, claims=claims), staying)
        return reordered(everything, np.argsort(np.concatenate([places, staying])))


def _distance(position: int, group: Sequence[int]) -> float:
    """Of the groups that take a node in one ply, the nearest on average is its primary parent."""
    return sum(abs(other - position + 0.1) for other in group if other != position) / (len(group) - 1)


def _steps(skeleton: Skeleton, medoid: Callable[[list[int]], int]) -> list[Step]:
    parents, arities = skeleton.all_parents(), skeleton.arities()
    wanted = [some.copy() for some in parents]
    ply = list(range(skeleton.n_words))
    steps = []
    while len(ply) > 1:
        present = defaultdict(list)
        for position, node in enumerate(ply):
            for phrase in wanted[node]:
                present[phrase].append(position)
        ready = {phrase: group for phrase, group in present.items() if len(group) == arities[phrase]}
        closing = _decodable(ready, [skeleton.parents[node] for node in ply], [len(wanted[node]) for node in ply])
        uses = Counter(chain(*closing.values()))
        stays = {position: len(wanted[ply[position]]) > count for position, count in uses.items()}
        joints, gapped = [0] * (len(ply) - 1) + [IGNORE], [0] * len(ply)
        places: list[tuple[float, tuple[int, ...], int]] = [
            (i, (i,), node) for i, node in enumerate(ply) if stays.get(i, True)
        ]
        for phrase, group in closing.items():
            special = group[-1] - group[0] >= len(group) or any(uses[position] > 1 for position in group)
            for position in group:
                wanted[ply[position]].remove(phrase)
                gapped[position] = int(special)
                if position + 1 in group:
                    joints[position] = 1
            own = [position for position in group if uses[position] == 1 and not stays[position]] or group
            places.append(((medoid(own) if special else own[0]) + 0.5, tuple(group), phrase))
        places.sort()
        primary = [
            int(parents[node][0] in closing) if i in uses and len(parents[node]) > 1 else IGNORE
            for i, node in enumerate(ply)
        ]
        sharing = [int(stays[i]) if i in uses else IGNORE for i in range(len(ply))]
        targets = {JOINT: joints, DISCONTINUITY: gapped, SHARING: sharing, PRIMARY: primary}
        phrases = [node for _, group, node in places if len(group) > 1]
        steps.append(Step([group for _, group, _ in places], phrases, targets))
        ply = [node for _, _, node in places]
    return steps


def _decodable(ready: dict[int, list[int]], primaries: list[int], n_wanted: list[int]) -> dict[int, list[int]]:
    """As many of the ready phrases as parsing could tell apart in one ply. The others wait."""

    def holds(closing: dict[int, list[int]]) -> bool:
        hosts = defaultdict(list)
        for phrase, group in closing.items():
            for position in group:
                hosts[position].append(phrase)
        return all(
            primaries[position] not in some
            or primaries[position] == min(some, key=lambda phrase: _distance(position, closing[phrase]))
            for position, some in hosts.items()
            if len(some) > 1
        ) and all(any(len(hosts[i]) == n_wanted[i] == 1 for i in group) for group in closing.values())

    if holds(ready):
        return ready
    closing: dict[int, list[int]] = {}
    for phrase, group in ready.items():
        if holds(closing | {phrase: group}):
            closing[phrase] = group
    # A phrase of shared nodes alone is learned all the same, though parsing will not keep them all.
    return closing or dict([next(iter(ready.items()))])
