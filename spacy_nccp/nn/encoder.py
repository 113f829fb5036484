"""A BERT-style encoder that reads sentences as one unpadded row of pieces."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..plies.ply import Ints, ranks_in, starts_of
from .noise import dropout
from .pieces import N_SHAPES, Piecer, Pieces
from .tensors import as_tensor, take

PIECES_PER_RUN = 512  # when parsing on a CPU: a few sentences need little padding, and stay in the cache

Stack = Callable[[Tensor, Ints], Tensor]


class Grid(NamedTuple):
    """Attention's padded view: the piece in each cell, the cells that are no padding, and a mask to add."""

    rows: Tensor
    real: Tensor
    mask: Tensor


def padding_grid(lengths: Ints, like: Tensor) -> Grid:
    columns = np.arange(lengths.max())
    real = columns < lengths[:, None]
    rows = (starts_of(lengths)[:, None] + columns) * real
    mask = as_tensor(np.where(real, 0, -np.inf).astype(np.float32), like).to(like.dtype)
    return Grid(as_tensor(rows.ravel(), like), as_tensor(np.flatnonzero(real), like), mask[:, None, None])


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

    def attend(self, x: Tensor, grid: Grid) -> Tensor:
        """x: (pieces, width)."""
        qkv = (
            self.qkv(x).index_select(0, grid.rows).view(len(grid.mask), -1, 3, self.n_heads, x.shape[1] // self.n_heads)
        )
        query, key, value = qkv.permute(2, 0, 3, 1, 4).contiguous()
        if x.device.type == "cpu":  # where the fused kernel's backward pass is six times slower in bfloat16
            mixed = (query * query.shape[-1] ** -0.5 @ key.mT + grid.mask).softmax(-1) @ value
        else:
            mixed = functional.scaled_dot_product_attention(query, key, value, grid.mask)
        mixed = mixed.transpose(1, 2).reshape(len(grid.rows), -1).index_select(0, grid.real)
        return self.attention_norm(x + dropout(self.attended(mixed)))

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.output_norm(x + dropout(self.contract(functional.gelu(self.expand(x)))))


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
        self.layers: Any = nn.ModuleList(
            EncoderLayer(width=width, inner_width=inner_width, n_heads=n_heads, epsilon=epsilon)
            for _ in range(n_layers)
        )

    def embed(self, pieces: Pieces) -> Tensor:
        positions = ranks_in(pieces.lengths)
        x = take(self.pieces, pieces.ids).add_(take(self.positions, positions)).add_(take(self.shapes, pieces.shapes))
        return dropout(self.norm(x))

    def stack(self, x: Tensor, lengths: Ints) -> Tensor:
        if x.device.type != "cpu" or torch.is_grad_enabled():
            return self._run(x, lengths)
        runs = np.split(lengths, np.flatnonzero(np.diff(starts_of(lengths) // PIECES_PER_RUN)) + 1)
        return torch.cat(list(map(self._run, x.split([int(run.sum()) for run in runs]), runs)))

    def _run(self, x: Tensor, lengths: Ints) -> Tensor:
        if torch.is_autocast_enabled(x.device.type):
            x = x.bfloat16()  # so that the sums between the products move half the bytes
        grid = padding_grid(lengths, x)
        for layer in self.layers:
            x = layer.feed_forward(layer.attend(x, grid))
        return x.float()

    def forward(self, sentences: Sequence[Sequence[str]], stack: Stack | None = None) -> Tensor:
        """RETURNS (Tensor): (words, width). `stack` stands in for the float layers."""
        pieces = self.piecer(sentences)
        states = (stack or self.stack)(self.embed(pieces), pieces.lengths)
        return take(states, pieces.firsts).add_(take(states, pieces.lasts)).mul_(0.5)
