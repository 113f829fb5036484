"""Weights as small integers with one scale a row."""

import torch
from torch import Tensor

# Without VNNI, x86 adds two products of 8-bit numbers in 16 bits. Weights of 7 bits cannot overflow that.
PRODUCT_LIMIT = 63
TABLE_LIMIT = 127


def quantise(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """RETURNS: Integers within ±limit, and each row's scale. Quantising their product gives them again."""
    mantissa, exponent = torch.frexp(weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / limit)
    # With a short mantissa, integer times scale is exact.
    scale = torch.ldexp((mantissa * 2048).round() / 2048, exponent)
    return (weight / scale).round().to(torch.int8), scale
