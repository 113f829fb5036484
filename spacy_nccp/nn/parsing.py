"""Parsing: the ply loop under the network's own decisions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..plies.ply import Regrouping
from ..plies.system import MAX_PLIES, join_all
from ..trees import Tree
from .loop import climb
from .network import PlyNetwork, View
from .tensors import as_array, as_tensor


class Request(NamedTuple):
    """How one sentence is to be parsed: in which annotation scheme, and whether phrases may have gaps."""

    scheme: int
    crossing: bool = False


def parse(
    network: PlyNetwork, vectors: Tensor, words: Sequence[Sequence[str]], requests: Sequence[Request]
) -> list[Tree]:
    """Give each sentence one tree over all its words. vectors: (words, input width), sentence after sentence."""
    lengths = np.array([len(sentence) for sentence in words])
    schemes = np.array([request.scheme for request in requests])
    may_cross = np.array([request.crossing for request in requests])

    def decide(view: View) -> Regrouping:
        if view.ply.height >= MAX_PLIES:
            return join_all(view.ply)
        return network.system.regroup(view.ply, view, may_cross[view.ply.sentences])

    word_schemes = np.repeat(schemes, lengths)
    hidden, derivation = climb(network, network.leaves(vectors, word_schemes), lengths, decide)
    tags = network.tag_logits(hidden[: len(vectors)], word_schemes).argmax(1)
    scores = network.label_logits(hidden, schemes[derivation.owners()]).log_softmax(1)
    empty = np.flatnonzero([not chain for chain in network.schemes.chains])
    scores[as_tensor(derivation.roots()[:, None], scores), as_tensor(empty, scores)] = -torch.inf
    best, labels = scores.max(1)
    confidence = np.exp(derivation.log_probabilities(as_array(best)))
    return derivation.trees(words, as_array(tags), as_array(labels), confidence, network.schemes)
