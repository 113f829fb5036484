"""Training on a teacher's scores: both networks climb the same plies, which either of them may choose."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..plies.constraints import Constraints, Request
from ..plies.pairs import GoldNodes
from ..plies.ply import Floats, Ints
from ..plies.system import AFFINITY, DISCONTINUITY, IGNORE, JOINT
from .forcing import affinities, signals
from .loop import Trace, follow, trace
from .losses import LABEL, TAG, Scored
from .network import PlyNetwork
from .noise import generator, resting
from .parsing import next_ply
from .tensors import as_array, as_tensor

# Affinity is taught on the nodes whose discontinuity logit, by either network, is above this.
_PAIRED_FROM = -1.0


class Teacher:
    """A trained network, without its encoder.

    own_plies (float): The share of batches in which the student chooses the plies, mistakes and all.
    temperature (float): Softens the targets. 0 gives the teacher's best choice alone.
    """

    # No dataclass, since spaCy turns those into dicts when it checks the settings of `initialize`.
    def __init__(self, network: PlyNetwork, own_plies: float, temperature: float) -> None:
        self.network, self.own_plies, self.temperature = network, own_plies, temperature


def score_lesson(
    student: PlyNetwork, vectors: Tensor, lengths: Ints, requests: Sequence[Request], teacher: Teacher, lesson: Floats
) -> dict[str, Scored]:
    """lesson: (words, width), what the teacher's encoder and projection made of the same words."""
    schemes = np.array([request.scheme for request in requests])
    leaves = student.leaves(vectors, lengths, schemes)
    with resting():
        hints = teacher.network.leaves_of_projected(as_tensor(lesson, vectors), lengths, schemes)
    lead = partial(next_ply, Constraints(lengths, requests))
    if generator().random() < teacher.own_plies:
        ours = trace(student, leaves, lengths, lead)
        with resting():
            theirs = follow(teacher.network, hints, lengths, ours.regroupings)
    else:
        with resting():
            theirs = trace(teacher.network, hints, lengths, lead)
        ours = follow(student, leaves, lengths, theirs.regroupings)

    found = _logits(student, ours, schemes)
    with resting():
        wanted = _logits(teacher.network, theirs, schemes)
    if DISCONTINUITY in found:
        flagged = as_array(torch.maximum(found[DISCONTINUITY], wanted[DISCONTINUITY])) > _PAIRED_FROM
        pairs = GoldNodes([view.ply for view in ours.views], ours.regroupings, flagged).discontinuous_pairs()
        (found[AFFINITY],) = affinities(student, ours.views, pairs)
        with resting():
            (wanted[AFFINITY],) = affinities(teacher.network, theirs.views, pairs)
    targets = {name: _softened(logits, teacher.temperature) for name, logits in wanted.items()}
    if JOINT in targets:
        targets[JOINT][np.cumsum(np.concatenate([view.ply.lengths for view in ours.views])) - 1] = IGNORE
    scored = {name: Scored(_cooled(logits, teacher.temperature), targets[name]) for name, logits in found.items()}
    return scored | {"hint": Scored((leaves - hints).square().mean(1))}


def _logits(network: PlyNetwork, traced: Trace, schemes: Ints) -> dict[str, Tensor]:
    climbed, views, _ = traced
    owners, n_words = schemes[climbed.derivation.owners()], len(climbed.vectors[0])
    tags, _ = network.tag_logits(climbed.hidden[:n_words], owners[:n_words])
    return signals(network, views) | {TAG: tags, LABEL: network.label_logits(climbed.hidden, owners)[0]}


def _softened(logits: Tensor, temperature: float) -> Floats:
    scaled = logits / max(temperature, 1e-6)
    return as_array(scaled.softmax(1) if logits.ndim == 2 else scaled.sigmoid())


def _cooled(logits: Tensor, temperature: float) -> Tensor:
    """The logits over the temperature, with the gradient left at its size."""
    if temperature in (0, 1):
        return logits
    logits = logits.clamp(min=-1e4)
    return logits + (logits / temperature - logits).detach()
