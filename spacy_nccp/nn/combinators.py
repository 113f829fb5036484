"""Composition: a parent is a mean of its children, weighted for each dimension (thesis, Algorithms 2 and 3)."""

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
    """λ = σ(W₁x_L + W₂x_R + b), which is the softmax of W₁x_L + b and -W₂x_R."""

    def __init__(self, width: int, context_width: int) -> None:
        super().__init__()
        self.left = nn.Linear(width, width)
        self.right = nn.Linear(width, width, bias=False)

    def logits(self, x: Tensor, contrast: Tensor, is_first: Bools) -> Tensor:
        return torch.where(as_tensor(is_first, x)[:, None], self.left(x), -self.right(x))


COMBINATORS = {"softmax": SoftmaxCombinator, "gate": GateCombinator}
