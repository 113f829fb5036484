"""Teacher forcing: the scores of the ply signals on the oracle's plies."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from ...arrays import Bools, Ints
from ...plies import DM
from ...plies.gold import Gold
from ...plies.pairs import GoldNodes, Pairs
from ...plies.system import AFFINITY, DISCONTINUITY, IGNORE, SHARING
from ...tensors.crossing import as_array
from ...tensors.dropout import generator
from ...tensors.operations import concatenate, take
from ..protocol import Scored
from .loop import follow
from .network import PlyNetwork, View


def score_signals(
    network: PlyNetwork, views: list[View], gold: Gold, leaves: Tensor, lengths: Ints
) -> dict[str, Scored]:
    """views: Of the gold plies, which were climbed from these leaves."""
    scored = {name: Scored(logits, gold.targets[name]) for name, logits in signal_logits(network, views).items()}
    if gold.shuffled is not None:
        shuffled = follow(network, take(leaves, gold.shuffled), lengths, gold.regroupings)
        for name, logits in signal_logits(network, shuffled.views).items():
            scored[f"{name}_shuffled"] = Scored(logits, gold.targets[name])
    if views and isinstance(network.system, DM):
        scored |= _score_affinities(network, network.system, views, gold, scored[DISCONTINUITY].logits)
    return scored


def signal_logits(network: PlyNetwork, views: Sequence[View]) -> dict[str, Tensor]:
    """The logits of each signal, for all plies in a row."""
    if not views:
        return {}
    z = concatenate([view.z for view in views])
    return {name: network.signal_logits(z, name) for name in network.signals}


def affinity_logits(network: PlyNetwork, views: Sequence[View], *pairs: Pairs) -> list[Tensor]:
    """The logits of each set of pairs."""
    x, contrast = concatenate([view.x for view in views]), concatenate([view.contrast for view in views])
    return [network.affinity(contrast, x, some.left, some.right) for some in pairs]


def _score_affinities(
    network: PlyNetwork, system: DM, views: list[View], gold: Gold, discontinuity: Tensor
) -> dict[str, Scored]:
    def sample(logits: Tensor, rate: float) -> Bools:
        return generator().random(len(logits)) < rate * as_array(logits.sigmoid())

    targets = gold.targets[DISCONTINUITY]
    nodes = GoldNodes([view.ply for view in views], gold.regroupings, targets == 1)
    pairs = {
        AFFINITY: nodes.discontinuous_pairs(),
        f"{AFFINITY}_in_ply": nodes.in_ply_pairs(sample(discontinuity, system.in_ply_rate) & (targets != IGNORE)),
    }
    if system.inter_ply_rate:
        stays = gold.targets.get(SHARING, np.zeros_like(targets)) == 1
        pairs[f"{AFFINITY}_inter_ply"] = nodes.inter_ply_pairs(stays)
    logits = affinity_logits(network, views, *pairs.values())
    scored = {name: Scored(some, pairs[name].targets) for name, some in zip(pairs, logits, strict=True)}
    if system.inter_ply_rate:
        kept = np.flatnonzero(sample(logits[-1], system.inter_ply_rate))
        scored[f"{AFFINITY}_inter_ply"] = Scored(take(logits[-1], kept), np.zeros_like(kept))
    return scored
