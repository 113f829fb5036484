"""benepar's attributes: constituents as unlabelled Spans, with a unary chain as one."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import NccpError, NonConstituentException
from ..trees.notation import bracket
from .lookup import look_up, trimmed
from .placed import Constituent, Placed
from .store import index_of, stale

_BENEPAR_KEY = ("._.", "_constituent_data", None, None)


def _find(span: Span) -> tuple[Placed, Constituent] | None:
    """None for white space."""
    found = look_up(span)
    if found is None:
        if index_of(span.doc) is None:
            raise NccpError('The Doc is not parsed. Add the component with nlp.add_pipe("nccp")')
    elif found[1] is None:
        raise NonConstituentException(f"Span is not a constituent: {span.text[:200]}")
    return found  # type: ignore[return-value]


def _spans(doc: Doc, placed: Placed, ranks: Iterable[int]) -> list[Span]:
    """Only these are checked against the Doc, so that a walk over a long sentence stays linear."""
    items, spans = placed.outline.items, []
    for rank in ranks:
        (start, end), constituent = items[rank]
        span = Span(doc, constituent[0], constituent[1])
        if span.start_char != start or span.end_char != end:
            raise stale(span[0].text)
        spans.append(span)
    return spans


def labels(span: Span) -> tuple[str, ...]:
    found = _find(span)
    return () if found is None else found[1][2]


def parse_string(span: Span) -> str:
    found = _find(span)
    if found is None:
        return ""
    placed, (start, end, _, index, _) = found
    if end - start > 1 and not placed.fits(span.doc, start, end):
        raise stale(span[0].text)
    return bracket(placed.tree, index)


def constituents(span: Span) -> Iterator[Span]:
    found, doc = _find(span), span.doc
    if found is None:
        return iter(())
    placed, rank = found[0], found[1][4]
    return iter([doc[span.start : span.end], *_spans(doc, placed, range(rank + 1, placed.outline.ends[rank]))])


def children(span: Span) -> Iterator[Span]:
    found = _find(span)
    if found is None:
        return iter(())
    placed, rank = found[0], found[1][4]
    ends, ranks, child = placed.outline.ends, [], rank + 1
    while child < ends[rank]:
        ranks.append(child)
        child = ends[child]
    return iter(_spans(span.doc, placed, ranks))


def parent(span: Span) -> Span | None:
    found, doc = _find(span), span.doc
    if found is None or (rank := found[0].outline.parents[found[1][4]]) < 0:
        return None
    (words,) = _spans(doc, found[0], [rank])
    # The root stands for its sentence, which may have white space around it.
    around = (doc[i] for i in (words.start - 1, words.end) if 0 <= i < len(doc))
    if rank == 0 and any(token.text.isspace() for token in around) and doc.has_annotation("SENT_START"):
        return words.sent if trimmed(words.sent) == words else words
    return words


def _get(ours: Callable[[Span], Any], theirs: Callable[[Any], Any] | None, item: Span | Token) -> Any:
    if theirs is not None and _BENEPAR_KEY in item.doc.user_data and index_of(item.doc) is None:
        return theirs(item)
    return ours(item if isinstance(item, Span) else item.doc[item.i : item.i + 1])


def register() -> None:
    """Take the names. If benepar holds them, its getters go on serving the Docs that it parsed."""
    owners: list[tuple[Any, Any]] = [(Span, (labels, parse_string, parent, children, constituents))]
    for owner, getters in [*owners, (Token, (labels, parse_string, parent))]:
        for getter in getters:
            previous = owner.get_extension(getter.__name__)
            theirs = previous and previous[2]
            if not (isinstance(theirs, partial) and theirs.func is _get):
                owner.set_extension(getter.__name__, getter=partial(_get, getter, theirs), force=True)
