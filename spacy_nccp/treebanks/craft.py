"""The repair of CRAFT's published trees, in which one closing parenthesis in six hangs outside its phrase."""

from ..trees import Tree
from ..trees.draft import freeze, thaw
from .masc.brackets import attach_brackets
from .masc.editing import number_words


def repair(tree: Tree) -> Tree:
    """The tree with its paired brackets as sisters, by the same rule as in MASC."""
    wrapper = thaw(tree)[-1]
    attach_brackets(wrapper)
    number_words(wrapper)
    return freeze(wrapper, tree.name)
