"""Parsing: the ply loop under the network's own decisions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..plies.calibration import Curve, calibrated
from ..plies.constraints import Constraints, Request
from ..plies.ply import Regrouping
from ..plies.system import MAX_PLIES, join_all
from ..trees import Tree
from .loop import climb
from .network import PlyNetwork, View
from .tensors import as_array, as_tensor


def parse(
    network: PlyNetwork,
    vectors: Tensor,
    words: Sequence[Sequence[str]],
    requests: Sequence[Request],
    calibration: Curve | None = None,
) -> list[Tree]:
    """Give each sentence one tree over all its words. vectors: (words, input width), sentence after sentence."""
    lengths = np.array([len(sentence) for sentence in words])
    schemes = np.array([request.scheme for request in requests])
    constraints = Constraints(lengths, requests)

    def decide(view: View) -> Regrouping:
        segments = constraints.segments(view.ply)
        regrouping = network.system.regroup(segments, view) if view.ply.height < MAX_PLIES else join_all(segments)
        constraints.record(view.ply, regrouping)
        return regrouping

    word_schemes = np.repeat(schemes, lengths)
    hidden, derivation = climb(network, network.leaves(vectors, word_schemes), lengths, decide)
    tags = network.tag_logits(hidden[: len(vectors)], word_schemes).argmax(1)
    scores = network.label_logits(hidden, schemes[derivation.owners()]).log_softmax(1)
    for label, nodes in constraints.labelled(derivation.roots()).items():
        barred = np.flatnonzero([not chain or label not in ("", chain[0]) for chain in network.schemes.chains])
        scores[as_tensor(np.array(nodes)[:, None], scores), as_tensor(barred, scores)] = -torch.inf
    best, labels = scores.max(1)
    confidence = calibrated(np.exp(derivation.log_probabilities(as_array(best))), calibration)
    return derivation.trees(words, as_array(tags), as_array(labels), confidence, network.schemes)
