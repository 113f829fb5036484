"""Penn annotation to graphs: a phrase gets a parent at each of its traces (thesis, Algorithm 5)."""

from collections import Counter
from typing import NamedTuple

from ..trees import Tree
from ..trees.draft import Draft
from ..trees.labels import SEPARATORS
from .gapping import fill_gaps
from .traces import MOVED, RESOLVED, Annotated, host_of, is_bare, trace_kind

# These leave a phrase where it stands too, as in the passive, raising and control.
SHARED = ("*", "*PRO*")


class Attachment(NamedTuple):
    """A phrase that the conversion moved or shared: by which kind of trace, or by gapping, and its parents after."""

    kind: str
    n_parents: int


def traces_to_graph(
    tree: Tree, report: Counter[str], separators: str = SEPARATORS
) -> tuple[Tree | None, list[Attachment]]:
    """The primary tree is the discontinuous one, with the phrases that gapping left out. `report` counts the rest."""
    if is_bare(tree, separators):
        return tree, []
    annotated = Annotated(tree, separators, report, MOVED + SHARED)
    above = {leaf: set(leaf.ancestors()) for leaves in annotated.traces.values() for leaf in leaves}
    moved = [movement for movement, outcome in annotated.move_phrases().items() if outcome == RESOLVED]
    changed = {one.antecedent: trace_kind(one.trace) + "-PRN" * (one.antecedent in above[one.trace]) for one in moved}
    used = {movement.trace for movement in moved}
    worded = {
        draft for leaf in annotated.drafts[: len(tree.words)] if leaf in annotated.overt for draft in leaf.ancestors()
    }
    for index, leaves in annotated.traces.items():
        for leaf in leaves:
            if leaf not in used and (antecedent := _antecedent(annotated, index, leaf)):
                host, function = host_of(leaf)
                # A phrase with no words of its own is pruned, so the one above it gets the child.
                while host not in worded and host.parent is not None:
                    host = host.parent
                outcome = antecedent.share_with(host, function)
                report[outcome] += 1
                if antecedent.secondary:
                    changed[antecedent] = changed.get(antecedent) or trace_kind(leaf)
    changed |= dict.fromkeys(fill_gaps(annotated), "gapping")
    return annotated.without_nulls(), [Attachment(kind, 1 + len(draft.secondary)) for draft, kind in changed.items()]


def _antecedent(annotated: Annotated, index: str, leaf: Draft) -> Draft | None:
    """The overt phrase at the start of a chain of traces, if there is one."""
    seen = set()
    while index not in seen:
        seen.add(index)
        if movement := annotated.nearest(index, [leaf]):
            return movement.antecedent
        if not annotated.bearers[index] and trace_kind(leaf) in SHARED:
            annotated.report["trace without an antecedent"] += 1
        links = (
            other
            for other, leaves in annotated.traces.items()
            if other not in seen and any(link.parent in annotated.bearers[index] for link in leaves)
        )
        index = next(links, index)
    return None
