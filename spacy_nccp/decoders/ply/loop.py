"""The one ply loop. Training feeds it gold groups, and parsing predicted ones (thesis, Algorithm 1)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...arrays import Ints, starts_of
from ...plies.derivation import Derivation
from ...plies.ply import Ply, Regrouping
from ...tensors.crossing import as_array
from ...tensors.operations import concatenate, take
from ..layout import layout_of
from .composition import Groups
from .network import PlyNetwork, View, size_classes

Decide = Callable[[Ply, View], Regrouping]


class Climb(NamedTuple):
    """All the nodes that were made, numbered as in `Ply.nodes`.

    vectors (list[Tensor]): The words', and then those of each ply's parents.
    hidden (Tensor): (nodes, width), the layer under their tags and labels.
    """

    vectors: list[Tensor]
    hidden: Tensor
    derivation: Derivation


def climb(network: PlyNetwork, x: Tensor, lengths: Ints, decide: Decide) -> Climb:
    """Regroup until each sentence is one node. x: (words, width), sentence after sentence."""
    derivation, ply = Derivation(lengths), Ply.of_words(lengths)
    sizes = np.ones(len(x), dtype=np.int64)  # each node's number of words
    hidden, summaries = network.describe(x, size_classes(sizes))
    vectors, hiddens, weights = [x], [hidden], []
    rows = ply.nodes
    while len(ply):
        x, summaries, sizes = take(x, rows), take(summaries, rows), sizes[rows]
        view = View(network, ply, x, *network.read(summaries, layout_of(ply)))
        regrouping = decide(ply, view)
        derivation.record(ply, regrouping)

        groups = Groups(regrouping.children, regrouping.arities)
        parent_sizes = np.add.reduceat(sizes[groups.children], starts_of(groups.arities))
        parents, hidden, parent_summaries, shares = network.compose(
            x, view.contrast, groups, size_classes(parent_sizes)
        )
        vectors.append(parents)
        hiddens.append(hidden)
        weights.append(shares)

        # Parents go after the old rows, and the next ply picks from both.
        rows = regrouping.firsts.copy()
        rows[regrouping.composes] = np.arange(len(ply), len(ply) + len(parent_sizes))
        x, summaries = concatenate([x, parents]), concatenate([summaries, parent_summaries])
        sizes = np.concatenate([sizes, parent_sizes])
        ply, is_root = ply.after(regrouping)
        rows = rows[~is_root]
    derivation.weights = list(map(as_array, weights))  # only now, so that a GPU need not be waited for in each ply
    return Climb(vectors, concatenate(hiddens), derivation)


class Trace(NamedTuple):
    """A climb with the view and the regrouping of each ply, which training needs and parsing need not keep."""

    climb: Climb
    views: list[View]
    regroupings: list[Regrouping]


def trace(network: PlyNetwork, x: Tensor, lengths: Ints, decide: Decide) -> Trace:
    """As `climb`, but keep each ply."""
    views, regroupings = [], []

    def note(ply: Ply, view: View) -> Regrouping:
        views.append(view)
        with torch.no_grad():
            regroupings.append(decide(ply, view))
        return regroupings[-1]

    return Trace(climb(network, x, lengths, note), views, regroupings)


def follow(network: PlyNetwork, x: Tensor, lengths: Ints, regroupings: Sequence[Regrouping]) -> Trace:
    """Climb by given regroupings."""
    return trace(network, x, lengths, lambda ply, _: regroupings[ply.height])
