"""Repairs that bring MASC's published trees to the Penn Treebank's guidelines. Traces are kept.

The rules come from comparing MASC's training set with CRAFT's trees, GUM's tags and a tagger trained on OntoNotes.
"""

from ....trees import Tree
from ....trees.draft import freeze, thaw
from ....trees.structure import ROOT
from ..brackets import attach_brackets
from ..editing import number_words, overt_words
from .markup import restore_text
from .passives import trace_passives
from .phrases import mend_labels, mend_phrases
from .tags import mend_tags


def repair(tree: Tree) -> Tree | None:
    """The mended tree. None for what is only mark-up, or is not one phrase."""
    wrapper = thaw(tree)[-1]
    restore_text(wrapper)
    if not overt_words(wrapper):
        return None
    restored = freeze(wrapper)
    if restored.root.label == ROOT:
        return None
    wrapper = thaw(restored)[-1]
    mend_labels(wrapper)
    attach_brackets(wrapper)
    mend_phrases(wrapper)
    mend_tags(wrapper)
    trace_passives(wrapper)
    number_words(wrapper)
    return freeze(wrapper, tree.name)
