"""Gapping: a conjunct of remnants gets the structure and the words that it lacks (thesis, Algorithm 6)."""

from collections import defaultdict
from collections.abc import Iterator

from ..trees.draft import Draft
from ..trees.labels import is_punctuation
from .traces import Annotated

Pair = tuple[Draft, Draft]  # a phrase of the template, and the remnant that answers to it


def fill_gaps(annotated: Annotated) -> list[Draft]:
    """RETURNS: The words and phrases that are now shared."""
    shared: list[Draft] = []
    for conjuncts in _coordinations(annotated):
        indexed = {draft for members in conjuncts.values() for draft in members.values()}
        holders = indexed | {above for draft in indexed for above in draft.ancestors()}
        shareable = annotated.overt - holders
        template = max(conjuncts, key=lambda conjunct: _fullness(annotated, conjunct, conjuncts[conjunct]))
        counterparts = conjuncts.pop(template)
        for gapped, remnants in conjuncts.items():
            pairs = [(counterparts[index], remnant) for index, remnant in remnants.items() if index in counterparts]
            for child, host in _imitate(template, gapped, pairs, annotated):
                if child in shareable and not _is_mark(child):
                    annotated.report[child.share_with(host, child.edge)] += 1
                    shared += [child] * bool(child.secondary)
    return shared


def _is_mark(draft: Draft) -> bool:
    return draft.word is not None and is_punctuation(draft.word, draft.label)


def _coordinations(annotated: Annotated) -> Iterator[dict[Draft, dict[str, Draft]]]:
    """Each coordination's conjuncts, with their indexed phrases."""
    by_index = defaultdict(list)
    for draft, index in annotated.gap_indices.items():
        if draft in annotated.overt:
            by_index[index].append(draft)
    found: dict[Draft, dict[Draft, dict[str, Draft]]] = defaultdict(lambda: defaultdict(dict))
    for index, members in by_index.items():
        # The Penn Treebank marks the template's phrases -1 and the remnants =1. Later treebanks have =1 on both.
        bearer = [draft for draft in annotated.bearers[index] if draft in annotated.overt][:1]
        paths, depth = _fork(bearer + members)
        if bearer and len(members) > 1 and index in annotated.traces and not _is_parallel(paths, depth):
            paths, depth = _fork(members)  # the bearer is only the trace's antecedent
        if len(paths) < 2 or any(len(path) < depth + 2 for path in paths):
            annotated.report["gapping index left out, as it has no counterpart inside another conjunct"] += 1
            continue
        for path in paths:
            found[path[depth - 1]][path[depth]][index] = path[-1]
    return iter(found.values())


def _fork(drafts: list[Draft]) -> tuple[list[list[Draft]], int]:
    """RETURNS: The path from the root to each draft, and the length of the part that all share."""
    paths = [[draft, *draft.ancestors()][::-1] for draft in drafts]
    return paths, sum(len(set(level)) == 1 for level in zip(*paths, strict=False))


def _is_parallel(paths: list[list[Draft]], depth: int) -> bool:
    """Whether each path ends inside a conjunct of its own."""
    return len({path[depth] for path in paths if len(path) >= depth + 2}) == len(paths)


def _fullness(annotated: Annotated, conjunct: Draft, members: dict[str, Draft]) -> tuple[bool, int]:
    """The template is marked as such, or else has most beside its indexed phrases."""
    inside = {draft for member in members.values() for draft in member.walk()}
    others = [draft for draft in conjunct.walk() if draft in annotated.overt and draft not in inside]
    marked = any(member not in annotated.gap_indices for member in members.values())
    return marked, sum(not _is_mark(draft) for draft in others)


def _imitate(template: Draft, gapped: Draft, pairs: list[Pair], annotated: Annotated) -> Iterator[Pair]:
    """Grow the remnants to their counterparts' depth. YIELDS: Children of the template, each with its new parent."""
    yield from ((child, gapped) for child in template.children if pairs and _is_complement(child, template.label))
    work = [(template, gapped, pairs)]
    for model, copy, some in work:
        below: dict[Draft, list[Pair]] = defaultdict(list)
        for counterpart, remnant in some:
            if len(_path(remnant, copy)) > len(_path(counterpart, model)):
                annotated.report["gapping remnant left as it is, as it lies deeper than its counterpart"] += 1
            elif counterpart.parent is not model:
                below[_path(counterpart, model)[-1]].append((counterpart, remnant))
        for inner, inside in below.items():
            shallow = [remnant for one, remnant in inside if len(_path(remnant, copy)) < len(_path(one, model))]
            if shallow:
                made = Draft(inner.label, edge=inner.edge)
                for top in dict.fromkeys(_path(remnant, copy)[-1] for remnant in shallow):
                    made.adopt(top)
                copy.adopt(made)
                yield from ((child, made) for child in inner.children)
            for top in dict.fromkeys(_path(remnant, copy)[-1] for _, remnant in inside):
                work.append((inner, top, [pair for pair in inside if _path(pair[1], copy)[-1] is top]))


def _path(draft: Draft, top: Draft) -> list[Draft]:
    """From a draft up to the child of `top` that holds it."""
    path = [draft, *draft.ancestors()]
    return path[: path.index(top)]


def _is_complement(child: Draft, parent: str) -> bool:
    """What a conjunct cannot do without. Subjects, modals and modifiers are not shared at its top."""
    if parent in ("PP", "ADVP"):
        return child.label in (("IN", "TO", "P") if parent == "PP" else ("RB", "AD"))
    if parent[:1] == "V" and child.label[:1] == "N":
        return child.edge in ("", "PRD", "OBJ")
    if parent[:1] in ("S", "V") or parent == "IP":
        return child.label[:1] == "V"
    return parent[:1] == child.label[:1] == "N"
