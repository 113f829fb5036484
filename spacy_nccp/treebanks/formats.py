"""The table of formats. A new format is one module and one line here."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..trees import Tree
from . import alpino, brackets, conllu, docbin, export, jsonl, sinica, tiger
from .source import Source


class Format(NamedTuple):
    """`signature` matches at the start of a text in this format."""

    read: Callable[[Source], Iterator[Tree]] | None
    write: Callable[[Iterable[Tree]], Iterator[str] | Iterator[bytes]] | None
    suffixes: tuple[str, ...] = ()
    signature: str | None = None


# A file is in the first format whose signature fits.
FORMATS = {
    "alpino": Format(alpino.read, None, (), r"(<.*?)?<(\w+:)?alpino_ds\b"),
    "tiger": Format(tiger.read, tiger.write, (".xml", ".tiger"), r"(<.*?)?<(\w+:)?(corpus|subcorpus|graph)[\s>]"),
    "json": Format(jsonl.read, jsonl.write, (".json", ".jsonl"), r"(\[\s*)?\{"),
    "sinica": Format(sinica.read, None, (), r"#\d+:[\d.]*\[\d+\]\s"),
    "export": Format(
        export.read, export.write, (".export", ".negra", ".export4"), r"(?im:.*?^[ \t]*#(BOS|BOT|FORMAT)\s)"
    ),
    "export3": Format(export.read, export.write_version_3, (".export3",)),
    "discbracket": Format(brackets.read, brackets.write_numbered, (".discbracket", ".dbr"), r"(?m:.*?^[^\S\n]*\()"),
    "brackets": Format(brackets.read_plain, brackets.write, (".mrg", ".ptb", ".tree", ".parse", ".fid", ".psd")),
    "spacy": Format(docbin.read, docbin.write, (".spacy",)),
    "conllu": Format(None, conllu.write, (".conllu",)),
}


def detect_format(path: Path, head: bytes, encoding: str) -> str | None:
    """The format of a file, by its first bytes."""
    if format_of_suffix(path) == "spacy":
        return "spacy"
    # Without its zero bytes, UTF-16 XML shows its signature too.
    text = head.decode(encoding, "ignore").replace("\0", "").replace("\r", "\n").lstrip("\ufeff \t\n")
    return next((name for name, f in FORMATS.items() if f.signature and re.match(f.signature, text, re.DOTALL)), None)


def format_of_suffix(path: Path) -> str | None:
    return next((name for name, known in FORMATS.items() if path.suffix.lower() in known.suffixes), None)
