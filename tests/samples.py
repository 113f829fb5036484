"""Trees and strategies that many tests share."""

import io

from hypothesis import strategies as st

from spacy_nccp.treebanks.formats import FORMATS
from spacy_nccp.treebanks.preparing import prepare
from spacy_nccp.treebanks.source import Source
from spacy_nccp.trees.draft import Draft, freeze

CONTINUOUS = """
(S (NP (DT The) (JJ old) (NN ferry)) (VP (VBD left) (NP (DT the) (NN harbour))) (. .))
(S (NP (NNS Owls)) (VP (VBP hunt) (PP (IN at) (NP (NN night)))) (. .))
(S (VP (VB Paint) (NP (NP (DT the) (NN shed)) (PP (IN by) (NP (DT the) (NN pond))))) (. .))
(NP (NN Snow))
(S (NP (PRP We)) (VP (VBD said) (SBAR (S (NP (PRP it)) (VP (VBD rained))))))
"""
CROSSING = """
(SBARQ (SQ (VP (WHNP (WP 0=What)) (VB 3=say)) (VBD 1=did) (NP (PRP 2=she))) (. 4=?))
(S (NP (NP (DT 0=A) (NN 1=man)) (SBAR (WP 3=who) (VP (VBD 4=sang)))) (VP (VBD 2=came)))
"""
JAPANESE = """
( (IP-MAT (PP (NP (N 子猫)) (P が)) (NP-SBJ *が*) (VB 眠る) (PU 。)) (ID 1;JP))
( (IP-MAT (NP-SBJ *pro*) (PP (NP (N 手紙)) (P を)) (VB 書い) (AXD た) (PU 。)) (ID 2;JP))
"""
OPINIONS = "(4 (2 We) (4 (3 sang) (2 .)))\n(0 (1 (2 The) (1 ferry)) (1 left))\n(3 Snow)"
# Penn trees with traces, as each construction is annotated.
TRACED = {
    "passive": "(S (NP-SBJ-1 (DT The) (NN gate)) (VP (VBD was) (VP (VBN painted) (NP (-NONE- *-1)))))",
    "control": "(S (NP-SBJ-1 (PRP We)) (VP (VBD tried) (S (NP-SBJ (-NONE- *PRO*-1)) (VP (TO to) (VP (VB row))))))",
    "raising": """(S (NP-SBJ-1 (PRP It)) (VP (VBZ seems) (S (NP-SBJ-2 (-NONE- *-1))
        (VP (TO to) (VP (VB be) (VP (VBN sold) (NP (-NONE- *-2))))))))""",
    "right node raising": """(S (NP-SBJ (PRP They)) (VP (VP (VBD bought) (NP (-NONE- *RNR*-1))) (CC and)
        (VP (VBD sold) (NP (-NONE- *RNR*-1))) (NP-1 (JJ old) (NNS maps))))""",
    "gapping": """(S (S (NP-SBJ-1 (NNP Ann)) (ADVP (RB now)) (VP (VBZ grows) (NP-2 (NNS beans)))) (CC and)
        (S (NP-SBJ=1 (NNP Bo)) (NP=2 (NNS peas))))""",
}
ONE_WORD = st.just("w")


def read(text, format="discbracket", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return list(FORMATS[format].read(Source("sample", io.BufferedReader(io.BytesIO(data)), **options)))


def tree(text):
    (one,) = read(text)
    return one


def graphs_of(*names):
    return list(prepare(read("\n".join(TRACED[name] for name in names or TRACED)), traces="dag"))


def shape(graph):
    """What two equal graphs have in common, however their phrases are numbered."""
    edges = {tuple((graph.labels[i], graph.ranges[i]) for i in edge[:2]) for edge in graph.secondary}
    return str(graph), edges


def written(trees, format):
    return b"".join(part if isinstance(part, bytes) else part.encode() for part in FORMATS[format].write(trees))


@st.composite
def trees(draw, crossing=False, words=ONE_WORD, max_words=14):
    """Random trees with unary chains, wide phrases and, if asked, gaps."""
    rng = draw(st.randoms(use_true_random=True))
    ply = [Draft(rng.choice("xyz"), draw(words), i) for i in range(draw(st.integers(1, max_words)))]
    while len(ply) > 1 or ply[0].word is not None:
        size = rng.randint(1, min(5, len(ply)))
        start = rng.randint(0, len(ply) - size)
        chosen = rng.sample(ply, size) if crossing and rng.random() < 0.5 else ply[start : start + size]
        phrase = Draft(rng.choice("ABC"))
        for child in chosen:
            phrase.adopt(child)
        ply = [phrase if node is chosen[0] else node for node in ply if node is chosen[0] or node not in chosen]
    return freeze(ply[0])
