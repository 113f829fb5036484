"""Mends the known faults of a published corpus."""

from typing import Literal

from ...errors import TreebankError
from ...trees import Tree
from . import craft, masc

Repairs = Literal["masc", "craft"]

REPAIRS = {"masc": masc.repair, "craft": craft.repair}


def repaired(tree: Tree, corpus: Repairs) -> Tree | None:
    """The mended tree, or None for one that should be skipped."""
    # The edits take the order of the words from that of the phrases.
    if tree.is_discontinuous:
        raise TreebankError(f"The repair {corpus!r} is for the trees as published, but these have crossing phrases")
    return REPAIRS[corpus](tree)
