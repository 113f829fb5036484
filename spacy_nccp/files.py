"""Folders and standard streams as input, and output that appears whole or not at all."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import BinaryIO, cast
from uuid import uuid4

from .errors import TreebankError

STANDARD_STREAM = "-"
HEAD_BYTES = 1 << 16  # that `peek` can see

_NOTES = re.compile(r"readme|licen[cs]e|copying|copyright", re.IGNORECASE)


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
        yield BufferedReader(cast(RawIOBase, sys.stdin.buffer), HEAD_BYTES)
    else:
        with path.open("rb", buffering=HEAD_BYTES) as stream:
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
    with renamed_when_done(path) as partial, partial.open("wb") as stream:
        if path.exists():
            partial.chmod(path.stat().st_mode)
        yield stream


@contextmanager
def renamed_when_done(path: Path) -> Iterator[Path]:
    """A hidden name under which to make a file or folder. If that fails, what was made is deleted."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:40]}.{uuid4().hex[:8]}.partial")
    try:
        yield partial
        os.replace(partial, path)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        partial.unlink(missing_ok=True)
