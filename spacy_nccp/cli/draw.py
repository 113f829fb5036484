from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from ..errors import NccpError
from ..files import STANDARD_STREAM, check_output, whole_or_nothing
from ..pictures import to_html, to_latex, to_svg, to_text
from ..pictures.svg import Style
from .options import Encoding, From, Output, Traces
from .reading import paired, read_prepared


def draw(
    file: Annotated[Path, typer.Argument(help="A treebank file or folder.")],
    output: Output = Path(STANDARD_STREAM),
    gold: Annotated[Path | None, typer.Option(help="Gold trees to show beside these, in HTML.")] = None,
    plies: Annotated[
        bool, typer.Option("--plies", help="Show the ply that built each phrase, in SVG or HTML.")
    ] = False,
    style: Annotated[Style, typer.Option(help="For SVG and HTML: with head weights, or as in a paper.")] = "weighted",
    collapse: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Draw the phrases that match as triangles, as in 'NP|PP'.")
    ] = None,
    first: Annotated[int, typer.Option(min=1, help="The number of the first tree to draw.")] = 1,
    limit: Annotated[int | None, typer.Option(min=1, help="How many trees to draw at most.")] = None,
    traces: Traces = "keep",
    format: From = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Draw trees as .svg, .html, .tex or .txt. The output's suffix chooses, and standard output gets text."""
    suffix = ".txt" if str(output) == STANDARD_STREAM else output.suffix.lower()
    if suffix not in (".svg", ".html", ".txt", ".tex"):
        raise NccpError(f"{output}: the output must end in .svg, .html, .txt or .tex")
    if (gold and suffix != ".html") or (plies and suffix not in (".svg", ".html")):
        raise NccpError("--gold needs .html output, and --plies needs .svg or .html")
    check_output(output, [file, gold])
    trees = read_prepared([file], format, encoding, traces=traces)
    parts: Iterable[str]
    if gold:
        pairs = paired(read_prepared([gold], format, encoding, traces=traces), trees)
        parts = to_html(_chosen(pairs, first, limit), style=style, collapse=collapse, plies=plies)
    elif suffix == ".html":
        parts = to_html(_chosen(trees, first, limit), style=style, collapse=collapse, plies=plies)
    elif suffix == ".svg":
        parts = [to_svg(_chosen(trees, first, limit), style=style, collapse=collapse, plies=plies)]
    else:
        to_picture = to_text if suffix == ".txt" else to_latex
        parts = (to_picture(tree, collapse=collapse) + "\n" for tree in _chosen(trees, first, limit))
    with whole_or_nothing(output) as stream:
        stream.writelines(part.encode() for part in parts)


def _chosen[Item](items: Iterable[Item], first: int, limit: int | None) -> Iterator[Item]:
    """The items from number `first` on, of which there must be one."""
    chosen = islice(items, first - 1, limit and first - 1 + limit)
    item = next(chosen, None)
    if item is None:
        raise NccpError(f"there is no tree {first} to draw: the input has fewer")
    return chain([item], chosen)
