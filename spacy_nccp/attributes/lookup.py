"""Finds the constituent that a Span stands for."""

from typing import NamedTuple

from spacy.tokens import Span

from .store import Placed, index_of, stale


class Found(NamedTuple):
    """`chain` has the word and phrases over exactly the span's words, innermost first. It may be empty."""

    placed: Placed
    chain: list[int]


def trimmed(span: Span) -> Span:
    """Without white space at its ends."""
    doc, start, end = span.doc, span.start, span.end
    while start < end and doc[start].text.isspace():
        start += 1
    while start < end and doc[end - 1].text.isspace():
        end -= 1
    return span if end - start == len(span) else doc[start:end]


def look_up(span: Span, *, renew: bool = False) -> Found | None:
    """None if the span has no words or the Doc no parse."""
    index = index_of(span.doc, renew=renew)
    if index is None:
        return None
    placed = index.at(span.start_char)
    chain = placed and placed.chains.get((span.start_char, span.end_char))
    if placed and chain:
        if placed.extent(chain[0]) == (span.start, span.end):
            return Found(placed, chain)
    elif len(words := trimmed(span)) < len(span) or not len(span):
        return look_up(words, renew=renew) if len(words) else None
    elif placed and span.start <= placed.tokens[-1] and placed.fits(span.doc):
        return Found(placed, [])
    if renew or (index.stray is not None and not (placed and span.start <= placed.tokens[-1])):
        raise stale(span[0].text)
    return look_up(span, renew=True)
