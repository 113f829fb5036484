"""The randomness of a training step. It belongs to the thread, so one network can learn in several at once."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_STEP: ContextVar[tuple[float, np.random.Generator] | None] = ContextVar("step", default=None)


def training(rate: float, seed: int) -> AbstractContextManager[None]:
    """Turn gradients on, and `dropout` at this rate."""
    return _within((rate, np.random.default_rng(seed)))


def resting() -> AbstractContextManager[None]:
    """Turn both off again, as for a teacher."""
    return _within(None)


@contextmanager
def _within(step: tuple[float, np.random.Generator] | None) -> Iterator[None]:
    token = _STEP.set(step)
    try:
        with torch.set_grad_enabled(step is not None):
            yield
    finally:
        _STEP.reset(token)


def generator() -> np.random.Generator:
    step = _STEP.get()
    return step[1] if step else np.random.default_rng()


def dropout(x: Tensor) -> Tensor:
    step = _STEP.get()
    if not step or not step[0]:
        return x
    if x.device.type != "cpu":
        return functional.dropout(x, step[0])
    # One random byte an item is five times as fast as torch's generator, which threads must also share.
    dropped = min(max(round(256 * step[0]), 1), 255)
    draws = step[1].bit_generator.random_raw(x.numel() // 8 + 1).view(np.uint8)[: x.numel()]
    kept = torch.from_numpy((draws >= dropped).view(np.uint8)).view(x.shape)
    return x * kept.to(x.dtype).mul_(256 / (256 - dropped))
