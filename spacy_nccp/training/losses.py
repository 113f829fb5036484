"""The losses on what a decoder scores."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from ..decoders.protocol import EDGE, LABEL, TAG, Scored
from ..errors import NccpError
from ..plies import SYSTEMS
from ..plies.system import AFFINITY, IGNORE, JOINT, ORIENTATION
from ..tensors.crossing import as_tensor

STRUCTURE = "structure"  # its weight serves every loss that has no other
DEFAULT_WEIGHTS = {TAG: 0.2, LABEL: 0.3, STRUCTURE: 0.5, EDGE: 0.2, "hint": 2.0, "pairing": 0.0, "margin": 1.0}
DEFAULT_WEIGHTS |= {"sentiment": 1.0, "root_sentiment": 4.0, "pattern": 1.0, "consistency": 5.0, "commitment": 0.1}
# Beside the systems' own signals.
_STRUCTURE_LOSSES = [f"{ORIENTATION}_shuffled", f"{JOINT}_shuffled", f"{AFFINITY}_in_ply", f"{AFFINITY}_inter_ply"]
_STRUCTURE_LOSSES += ["segmentation"]

BinaryLoss = Literal["hinge", "cross-entropy"]
# Each takes margins: logits, negated where the target is 0.
_BINARY_LOSSES: dict[str, Callable[[Tensor], Tensor]] = {
    "hinge": lambda margins: (1 - margins).relu(),
    "cross-entropy": lambda margins: functional.softplus(-margins),
}


def check_names(weights: Mapping[str, float]) -> None:
    """Refuse a weight for a loss that does not exist."""
    known = {
        *DEFAULT_WEIGHTS,
        *_STRUCTURE_LOSSES,
        *(signal for system in SYSTEMS.values() for signal in system.signals),
    }
    for name in weights:
        if name not in known:
            guess = "".join(f" Is it {close!r}?" for close in get_close_matches(name, known, 1))
            raise NccpError(f"`loss_weights` names {name!r}, and the losses are {', '.join(sorted(known))}.{guess}")


def weighted_loss(scored: Mapping[str, Scored], weights: Mapping[str, float], binary_loss: str) -> Tensor:
    """All losses together, summed over the batch."""
    weights = DEFAULT_WEIGHTS | dict(weights)
    parts = [weights.get(name, weights[STRUCTURE]) * _summed_loss(one, binary_loss) for name, one in scored.items()]
    return torch.stack(parts).sum()


def _summed_loss(scored: Scored, binary_loss: str) -> Tensor:
    logits = scored.logits
    if scored.targets is None:
        return logits.sum()
    targets = as_tensor(scored.targets, logits)
    if targets.ndim == 2:
        return functional.cross_entropy(logits.clamp(min=-1e4), targets, reduction="sum")
    if logits.ndim == 2:
        return functional.cross_entropy(logits, targets.long(), ignore_index=IGNORE, reduction="sum")
    loss = _BINARY_LOSSES[binary_loss]
    return ((targets * loss(logits) + (1 - targets) * loss(-logits)) * (targets != IGNORE)).sum()
