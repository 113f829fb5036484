"""Held-out examples, read as the pipeline's own config reads its development set."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_dict, resolve_dot_names


def read_examples(nlp: Language, corpus: Path, overrides: dict[str, Any] | None = None) -> list[Example]:
    """All of the corpus, whatever sample the config takes. overrides: As `spacy train` takes them."""
    config = nlp.config.merge({"paths": {"dev": str(corpus)}}).merge(dot_to_dict(overrides or {})).interpolate()
    readers = config["corpora"]["dev"]
    for reader in readers.get("schemes", {"": readers}).values():
        reader.pop("limit", None)
    (read,) = resolve_dot_names(config, ["corpora.dev"])
    return list(read(nlp))
