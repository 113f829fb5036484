"""Treebank files and folders in any format."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import BinaryIO, cast
from uuid import uuid4

from ..errors import TreebankError
from ..trees import Tree
from .formats import FORMATS, detect_format, format_of_suffix
from .source import Source, check_encoding

STANDARD_STREAM = "-"

_HEAD_BYTES = 1 << 16
_NOTES = re.compile(r"readme|licen[cs]e|copying|copyright", re.IGNORECASE)


def read_trees(
    path: str | Path,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    on_malformed: Callable[[TreebankError], None] | None = None,
) -> Iterator[Tree]:
    """Read the trees of a file, of all files below a folder, or of standard input ("-"), one at a time.

    format (str | None): A name in `FORMATS`. By default each file's content decides.
    encoding (str): For the formats that do not declare their own.
    on_malformed: Called with the error of each malformed tree, which is then skipped. By default it is raised.
    """
    if format is not None and (format not in FORMATS or FORMATS[format].read is None):
        readable = ", ".join(name for name, known in FORMATS.items() if known.read)
        raise TreebankError(f"cannot read the format {format!r}; choose from {readable}")
    check_encoding(encoding)
    for file in files_below(path):
        with open_binary(file) as stream:
            head = stream.peek(_HEAD_BYTES)
            name = format or detect_format(file, head, encoding)
            if file != Path(path) and not (name or format_of_suffix(file)):
                if head.strip():
                    warnings.warn(f"{file} is skipped: it does not look like a treebank", stacklevel=2)
                continue
            # What nothing else claims is read as brackets, whose errors say where the trouble starts.
            read = FORMATS[name or "discbracket"].read
            assert read is not None
            yield from read(Source(str(file), stream, encoding, on_malformed))


def write_trees(trees: Iterable[Tree], path: str | Path, format: str | None = None) -> int:
    """Write trees to a file, or to standard output ("-"). RETURNS (int): How many.

    format (str | None): A name in `FORMATS`. By default the suffix decides, and otherwise it is brackets.
    """
    format = format or format_of_suffix(Path(path)) or "brackets"
    write = FORMATS[format].write if format in FORMATS else None
    if write is None:
        writable = ", ".join(name for name, known in FORMATS.items() if known.write)
        raise TreebankError(f"cannot write the format {format!r}; choose from {writable}")
    count, writing = 0, False

    def counted() -> Iterator[Tree]:
        nonlocal count, writing
        for tree in trees:
            count, writing = count + 1, True
            yield tree
            writing = False

    with whole_or_nothing(path) as stream:
        try:
            for part in write(counted()):
                stream.write(part.encode() if isinstance(part, str) else part)
        except TreebankError as cause:
            raise (TreebankError(f"tree {count}: {cause}") if writing else cause) from None
    return count


def files_below(path: str | Path) -> list[Path]:
    """The file itself, or a folder's files in the order of their names, without hidden files, READMEs and licences."""
    path = Path(path)
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not _NOTES.fullmatch(file.stem)
    ]
    if not files:
        raise TreebankError(f"{path}: the folder has no files")
    return sorted(files, key=Path.as_posix)


@contextmanager
def open_binary(path: Path) -> Iterator[BufferedReader]:
    if str(path) == STANDARD_STREAM:
        yield BufferedReader(cast(RawIOBase, sys.stdin.buffer), _HEAD_BYTES)
    else:
        with path.open("rb", buffering=_HEAD_BYTES) as stream:
            yield cast(BufferedReader, stream)


@contextmanager
def whole_or_nothing(path: str | Path) -> Iterator[BinaryIO]:
    """Open a file that takes its name only once it is complete."""
    if str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(path)
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as stream:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield stream
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
