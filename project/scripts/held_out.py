"""Held-out examples, read as the pipeline's own config reads its development set."""

from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import resolve_dot_names


def load_with_examples(model: Path, corpus: Path) -> tuple[Language, list[Example]]:
    nlp = spacy.load(model, config={"paths": {"dev": str(corpus)}})
    (read,) = resolve_dot_names(nlp.config.interpolate(), ["corpora.dev"])
    return nlp, list(read(nlp))
