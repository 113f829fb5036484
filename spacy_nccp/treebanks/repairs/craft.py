"""The repair of CRAFT's published trees, in which one closing parenthesis in six hangs outside its phrase."""

from ...trees import Tree
from ...trees.draft import freeze, thaw
from .brackets import attach_brackets
from .editing import number_words


def repair(tree: Tree) -> Tree:
    """The tree with its paired brackets as sisters."""
    wrapper = thaw(tree)[-1]
    attach_brackets(wrapper)
    number_words(wrapper)
    return freeze(wrapper, tree.name)
