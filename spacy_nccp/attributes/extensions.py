"""Our attributes on Docs and Spans."""

from bisect import bisect_left
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..trees import Phrase
from .lookup import look_up
from .store import index_of
from .views import DocTree, Parse

SCHEME_KEY: Any = ("._.", "nccp_scheme", None, None)  # where spaCy keeps doc._.nccp_scheme
ROOT_LABEL_KEY: Any = ("._.", "nccp_root_label", None, None)


class Stretches(SpanGroup):
    """A plain SpanGroup lets its Doc be freed, and then `nlp(text)._.discontinuous` would be of no use."""

    def __init__(self, doc: Doc, *, name: str, spans: list[Span]) -> None:
        super().__init__(doc, name=name, spans=spans)
        self._kept = doc


def doc_parse(doc: Doc) -> Parse | None:
    index = index_of(doc)
    return None if index is None else Parse(doc, index.whole())


def doc_constituents(doc: Doc) -> list[Span] | None:
    parse = doc_parse(doc)
    if parse is None:
        return None
    return [
        Span(doc, *tree.placed.extent(i), tree.labels[i])
        for tree in parse
        for i in tree.preorder()
        if i >= len(tree.words) and len(tree.placed.tree.ranges[i]) == 1
    ]


def doc_discontinuous(doc: Doc) -> list[SpanGroup] | None:
    parse = doc_parse(doc)
    if parse is None:
        return None
    phrases: list[Any] = [phrase for tree in parse if tree.placed.tree.is_discontinuous for phrase in tree.find()]
    return [Stretches(doc, name=phrase.label, spans=phrase.spans) for phrase in phrases if phrase.is_discontinuous]


def span_parse(span: Span) -> Phrase | None:
    placed, constituent = look_up(span) or (None, None)
    if placed is None or constituent is None or constituent[3] < len(placed.tokens):
        return None
    return DocTree.of(span.doc, placed).phrase(constituent[3])


def span_head_weights(span: Span) -> tuple[float, ...] | None:
    phrase = span_parse(span)
    return phrase.head_weights if phrase else None


def token_syntax_code(token: Token) -> int | None:
    found = look_up(token.doc[token.i : token.i + 1])
    if found is None or found[1] is None or not found[0].tree.codes:
        return None
    return found[0].tree.codes[bisect_left(found[0].offsets, token.idx)]


_ATTRIBUTES: list[tuple[Any, str, dict[str, Any]]] = [
    (Doc, "parse", {"getter": doc_parse}),
    (Doc, "constituents", {"getter": doc_constituents}),
    (Doc, "discontinuous", {"getter": doc_discontinuous}),
    (Doc, SCHEME_KEY[1], {"default": None}),
    (Doc, ROOT_LABEL_KEY[1], {"default": None}),
    (Span, "parse", {"getter": span_parse}),
    (Span, "head_weights", {"getter": span_head_weights}),
    (Token, "syntax_code", {"getter": token_syntax_code}),
]


def register(*, force: bool) -> None:
    for owner, name, definition in _ATTRIBUTES:
        if force or not owner.has_extension(name):
            owner.set_extension(name, force=True, **definition)
