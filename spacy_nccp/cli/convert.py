from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..files import check_output
from ..treebanks.files import write_trees
from ..treebanks.formats import format_of_suffix
from ..treebanks.losses import describe_losses
from ..treebanks.repairs import Repairs
from ..trees.labels import SEPARATORS
from ..trees.transforms import binarise as binarised
from .options import Encoding, From, Functions, Primary, SkipMalformed, To, Traces, tell
from .reading import read_prepared


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A file or a folder.")],
    target: Annotated[Path, typer.Argument(metavar="OUT")],
    to: To = None,
    format: From = None,
    traces: Traces = "keep",
    separators: Annotated[str, typer.Option(help="The characters at which a function tag starts.")] = SEPARATORS,
    repair: Annotated[Repairs | None, typer.Option(help="Mend this corpus's known faults.")] = None,
    attach_punctuation: Annotated[
        bool, typer.Option("--attach-punctuation", help="Move punctuation from the root into the phrases.")
    ] = False,
    continuous: Annotated[
        bool, typer.Option("--continuous", help="Project crossing trees to continuous ones.")
    ] = False,
    primary: Primary = False,
    functions: Functions = False,
    sentiment: Annotated[bool, typer.Option("--sentiment", help="The labels are sentiments from 0 to 4.")] = False,
    binarise: Annotated[Literal["left", "right", "head"] | None, typer.Option(help="At most two children.")] = None,
    encoding: Encoding = "utf-8",
    skip_malformed: SkipMalformed = False,
) -> None:
    """Convert between treebank formats. It says what the new one cannot hold."""
    check_output(target, [source])
    trees = read_prepared(
        [source],
        format,
        encoding,
        skip_malformed=skip_malformed or repair is not None,
        repair=repair,
        traces=traces,
        separators=separators,
        punctuation=attach_punctuation,
        primary=primary,
        continuous=continuous,
        sentiment=sentiment,
    )
    default = "discbracket" if traces in ("discontinuous", "dag") and not continuous else "brackets"
    default = "json" if sentiment or (traces == "dag" and not (primary or continuous)) else default
    if binarise:
        trees = (binarised(tree, binarise) for tree in trees)
    losses: Counter[str] = Counter()
    write_trees(trees, target, to or format_of_suffix(target) or default, functions=functions, losses=losses)
    if losses:
        tell(describe_losses(losses))
