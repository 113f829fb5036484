"""Trees on a Doc, as plain data in `user_data`.

Each tree is filed like a span attribute, under its character offsets, because `Doc.from_docs` and
`Span.as_doc` carry those along. A tree counts only while the Doc has exactly its words there.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Any
from weakref import WeakKeyDictionary

from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc

from ..errors import StaleParseError
from ..trees import Tree
from ..trees.plain import to_plain, trusted_tree
from .placed import Placed

_TREE = "nccp_tree"
_MARK = "nccp_parsed"  # tells a parsed Doc with no words from one that is not parsed


def store_trees(doc: Doc, trees: Iterable[tuple[list[int], Tree]]) -> None:
    """Replace the Doc's parse. Each tree comes with the token indices of its words."""
    data: dict[Any, Any] = doc.user_data
    for key in [key for key in data if _kind(key) in (_TREE, _MARK)]:
        del data[key]
    data["._.", _MARK, 0, None] = True
    for tokens, tree in trees:
        data["._.", _TREE, doc[tokens[0]].idx, doc[tokens[-1]].idx + len(tree.words[-1])] = to_plain(tree)
    _INDEXES.pop(doc, None)


def _kind(key: Any) -> Any:
    return key[1] if isinstance(key, tuple) and len(key) == 4 and key[0] == "._." else None


class DocIndex:
    """A Doc's trees in order. It does not refer to the Doc, which could otherwise never be freed."""

    def __init__(self, doc: Doc, mark: Any, load: Callable[[Any], Tree]) -> None:
        self.mark = mark
        self.n_tokens = len(doc)
        orths, offsets = doc.to_array([ORTH, IDX]).T.tolist()
        texts: list[Any] = list(map(doc.vocab.strings.__getitem__, orths))
        tokens = [i for i, text in enumerate(texts) if not text.isspace()]
        if len(tokens) < len(texts):
            offsets, texts = [offsets[i] for i in tokens], [texts[i] for i in tokens]
        stored: dict[Any, list[Tree]] = {}
        for key, plain in doc.user_data.items():
            if _kind(key) == _TREE:
                stored.setdefault(key[2], []).append(load(plain))
        self.sentences: list[Placed] = []
        self.stray: str | None = None  # the first word that no tree covers
        start = 0
        while start < len(texts):
            for tree in stored.get(offsets[start], ()):
                end = start + len(tree.words)
                if tuple(texts[start:end]) == tree.words:
                    self.sentences.append(Placed(tree, tokens[start:end], offsets[start:end]))
                    start = end
                    break
            else:
                self.stray = self.stray or texts[start]
                start += 1
        self._starts = [placed.offsets[0] for placed in self.sentences]

    def whole(self) -> list[Placed]:
        if self.stray is not None:
            raise stale(self.stray)
        return self.sentences

    def at(self, offset: int) -> Placed | None:
        """The last sentence that starts at or before a character."""
        number = bisect_right(self._starts, offset) - 1
        return self.sentences[number] if number >= 0 else None


_INDEXES: WeakKeyDictionary[Doc, DocIndex] = WeakKeyDictionary()


def index_of(doc: Doc, renew: bool = False, load: Callable[[Any], Tree] = trusted_tree) -> DocIndex | None:
    """None if the Doc is not parsed. `load` makes a tree of what is stored, by default without checking it."""
    index = None if renew else _INDEXES.get(doc)
    if index is None or index.n_tokens != len(doc) or index.mark not in doc.user_data:
        mark = next((key for key in doc.user_data if _kind(key) == _MARK), None)
        if mark is None:
            return None
        index = _INDEXES[doc] = DocIndex(doc, mark, load)
    return index


def trees_of(doc: Doc) -> list[Tree]:
    """The Doc's trees as they are stored; none if it is not parsed."""
    index = index_of(doc)
    return [placed.tree for placed in index.whole()] if index else []


def stale(word: str) -> StaleParseError:
    return StaleParseError(
        f"No tree fits the tokens from {word[:40]!r} on: the Doc was retokenised, cut or extended after parsing. "
        'Parse it again, with nlp.get_pipe("nccp")(doc)'
    )
