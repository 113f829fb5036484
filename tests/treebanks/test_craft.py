"""The repair, on trees written in CRAFT's manner."""

import pytest
from samples import CROSSING, read

from spacy_nccp import TreebankError, prepare

TYPED = """(S (NP-SBJ-1 (NP (NNS Owls)) (-LRB- -LRB-) (NP (NNS birds)){}) {}
    (VP (VBD were) (VP (VBN seen) (NP-1 (-NONE- *)))))"""
CLOSING = " (-RRB- -RRB-)"


@pytest.mark.parametrize("published", [TYPED.format("", CLOSING), TYPED.format(CLOSING, "")])
def test_a_closing_parenthesis_joins_its_phrase_and_the_rest_is_kept(published):
    (tree,) = prepare(read(published), repair="craft", traces="keep")
    assert str(tree) == str(read(TYPED.format(CLOSING, ""))[0])


def test_crossing_trees_are_refused_since_their_words_would_be_reordered():
    with pytest.raises(TreebankError, match="as published"):
        list(prepare(read(CROSSING), repair="craft"))
