"""A trained ply network, without its encoder, as an objective."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ...decoders.ply.decoder import PlyDecoder
from ...decoders.protocol import Decoder
from ...errors import NccpError
from ...layers.shim import ModuleShim
from ...plies.constraints import Request
from ...plies.schemes import Schemes
from ...sentences.text import Text
from ..objective import Task
from .imitation import Imitation
from .lessons import lesson_of, read_teacher
from .pairing import brackets_in

# The student's schemes are the teacher's first, so their rows in these come first.
_BY_SCHEME = ("tags.", "labels.", "edges.", "scheme_vectors", "edge_encoder.child_c", "edge_encoder.parent_c")


@registry.misc("nccp.Teacher.v1")
def load_teacher(path: Path | None, own_plies: float = 0.0, temperature: float = 1.0) -> Teacher | None:
    """The teacher of a folder of lessons, if one is named.

    own_plies (float): The share of batches in which the student chooses the plies, mistakes and all.
    temperature (float): Softens the targets. 0 gives the teacher's best choice alone.
    """
    return None if path is None else Teacher(read_teacher(Path(path)), own_plies, temperature)


class Teacher:
    """`load_teacher` describes the settings."""

    # No dataclass, since spaCy turns those into dicts when it checks the settings of `initialize`.
    def __init__(self, shim: ModuleShim[PlyDecoder], own_plies: float, temperature: float) -> None:
        self._shim, self._own_plies, self._temperature = shim, own_plies, temperature

    def task(self, examples: Sequence[Example], request_for: Callable[[Doc], Request]) -> Task:
        """See `Objective`."""
        lessons = [lesson_of(example) for example in examples]
        text = Text.of_words(lesson.words for lesson in lessons)
        vectors = np.concatenate([lesson.vectors for lesson in lessons], dtype=np.float32)
        imitation = Imitation(self._shim.for_parsing(int8=True), self._own_plies, self._temperature)
        score = partial(imitation.score_vectors, vectors)
        if not all(lesson.vectors_only for lesson in lessons):
            score = partial(imitation.score_all, vectors, brackets_in(text.words))
        requests = [request_for(example.reference) for example in examples]
        return Task(text, requests, score, len(vectors))  # type: ignore[arg-type]

    def schemes_for(self, names: set[str]) -> Schemes:
        """The schemes of a student whose gold trees have these names."""
        known = self._shim.module.schemes
        if unknown := names - set(known.names):
            raise NccpError(f"The teacher has no scheme {min(unknown)!r}; it has {', '.join(known.names)}")
        return Schemes(known[: max(map(known.names.index, names), default=0) + 1])

    def admit(self, student: Decoder, *, inherits: bool) -> None:
        """Check that the student fits. If it `inherits`, start its weights as ours, where they have our shape."""
        network = self._shim.module
        if type(student) is not PlyDecoder or (type(student.system), student.width) != (
            type(network.system),
            network.width,
        ):
            raise NccpError(
                f"The student must be nccp.Parser.v1 with the teacher's system, {type(network.system).__name__}, "
                f"and its width, {network.width}"
            )
        if student.schemes != network.schemes[: len(student.schemes)]:
            raise NccpError("The student's tags and labels are not the teacher's. Train both on the same treebank")
        ours = network.state_dict()
        for name, weights in student.state_dict().items() if inherits else ():
            if name in ours and not name.startswith("project."):
                source = ours[name][: len(weights)] if name.startswith(_BY_SCHEME) else ours[name]
                if source.shape == weights.shape:
                    with torch.no_grad():
                        weights.copy_(source)
