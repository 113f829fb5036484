"""Treebanks as spaCy's training examples."""

import logging
import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..attributes.building import doc_from_trees, doc_from_words
from ..attributes.keys import REQUIRED_SPANS, SCHEME_KEY
from ..errors import NccpError
from ..files import open_binary
from ..treebanks.conllu import read_tagged
from ..treebanks.files import read_trees
from ..treebanks.preparing import Traces, prepare
from ..treebanks.repairs import Repairs
from ..treebanks.source import Source
from ..treebanks.splits import seeded_split
from ..trees import Tree
from ..trees.labels import SEPARATORS

Corpus = Callable[[Language], Iterable[Example]]
Part = Literal["train", "dev"]
Given = Literal["words", "characters", "structure"]

ANNOTATED_AT_ONCE = 64

logger = logging.getLogger("spacy")


@dataclass(frozen=True)
class _Treebank:
    """`create_corpus` describes the settings."""

    path: Path | None
    steps: dict[str, Any]
    encoding: str
    skip_malformed: bool
    max_length: int
    limit: int
    given: Given
    tagged: Path | None
    part: Part | None

    @cached_property
    def trees(self) -> list[Tree]:
        """Read once, since spaCy asks for the development set at every evaluation."""
        if self.path is None:
            raise NccpError("The corpus has no path. Give --paths.train and --paths.dev")
        report: Counter[str] = Counter()
        read = read_trees(
            self.path, encoding=self.encoding, on_malformed=logger.warning if self.skip_malformed else None
        )
        trees = list(prepare(read, report, **self.steps))
        for event, count in report.items():
            logger.info("%s: %s: %d", self.path, event, count)
        if not trees:
            raise NccpError(f"{self.path} has no trees")
        if self.part:
            trees = seeded_split(trees, ["dev"])[self.part]
        if self.tagged:
            with open_binary(self.tagged) as stream:
                trees += read_tagged(Source(str(self.tagged), stream, self.encoding))
        trees = [tree for tree in trees if len(tree.words) <= self.max_length] if self.max_length else trees
        return random.Random(0).sample(trees, self.limit) if 0 < self.limit < len(trees) else trees

    def examples(self, nlp: Language) -> Iterator[Example]:
        spaced = self.given != "characters"
        for tree in self.trees:
            words = tree.words if spaced else list("".join(tree.words))
            predicted = doc_from_words(nlp.vocab, words, spaced=spaced)
            if self.given == "structure":
                phrases = {ranges[0] for ranges in tree.ranges[len(words) :] if len(ranges) == 1}
                predicted.spans[REQUIRED_SPANS] = [predicted[start:end] for start, end in sorted(phrases)]
            yield Example(predicted, doc_from_trees(nlp.vocab, [tree], spaced=spaced))


class TreebankCorpus:
    """It is no dataclass, since spaCy turns those into dicts when it checks the settings of `initialize`."""

    def __init__(self, treebank: _Treebank) -> None:
        self.path, self._treebank = treebank.path, treebank

    def __call__(self, nlp: Language) -> Iterator[Example]:
        return self._treebank.examples(nlp)


@registry.readers("nccp.Corpus.v1")
def create_corpus(
    path: Path | None,
    traces: Traces = "drop",
    repair: Repairs | None = None,
    separators: str = SEPARATORS,
    attach_punctuation: bool = False,
    continuous: bool = False,
    sentiment: bool = False,
    given: Given = "words",
    encoding: str = "utf-8",
    skip_malformed: bool = False,
    max_length: int = 0,
    limit: int = 0,
    tagged: Path | None = None,
    part: Part | None = None,
    dev: Path | None = None,
) -> Corpus:
    """One example for each tree of a file or folder, in any format. See `prepare` for the steps.

    given (str): What the parser gets of each tree: its words, only their characters, or its unlabelled structure.
    max_length (int): Leave out the sentences with more words. 0 keeps all.
    limit (int): Take a fixed sample of this many. 0 takes all.
    tagged (Path | None): A CoNLL-U file of further sentences, from which only the tags are learned.
    part (str | None): "train" or "dev": read only that part of a seeded split of `path`.
    dev (Path | None): With `part`, a development set of its own. Then `path` is not split.
    """
    steps = {
        "traces": traces,
        "repair": repair,
        "separators": separators,
        "punctuation": attach_punctuation,
        "continuous": continuous,
        "sentiment": sentiment,
    }
    if part and dev:
        path, part = (dev if part == "dev" else path), None
    path, tagged = path and Path(path), tagged and Path(tagged)
    return TreebankCorpus(_Treebank(path, steps, encoding, skip_malformed, max_length, limit, given, tagged, part))


@registry.readers("nccp.Annotated.v1")
def create_annotated(corpus: Any, component: str) -> Corpus:
    """A corpus whose Docs have been through a frozen component, which thus runs once and not in every epoch."""

    def read(nlp: Language) -> Iterator[Example]:
        examples = list(corpus(nlp))
        annotator: Any = nlp.get_pipe(component)
        # Docs of like length need little padding.
        docs = sorted((example.predicted for example in examples), key=len)
        deque(annotator.pipe(docs, batch_size=ANNOTATED_AT_ONCE), maxlen=0)
        yield from examples

    return read


@registry.readers("nccp.Schemes.v1")
def create_schemes(schemes: dict[str, Any]) -> Corpus:
    """Several corpora, each an annotation scheme with tags and labels of its own. The first is the default.

    A corpus after the first is left out if it has no path.
    """
    schemes = {
        name: corpus for i, (name, corpus) in enumerate(schemes.items()) if not i or getattr(corpus, "path", True)
    }

    def read(nlp: Language) -> Iterator[Example]:
        for name, corpus in schemes.items():
            for example in corpus(nlp):
                example.predicted.user_data[SCHEME_KEY] = example.reference.user_data[SCHEME_KEY] = name
                yield example

    return read
