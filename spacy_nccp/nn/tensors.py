"""The crossing between the plies' NumPy indices and torch."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor


def as_tensor(array: NDArray[Any], like: Tensor) -> Tensor:
    return torch.from_numpy(array).to(like.device, non_blocking=like.is_cuda)


def as_array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().cpu().numpy()


def take(tensor: Tensor, rows: NDArray[Any]) -> Tensor:
    return tensor.index_select(0, as_tensor(rows, tensor))
