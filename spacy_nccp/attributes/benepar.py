"""benepar's attributes: constituents as unlabelled Spans, with a unary chain as one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from spacy.tokens import Span, Token

from ..errors import NccpError, NonConstituentException
from ..trees.notation import bracket
from .lookup import look_up, trimmed
from .placed import Constituent, Placed
from .store import index_of

_BENEPAR_KEY = ("._.", "_constituent_data", None, None)


def _find(span: Span, verify: bool = True) -> tuple[Placed, Constituent] | None:
    """None for white space. What hands out other spans must `verify` all the sentence's tokens."""
    found = look_up(span)
    if verify and found is not None and not found[0].fits(span.doc):
        found = look_up(span, renew=True)
    if found is None:
        if index_of(span.doc) is None:
            raise NccpError('The Doc is not parsed. Add the component with nlp.add_pipe("nccp")')
    elif found[1] is None:
        raise NonConstituentException(f"Span is not a constituent: {span.text[:200]}")
    return found  # type: ignore[return-value]


def labels(span: Span) -> tuple[str, ...]:
    found = _find(span, False)
    return () if found is None else found[1][2]


def parse_string(span: Span) -> str:
    found = _find(span)
    return "" if found is None else bracket(found[0].tree, found[1][3])


def constituents(span: Span) -> Iterator[Span]:
    found, doc = _find(span), span.doc
    if found is None:
        return iter(())
    return iter([doc[span.start : span.end], *[Span(doc, one[0], one[1]) for one in found[0].within(found[1])]])


def children(span: Span) -> Iterator[Span]:
    found = _find(span)
    spans: list[Span] = []
    for start, end, *_ in found[0].within(found[1]) if found else ():
        if not spans or start >= spans[-1].end:
            spans.append(Span(span.doc, start, end))
    return iter(spans)


def parent(span: Span) -> Span | None:
    found, doc = _find(span), span.doc
    if found is None:
        return None
    placed, (_, own_end, _, _, own_rank) = found
    above = [one for one in islice(placed.constituents.values(), own_rank) if one[1] >= own_end]
    if not above:
        return None
    words = Span(doc, *above[-1][:2])
    # The root stands for its sentence, which may have white space around it.
    sentence = words.sent if len(above) == 1 and doc.has_annotation("SENT_START") else words
    return sentence if trimmed(sentence) == words else words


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
