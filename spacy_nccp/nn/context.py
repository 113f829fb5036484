"""Ply contexts. Each maps node summaries (nodes, width) to states z and contrasts Δ of the same shape."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from ..plies.ply import Ints, Rows, ranks_in
from .noise import dropout
from .tensors import as_tensor, take


def neighbourhoods(ply: Rows) -> Ints:
    """(nodes, 3): each node between its neighbours. Past a sentence's end stands row len(ply)."""
    rows = np.arange(len(ply))[:, None] + np.arange(-1, 2)
    rows[ply.starts, 0] = rows[ply.lasts, 2] = len(ply)
    return rows


class Convolution(nn.Module):
    """A residual convolution of width 3."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.pad = nn.Parameter(torch.randn(1, width))
        self.linear = nn.Linear(3 * width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, rows: Ints) -> Tensor:
        windows = take(torch.cat([x, self.pad]), rows.ravel()).view(len(x), -1)
        return self.norm(x + dropout(self.linear(windows).relu_()))


class LocalAttention(nn.Module):
    """Residual self-attention within `reach` nodes, with a learned bias for each offset.

    The ply is cut into blocks regardless of sentences, so the cost is linear and nothing is padded.
    """

    def __init__(self, width: int, *, n_heads: int = 2, reach: int = 12) -> None:
        super().__init__()
        self.n_heads, self.reach = n_heads, reach
        self.qkv = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)
        self.bias = nn.Parameter(-0.1 * torch.arange(-reach, reach + 1).abs().repeat(n_heads, 1).float())
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, ply: Rows) -> Tensor:
        n, reach = len(x), self.reach
        after = reach + -n % reach
        # Each block of `reach` queries sees itself and the blocks on both sides.
        qkv = self.qkv(functional.pad(x, (0, 0, reach, after))).unflatten(1, (3, self.n_heads, -1))
        query = qkv[reach:-reach, 0].unflatten(0, (-1, reach)).transpose(1, 2)
        key, value = (qkv[:, part].unfold(0, 3 * reach, reach).transpose(2, 3) for part in (1, 2))
        owners = as_tensor(np.concatenate([np.full(reach, -1), ply.owners, np.full(after, -1)]), x)
        apart = owners[reach:-reach].view(-1, 1, reach, 1) != owners.unfold(0, 3 * reach, reach)[:, None, None]
        bias = functional.pad(self.bias, (reach - 1, reach - 1), value=-torch.inf).unfold(1, 3 * reach, 1).flip(1)
        mixed = functional.scaled_dot_product_attention(query, key, value, torch.where(apart, -torch.inf, bias))
        return self.norm(x + dropout(self.output(mixed.transpose(1, 2).reshape(-1, x.shape[1])[:n])))


class AttentionContext(nn.Module):
    """Convolution, attention, convolution."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.before = Convolution(width)
        self.attention = LocalAttention(width)
        self.after = Convolution(width)

    def forward(self, x: Tensor, ply: Rows) -> tuple[Tensor, Tensor]:
        rows = neighbourhoods(ply)
        z = self.after(self.attention(self.before(x, rows), ply), rows)
        return z, z


class LstmContext(nn.Module):
    """The thesis's BiLSTM. Δ is each direction's state less the one before it (Algorithm 3)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True)
        self.pad = nn.Parameter(torch.zeros(1, width))

    def forward(self, x: Tensor, ply: Rows) -> tuple[Tensor, Tensor]:
        steps = ranks_in(ply.lengths)
        order = np.lexsort((-ply.lengths[ply.owners], steps))
        packed = PackedSequence(take(x, order), torch.from_numpy(np.bincount(steps)))
        z = take(self.lstm(packed)[0].data, np.argsort(order))
        forward, backward = torch.cat([z, self.pad]).chunk(2, dim=1)
        rows = neighbourhoods(ply)
        return z, z - torch.cat([take(forward, rows[:, 0]), take(backward, rows[:, 2])], dim=1)


CONTEXTS = {"attention": AttentionContext, "lstm": LstmContext}
