"""The parser's weights above the encoder, and its view of one ply."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..plies import SYSTEMS
from ..plies.ply import Floats, Ints, Ply
from ..plies.schemes import Schemes
from ..plies.system import AFFINITY, DISCONTINUITY, JOINT, ORIENTATION
from .combinators import COMBINATORS
from .context import CONTEXTS
from .noise import dropout
from .tensors import as_array, as_tensor, take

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


_SIGNALS = {ORIENTATION: NodeSignal, DISCONTINUITY: NodeSignal, JOINT: GapSignal}


class PlyNetwork(nn.Module):
    """All is shared between annotation schemes but a vector added to the words, and the tag and label rows."""

    def __init__(
        self,
        *,
        input_width: int,
        width: int,
        context: str,
        context_width: int,
        composition: str,
        system: str,
        system_options: dict[str, Any],
        schemes: Sequence[Sequence[Any]],
    ) -> None:
        super().__init__()
        self.system = SYSTEMS[system](**system_options)
        self.schemes = Schemes.from_plain(schemes)
        self.project = nn.Linear(input_width, width)
        self.scheme_vectors = nn.Parameter(0.1 * torch.randn(len(self.schemes), width))
        self.norm = nn.LayerNorm(width)
        self.size_vectors = nn.Parameter(0.3 * torch.randn(len(_SIZE_CLASSES) + 1, width))
        self.hidden = nn.Linear(width, width)
        self.tags = nn.Linear(width, len(self.schemes.tags))
        self.labels = nn.Linear(width, len(self.schemes.chains))
        self.summary = nn.Sequential(nn.Linear(2 * width, context_width), nn.LayerNorm(context_width))
        self.context = CONTEXTS[context](context_width)
        self.combinator = COMBINATORS[composition](width, context_width)
        signals = [name for name in self.system.signals if name in _SIGNALS]
        self.signals = nn.ModuleDict({name: _SIGNALS[name](context_width) for name in signals})
        if AFFINITY in self.system.signals:
            self.affinity = Affinity(width, context_width)

    def leaves(self, words: Tensor, schemes: Ints) -> Tensor:
        """The first ply's vectors, from the encoder's and each word's scheme."""
        return self.norm(self.project(dropout(words)) + take(self.scheme_vectors, schemes))

    def describe(self, x: Tensor, sizes: Ints) -> tuple[Tensor, Tensor]:
        """What is computed once for each node: the layer under tags and labels, and what the context reads."""
        x = x + take(self.size_vectors, np.searchsorted(_SIZE_CLASSES, sizes, side="right"))
        hidden = dropout(self.hidden(x).relu_())
        return hidden, self.summary(torch.cat([x, hidden], dim=1))

    def tag_logits(self, hidden: Tensor, schemes: Ints) -> tuple[Tensor, int]:
        return _classify(self.tags, self.schemes.tag_owners, hidden, schemes)

    def label_logits(self, hidden: Tensor, schemes: Ints) -> tuple[Tensor, int]:
        return _classify(self.labels, self.schemes.chain_owners, hidden, schemes)


def _classify(layer: nn.Linear, owners: list[int], hidden: Tensor, schemes: Ints) -> tuple[Tensor, int]:
    """Logits for the classes of the schemes that occur, and the first such class. Another scheme's are -inf."""
    low, high = int(schemes.min()), int(schemes.max())
    start, end = bisect_left(owners, low), bisect_right(owners, high)
    logits = functional.linear(hidden, layer.weight[start:end], layer.bias[start:end])
    if low < high:
        logits = logits.masked_fill(as_tensor(schemes[:, None] != owners[start:end], logits), -torch.inf)
    return logits, start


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
