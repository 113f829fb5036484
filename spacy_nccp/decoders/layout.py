"""Who is next to whom in a flat batch, as the index arrays that the contexts gather with."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, Rows, ranks_in

# Attention cuts the batch into blocks, regardless of sentences. A block's keys reach past it on both sides.
REACH = 12
N_HEADS = 2
BLOCK = 2 * REACH
KEYS = BLOCK + 2 * REACH
_MAX_CACHED_NODES = 128


class Blocks(NamedTuple):
    """Rows of a matrix that has, for each node, each head's query, then each head's key, then each head's value.

    queries (Ints): (blocks, heads, BLOCK). keys, values (Ints): (blocks, heads, KEYS).
    results (Ints): (nodes, heads). The way back, from rows in the order of `queries`.
    nodes (Ints): (blocks, 1, BLOCK). The node of each query. The last block is filled up with the last node.
    first_keys (Ints): (blocks, 1, 1). The node of each block's first key, which may lie before the batch.
    """

    queries: Ints
    keys: Ints
    values: Ints
    results: Ints
    nodes: Ints
    first_keys: Ints


def _blocks(n_nodes: int) -> Blocks:
    starts, heads = np.arange(0, n_nodes, BLOCK)[:, None, None], np.arange(N_HEADS)[:, None]
    nodes = np.minimum(starts + np.arange(BLOCK), n_nodes - 1)
    keys = (starts - REACH + np.arange(KEYS)).clip(0, n_nodes - 1) * 3 * N_HEADS + N_HEADS + heads
    results = (starts * N_HEADS + heads * BLOCK + np.arange(BLOCK)).swapaxes(1, 2).reshape(-1, N_HEADS)[:n_nodes]
    return Blocks(nodes * 3 * N_HEADS + heads, keys, keys + N_HEADS, results, nodes, starts - REACH)


class Layout:
    """Of one ply, or of the words. Each array is made only if a context reads it."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    @cached_property
    def windows(self) -> Ints:
        """(nodes, 3): each node between its neighbours. Past a sentence's end stands the row after the last."""
        n_nodes = len(self.rows)
        windows = np.arange(n_nodes)[:, None] + (-1, 0, 1)
        windows[self.rows.starts, 0] = windows[self.rows.lasts, 2] = n_nodes
        return windows

    @property
    def previous(self) -> Ints:
        """Each node's left neighbour, as in `windows`."""
        return self.windows[:, 0]

    @property
    def following(self) -> Ints:
        """Each node's right neighbour, as in `windows`."""
        return self.windows[:, 2]

    @cached_property
    def _blocks(self) -> Blocks:
        return _blocks(len(self.rows))

    @property
    def queries(self) -> Ints:
        """See `Blocks`."""
        return self._blocks.queries

    @property
    def keys(self) -> Ints:
        """See `Blocks`."""
        return self._blocks.keys

    @property
    def values(self) -> Ints:
        """See `Blocks`."""
        return self._blocks.values

    @property
    def results(self) -> Ints:
        """See `Blocks`."""
        return self._blocks.results

    @cached_property
    def own_keys(self) -> Ints:
        """(blocks, 1, BLOCK): the first key of each query's own sentence, times `KEYS`, plus the last."""
        rows, blocks = self.rows, self._blocks
        sentences = rows.owners[blocks.nodes]
        first = np.maximum(rows.starts[sentences] - blocks.first_keys, 0)
        return first * KEYS + np.minimum(rows.lasts[sentences] - blocks.first_keys, KEYS - 1)

    @property
    def lengths(self) -> Ints:
        """Each sentence's number of nodes."""
        return self.rows.lengths

    @property
    def owners(self) -> Ints:
        """Each node's sentence."""
        return self.rows.owners

    @property
    def steps(self) -> Ints:
        """Each node's place in its sentence."""
        return ranks_in(self.rows.lengths)

    @property
    def grid(self) -> Ints:
        """(longest sentence, sentences): the node at each step. A sentence that has ended repeats its last."""
        return np.minimum(self.rows.starts + np.arange(self.rows.lengths.max())[:, None], self.rows.lasts)


def layout_of(rows: Rows) -> Layout:
    """The layout of one short sentence is kept, since making it is a large part of parsing that alone."""
    is_lone = len(rows.lengths) == 1 and rows.lengths[0] <= _MAX_CACHED_NODES
    return _lone_layout(int(rows.lengths[0])) if is_lone else Layout(rows)


@cache
def _lone_layout(length: int) -> Layout:
    return Layout(Rows(np.array([length], dtype=np.int64)))
