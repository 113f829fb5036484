import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.table import Table
from ..errors import NccpError
from ..files import check_output
from ..treebanks.preparing import prepare
from ..trees import Tree
from .options import Encoding, From, SkipMalformed, Traces
from .reading import paired, read_prepared


def analyze(
    file: Annotated[Path | None, typer.Argument(help="A treebank, or a parser's output.")] = None,
    predicted: Annotated[Path | None, typer.Argument(help="Trees of the same sentences, to score against it.")] = None,
    model: Annotated[
        str | None,
        typer.Option(help="A trained pipeline, or `packaged`: it predicts the trees, and its labels are compared."),
    ] = None,
    scheme: Annotated[str | None, typer.Option(help="The model's scheme to predict in.")] = None,
    compare: Annotated[Path | None, typer.Option(help="Another treebank, to correlate sibling patterns with.")] = None,
    report: Annotated[list[str] | None, typer.Option(help="Give only this report. It may be repeated.")] = None,
    plots: Annotated[Path | None, typer.Option(help="A folder in which to write each report's plot as SVG.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    traces: Traces = "drop",
    format: From = None,
    encoding: Encoding = "utf-8",
    skip_malformed: SkipMalformed = False,
) -> None:
    """Report on a treebank, a parser's errors or a model's labels. All that the input allows is given."""
    from ..analysis.reports import Reports, on_accuracy, on_treebank
    from ..analysis.treebank import pattern_correlation

    if file is None and model is None:
        raise NccpError("there is nothing to analyse. Give a treebank, or --model")

    def read(path: Path | None, traces: str) -> list[Tree]:
        return (
            list(read_prepared([path], format, encoding, skip_malformed=skip_malformed, traces=traces)) if path else []
        )

    annotated = read(file, "keep")
    trees, found = list(prepare(annotated, traces=traces)), read(predicted, traces)
    if file and not trees:
        raise NccpError(f"{file} has only null elements, and no words to analyse")
    reports: Reports = {}
    if model:
        parsed, reports["labels"] = _use_model(model, scheme, [] if predicted else trees)
        found = found or parsed
    if trees:
        reports |= on_treebank(trees, annotated, found)
    if found or predicted:
        reports |= on_accuracy(list(paired(trees, found)))
    if compare:
        reports["correlation"] = partial(pattern_correlation, trees, read(compare, traces))
    if unknown := [name for name in report or () if name not in reports]:
        raise NccpError(f"this input gives no report {unknown[0]!r}; it gives {', '.join(reports)}")

    tables = {name: table for name in report or reports if (table := reports[name]()).rows or report}
    pictures = {plots / f"{name}.svg": table for name, table in tables.items() if plots and table.plotted}
    for path in pictures:
        check_output(path, [file, predicted, compare])
    for path, table in pictures.items():
        table.plot(path)
    plain = {name: table.plain() for name, table in tables.items()}
    print(json.dumps(plain) if as_json else "\n\n".join(map(str, tables.values())))


def _use_model(model: str, scheme: str | None, gold: list[Tree]) -> tuple[list[Tree], Callable[[], Table]]:
    from ..analysis.weights import nearest_labels
    from ..attributes.building import doc_from_words
    from ..attributes.store import trees_of
    from ..corpora.loading import load_pipeline
    from ..tensors.crossing import as_array

    nlp, parser = load_pipeline(None if model == "packaged" else model, discontinuous=False, scheme=scheme)
    if (
        not parser.scheme
        and any(tree.is_discontinuous for tree in gold)
        and any(s.discontinuous for s in parser.schemes)
    ):
        parser.discontinuous = True
    parsed = [
        tree for doc in nlp.pipe(doc_from_words(nlp.vocab, tree.words) for tree in gold) for tree in trees_of(doc)
    ]
    return parsed, partial(nearest_labels, parser.schemes, as_array(parser.model.decoder.labels.weight))
