"""Which child heads each phrase, and the dependencies that follow."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from .labels import NULL_TAG, is_punctuation, split_label

if TYPE_CHECKING:
    from .tree import Node, Tree


class Search(NamedTuple):
    """Look through the children, from one side, for the first that has one of these categories."""

    from_left: bool
    categories: frozenset[str]


def _rule(*parts: str) -> list[Search]:
    """Read "left A B,C" as: from the left look for A, and failing that for B or C."""
    sides = [part.split() for part in parts]
    return [Search(side == "left", frozenset(c.split(","))) for side, *choices in sides for c in choices or [""]]


_NOUN = _rule(
    "right NN,NNP,NNPS,NNS,NML,NX,POS,JJR", "left NP PRP", "right $,ADJP,PRN,FW CD JJ,JJS,RB,QP,DT,WDT,RBR,ADVP"
)
# After Collins (1999, appendix A), with the labels that later treebanks added.
_PENN_RULES = {
    "ADJP": _rule(
        "left $", "right NNS,NN,JJ,QP,VBN,VBG", "left ADJP", "right JJR,JJS,DT,RB,RBR,CD,IN,VBD", "left ADVP NP"
    ),
    "ADVP": _rule("left ADVP IN", "right RB,RBR,RBS,JJ,JJR,JJS RP,DT,NN,CD,NP,VBN,NNP,CC,FW,NNS,ADJP,NML"),
    "CONJP": _rule("right CC RB IN"),
    "EDITED": _rule("left"),
    "FRAG": _rule("right"),
    "INTJ": _rule("left"),
    "LST": _rule("right LS :"),
    "NAC": _rule("left NN NNS NML NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "NML": _NOUN,
    "NP": _NOUN,
    "NX": _NOUN,
    "PP": _rule("right IN TO VBG VBN RP FW JJ SYM", "left PP"),
    "PRN": _rule("left VP NP PP SQ S SINV SBAR ADJP ADVP INTJ WHNP NAC VBP JJ NN NNP"),
    "PRT": _rule("right RP"),
    "QP": _rule("left $ IN NNS NN JJ CD PDT DT RB QP JJR JJS"),
    "RRC": _rule("left RRC", "right VP ADJP NP PP ADVP"),
    "S": _rule("left TO VP S FRAG SBAR ADJP UCP NP"),
    "SBAR": _rule("left WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": _rule("left SQ S SINV SBARQ FRAG SBAR"),
    "SINV": _rule("left VBZ VBD VBP VB MD VBN VP S SINV ADJP NP"),
    "SQ": _rule("left VBZ VBD VBP VB MD VP SQ"),
    "UCP": _rule("right"),
    "VP": _rule("left TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS JJ NP NNP"),
    "WHADJP": _rule("left WRB WHADVP RB JJ ADJP JJR"),
    "WHADVP": _rule("right WRB WHADVP"),
    "WHNP": _rule("left WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": _rule("right IN TO FW"),
    "X": _rule("right S VP ADJP NP SBAR PP X"),
}
_PENN_TAG = re.compile(
    r"NNP?S?|VB[DGNPZ]?|(JJ|RB)[RS]?|(PRP|WP)\$?|[PW]?DT|C[CD]|EX|FW|IN|LS|MD|POS|RP|SYM|TO|UH|WRB"
    r"|[$#,.:]|``|''|-[A-Z]+-|HYPH|NFP|ADD|AFX|GW|XX"
)
# Where no edge says HD: TIGER's and Alpino's functions that play the head's part. A noun is the last NK.
_OTHER_EDGES = _rule("left AC CMP RHD WHD NUCL CJ CNJ MWP", "right NK")


def head_children(tree: Tree, *, by_weights: bool = False) -> tuple[int, ...]:
    n = len(tree.words)
    # Other treebanks use S, NP and VP too, so the tags decide whether Penn's rules apply.
    rules = _PENN_RULES if 3 * sum(map(bool, map(_PENN_TAG.fullmatch, tree.tags))) >= 2 * n else {}
    # A head should be a real word: better than punctuation, which is better than a null element.
    ranks = [
        0 if t == NULL_TAG else 1 if is_punctuation(w, t) else 2 for w, t in zip(tree.words, tree.tags, strict=True)
    ]
    heads = list(range(n))
    for node in tree.nodes:
        own = [ranks[child] for child in node.children]
        rule = None if by_weights and node.weights else rules.get(split_label(node.label).category)
        heads.append(node.children[_choose(tree, node, rule, own)])
        ranks.append(max(own))
    return tuple(heads)


def _choose(tree: Tree, node: Node, rule: list[Search] | None, ranks: list[int]) -> int:
    if len(ranks) == 1:
        return 0
    edges = ["HD" if edge == "Head" else edge.upper() for edge in node.edges]  # Sinica spells it out
    if "HD" in edges:
        return edges.index("HD")
    if rule is None and node.weights:
        return node.weights.index(max(node.weights))
    names = [split_label(tree.labels[child]).category for child in node.children] if rule else edges
    candidates = [i for i, rank in enumerate(ranks) if rank]
    top = max(ranks)
    best = [i for i, rank in enumerate(ranks) if rank == top]
    found = (
        i
        for from_left, categories in (rule or _OTHER_EDGES if names else ())
        for i in (candidates if from_left else reversed(candidates))
        if names[i] in categories
    )
    head = next(found, best[0 if rule is None or rule[-1].from_left else -1])
    if rule and head >= 2 and names[head - 1] in ("CC", "CONJP"):
        # Of two conjuncts, the first heads.
        return next((i for i in range(head - 2, -1, -1) if ranks[i] == 2), head)
    return head


def dependencies(tree: Tree, *, by_weights: bool = False) -> list[int]:
    """For each word, the word that it depends on; -1 for the head of the sentence."""
    heads = tree.heaviest if by_weights else tree.heads
    head_words = list(range(len(tree.words)))
    governors = [-1] * len(tree.words)
    for index, node in enumerate(tree.nodes, len(tree.words)):
        head_words.append(head_words[heads[index]])
        for child in node.children:
            if child != heads[index]:
                governors[head_words[child]] = head_words[index]
    return governors
