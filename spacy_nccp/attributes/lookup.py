"""Finds the constituent that a Span stands for."""

from spacy.tokens import Span

from .placed import Constituent, Placed
from .store import index_of, stale

Found = tuple[Placed, Constituent | None]


def trimmed(span: Span) -> Span:
    """Without white space at its ends."""
    doc, start, end = span.doc, span.start, span.end
    while start < end and doc[start].text.isspace():
        start += 1
    while start < end and doc[end - 1].text.isspace():
        end -= 1
    return span if end - start == len(span) else doc[start:end]


def look_up(span: Span, renew: bool = False) -> Found | None:
    """The span's sentence, and its constituent if it is one. None if it has no words or the Doc no parse."""
    index = index_of(span.doc, renew)
    if index is None:
        return None
    start = span.start_char
    placed = index.at(start)
    found = placed.constituents.get((start, span.end_char)) if placed else None
    if placed and found:
        if found[0] == span.start and found[1] == span.end:
            return placed, found
    elif not 0 < len(words := trimmed(span)) == len(span):
        return look_up(words) if len(words) else None
    elif not placed or span.start > placed.tokens[-1]:
        renew |= index.stray is not None  # no need to look again
    elif placed.fits(span.doc, span.start, span.end):
        return placed, None
    if renew:
        raise stale(span[0].text)
    return look_up(span, renew=True)
