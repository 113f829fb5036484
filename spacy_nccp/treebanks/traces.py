"""Penn annotation to parse trees: null elements go, or become crossing branches (Evang and Kallmeyer, 2011)."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from ..trees import Tree
from ..trees.draft import Draft, freeze, thaw
from ..trees.labels import NULL_TAG, SEPARATORS, split_label

_MOVEMENT = re.compile(r"\*(?:T|ICH|EXP|RNR)\*?(?:-(\d+))?")
_INDEX = re.compile(r"(?<=[A-Z$])[-=]\d+$")

RESOLVED = "resolved"


@dataclass(frozen=True)
class Movement:
    """A phrase that stands away from where it belongs, and the trace that marks that place."""

    antecedent: Draft
    trace: Draft


def drop_traces(tree: Tree, separators: str = SEPARATORS) -> Tree | None:
    """Delete null elements and indices, and move function tags to the edges. None if no word is left."""
    plain_labels = all(split_label(node.label, separators).category == node.label for node in tree.nodes)
    if plain_labels and NULL_TAG not in tree.tags and not any(map(_INDEX.search, tree.tags)):
        return tree
    drafts = thaw(tree)
    _split_labels(drafts, separators)
    return _without_nulls(drafts, tree.name)


def traces_to_crossing(tree: Tree, report: Counter[str], separators: str = SEPARATORS) -> Tree | None:
    """Put each moved phrase where its trace is, then drop the rest. `report` counts what became of each."""
    if NULL_TAG not in tree.tags:
        return drop_traces(tree, separators)
    drafts = thaw(tree)
    movements = _find_movements(tree, drafts, _split_labels(drafts, separators), report)
    # An antecedent that holds another's trace goes first, so that the other lands in its final place.
    holders = {draft for movement in movements for draft in movement.trace.ancestors()}
    for movement in sorted(movements, key=lambda movement: movement.antecedent not in holders):
        report[_move(movement)] += 1
    return _without_nulls(drafts, tree.name)


def _split_labels(drafts: list[Draft], separators: str) -> dict[Draft, str]:
    """Leave only the category in each label, and return the indices."""
    indices = {}
    for draft in drafts:
        if draft.word is None:
            draft.label, function, index = split_label(draft.label, separators)
            draft.edge = draft.edge or function
        else:
            index = split_label(draft.label).trace_index
            draft.label = _INDEX.sub("", draft.label)
        if index:
            indices[draft] = index
    return indices


def _find_movements(tree: Tree, drafts: list[Draft], indices: dict[Draft, str], report: Counter[str]) -> list[Movement]:
    overt: set[Draft | None] = set()
    for draft in drafts:
        if draft in overt or (draft.word is not None and draft.label != NULL_TAG):
            overt.update((draft, draft.parent))
    traces = defaultdict(list)
    for leaf in drafts[: len(tree.words)]:
        match = _MOVEMENT.fullmatch(leaf.word or "") if leaf.label == NULL_TAG else None
        if match:
            # CRAFT puts the index on the empty phrase above the trace.
            above = (indices[draft] for draft in leaf.ancestors() if draft not in overt and draft in indices)
            if index := match[1] or next(above, ""):
                traces[index].append(leaf)
            else:
                report["trace without an index"] += 1

    bearers = defaultdict(list)
    for draft, ranges in zip(drafts, tree.ranges, strict=False):
        if draft in indices:
            bearers[indices[draft]].append((draft, ranges[0][0], ranges[-1][1] - 1))
    movements = []
    for index, leaves in traces.items():
        placeholders = {leaf.parent for leaf in leaves}
        choices = [
            (min(abs(leaf.position - first), abs(leaf.position - last)), Movement(draft, leaf))
            for draft, first, last in bearers[index]
            for leaf in leaves
            if draft in overt
        ]
        if choices:
            movements.append(min(choices, key=lambda choice: choice[0])[1])
        elif all(draft in placeholders for draft, _, _ in bearers[index]):
            report["trace without an antecedent"] += 1
        # Otherwise the antecedent is itself empty, as in "the man 0 I saw", and there is nothing to move.
    return movements


def _move(movement: Movement) -> str:
    antecedent, trace = movement.antecedent, movement.trace
    above = list(trace.ancestors())
    if antecedent in above:
        # "Prices, he said, will fall": the parenthetical comes out and takes the quotation in.
        parenthetical = next((draft for draft in above[: above.index(antecedent)] if draft.label == "PRN"), None)
        if parenthetical is None or antecedent.parent is None:
            return "antecedent above its own trace"
        antecedent.parent.adopt(parenthetical)
    placeholder = above[0]
    if len(placeholder.children) == 1 and placeholder.parent is not None:
        functions = f"{placeholder.edge}-{antecedent.edge}".split("-")
        antecedent.edge = "-".join(dict.fromkeys(filter(None, functions)))
        placeholder = placeholder.parent
    placeholder.adopt(antecedent)
    return RESOLVED


def _without_nulls(drafts: list[Draft], name: str) -> Tree | None:
    for draft in drafts:
        if draft.label == NULL_TAG:
            draft.word = None  # freeze prunes it, with the phrases that it leaves empty
    return freeze(drafts[-1], name) if any(draft.word is not None for draft in drafts) else None
