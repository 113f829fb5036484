"""A Doc's sentences and words, as the parser sees them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ORTH, SENT_START
from spacy.tokens import Doc, Span

from .boundaries import find_starts


class Sentence(NamedTuple):
    """`tokens` are the indices of the words in the Doc. White space is no word."""

    doc: Doc
    tokens: list[int]
    words: list[str]


def sentences_of(doc: Doc, unbroken: Iterable[Span] = ()) -> list[Sentence]:
    """The sentences that have words: the Doc's own if they are set, or else found by rule outside `unbroken`."""
    texts: list[Any] = list(map(doc.vocab.strings.__getitem__, doc.to_array(ORTH).tolist()))
    if doc.has_annotation("SENT_START"):
        starts = [0, *(i for i, mark in enumerate(doc.to_array(SENT_START).tolist()) if mark == 1 and i)]
    else:
        inside = {i for span in unbroken for i in range(span.start + 1, span.end)}
        starts = [0, *(i for i in find_starts(doc, texts) if i not in inside)]
    sentences = []
    for start, end in zip(starts, [*starts[1:], len(doc)], strict=True):
        if tokens := [i for i in range(start, end) if not texts[i].isspace()]:
            sentences.append(Sentence(doc, tokens, [texts[i] for i in tokens]))
    return sentences


def set_sentence_starts(doc: Doc, starts: list[int]) -> None:
    """Mark these tokens and no others, in one pass. Space before the first word goes with its sentence."""
    marks = np.full(len(doc), -1, dtype=np.int64)
    marks[:1] = marks[starts[1:]] = 1
    doc.from_array([SENT_START], marks.view(np.uint64))  # type: ignore[arg-type]
