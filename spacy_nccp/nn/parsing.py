"""Parsing: the ply loop under the network's own decisions."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from ..plies.calibration import Curve, calibrated
from ..plies.constraints import Constraints, Request
from ..plies.ply import Regrouping
from ..plies.system import MAX_PLIES, join_all
from ..trees import Tree
from .loop import climb
from .network import PlyNetwork, View
from .tensors import as_array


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
    hidden.nan_to_num_(0, 0, 0)
    tags, first_tag = network.tag_logits(hidden[: len(vectors)], word_schemes)
    logits, first_label = network.label_logits(hidden, schemes[derivation.owners()])
    scores = as_array(logits.log_softmax(1))
    chains = network.schemes.chains[first_label : first_label + scores.shape[1]]
    for label, nodes in constraints.labelled(derivation.roots()).items():
        scores[np.ix_(nodes, [not chain or label not in ("", chain[0]) for chain in chains])] = -np.inf
    labels = scores.argmax(1)
    probabilities = np.exp(derivation.log_probabilities(scores[np.arange(len(labels)), labels]))
    confidence = calibrated(probabilities, calibration)
    return derivation.trees(
        words, first_tag + as_array(tags).argmax(1), first_label + labels, confidence, network.schemes
    )
