"""Composition: a parent is a mean of its children, weighted for each dimension (thesis, Algorithms 2 and 3)."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from ..plies.ply import Bools, Ints, starts_of
from .tensors import as_tensor, take


class Combinator(nn.Module):
    """Variants differ only in the logits that the softmax over a group takes."""

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        raise NotImplementedError

    def forward(self, x: Tensor, contrast: Tensor, arities: Ints) -> tuple[Tensor, Tensor]:
        """x: (children, width), group after group. RETURNS: The parents, and each child's mean weight."""
        groups = np.repeat(np.arange(len(arities)), arities)
        is_first = np.zeros(len(x), dtype=bool)
        is_first[starts_of(arities)] = True

        def total(values: Tensor) -> Tensor:
            return values.new_zeros(len(arities), values.shape[1]).index_add_(0, as_tensor(groups, x), values)

        # Clamping keeps exp finite, at less cost than finding each group's maximum.
        weights = self.logits(x, contrast, is_first).clamp(-30, 30).exp()
        weights = weights / take(total(weights), groups)
        return total(weights * x), weights.mean(1)


class SoftmaxCombinator(Combinator):
    """λ = softmax(WΔ)."""

    def __init__(self, width: int, context_width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(context_width, width, bias=False)

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        return self.linear(contrast)


class GateCombinator(Combinator):
    """λ = σ(W₁x_L + W₂x_R + b), which is the softmax of W₁x_L + b and -W₂x_R. λ is a vector, or one `scalar`."""

    def __init__(self, width: int, context_width: int, *, scalar: bool = False) -> None:
        super().__init__()
        self.left = nn.Linear(width, 1 if scalar else width)
        self.right = nn.Linear(width, 1 if scalar else width, bias=False)

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        return torch.where(as_tensor(is_first, x)[:, None], self.left(x), -self.right(x))


class BiaffineCombinator(GateCombinator):
    """λ = σ(x_L U x_R + W₁x_L + W₂x_R + b). U has width³ weights."""

    def __init__(self, width: int, context_width: int) -> None:
        super().__init__(width, context_width)
        self.both = nn.Linear(width, width * width, bias=False)

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        firsts, width = np.flatnonzero(is_first), x.shape[1]
        products = (
            self.both(take(x, firsts)).view(-1, width, width) @ take(x, np.minimum(firsts + 1, len(x) - 1))[:, :, None]
        )
        return super().logits(x, contrast, is_first).index_add(0, as_tensor(firsts, x), products[:, :, 0] / width)


class BiasCombinator(Combinator):
    """λ = σ(b), whatever the children are."""

    def __init__(self, width: int, context_width: int, *, scalar: bool = False) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(1 if scalar else width))

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        return as_tensor(is_first, x)[:, None] * self.bias


class AddCombinator(Combinator):
    """The children's sum, in which all weigh the same."""

    def __init__(self, width: int, context_width: int) -> None:
        super().__init__()

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        return x.new_zeros(len(x), 1)

    def forward(self, x: Tensor, contrast: Tensor, arities: Ints) -> tuple[Tensor, Tensor]:
        means, weights = super().forward(x, contrast, arities)
        return means * as_tensor(arities, x)[:, None], weights


# After softmax, the variants of the thesis's Table 4.4: V, S, B, v, s and +.
Composition = Literal["softmax", "gate", "scalar-gate", "biaffine", "bias", "scalar-bias", "add"]
COMBINATORS: dict[str, Callable[[int, int], Combinator]] = {
    "softmax": SoftmaxCombinator,
    "gate": GateCombinator,
    "scalar-gate": partial(GateCombinator, scalar=True),
    "biaffine": BiaffineCombinator,
    "bias": BiasCombinator,
    "scalar-bias": partial(BiasCombinator, scalar=True),
    "add": AddCombinator,
}
