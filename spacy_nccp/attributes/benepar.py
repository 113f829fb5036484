"""benepar's attributes: constituents as unlabelled Spans, with a unary chain as one."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import NccpError, NonConstituentException
from ..trees.notation import bracket
from ..trees.tree import ROOT
from .lookup import Found, look_up, trimmed
from .store import Placed, index_of

_BENEPAR_KEY = ("._.", "_constituent_data", None, None)


def _constituent(span: Span, *, verified: bool = True) -> Found | None:
    """None for white space. Spans are cut from the sentence's tokens only once those are `verified`."""
    found = look_up(span)
    if found is not None and verified and not found.placed.fits(span.doc):
        found = look_up(span, renew=True)
    if found is None and index_of(span.doc) is None:
        raise NccpError('The Doc is not parsed. Add the component with nlp.add_pipe("nccp")')
    if found is not None and not found.chain:
        raise NonConstituentException(f"Span is not a constituent: {span.text[:200]}")
    return found


def _span(doc: Doc, placed: Placed, index: int) -> Span:
    span = Span(doc, *placed.extent(index))
    if span.start == placed.tokens[0] and span.end == placed.tokens[-1] + 1:
        # The root stands for its sentence, which may have white space around it.
        sentence = span.sent if doc.has_annotation("SENT_START") else span
        return sentence if trimmed(sentence) == span else span
    return span


def _below(placed: Placed, index: int) -> list[int]:
    """The children, as the lowest members of their chains. A discontinuous child gives way to its own."""
    tree = placed.tree
    found, stack = [], list(tree.children[index])
    while stack:
        child = stack.pop()
        if len(tree.children[child]) == 1 or len(tree.ranges[child]) > 1:
            stack += tree.children[child]
        else:
            found.append(child)
    return sorted(found, key=tree.ranges.__getitem__)


def labels(span: Span) -> tuple[str, ...]:
    found = _constituent(span, verified=False)
    if found is None:
        return ()
    tree = found.placed.tree
    return tuple([tree.labels[i] for i in reversed(found.chain) if i >= len(tree.words) and tree.labels[i] != ROOT])


def parse_string(span: Span) -> str:
    found = _constituent(span)
    return "" if found is None else bracket(found.placed.tree, found.chain[-1])


def children(span: Span) -> Iterator[Span]:
    found = _constituent(span)
    return iter(
        [Span(span.doc, *found.placed.extent(i)) for i in _below(found.placed, found.chain[0])] if found else ()
    )


def constituents(span: Span) -> Iterator[Span]:
    found = _constituent(span)
    if found is None:
        return iter(())
    doc, placed = span.doc, found.placed
    spans, stack = [doc[span.start : span.end]], _below(placed, found.chain[0])[::-1]
    while stack:
        index = stack.pop()
        spans.append(Span(doc, *placed.extent(index)))
        if index >= len(placed.tokens):
            stack += _below(placed, index)[::-1]
    return iter(spans)


def parent(span: Span) -> Span | None:
    found = _constituent(span)
    if found is None:
        return None
    tree = found.placed.tree
    above = tree.parents[found.chain[-1]]
    while above >= 0 and len(tree.ranges[above]) > 1:
        above = tree.parents[above]
    return None if above < 0 else _span(span.doc, found.placed, above)


def _get(ours: Callable[[Span], Any], theirs: Callable[[Any], Any] | None, item: Span | Token) -> Any:
    if theirs is not None and _BENEPAR_KEY in item.doc.user_data and index_of(item.doc) is None:
        return theirs(item)
    return ours(item if isinstance(item, Span) else Span(item.doc, item.i, item.i + 1))


def register() -> None:
    """Take the names. If benepar holds them, its getters go on serving the Docs that it parsed."""
    owners: list[tuple[Any, Any]] = [(Span, (labels, parse_string, parent, children, constituents))]
    for owner, getters in [*owners, (Token, (labels, parse_string, parent))]:
        for getter in getters:
            previous = owner.get_extension(getter.__name__)
            theirs = previous and previous[2]
            if not (isinstance(theirs, partial) and theirs.func is _get):
                owner.set_extension(getter.__name__, getter=partial(_get, getter, theirs), force=True)
