"""A BERT-style encoder that reads sentences as one unpadded row of pieces."""

from collections.abc import Iterable
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..tensors.dropout import dropout
from ..tensors.operations import concatenate, look_up, take, traceable, traceable_for_each
from .pieces import N_SHAPES, Piecer, Pieces
from .runs import Run, runs_of
from .words import Words

PIECES_PER_RUN = 192  # when parsing on a CPU. At width 384, this keeps a run's activations in the cache
PIECES_PER_GPU_RUN = 65_536

Activation = Literal["gelu", "relu"]


class BertLayer(nn.Module):
    """Self-attention and a feed-forward block, each with a residual sum and a norm after it."""

    def __init__(
        self, *, width: int, inner_width: int, n_heads: int, head_width: int, epsilon: float, activation: Activation
    ) -> None:
        super().__init__()
        self.n_heads, self.head_width = n_heads, head_width
        self.activation = activation
        self.qkv = nn.Linear(width, 3 * n_heads * head_width)
        self.attended = nn.Linear(n_heads * head_width, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.expand = nn.Linear(width, inner_width)
        self.contract = nn.Linear(inner_width, width)
        self.output_norm = nn.LayerNorm(width, epsilon)

    def heads(self, x: Tensor, run: Run) -> Tensor:
        """From (pieces, width) to (pieces, heads * head width)."""
        query, key, value = torch.chunk(self.qkv(x), 3, 1)
        return run.attend(query, key, value, self.n_heads, self.n_heads * self.head_width)

    def attend(self, x: Tensor, run: Run) -> Tensor:
        """x: (pieces, width)."""
        return self.attention_norm(x + dropout(self.attended(self.heads(x, run))))

    def units(self, x: Tensor, activation: Activation | None = None) -> Tensor:
        """From (pieces, width) to (pieces, inner width)."""
        return getattr(functional, activation or self.activation)(self.expand(x))

    def feed_forward(self, x: Tensor) -> Tensor:
        """x: (pieces, width)."""
        return self.output_norm(x + dropout(self.contract(self.units(x))))


class Bert(nn.Module):
    """Gives each word the mean of its first and last piece's final state.

    whole_words (bool): Take that mean before the layers, which then read one row for each word.
    """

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
        head_width: int | None = None,
        whole_words: bool = False,
        activation: Activation = "gelu",
    ) -> None:
        super().__init__()
        self.width, self.whole_words = width, whole_words
        self.piecer = Piecer(tokenizer, unknown, max_pieces)
        self.pieces = nn.Parameter(torch.empty(n_pieces, width), requires_grad=train_embeddings)
        self.positions = nn.Parameter(torch.empty(max_pieces, width))
        self.shapes = nn.Parameter(torch.zeros(N_SHAPES, width))
        self.norm = nn.LayerNorm(width, epsilon)
        sizes = {"inner_width": inner_width, "n_heads": n_heads, "head_width": head_width or width // n_heads}
        self.layers: Any = nn.ModuleList(
            BertLayer(width=width, epsilon=epsilon, activation=activation, **sizes) for _ in range(n_layers)
        )

    def forward(self, words: Words) -> Tensor:
        """RETURNS (Tensor): (words, width)."""
        pieces = self.pieces_of(words)
        x = self.embed(self.pieces, pieces)
        if torch.is_autocast_enabled(self.pieces.device.type):
            x = x.bfloat16()  # so that the sums between the multiplications move half the bytes
        states = concatenate(self.run_layers([(x[rows], run) for rows, run in self._runs(pieces)]))
        return self.pool(states, pieces)

    def pieces_of(self, words: Words) -> Pieces:
        """The rows that the layers read."""
        return self.piecer.whole_words(words) if self.whole_words else self.piecer(words)

    def _runs(self, pieces: Pieces) -> Iterable[tuple[slice, Run]]:
        if torch.is_grad_enabled():  # a training batch has like lengths
            return [(slice(None), Run(pieces.lengths))]
        if self.pieces.device.type != "cpu":
            return runs_of(pieces.lengths, max_pieces=PIECES_PER_GPU_RUN, max_padding=0.5)
        # Padding would change attention's last bits, which int8's rounding then magnifies.
        # Wider weights do not fit the cache at all, so each pass over them should serve more pieces.
        return runs_of(pieces.lengths, max_pieces=PIECES_PER_RUN * max(1, self.width // 384) ** 2, max_padding=0)

    @traceable
    def embed(self, table: Tensor, pieces: Pieces) -> Tensor:
        """table: `self.pieces`. It is an argument so that the runtime keeps no copy. RETURNS: (pieces, width)."""
        x = look_up(table, pieces.ids)
        if self.whole_words:
            x = (x + look_up(table, pieces.last_ids)) * 0.5
        return dropout(self.norm(x + take(self.positions, pieces.positions) + take(self.shapes, pieces.shapes)))

    @traceable_for_each
    def run_layers(self, x: Tensor, run: Run) -> Tensor:
        """x: (pieces, width)."""
        for layer in self.layers:
            x = layer.feed_forward(layer.attend(x, run))
        return x

    @traceable
    def pool(self, states: Tensor, pieces: Pieces) -> Tensor:
        """From (pieces, width) to (words, width)."""
        if self.whole_words:
            return take(states, pieces.firsts)
        return (take(states, pieces.firsts) + take(states, pieces.lasts)) * 0.5
