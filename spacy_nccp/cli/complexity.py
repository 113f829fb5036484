import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.l2sca import Complexity
from ..corpora import texts
from ..corpora.documents import has_markup, read_passages
from ..errors import NccpError
from ..files import HEAD_BYTES, STANDARD_STREAM, check_output, reported_to, whole_or_nothing
from ..treebanks.files import check_format, read_source
from ..treebanks.formats import holds_trees
from ..treebanks.source import Source, check_encoding
from .failures import Failures
from .options import Encoding, Model, Output
from .progress import progress_bar

PROSE = "text"  # for --from
PARAGRAPHS_PER_BATCH = 512
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def complexity(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Documents, treebank files or folders.")],
    output: Output = Path(STANDARD_STREAM),
    pattern: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=PATTERN", help="A further column, of a Tregex pattern's matches. It may be repeated."
        ),
    ] = None,
    model: Model = None,
    format: Annotated[
        str | None, typer.Option("--from", help=f"`{PROSE}`, or a treebank format. By default each file decides.")
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Measure syntactic complexity. The CSV has L2SCA's counts and indices, and a row for each file."""
    patterns = _named_patterns(pattern or [])
    columns = ["file", *Complexity(patterns).row()]
    check_format(None if format == PROSE else format)
    check_encoding(encoding)
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise NccpError(f"{output}: the table is CSV, which spreadsheets open. Name it {output.with_suffix('.csv')}")
    check_output(output, paths)
    failures = Failures()
    files = failures.files_below(paths)
    finished: list[tuple[str, Complexity]] = []

    def paragraphs() -> Iterator[tuple[str, Complexity]]:
        """The prose of all files in one stream, so that short essays share batches. Treebanks are counted here."""
        for file in files:
            with reported_to(failures), texts.open_source(file, encoding) as source:
                progress.reach(source.name)
                counts = Complexity(patterns)
                if _is_treebank(source, format):
                    for tree in read_source(source, format) or ():
                        counts.add(tree)
                else:
                    for passage in progress.following(read_passages(source)):
                        yield passage.text, counts
                finished.append((source.name, counts))

    with progress_bar("Counting", files, output) as progress:
        _parse_and_count(paragraphs(), model)
    if not finished:
        failures.stop_if_any()
    _write_table([columns, *([name, *counts.row().values()] for name, counts in finished)], output)
    failures.finish()


def _named_patterns(options: list[str]) -> dict[str, str]:
    patterns: dict[str, str] = {}
    for option in options:
        name, _, pattern = map(str.strip, option.partition("="))
        # In `NP < PP=object`, the sign belongs to the pattern.
        if not (name and pattern) or set(name) & set("<>$|"):
            raise NccpError(f"--pattern needs a column's name first, as in 'passives=VP < VBN', and got {option!r}")
        if name in patterns:
            raise NccpError(f"two patterns are named {name}")
        patterns[name] = pattern
    return patterns


def _is_treebank(source: Source, format: str | None) -> bool:
    path = Path(source.name)
    if format == PROSE or has_markup(path):
        return False
    return format is not None or holds_trees(path, source.stream.peek(HEAD_BYTES), source.encoding)


def _parse_and_count(paragraphs: Iterator[tuple[str, Complexity]], model: str | None) -> None:
    first = next(paragraphs, None)
    if first is None:
        return  # there were only treebanks, which need no model
    from ..attributes.store import placed_trees
    from ..corpora.loading import load_pipeline

    nlp, _ = load_pipeline(model, discontinuous=False)
    for doc, counts in nlp.pipe(chain([first], paragraphs), as_tuples=True, batch_size=PARAGRAPHS_PER_BATCH):
        for placed in placed_trees(doc):
            counts.add(placed.tree, placed.offsets)


def _write_table(rows: Sequence[Sequence[str | int | float]], output: Path) -> None:
    table = io.StringIO()
    csv.writer(table).writerows(map(_cell, row) for row in rows)
    with whole_or_nothing(output) as stream:
        # Without a byte-order mark, Excel does not read a file as UTF-8.
        stream.write(table.getvalue().encode("utf-8" if str(output) == STANDARD_STREAM else "utf-8-sig"))


def _cell(value: str | int | float) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) and value != STANDARD_STREAM else value
    return f"{value:.4f}" if isinstance(value, float) else str(value)
