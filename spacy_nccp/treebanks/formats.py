"""The table of formats. A new format is one module and one line here."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..trees import Tree
from . import brackets
from .source import Source


class Format(NamedTuple):
    """`signature` matches at the start of a text in this format; a binary format has none."""

    read: Callable[[Source], Iterator[Tree]] | None
    write: Callable[[Iterable[Tree]], Iterator[str] | Iterator[bytes]] | None
    suffixes: tuple[str, ...] = ()
    signature: str | None = None


FORMATS = {
    "discbracket": Format(brackets.read, brackets.write_numbered, (".discbracket", ".dbr"), r"(?m:.*?^\s*\()"),
    "brackets": Format(brackets.read_plain, brackets.write, (".mrg", ".ptb", ".tree", ".parse", ".fid", ".psd")),
}


def detect_format(head: str) -> str | None:
    """The first format whose signature fits the start of a file."""
    head = head.lstrip("\ufeff \t\r\n")
    return next((name for name, f in FORMATS.items() if f.signature and re.match(f.signature, head, re.DOTALL)), None)


def format_of_suffix(path: Path, *, binary: bool = False) -> str | None:
    if binary:
        return None
    return next((name for name, known in FORMATS.items() if path.suffix.lower() in known.suffixes), None)
