"""The ply parsers' weights above the encoder, and their view of one ply."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..plies import SYSTEMS
from ..plies.ply import Floats, Ints, Ply
from ..plies.system import AFFINITY, JOINT
from ..trees.sentiment import LEVELS
from .base import Network
from .combinators import COMBINATORS
from .context import CONTEXTS
from .noise import dropout
from .tensors import as_array, take

_SIZE_CLASSES = np.array([2, 3, 4, 6, 9, 14, 24])  # a node's number of words, coarsely


class NodeSignal(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 1))

    def forward(self, z: Tensor) -> Tensor:
        return self.layers(z)[:, 0]


class GapSignal(nn.Module):
    """Scores the gap after each node from the states on both sides."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sides = nn.Linear(width, width)
        self.output = nn.Linear(width // 2, 1)

    def forward(self, z: Tensor) -> Tensor:
        left, right = self.sides(z).chunk(2, dim=1)
        return self.output((left + right.roll(-1, 0)).relu_())[:, 0]


class Affinity(nn.Module):
    """Δᵢ W xⱼ + b."""

    def __init__(self, width: int, context_width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, context_width)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, contrast: Tensor, x: Tensor, left: Ints, right: Ints) -> Tensor:
        rows, right = np.unique(right, return_inverse=True)
        products = take(contrast, left) * take(self.linear(take(x, rows)), right)
        return products.sum(1) * contrast.shape[1] ** -0.5 + self.bias


class PlyNetwork(Network):
    def __init__(
        self,
        *,
        width: int,
        context: str,
        context_width: int,
        composition: str,
        system: str,
        system_options: dict[str, Any],
        segments: bool = False,
        sentiment: bool = False,
        **common: Any,
    ) -> None:
        pattern_width = context_width * (common.get("patterns") or {}).get("size", 0)
        super().__init__(width=width, pattern_width=pattern_width, **common)
        self.system = SYSTEMS[system](**system_options)
        self.segments = segments
        self.size_vectors = nn.Parameter(0.3 * torch.randn(len(_SIZE_CLASSES) + 1, width))
        self.hidden = nn.Linear(width, width)
        self.summary = nn.Sequential(nn.Linear(2 * width, context_width), nn.LayerNorm(context_width))
        self.context = CONTEXTS[context](context_width)
        self.combinator = COMBINATORS[composition](width, context_width)
        kinds = {name: GapSignal if name == JOINT else NodeSignal for name in self.system.signals if name != AFFINITY}
        self.signals = nn.ModuleDict({name: kind(context_width) for name, kind in kinds.items()})
        if AFFINITY in self.system.signals:
            self.affinity = Affinity(width, context_width)
        if segments:
            self.character_vector = nn.Parameter(0.3 * torch.randn(width))
        layers = nn.Linear(width, width), nn.ReLU(), nn.Linear(width, len(LEVELS))
        self.sentiment = nn.Sequential(*layers) if sentiment else None

    def describe(self, x: Tensor, sizes: Ints) -> tuple[Tensor, Tensor]:
        """What is computed once for each node: the layer under tags and labels, and what the context reads."""
        x = x + take(self.size_vectors, np.searchsorted(_SIZE_CLASSES, sizes, side="right"))
        hidden = dropout(self.hidden(x).relu_())
        return hidden, self.summary(torch.cat([x, hidden], dim=1))


@dataclass(frozen=True)
class View:
    """A ply with its vectors x, states z and contrasts Δ. It gives a system its `Scores`."""

    network: PlyNetwork
    ply: Ply
    x: Tensor
    z: Tensor
    contrast: Tensor

    def signal(self, name: str) -> Floats:
        scores = _finite(self.network.signals[name](self.z))
        if name == JOINT:
            scores[self.ply.lasts] = -1e9  # the gap after a sentence sees the next one
        return scores

    def affinity(self, left: Ints, right: Ints) -> Floats:
        return _finite(self.network.affinity(self.contrast, self.x, left, right))

    def headedness(self, positions: Ints) -> Floats:
        is_first = np.zeros(len(positions), dtype=bool)
        logits = self.network.combinator.logits(take(self.x, positions), take(self.contrast, positions), is_first)
        return _finite(logits.mean(1))


def _finite(scores: Tensor) -> Floats:
    return as_array(scores.nan_to_num(0, 1e9, -1e9))
