"""spaCy's DocBin. spaCy takes seconds to import, so that waits until the format is used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..trees import Tree
from .source import Source

if TYPE_CHECKING:
    from spacy.tokens import Doc


def read(source: Source) -> Iterator[Tree]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from ..attributes.store import index_of

    try:
        docs = DocBin().from_bytes(source.stream.read())
    except (ValueError, KeyError, TypeError):
        raise source.error(None, "this is not a DocBin") from None
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        index = index_of(doc)
        if index is None:
            raise source.error(None, f"Doc {number} has no parse. Save Docs with DocBin(store_user_data=True)")
        yield from (placed.tree for placed in index.whole())


def write(trees: Iterable[Tree]) -> Iterator[bytes]:
    from spacy.vocab import Vocab

    from ..attributes.building import doc_from_trees

    vocab = Vocab()
    yield dump_docs(doc_from_trees(vocab, [tree]) for tree in trees)


def dump_docs(docs: Iterable[Doc]) -> bytes:
    from spacy.tokens import DocBin

    return DocBin(store_user_data=True, docs=docs).to_bytes()
