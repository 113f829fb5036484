"""The tree type and what can be done with trees alone."""

from .tree import Node, Phrase, Secondary, Tree

__all__ = ["Node", "Phrase", "Secondary", "Tree"]
