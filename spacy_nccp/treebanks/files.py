"""Treebank files and folders in any format."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..errors import TreebankError
from ..files import HEAD_BYTES, files_below, open_binary, whole_or_nothing
from ..trees import Tree
from .formats import FORMATS, detect_format, format_of_suffix
from .source import Source, check_encoding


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
            head = stream.peek(HEAD_BYTES)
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
