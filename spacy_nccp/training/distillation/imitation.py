"""Training on a teacher's scores: both networks climb the same plies, which either of them may choose."""

from typing import NamedTuple

import numpy as np
from torch import Tensor

from ...arrays import Floats, Ints
from ...decoders.labelling import choose_labels
from ...decoders.network import Owners
from ...decoders.ply.forcing import affinity_logits, signal_logits
from ...decoders.ply.loop import Trace, follow, trace
from ...decoders.ply.network import PlyNetwork
from ...decoders.protocol import EDGE, LABEL, TAG, Encoded, Scored
from ...plies.deciding import Decider
from ...plies.edges import Edges
from ...plies.forest import Forest
from ...plies.pairs import GoldNodes, Pairs
from ...plies.ply import last_nodes
from ...plies.system import AFFINITY, DISCONTINUITY, IGNORE, JOINT
from ...tensors.crossing import as_array, as_tensor
from ...tensors.dropout import eval_mode, generator
from .pairing import PAIRING, Brackets, score_pairing

HINT = "hint"  # the loss on the distance between the student's leaves and the teacher's
# Affinity is taught on the nodes whose discontinuity logit, by either network, is above this.
_PAIRED_FROM = -1.0


class Imitation(NamedTuple):
    """The teacher's network, with the settings of `load_teacher`.

    Each method takes a lesson's vectors: (words, width), what the teacher's encoder and projection made of the words.
    """

    teacher: PlyNetwork
    own_plies: float
    temperature: float

    def score_vectors(self, vectors: Floats, student: PlyNetwork, batch: Encoded) -> dict[str, Scored]:
        """Only the leaves are compared, which needs no ply and so takes far less time."""
        return {HINT: _distance(student.leaves(batch), self._leaves(vectors, batch))}

    def score_all(self, vectors: Floats, brackets: Brackets, student: PlyNetwork, batch: Encoded) -> dict[str, Scored]:
        """The leaves, and every tag, label, edge label and signal."""
        leaves, their_leaves, scheme_ids = student.leaves(batch), self._leaves(vectors, batch), batch.scheme_ids()
        decider = Decider(student.system, batch.lengths, batch.requests)
        if generator().random() < self.own_plies:
            ours = trace(student, leaves, batch.lengths, decider)
            with eval_mode():
                theirs = follow(self.teacher, their_leaves, batch.lengths, ours.regroupings)
        else:
            with eval_mode():
                theirs = trace(self.teacher, their_leaves, batch.lengths, decider)
            ours = follow(student, leaves, batch.lengths, theirs.regroupings)

        with eval_mode():
            edges = _edges(self.teacher, theirs, scheme_ids)
            wanted = _logits(self.teacher, theirs, scheme_ids, edges)
        found = _logits(student, ours, scheme_ids, edges)
        if DISCONTINUITY in found:
            pairs = _flagged_pairs(ours, found[DISCONTINUITY], wanted[DISCONTINUITY])
            (found[AFFINITY],) = affinity_logits(student, ours.views, pairs)
            with eval_mode():
                (wanted[AFFINITY],) = affinity_logits(self.teacher, theirs.views, pairs)
        targets = {name: self._softened(as_tensor(logits, leaves)) for name, logits in wanted.items()}
        others = {HINT: _distance(leaves, their_leaves)}
        if JOINT in found:
            plies = [view.ply for view in ours.views]
            targets[JOINT][last_nodes(plies)] = IGNORE
            others[PAIRING] = score_pairing(brackets, plies, found[JOINT])
        return {name: Scored(self._cooled(logits), targets[name]) for name, logits in found.items()} | others

    def _leaves(self, vectors: Floats, batch: Encoded) -> Tensor:
        with eval_mode():
            return self.teacher.leaves_of_projected(batch._replace(vectors=as_tensor(vectors, batch.vectors)))

    def _softened(self, logits: Tensor) -> Floats:
        scaled = logits / max(self.temperature, 1e-6)
        return as_array(scaled.softmax(1) if logits.ndim == 2 else scaled.sigmoid())

    def _cooled(self, logits: Tensor) -> Tensor:
        """The logits over the temperature, with the gradient left at its size."""
        if self.temperature in (0, 1):
            return logits
        logits = logits.clamp(min=-1e4)
        return logits + (logits / self.temperature - logits).detach()


def _distance(leaves: Tensor, wanted: Tensor) -> Scored:
    return Scored((leaves - as_tensor(wanted, leaves)).square().mean(1))


def _edges(teacher: PlyNetwork, traced: Trace, scheme_ids: Ints) -> Edges:
    """The edges of the trees that the teacher's labels make of these plies."""
    derivation = traced.climb.derivation
    needed = {"": derivation.roots().tolist()}
    labels, _ = choose_labels(teacher, traced.climb.hidden, Owners(scheme_ids[derivation.owners]), needed)
    return Forest.of(derivation, labels, teacher.schemes, scheme_ids).edges()


def _logits(network: PlyNetwork, traced: Trace, scheme_ids: Ints, edges: Edges) -> dict[str, Tensor]:
    hidden, derivation = traced.climb.hidden, traced.climb.derivation
    owners, n_words = scheme_ids[derivation.owners], derivation.lengths.sum()
    logits = signal_logits(network, traced.views)
    logits[TAG] = network.tag_logits(hidden[:n_words], Owners(owners[:n_words]))
    logits[LABEL] = network.label_logits(hidden, Owners(owners))
    if len(edges.children):
        logits[EDGE] = network.edge_logits(hidden, edges, Owners(edges.schemes))
    return logits


def _flagged_pairs(traced: Trace, ours: Tensor, theirs: Tensor) -> Pairs:
    flagged = np.maximum(as_array(ours), as_array(theirs)) > _PAIRED_FROM
    return GoldNodes([view.ply for view in traced.views], traced.regroupings, flagged).discontinuous_pairs()
