"""The one ply loop. Training feeds it gold groups, and parsing predicted ones (thesis, Algorithm 1)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..plies.derivation import Derivation
from ..plies.ply import Ints, Ply, Regrouping, starts_of
from .network import PlyNetwork, View
from .tensors import as_array, take


class Climb(NamedTuple):
    """The vector and the hidden layer of every node, numbered as in `Ply.nodes`, and how the nodes were made."""

    vectors: list[Tensor]
    hidden: Tensor
    derivation: Derivation


def climb(network: PlyNetwork, x: Tensor, lengths: Ints, decide: Callable[[View], Regrouping]) -> Climb:
    """Regroup until each sentence is one node. x: (words, width), sentence after sentence."""
    made = []
    ply = Ply.of_words(lengths)
    sizes = np.ones(len(x), dtype=np.int64)
    hidden, summary = network.describe(x, sizes)
    vectors, hiddens = [x], [hidden]
    rows = ply.nodes
    while len(ply):
        x, summary, sizes = take(x, rows), take(summary, rows), sizes[rows]
        view = View(network, ply, x, *network.context(summary, ply))
        regrouping = decide(view)
        children, arities = regrouping.children, regrouping.arities
        parents, weights = network.combinator(take(x, children), take(view.contrast, children), arities)
        made.append((ply, regrouping, weights))
        parent_sizes = np.add.reduceat(sizes[children], starts_of(arities))
        hidden, parent_summary = network.describe(parents, parent_sizes)
        vectors.append(parents)
        hiddens.append(hidden)

        # Parents go after the old rows, and the next ply picks from both.
        rows = regrouping.firsts.copy()
        rows[regrouping.composes] = len(ply) + np.arange(len(arities))
        x, summary = torch.cat([x, parents]), torch.cat([summary, parent_summary])
        sizes = np.concatenate([sizes, parent_sizes])
        ply, roots = ply.after(regrouping)
        rows = rows[~roots]
    derivation = Derivation(lengths)
    for ply, regrouping, weights in made:  # only now, so that a GPU need not be waited for in each ply
        derivation.record(ply, regrouping, as_array(weights))
    return Climb(vectors, torch.cat(hiddens), derivation)


class Trace(NamedTuple):
    """A climb with the view and the regrouping of each ply, which training needs and parsing need not keep."""

    climb: Climb
    views: list[View]
    regroupings: list[Regrouping]


def trace(network: PlyNetwork, x: Tensor, lengths: Ints, decide: Callable[[View], Regrouping]) -> Trace:
    views, regroupings = [], []

    def note(view: View) -> Regrouping:
        views.append(view)
        with torch.no_grad():
            regroupings.append(decide(view))
        return regroupings[-1]

    return Trace(climb(network, x, lengths, note), views, regroupings)


def follow(network: PlyNetwork, x: Tensor, lengths: Ints, regroupings: Sequence[Regrouping]) -> Trace:
    """Climb by given regroupings."""
    return trace(network, x, lengths, lambda view: regroupings[view.ply.height])
