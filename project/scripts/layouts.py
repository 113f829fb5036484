"""Lays sentences out in the many ways that people do, and keeps track of where each starts."""

import re
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from gum import Document, Paragraph
from spacy.lang.en import STOP_WORDS

_MARKERS = ["{n}.", "{n}.", "{n})", "({n})", "{letter})", "{letter}.", "{roman}.", "-", "-", "*", "•", "–"]
_LAYOUTS = {"blank lines": 10, "run on": 20, "lines": 25, "sentence lines": 7, "wrapped": 38}
_LAYOUTS |= {"stray breaks": 5, "short list": 8, "note": 2}
_GREETINGS = ["Dear {},", "Dear Mr {},", "Hi {},", "Hello {},", "{},", "Hi,", "Hello,", "Hi all,", "Good morning,"]
_CLOSINGS = ["Best,", "Thanks,", "Cheers,", "Regards,", "Kind regards,", "Best wishes,", "Sincerely,", "Love,"]
_ROMAN = ["", "I", "II", "III", "IV", "V", "VI"]


class Typed(NamedTuple):
    """A text, and the characters at which its sentences start."""

    text: str
    starts: list[int]


def join(document: Document, between_paragraphs: str, between_sentences: str = " ") -> Typed:
    parts = []
    for paragraph in document:
        parts += [sentence + between_sentences for sentence in paragraph[:-1]] + [paragraph[-1] + between_paragraphs]
    return Typed("".join(parts).rstrip(), [0, *accumulate(map(len, parts[:-1]))])


def wrap(typed: Typed, width: int, rng: Random | None = None) -> Typed:
    """Turn spaces into line breaks. With `rng`, lines vary in length, as in text copied from a typeset page."""
    characters, line_start, limit = list(typed.text), 0, width
    for word in re.finditer(r"\S+", typed.text):
        if typed.text[word.start() - 1 : word.start()] == "\n":
            line_start = word.start()
        elif word.end() - line_start > limit and word.start() > line_start:
            characters[word.start() - 1], line_start = "\n", word.start()
            limit = round(width * rng.uniform(0.9, 1.1)) if rng else width
    return Typed("".join(characters), typed.starts)


def at_random(document: Document, rng: Random) -> Typed:
    """One of the common layouts. Now and then it also has a list, or other letter case."""
    if rng.random() < 0.15:
        document = _with_list(document, rng)
    if rng.random() < 0.06:
        document = [[sentence.lower() for sentence in paragraph] for paragraph in document]
    elif rng.random() < 0.01:
        document = [[sentence.upper() for sentence in paragraph] for paragraph in document]
    if rng.random() < 0.05:  # as if tokenised
        document = [[re.sub(r" *([,;!?()\"]|\.$) *", r" \1 ", one).strip() for one in own] for own in document]

    layout = rng.choices(list(_LAYOUTS), list(_LAYOUTS.values()))[0]
    spaces = "  " if rng.random() < 0.1 else " "
    if layout == "blank lines":
        return join(document, "\n\n", spaces)
    if layout == "run on":
        return join(_run_on(document), "\n\n", spaces)
    if layout == "lines":
        return join(document, rng.choice(["\n"] * 6 + ["\n\t", "\n    ", " \n"]), spaces)
    if layout == "sentence lines":
        return join(document, rng.choice(["\n", "\n\n"]), "\n")
    if layout == "stray breaks":
        return _with_stray_breaks(document, rng)
    if layout == "short list":
        return _as_short_list(document, rng)
    if layout == "note":
        return _as_note(document, rng)
    width = rng.choice([rng.randint(60, 80)] * 3 + [rng.randint(30, 60), rng.randint(80, 130)])
    typed = join(document, rng.choice(["\n\n"] * 4 + ["\n", "\n", "\n    "]), spaces)
    typed = wrap(typed, width, rng if rng.random() < 0.3 else None)
    return _indented(typed, rng) if rng.random() < 0.15 else typed


def _with_list(document: Document, rng: Random) -> Document:
    """Some of the paragraphs become items. Like headings, they often have no stop."""
    first, marker, keeps_stop = rng.randrange(len(document)), rng.choice(_MARKERS), rng.random() < 0.5
    document = document.copy()
    for n, paragraph in enumerate(document[first : first + rng.randint(2, 6)], 1):
        item = paragraph[0] if keeps_stop else _opening(paragraph[0], rng.randint(3, 30))
        document[first + n - 1] = [f"{_numbered(marker, n)} {item}"]
    return document


def _numbered(marker: str, n: int) -> str:
    return marker.format(n=n, letter="_abcdef"[n], roman=_ROMAN[n])


def _opening(sentence: str, n_words: int) -> str:
    """The first words. They do not end in one such as "the" or "before", which is a sign that a line goes on."""
    words = sentence.split()[:n_words]
    while len(words) > 1 and words[-1] in STOP_WORDS:
        words.pop()
    return " ".join(words).rstrip(".,") or "-"


def _with_stray_breaks(document: Document, rng: Random) -> Typed:
    """Lines of any length, as in a narrow column or a pasted snippet. Each break has a sign that the line goes on."""
    rate, line_break = rng.uniform(0.05, 0.4), rng.choice(["\n", "\n", " \n", "\n ", " \n "])

    def gap(before: str, after: str) -> str:
        goes_on = before in STOP_WORDS or after[:1].islower()
        return line_break if goes_on and rng.random() < rate else " "

    def broken(sentence: str) -> str:
        words = sentence.split(" ")
        return words[0] + "".join(gap(before, after) + after for before, after in pairwise(words))

    return join([list(map(broken, paragraph)) for paragraph in document], "\n\n")


def _as_short_list(document: Document, rng: Random) -> Typed:
    """A title, and items of a few words. Those without a marker have a capital, or nothing would show them."""
    sentences = [sentence for paragraph in document for sentence in paragraph]
    marker, longest = rng.choice([*_MARKERS, *[""] * 6]), rng.choice([2, 4, 7])
    spell = str.lower if marker and rng.random() < 0.5 else str.capitalize
    lines = [_opening(sentences[0], rng.randint(1, 4)) + rng.choice(["", ":"])]
    for n in range(1, rng.randint(3, 7)):
        words = re.findall(r"[A-Za-z]+", rng.choice(sentences)) or ["item"]
        item = _opening(" ".join(words[rng.randrange(len(words)) :]), rng.randint(1, longest))
        lines.append(f"{_numbered(marker, n)} {spell(item)}".strip())
    return join([[line] for line in lines], "\n")


def _as_note(document: Document, rng: Random) -> Typed:
    """With a greeting and a closing, which end in a comma and yet stand alone."""
    names = re.findall(r"\b[A-Z][a-z]{2,}", " ".join(document[0])) or ["Sam"]
    greeting = rng.choice(_GREETINGS).format(rng.choice(names))
    return join([[greeting], *document[:2], [rng.choice(_CLOSINGS)], [rng.choice(names)]], "\n")


def _run_on(document: Document) -> Document:
    """Paragraphs that end in a stop run into the next, which gives sure sentence ends after any kind of word."""
    joined: Document = []
    for paragraph in document:
        follows: Paragraph | None = joined[-1] if joined and re.search(r"[.!?][\"”’')]?$", joined[-1][-1]) else None
        if follows:
            follows += paragraph
        else:
            joined.append(list(paragraph))
    return joined


def _indented(typed: Typed, rng: Random) -> Typed:
    indent = " " * rng.choice([1, 2, 4, 8])
    starts = [start + len(indent) * typed.text.count("\n", 0, start) for start in typed.starts]
    return Typed(typed.text.replace("\n", "\n" + indent), starts)
