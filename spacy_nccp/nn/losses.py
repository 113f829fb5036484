"""Training: the ply loop under gold decisions, and the losses on what it scores."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..plies import DM
from ..plies.gold import Gold
from ..plies.pairs import GoldNodes, Pairs
from ..plies.ply import Bools, Ints, Regrouping
from ..plies.system import AFFINITY, DISCONTINUITY, IGNORE
from .loop import climb
from .network import PlyNetwork, View
from .noise import generator
from .tensors import as_array, as_tensor, take

TAG, LABEL = "tag", "label"


class Scored(NamedTuple):
    """Logits and their targets: (items, classes) for tags and labels, (items,) for yes-or-no signals."""

    logits: Tensor
    targets: Ints


def score_gold(network: PlyNetwork, vectors: Tensor, lengths: Ints, schemes: Ints, gold: Gold) -> dict[str, Scored]:
    """Follow the gold plies. RETURNS: Each loss's name and what it is computed on."""

    def follow(x: Tensor, suffix: str = "") -> tuple[Tensor, Ints, list[View]]:
        views: list[View] = []

        def decide(view: View) -> Regrouping:
            views.append(view)
            return gold.regroupings[view.ply.height]

        hidden, derivation = climb(network, x, lengths, decide)
        if views:
            z = torch.cat([view.z for view in views])
            for name, head in network.signals.items():
                scored[name + suffix] = Scored(head(z), gold.targets[name])
        return hidden, derivation.owners(), views

    scored: dict[str, Scored] = {}
    word_schemes = np.repeat(schemes, lengths)
    leaves = network.leaves(vectors, word_schemes)
    hidden, owners, views = follow(leaves)
    for name, (logits, first), targets in (
        (TAG, network.tag_logits(hidden[: len(leaves)], word_schemes), gold.tags),
        (LABEL, network.label_logits(hidden, schemes[owners]), gold.labels),
    ):
        scored[name] = Scored(logits, np.where(targets == IGNORE, IGNORE, targets - first))
    if gold.shuffled is not None:
        follow(take(leaves, gold.shuffled), "_shuffled")
    if views and isinstance(network.system, DM):
        scored |= _score_affinities(network, network.system, views, gold, scored[DISCONTINUITY])
    return scored


def _score_affinities(
    network: PlyNetwork, system: DM, views: list[View], gold: Gold, discontinuity: Scored
) -> dict[str, Scored]:
    x, contrast = torch.cat([view.x for view in views]), torch.cat([view.contrast for view in views])
    nodes = GoldNodes([view.ply for view in views], gold.regroupings, discontinuity.targets == 1)

    def score(pairs: Pairs) -> Scored:
        return Scored(network.affinity(contrast, x, pairs.left, pairs.right), pairs.targets)

    def sample(logits: Tensor, rate: float) -> Bools:
        return generator().random(len(logits)) < rate * as_array(logits.sigmoid())

    across = score(nodes.inter_ply_pairs())
    kept = sample(across.logits, system.inter_ply_rate)
    return {
        AFFINITY: score(nodes.discontinuous_pairs()),
        f"{AFFINITY}_in_ply": score(nodes.in_ply_pairs(sample(discontinuity.logits, system.in_ply_rate))),
        f"{AFFINITY}_inter_ply": Scored(take(across.logits, np.flatnonzero(kept)), across.targets[kept]),
    }


# Each takes margins: logits, negated where the target is 0.
BINARY_LOSSES: dict[str, Callable[[Tensor], Tensor]] = {
    "hinge": lambda margins: (1 - margins).relu(),
    "cross-entropy": lambda margins: functional.softplus(-margins),
}


def weighted_loss(scored: Mapping[str, Scored], weights: Mapping[str, float], binary_loss: str) -> Tensor:
    """All losses together, for each word. A signal with no weight of its own has that of `structure`."""
    defaults = dict.fromkeys(scored, weights.get("structure", 1.0)) | {TAG: 1.0, LABEL: 1.0}
    parts = [weights.get(name, defaults[name]) * _summed_loss(one, binary_loss) for name, one in scored.items()]
    return torch.stack(parts).sum() / len(scored[TAG].targets)


def _summed_loss(scored: Scored, binary_loss: str) -> Tensor:
    targets = as_tensor(scored.targets, scored.logits)
    if scored.logits.ndim == 2:
        return functional.cross_entropy(scored.logits, targets, ignore_index=IGNORE, reduction="sum")
    return BINARY_LOSSES[binary_loss](scored.logits * (2 * targets - 1))[targets != IGNORE].sum()
