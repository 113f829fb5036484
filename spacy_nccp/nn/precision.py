"""bfloat16 products, on the hardware that has instructions for them."""

from functools import cache
from typing import Any

import torch


@cache
def has_bf16(device_type: str) -> bool:
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def bf16_products(device: torch.device, wanted: bool) -> Any:
    enabled = wanted and has_bf16(device.type)
    return torch.autocast(device.type if enabled else "cpu", torch.bfloat16, enabled=enabled)
