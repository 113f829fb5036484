"""Held-out examples, read as the pipeline's own config reads its development set."""

from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import resolve_dot_names


def read_examples(nlp: Language, corpus: Path) -> list[Example]:
    config = nlp.config.merge({"paths": {"dev": str(corpus)}})
    (read,) = resolve_dot_names(config.interpolate(), ["corpora.dev"])
    return list(read(nlp))
