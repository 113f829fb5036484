"""Neural combinatory constituency parsing for spaCy.

Importing this package loads neither spaCy nor torch, and registers nothing.
"""

from .corpora.nltk_parser import InputSentence, Parser
from .errors import NccpError, NonConstituentException, PatternError, StaleParseError, TreebankError
from .treebanks.files import read_trees, write_trees
from .treebanks.preparing import prepare
from .trees import Phrase, Tree
from .trees.graphs import primary
from .trees.heads import dependencies
from .trees.measures import depth, frazier, yngve
from .trees.pictures import to_html, to_latex, to_svg, to_text
from .trees.transforms import attach_punctuation, binarise, chunk, project

__all__ = [
    "InputSentence",
    "NccpError",
    "NonConstituentException",
    "Parser",
    "PatternError",
    "Phrase",
    "StaleParseError",
    "Tree",
    "TreebankError",
    "attach_punctuation",
    "binarise",
    "chunk",
    "dependencies",
    "depth",
    "frazier",
    "prepare",
    "primary",
    "project",
    "read_trees",
    "to_html",
    "to_latex",
    "to_svg",
    "to_text",
    "write_trees",
    "yngve",
]
