"""Distillation. A folder of lessons holds sentences, the teacher's vector for each word, and its ply network.

The encoder is nearly all of a teacher's cost, and runs once. From its vectors, the small ply network gives
the teacher's tree and all its scores again, in any scheme and on any plies.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model, xp2torch

from ..attributes.building import doc_from_words
from ..attributes.extensions import SCHEME_KEY
from ..attributes.sentences import Sentence
from ..errors import NccpError
from ..files import whole_or_nothing
from ..nn.imitation import Teacher
from ..nn.network import PlyNetwork
from ..nn.tensors import as_array
from ..nn.threads import map_in_threads
from ..plies.ply import Floats
from .corpus import Corpus
from .encoders import Text, reads_sentences, shim_of
from .model import sentence_chunks, threads_for
from .shim import ModuleShim

FORMAT_VERSION = 1
LESSON_KEY = "nccp_lesson"  # in a reference's `user_data`
SENTENCES_PER_FILE = 10_000
_TEACHER_FILE = "teacher"
_UNFINISHED_FILE = "unfinished"  # there while lessons are being written, and so after an interruption


def write_lessons(teacher: Model, sentences: Iterable[Sequence[str]], folder: Path) -> Iterator[int]:
    """The sentences should come shuffled. Files that are already there are kept. YIELDS (int): How many are done."""
    shim, encoder = shim_of(teacher), teacher.layers[0]
    if not (reads_sentences(encoder) and isinstance(shim.module, PlyNetwork)) or shim.module.segments:
        raise NccpError("A teacher must be nccp.Parser.v1 on nccp.Encoder.v1, without segmentation")
    network = shim.to_bytes()
    if (folder / _TEACHER_FILE).exists() and (folder / _TEACHER_FILE).read_bytes() != network:
        raise NccpError(f"{folder} holds the lessons of another teacher")
    with whole_or_nothing(folder / _TEACHER_FILE) as file:
        file.write(network)

    def vectors(some: list[list[str]], chosen: list[int]) -> list[Floats]:
        text = Text([], [Sentence(None, [], some[i]) for i in chosen], int8=True, bf16=True)  # type: ignore[arg-type]
        with torch.inference_mode():
            projected = shim.for_parsing().project(xp2torch(encoder.predict(text), device=shim.device))
        return np.split(as_array(projected.half()), np.cumsum([len(some[i]) for i in chosen])[:-1])

    done = 0
    for number, some in enumerate(minibatch(map(list, sentences), SENTENCES_PER_FILE)):
        path = _file(folder, number)
        content = {"version": FORMAT_VERSION, "sentences": some}
        if not path.exists():
            (folder / _UNFINISHED_FILE).touch()
            chunks = sentence_chunks(np.array(list(map(len, some))), teacher)
            parts = map_in_threads(partial(vectors, some), chunks, threads_for(teacher))
            found = {
                i: rows for chunk, part in zip(chunks, parts, strict=True) for i, rows in zip(chunk, part, strict=True)
            }
            with whole_or_nothing(path.with_suffix(".npy")) as file:
                np.save(file, np.concatenate([found[i] for i in range(len(some))]))
            with whole_or_nothing(path) as file:
                file.write(srsly.json_dumps(content).encode())
        elif srsly.read_json(path) != content:
            raise NccpError(f"{folder} holds lessons on other text")
        done += len(some)
        yield done
    (folder / _UNFINISHED_FILE).unlink(missing_ok=True)


@registry.misc("nccp.Teacher.v1")
def load_teacher(path: Path | None, own_plies: float = 0.0, temperature: float = 1.0) -> Teacher | None:
    """The teacher of a folder of lessons, if one is named. See `Teacher` for the options."""
    if path is None:
        return None
    file = Path(path, _TEACHER_FILE)
    if not file.is_file():
        raise NccpError(f"{path} is not a folder of lessons. The workflow's `label` writes one")
    return Teacher(ModuleShim(PlyNetwork).from_bytes(file.read_bytes()).module, own_plies, temperature)


@registry.readers("nccp.Lessons.v1")
def create_lessons(
    path: Path | None, gold: Any, schemes: list[str], gold_share: float = 0.15, recase: float = 0.05
) -> Corpus:
    """Lessons and gold examples, shuffled together. Set `training.max_epochs = -1`, so that spaCy streams them.

    gold (Corpus): The reader of the gold trees. Without `path`, they are all there is.
    schemes (list[str]): The teacher's schemes to learn. Each lesson is in one of them, at random.
    gold_share (float): The share of the examples that are gold.
    recase (float): The share of lessons that the student sees in lower case, or now and then in capitals.
    """
    if not 0 <= gold_share < 1:
        raise NccpError(f"`gold_share` must be from 0 to under 1, not {gold_share}")
    return _Lessons(path and Path(path), gold, schemes, gold_share, recase)


@dataclass
class _Lessons:
    folder: Path | None
    gold: Corpus
    schemes: list[str]
    gold_share: float
    recase: float
    _examples: list[Example] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._examples is None:
            self._examples = list(self.gold(nlp)) if self.gold_share or not self.folder else []
        if self.folder is None:
            yield from random.sample(self._examples, len(self._examples))
            return
        waiting: list[Example] = []
        for words, vectors in _read(self.folder):
            while random.random() < self.gold_share:
                waiting = waiting or random.sample(self._examples, len(self._examples))
                yield waiting.pop()
            yield self._example(nlp, words, vectors)

    def _example(self, nlp: Language, words: list[str], vectors: Floats) -> Example:
        if random.random() < self.recase:
            words = list(map(str.lower if random.random() < 0.85 else str.upper, words))
        doc = doc_from_words(nlp.vocab, words)
        doc.user_data[SCHEME_KEY] = random.choice(self.schemes)
        doc.user_data[LESSON_KEY] = vectors
        return Example(doc, doc)


def _file(folder: Path, number: int) -> Path:
    return folder / f"{number:05}.json"


def _read(folder: Path) -> Iterator[tuple[list[str], Floats]]:
    """File by file, each shuffled, so that memory stays flat."""
    if (folder / _UNFINISHED_FILE).exists():
        raise NccpError(f"{folder} has only some of its lessons. Run the workflow's `label` again to finish them")
    if not _file(folder, 0).exists():
        raise NccpError(f"{folder} has no lessons. The workflow's `label` writes them")
    for path in takewhile(Path.exists, (_file(folder, number) for number in count())):
        content: Any = srsly.read_json(path)
        if content["version"] != FORMAT_VERSION:
            raise NccpError(f"{path} has format version {content['version']}; upgrade spacy-nccp to read it")
        ends = np.cumsum([len(words) for words in content["sentences"]])
        lessons = list(zip(content["sentences"], np.split(np.load(path.with_suffix(".npy")), ends[:-1]), strict=True))
        yield from random.sample(lessons, len(lessons))


def lesson_of(doc: Doc) -> Floats | None:
    return doc.user_data.get(LESSON_KEY)
