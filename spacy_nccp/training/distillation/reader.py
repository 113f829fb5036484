"""Lessons as spaCy's training examples."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ...attributes.building import doc_from_words
from ...attributes.keys import SCHEME_KEY
from ...errors import NccpError
from ..corpus import Corpus
from ..objective import OBJECTIVE_KEY
from .lessons import LESSON_KEY, VECTORS_ONLY_KEY, Lesson, read_lessons

TEACHER = "teacher"  # the objective's name


@registry.readers("nccp.Lessons.v1")
def create_lessons(
    path: Path | None,
    gold: Any,
    schemes: list[str],
    gold_share: float = 0.15,
    recase: float = 0.05,
    vector_share: float = 0.0,
    steps: int = 0,
    batch_words: int = 0,
) -> Corpus:
    """Lessons and gold examples, shuffled together. Set `training.max_epochs = -1`, so that spaCy streams them.

    gold (Corpus): The reader of the gold trees. Without `path`, they are all there is.
    schemes (list[str]): The teacher's schemes to learn. Each lesson is in one of them, at random.
    gold_share (float): The share of the examples that are gold.
    recase (float): The share of lessons that the student sees in lower case, or now and then in capitals.
    vector_share (float): The share of the run, at its start, in which only the lessons' vectors are learned.
    steps, batch_words (int): The size of the run, which `vector_share` needs.
    """
    for name, share in {"gold_share": gold_share, "vector_share": vector_share}.items():
        if not 0 <= share < 1:
            raise NccpError(f"`{name}` must be from 0 to under 1, not {share}")
    if vector_share and not steps * batch_words:
        raise NccpError("`vector_share` needs the size of the run: set `steps` and `batch_words` above 0")
    vector_words = round(vector_share * steps * batch_words)
    return _Lessons(path and Path(path), gold, schemes, gold_share, recase, vector_words)


@dataclass
class _Lessons:
    folder: Path | None
    gold: Corpus
    schemes: list[str]
    gold_share: float
    recase: float
    vector_words: int
    _examples: list[Example] | None = None
    _n_words: int = 0  # over all passes

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._examples is None:
            self._examples = list(self.gold(nlp)) if self.gold_share or not self.folder else []
        if self.folder is None:
            yield from random.sample(self._examples, len(self._examples))
            return
        waiting: list[Example] = []
        for lesson in read_lessons(self.folder):
            vectors_only = self._n_words < self.vector_words
            self._n_words += len(lesson.words)
            while not vectors_only and random.random() < self.gold_share:
                waiting = waiting or random.sample(self._examples, len(self._examples))
                yield waiting.pop()
            yield self._example(nlp, lesson._replace(vectors_only=vectors_only))

    def _example(self, nlp: Language, lesson: Lesson) -> Example:
        words = lesson.words
        if random.random() < self.recase:
            words = list(map(str.lower if random.random() < 0.85 else str.upper, words))
        doc = doc_from_words(nlp.vocab, words)
        doc.user_data.update(
            {SCHEME_KEY: random.choice(self.schemes), OBJECTIVE_KEY: TEACHER, LESSON_KEY: lesson.vectors}
        )
        if lesson.vectors_only:
            doc.user_data[VECTORS_ONLY_KEY] = True
        return Example(doc, doc)
