"""A BERT-style encoder that reads sentences as one unpadded row of pieces."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..plies.ply import Ints, starts_of
from .pieces import N_SHAPES, Piecer, Pieces
from .tensors import as_tensor, take

Stack = Callable[[Tensor, Ints], Tensor]


class EncoderLayer(nn.Module):
    def __init__(self, *, width: int, inner_width: int, n_heads: int, epsilon: float) -> None:
        super().__init__()
        self.n_heads = n_heads
        self.qkv = nn.Linear(width, 3 * width)
        self.attended = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.expand = nn.Linear(width, inner_width)
        self.contract = nn.Linear(inner_width, width)
        self.output_norm = nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout()

    def attend(self, x: Tensor, grid: Tensor, real: Tensor) -> Tensor:
        """x: (pieces, width). grid: (sequences, longest), rows of x. real: where the grid is not padding."""
        qkv = self.qkv(x).index_select(0, grid.flatten()).view(*grid.shape, 3, self.n_heads, -1)
        query, key, value = qkv.permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, real[:, None, None])
        mixed = mixed.transpose(1, 2).reshape(grid.numel(), -1).index_select(0, real.flatten().nonzero()[:, 0])
        return self.attention_norm(x + self.dropout(self.attended(mixed)))

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.output_norm(x + self.dropout(self.contract(functional.gelu(self.expand(x)))))


def padding_grid(lengths: Ints, like: Tensor) -> tuple[Tensor, Tensor]:
    columns = np.arange(lengths.max())
    real = columns < lengths[:, None]
    return as_tensor((starts_of(lengths)[:, None] + columns) * real, like), as_tensor(real, like)


class Encoder(nn.Module):
    """Gives each word the mean of its first and last piece's final state."""

    def __init__(
        self,
        *,
        tokenizer: str,
        unknown: int,
        n_pieces: int,
        max_pieces: int,
        width: int,
        inner_width: int,
        n_heads: int,
        n_layers: int,
        epsilon: float,
        train_embeddings: bool,
    ) -> None:
        super().__init__()
        self.width = width
        self.piecer = Piecer(tokenizer, unknown, max_pieces)
        self.pieces = nn.Parameter(torch.empty(n_pieces, width), requires_grad=train_embeddings)
        self.positions = nn.Parameter(torch.empty(max_pieces, width))
        self.shapes = nn.Parameter(torch.zeros(N_SHAPES, width))
        self.norm = nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout()
        self.layers: Any = nn.ModuleList(
            EncoderLayer(width=width, inner_width=inner_width, n_heads=n_heads, epsilon=epsilon)
            for _ in range(n_layers)
        )

    def embed(self, pieces: Pieces) -> Tensor:
        positions = np.arange(len(pieces.ids)) - np.repeat(starts_of(pieces.lengths), pieces.lengths)
        x = take(self.pieces, pieces.ids).add_(take(self.positions, positions)).add_(take(self.shapes, pieces.shapes))
        return self.dropout(self.norm(x))

    def stack(self, x: Tensor, lengths: Ints) -> Tensor:
        grid, real = padding_grid(lengths, x)
        for layer in self.layers:
            x = layer.feed_forward(layer.attend(x, grid, real))
        return x

    def forward(self, sentences: Sequence[Sequence[str]], stack: Stack | None = None) -> Tensor:
        """RETURNS (Tensor): (words, width). `stack` stands in for the float layers."""
        pieces = self.piecer(sentences)
        states = (stack or self.stack)(self.embed(pieces), pieces.lengths)
        return take(states, pieces.firsts).add_(take(states, pieces.lasts)).mul_(0.5)
