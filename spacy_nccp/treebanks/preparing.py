"""From a treebank as published to the trees that a parser learns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from ..trees import Tree, graphs
from ..trees.labels import SEPARATORS
from ..trees.sentiment import from_labels
from ..trees.transforms import attach_punctuation, project
from .dag import traces_to_graph
from .repairs import Repairs, repaired
from .traces import drop_traces, traces_to_crossing

Traces = Literal["keep", "drop", "discontinuous", "dag"]


def prepare(
    trees: Iterable[Tree],
    report: Counter[str] | None = None,
    *,
    repair: Repairs | None = None,
    traces: Traces = "drop",
    separators: str = SEPARATORS,
    punctuation: bool = False,
    primary: bool = False,
    continuous: bool = False,
    sentiment: bool = False,
) -> Iterator[Tree]:
    """Apply the chosen steps, in the order of the arguments. `report` counts what they could not keep.

    repair (str | None): The corpus whose known faults are to be mended.
    traces (str): What becomes of null elements. Unless they are kept, function tags leave the labels.
    separators (str): The characters at which a function tag starts.
    punctuation (bool): Move punctuation from the root into the phrases.
    primary (bool): Drop secondary edges.
    continuous (bool): Drop them too, and take the continuous projection of crossing trees.
    sentiment (bool): The labels are sentiments from 0 to 4.
    """
    report = Counter() if report is None else report
    for original in trees:
        tree = repaired(original, repair) if repair else original
        if tree and traces == "drop":
            tree = drop_traces(tree, separators)
        elif tree and traces == "discontinuous":
            tree = traces_to_crossing(tree, report, separators)
        elif tree and traces == "dag":
            tree, _ = traces_to_graph(tree, report, separators)
        if tree is None:
            report["tree skipped as mark-up or empty"] += 1
            continue
        tree = attach_punctuation(tree) if punctuation else tree
        tree = graphs.primary(tree) if primary or continuous else tree
        tree = project(tree) if continuous else tree
        yield from_labels(tree) if sentiment else tree
