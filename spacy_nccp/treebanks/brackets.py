"""Penn brackets, and discbracket, which numbers the leaves: (NN 3=dog)."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..errors import TreebankError
from ..trees import Tree
from ..trees.draft import Draft, freeze
from ..trees.graphs import unshared
from ..trees.labels import NULL_TAG
from ..trees.notation import bracket, unescape
from ..trees.tree import WRAPPERS
from .source import Source

MAX_TOKENS = 2_000_000  # of one tree, so that a bracket left open does not draw a whole corpus into memory

# Only ASCII space ends a word: treebanks have words with no-break and hair spaces inside.
_ATOM = r"[^\s()]+(?:[^\S \t\r\n\f\v]+[^\s()]+)*"
_TOKEN = re.compile(rf"\(\s*([^\s()]+)\s+({_ATOM})\s*\)|([()]|{_ATOM})")
# Between trees: SGML (Chinese Treebank), copyright banners (Penn Treebank) and comments.
_NOT_A_TREE = re.compile(r"\s*(<[^(]*$|\*x\*|#|%%|;;)")
_NUMBERED = re.compile(r"(\d{1,9})=(.+)")
_BARE_NULL = re.compile(r"\*(.*\*)?(-\d+)?")

Token = tuple[str, str, str]  # a whole leaf's tag and word, or else one bracket or atom


def read(source: Source, *, numbered: bool = True) -> Iterator[Tree]:
    """Read trees in any layout. With `numbered`, a tree whose leaves all have numbers is discbracket."""
    for count, (line, tokens) in enumerate(_split_trees(source), 1):
        with source.reading_tree(line, count):
            yield _build(tokens, numbered)


def _split_trees(source: Source) -> Iterator[tuple[int, list[Token]]]:
    """Cut the file where brackets balance. A tree is held back until what follows shows that it is whole."""
    tokens: list[Token] = []
    depth = start = 0
    for number, line in source.lines():
        if not depth and _NOT_A_TREE.match(line):
            continue
        for match in _TOKEN.finditer(line):  # one by one, since a line may hold a whole corpus
            token: Any = match.groups("")
            mark = token[2]
            if not depth:
                if mark not in ("", "("):
                    problem = "one closing bracket too many" if mark == ")" else f"{mark[:40]!r} is outside any tree"
                    raise source.error(number, problem + (f" after the tree from line {start}" if start else ""))
                if tokens:
                    yield start, tokens
                tokens, start = [], number
            tokens.append(token)
            if mark:
                depth += (mark == "(") - (mark == ")")
            if len(tokens) > MAX_TOKENS:
                raise source.error(
                    start, f"the tree that starts here has over {MAX_TOKENS:,} parts. Does it lack a closing bracket?"
                )
    if depth:
        raise source.error(start, f"the tree that starts here lacks {depth} closing bracket{'s' * (depth > 1)}")
    if tokens:
        yield start, tokens


def _build(tokens: list[Token], numbered: bool) -> Tree:
    top = current = Draft("")
    leaves: list[Draft] = []
    previous = ""
    for tag, word, mark in tokens:
        if current.word is not None and mark != ")":
            raise TreebankError(
                f"{mark or '('!r} follows the word in ({current.label} {current.word}. "
                "A leaf is one tag and one word; brackets in a word are written -LRB- and -RRB-"
            )
        if not mark:
            leaves.append(current.adopt(Draft(tag, word, len(leaves))))
        elif mark == "(":
            current = current.adopt(Draft(""))
        elif mark == ")":
            if not current.children and current.word is None:
                raise TreebankError(f"({current.label}) has nothing in it")
            current = current.parent or top
        elif previous == "(":
            current.label = mark
        elif current.children:
            raise TreebankError(f"the word {mark[:40]!r} under {current.label or 'the root'} has no tag")
        else:
            current.word, current.position = mark, len(leaves)
            leaves.append(current)
        previous = mark

    root, name = top.children[0], ""
    last = leaves[-1]
    if last.label == "ID" and last.parent is root and root.label in WRAPPERS and len(leaves) > 1:
        # Treebanks in the style of the Penn historical corpora name each tree in a leaf.
        name = leaves.pop().word or ""
        last.detach()
        for leaf in leaves:
            if leaf.label != NULL_TAG and _BARE_NULL.fullmatch(leaf.word or ""):
                # They also leave the tag off null elements: (NP-SBJ *pro*).
                leaves[int(leaf.position)] = leaf.adopt(Draft(NULL_TAG, leaf.word, leaf.position))
                leaf.word = None
    if numbered:
        _take_numbers(leaves)
    for leaf in leaves:
        leaf.word = unescape(leaf.word or "")
        if len(leaf.label) > len("-LRB-"):
            leaf.label = unescape(leaf.label)  # TIGER's $( and Alpino's LET()
    return freeze(root, name)


def _take_numbers(leaves: list[Draft]) -> None:
    matches = [match for leaf in leaves if (match := _NUMBERED.fullmatch(leaf.word or ""))]
    positions = [int(match[1]) for match in matches]
    if sorted(positions) == list(range(len(leaves))):
        for leaf, position, match in zip(leaves, positions, matches, strict=True):
            leaf.position, leaf.word = position, match[2]
    elif len(matches) == len(leaves) > 1:
        raise TreebankError(
            f"the leaves are not numbered 0 to {len(leaves) - 1}, each once. If these are words, use --from brackets"
        )


def write(trees: Iterable[Tree]) -> Iterator[str]:
    for tree in map(unshared, trees):
        if tree.is_discontinuous:
            raise TreebankError(
                "it has crossing phrases, which plain brackets cannot hold. "
                "Write discbracket, or ask for the continuous projection (--continuous)"
            )
        yield f"{tree}\n"


def write_numbered(trees: Iterable[Tree]) -> Iterator[str]:
    return (bracket(tree, numbered=True) + "\n" for tree in map(unshared, trees))


read_plain = partial(read, numbered=False)
