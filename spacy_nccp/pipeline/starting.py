"""Where a parser's weights start from: the training examples, a checkpoint, or a teacher."""

import random
from collections.abc import Iterable
from pathlib import Path

import torch
from spacy.training import Example
from thinc.api import Model

from ..attributes.extensions import SCHEME_KEY
from ..errors import NccpError
from ..nn.imitation import Teacher
from ..nn.network import PlyNetwork
from ..plies.schemes import Schemes
from .encoders import Text, prune_encoder, shim_of
from .examples import gold_sentences
from .model import Survey

SAMPLE_SIZE = 512  # of the sentences that the encoder sees at initialisation


def start_model(
    model: Model,
    examples: Iterable[Example],
    *,
    scheme: str,
    checkpoint: Path | None,
    inner_width: int | None,
    teacher: Teacher | None,
) -> None:
    """scheme: The name for the examples that have none."""
    sentences, trees = [], []
    for example in examples:
        name = example.reference.user_data.get(SCHEME_KEY) or scheme
        for sentence, tree in gold_sentences(example):
            sentences.append(sentence)
            trees.append((name, tree))
    sample = random.sample(sentences, min(len(sentences), SAMPLE_SIZE))
    if checkpoint:
        _load_checkpoint(model, checkpoint)
    else:
        survey = Survey(trees, _schemes_to_learn(teacher, {name for name, _ in trees}) if teacher else None)
        model.initialize(X=Text([sentence.doc for sentence in sample], sample), Y=survey)
    if teacher:
        _check_student(model, teacher)
        if not checkpoint:
            _inherit(model, teacher)
    if inner_width:
        prune_encoder(model.layers[0], inner_width, [sentence.words for sentence in sample])


def _load_checkpoint(model: Model, path: Path) -> None:
    """The config's options for the system, such as its augmentation, replace the saved ones."""
    shim = shim_of(model.from_disk(path))
    if "system" in shim.cfg and shim.cfg["system"] == shim.configured["system"]:
        shim.build(shim.cfg | {"system_options": shim.configured["system_options"]}, shim.module.state_dict())
        shim.trained = True


def _schemes_to_learn(teacher: Teacher, names: set[str]) -> Schemes:
    known = teacher.network.schemes
    if unknown := names - set(known.names):
        raise NccpError(f"The teacher has no scheme {min(unknown)!r}; it has {', '.join(known.names)}")
    return Schemes(known[: max(map(known.names.index, names), default=0) + 1])


def _inherit(student: Model, teacher: Teacher) -> None:
    """Start the student's ply network as the teacher's, in the weights that have its shape."""
    theirs = teacher.network.state_dict()
    with torch.no_grad():
        for name, weights in shim_of(student).module.state_dict().items():
            if name in theirs and not name.startswith("project."):
                # The student's schemes are the teacher's first, so their rows come first.
                source = (
                    theirs[name][: len(weights)] if name.startswith(("tags.", "labels.", "scheme_")) else theirs[name]
                )
                if source.shape == weights.shape:
                    weights.copy_(source)


def _check_student(student: Model, teacher: Teacher) -> None:
    ours, theirs = shim_of(student).module, teacher.network
    fits = isinstance(ours, PlyNetwork) and type(ours.system) is type(theirs.system) and not ours.segments
    if not fits or ours.project.out_features != theirs.project.out_features:
        raise NccpError(
            f"The student must be nccp.Parser.v1 with the teacher's system, {type(theirs.system).__name__}, "
            f"and its width, {theirs.project.out_features}"
        )
    if ours.schemes != theirs.schemes[: len(ours.schemes)]:
        raise NccpError("The student's tags and labels are not the teacher's. Train both on the same treebank")
