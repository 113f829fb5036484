from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import Discontinuous, Encoding, Model


def distribute(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Text or Parquet files, or folders of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder. It appears only when it is complete.")],
    to: Annotated[Literal["parquet", "jsonl"], typer.Option()] = "parquet",
    column: Annotated[str, typer.Option(help="The Parquet column that has the text.")] = "text",
    model: Model = None,
    discontinuous: Discontinuous = False,
    workers: Annotated[int | None, typer.Option(min=1, help="By default, as many as there is room for.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Parse on the running Ray cluster, or the one at RAY_ADDRESS. Every node must reach the files."""
    from ..corpora.cluster import connect, parse_dataset, read_dataset, write_dataset

    connect()
    dataset = read_dataset(files, encoding)
    parsed = parse_dataset(dataset, model=model, discontinuous=discontinuous, column=column, workers=workers)
    write_dataset(parsed, output, to)
