"""The same pipeline on Ray Data."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from ..errors import NccpError
from ..files import files_below, renamed_when_done
from .texts import paragraphs, pieces, sources

try:
    import pyarrow
    import ray
except ImportError as error:
    raise NccpError('Ray is not installed. Install spacy-nccp with its "ray" extra') from error

TREES = "trees"


def connect() -> None:
    """Join the running cluster. We start none: a new Ray head probes cloud metadata services and opens ports."""
    try:
        ray.init(address=os.environ.get("RAY_ADDRESS", "auto"), ignore_reinit_error=True)
    except ConnectionError:
        raise NccpError("No Ray cluster is running. Set RAY_ADDRESS, or start one with `ray start --head`") from None


class Worker:
    """Loads the pipeline once, and adds a column of trees to each batch."""

    def __init__(self, model: str | None, discontinuous: bool, column: str) -> None:
        from .loading import load_pipeline

        self.nlp, _ = load_pipeline(model, discontinuous=discontinuous)
        self.column = column

    def __call__(self, batch: Any) -> Any:
        texts = batch[self.column].to_pylist()
        trees: list[list[str]] = [[] for _ in texts]
        parts = ((part, row) for row, text in enumerate(texts) for part in pieces(text or ""))
        for doc, row in self.nlp.pipe(parts, as_tuples=True):
            trees[row] += map(str, doc._.parse)
        return batch.append_column(TREES, pyarrow.array(trees, pyarrow.list_(pyarrow.string())))


def parse_dataset(
    dataset: Any,
    *,
    model: str | Path | None = None,
    discontinuous: bool = False,
    column: str = "text",
    workers: int | None = None,
    batch_size: int = 256,
) -> Any:
    """Add the column `trees`, one bracketed tree a sentence, to a Ray Dataset. A lost worker's rows are redone.

    model (str | Path | None): A pipeline that every node can load. By default, the packaged model.
    workers (int | None): By default, as many as the cluster has room for.
    """
    schema = dataset.schema()
    types = dict(zip(schema.names, map(str, schema.types), strict=True)) if schema else {column: "string"}
    if "string" not in types.get(column, ""):
        raise NccpError(f"The data has no text column {column!r}; it has {', '.join(types)}")
    if TREES in types:
        raise NccpError(f"The data already has a column {TREES!r}")
    if model is not None:
        model = str(Path(model).resolve() if Path(model).exists() else model)
    return dataset.map_batches(
        Worker,
        fn_constructor_args=(model, discontinuous, column),
        batch_size=batch_size,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=workers) if workers else ray.data.ActorPoolStrategy(min_size=1),
        num_cpus=1,
    )


def read_dataset(paths: Sequence[Path], encoding: str = "utf-8") -> Any:
    """Parquet rows as they are; from text files, one row a paragraph, with `file` and `paragraph` to place it."""
    files = [str(file.resolve(strict=True)) for path in paths for file in files_below(path)]
    parquet = [file for file in files if file.lower().endswith(".parquet")]
    if parquet:
        # Spark and Hadoop leave marker files such as _SUCCESS.
        if other := next((f for f in set(files) - set(parquet) if not Path(f).name.startswith("_")), None):
            raise NccpError(f"Give Parquet files or text files, not both: {other}")
        return ray.data.read_parquet(parquet)

    def rows(item: dict[str, str]) -> Any:
        for source in sources([item["item"]], encoding):
            for number, text in enumerate(paragraphs(source)):
                yield {"file": source.name, "paragraph": number, "text": text}

    return ray.data.from_items(files).flat_map(rows).repartition(target_num_rows_per_block=2048)


def write_dataset(dataset: Any, folder: Path, format: Literal["parquet", "jsonl"]) -> None:
    """Write a new folder, which takes its name only once it is complete. All nodes must reach its parent."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise NccpError(f"{folder} already exists")
    with renamed_when_done(folder) as partial:
        partial.mkdir()
        if format == "parquet":
            dataset.write_parquet(str(partial))
        else:
            dataset.write_json(str(partial), force_ascii=False)
