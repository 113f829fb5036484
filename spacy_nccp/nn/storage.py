"""A module's weights as safetensors bytes."""

from collections.abc import Mapping

import safetensors.torch
from torch import Tensor

from .quantising import PRODUCT_LIMIT, TABLE_LIMIT, quantise

_SCALE = ":scale"


def dump_weights(weights: Mapping[str, Tensor], *, compact: bool) -> bytes:
    """With `compact`, the encoder's large matrices are stored as the integers that the int8 path uses."""
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}
    for name, tensor in list(tensors.items()) if compact else ():
        if name == "pieces" or (name.startswith("layers.") and tensor.ndim == 2):
            tensors[name], tensors[name + _SCALE] = quantise(tensor, TABLE_LIMIT if name == "pieces" else PRODUCT_LIMIT)
    return safetensors.torch.save(tensors)


def load_weights(data: bytes) -> dict[str, Tensor]:
    tensors = safetensors.torch.load(data)
    for name in [name for name in tensors if name + _SCALE in tensors]:
        tensors[name] = tensors[name] * tensors.pop(name + _SCALE)
    return tensors
