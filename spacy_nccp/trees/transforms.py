"""Transforms that move phrases and words but never reorder the words."""

from .draft import Draft, freeze, thaw
from .labels import is_punctuation
from .tree import Tree


def project(tree: Tree) -> Tree:
    """Make a tree continuous: a crossing phrase keeps its longest stretch, and the rest goes to its parent."""
    if not tree.is_discontinuous:
        return tree
    drafts = thaw(tree)
    extent = {draft: (i, i + 1) for i, draft in enumerate(drafts[: len(tree.words)])}
    for draft in drafts[len(tree.words) : -1]:
        runs: list[list[Draft]] = []
        for child in sorted(draft.children, key=extent.__getitem__):
            if runs and extent[runs[-1][-1]][1] == extent[child][0]:
                runs[-1].append(child)
            else:
                runs.append([child])
        # Only a stretch with one of the phrase's own children can stand for it.
        own = {drafts[child] for child in tree.children[len(extent)]}
        kept = max(runs, key=lambda run: (not own.isdisjoint(run), extent[run[-1]][1] - extent[run[0]][0]))
        extent[draft] = (extent[kept[0]][0], extent[kept[-1]][1])
        assert draft.parent is not None
        for run in runs:
            for child in run if run is not kept else ():
                draft.parent.adopt(child)
    return freeze(drafts[-1], tree.name)


def attach_punctuation(tree: Tree) -> Tree:
    """Move punctuation from the root to the lowest phrase that has the words on both sides of it.

    NEGRA, TIGER and Alpino hang all punctuation on the root, so every comma makes a phrase discontinuous.
    """
    drafts, n = thaw(tree), len(tree.words)
    root = drafts[-2]
    loose = {i for i in tree.children[-1] if i < n and is_punctuation(tree.words[i], tree.tags[i])}
    fixed = [i for i in range(n) if i not in loose]
    for left, right in zip(fixed, fixed[1:], strict=False):
        if right > left + 1:
            above_left = set(drafts[left].ancestors())
            host = next(draft for draft in drafts[right].ancestors() if draft in above_left)
            for draft in drafts[left + 1 : right]:
                host.adopt(draft)
    return freeze(root, tree.name)
