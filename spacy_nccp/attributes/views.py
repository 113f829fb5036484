"""Trees and phrases that know their Doc."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

from spacy.tokens import Doc, Span, Token

from ..trees import Phrase, Tree
from .placed import Placed
from .store import index_of, stale

MAX_PICTURED = 50


@dataclass(frozen=True, repr=False, eq=False)
class DocTree(Tree):
    """A sentence's tree on a Doc."""

    doc: Doc = field(kw_only=True)
    placed: Placed = field(kw_only=True)

    @classmethod
    def of(cls, doc: Doc, placed: Placed) -> DocTree:
        tree = object.__new__(cls)
        # Shares what the stored tree has already worked out, such as its ranges.
        tree.__dict__.update(placed.tree.__dict__, doc=doc, placed=placed)
        return tree

    def __eq__(self, other: object) -> bool:
        """A sentence that is repeated gives two trees."""
        return isinstance(other, DocTree) and (self.placed is other.placed or self.placed == other.placed)

    def __hash__(self) -> int:
        return hash((self.words, self.placed.offsets[0]))

    def phrase(self, index: int) -> DocPhrase:
        return DocPhrase(self, index)

    def token(self, word: int) -> Token:
        i, offset = self.placed.tokens[word], self.placed.offsets[word]
        if i >= len(self.doc) or (token := self.doc[i]).idx != offset or len(token) != len(self.words[word]):
            raise stale(self.words[word])
        return token

    def span(self, start: int, end: int, label: str = "") -> Span:
        """The tokens from word `start` up to word `end`."""
        return Span(self.doc, self.token(start).i, self.token(end - 1).i + 1, label)


class DocPhrase(Phrase):
    """A phrase or word on a Doc."""

    __slots__ = ()
    tree: DocTree

    @property
    def spans(self) -> list[Span]:
        """The continuous stretches, with the phrase's label."""
        return [self.tree.span(start, end, self.label) for start, end in self.ranges]

    @property
    def tokens(self) -> list[Token]:
        """The words. White space tokens are in no phrase."""
        return [self.tree.token(word) for word in self.positions]

    @property
    def text(self) -> str:
        """As it stands in the Doc, with an ellipsis for each gap."""
        return " … ".join(self.tree.span(start, end).text for start, end in self.ranges)

    @property
    def head_token(self) -> Token:
        """By the treebank's edges or Collins's rules. `head_word(by_weights=True)` follows the weights."""
        return self.tree.token(self.head_word().index)


class Parse(Sequence[DocTree]):
    """A Doc's trees, one for each sentence that has words."""

    def __init__(self, doc: Doc, sentences: list[Placed]) -> None:
        self._doc = doc
        self._sentences = sentences

    def __len__(self) -> int:
        return len(self._sentences)

    @overload
    def __getitem__(self, number: int) -> DocTree: ...

    @overload
    def __getitem__(self, number: slice) -> list[DocTree]: ...

    def __getitem__(self, number: int | slice) -> DocTree | list[DocTree]:
        if isinstance(number, slice):
            return [self[i] for i in range(len(self))[number]]
        if not self._sentences[number].fits(self._doc):
            index = index_of(self._doc, renew=True)
            if index is None:
                raise stale(self._sentences[number].tree.words[0])
            self._sentences = index.whole()
        return DocTree.of(self._doc, self._sentences[number])

    def find(self, *labels: str | Iterable[str], outermost: bool = False, min_length: int = 1) -> list[Phrase]:
        """See `Phrase.find`."""
        return [phrase for tree in self for phrase in tree.find(*labels, outermost=outermost, min_length=min_length)]

    def search(self, pattern: str) -> list[Any]:
        """See `Tree.search`."""
        return [match for tree in self for match in tree.search(pattern)]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Parse):
            return [placed.tree for placed in self._sentences] == [placed.tree for placed in other._sentences]
        return list(self) == other

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def __repr__(self) -> str:
        return str(self)

    def _repr_svg_(self) -> str:
        from ..trees.pictures import to_svg

        return to_svg(*self[:MAX_PICTURED], note=f"… and {len(self) - MAX_PICTURED} more" * (len(self) > MAX_PICTURED))
