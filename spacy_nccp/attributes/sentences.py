"""A Doc's sentences and words, as the parser sees them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc, Span

_END = re.compile(r"[.!?。！？؟।]+")
_CLOSER = re.compile(r"[\"'”’»›)\]}」』）]+")
_CONTINUATION = re.compile(r"[,;:]")


class Sentence(NamedTuple):
    """`tokens` are the indices of the words in the Doc. White space is no word."""

    doc: Doc
    tokens: list[int]
    words: list[str]


def sentences_of(doc: Doc, unbroken: Iterable[Span] = ()) -> list[Sentence]:
    """The sentences that have words: the Doc's own if they are set, or else found by rule outside `unbroken`."""
    texts = [token.text for token in doc]
    if doc.has_annotation("SENT_START"):
        starts = [0, *(i for i, mark in enumerate(doc.to_array(SENT_START).tolist()) if mark == 1 and i)]
    else:
        inside = {i for span in unbroken for i in range(span.start + 1, span.end)}
        starts = [0, *(i for i in _find_starts(doc, texts) if i not in inside)]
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


def _find_starts(doc: Doc, texts: list[str]) -> Iterator[int]:
    """A sentence ends at a blank line, and at end punctuation with the quotes and brackets that close on it."""
    ending = ""
    blank_line = False
    for i, text in enumerate(texts):
        if text.isspace():
            blank_line |= len(f".{text}.".splitlines()) > 2
            continue
        if blank_line:
            yield i
        elif ending:
            # A straight quote closes if it leans on the word before, or has no word to lean on after.
            opens = text in "\"'" and (doc[i - 1].whitespace_ or texts[i - 1].isspace()) and not doc[i].whitespace_
            if _END.fullmatch(text) or (_CLOSER.fullmatch(text) and not (opens and i + 1 < len(texts))):
                ending += text
                continue
            # "Really?" she asked ... goes on, but lower-case text still ends at a bare mark.
            goes_on = len(ending) > 1 and (text[0].islower() or ending.endswith(".."))
            if not goes_on and not _CONTINUATION.match(text):
                yield i
        blank_line = False
        ending = text if _END.fullmatch(text) else ""
