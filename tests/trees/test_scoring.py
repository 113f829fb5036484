import lzma
from collections import Counter

import pytest
from hypothesis import given
from samples import CROSSING, read, tree, trees

from spacy_nccp import read_trees
from spacy_nccp.trees.scoring import CONVENTIONS, Evaluation, Tally


def score(gold, predicted, convention="evalb"):
    evaluation = Evaluation(CONVENTIONS[convention])
    evaluation.add(tree(gold), tree(predicted))
    return evaluation


def test_what_evalb_ignores():
    gold = "(TOP (S (NP-SBJ-1 (-NONE- *)) (VP (VB Give) (PRT (RP up))) (. !)))"
    predicted = "(S (VP (VB Give) (ADVP (RB up)) (NN !)))"
    assert score(gold, predicted).scores() == {"precision": 100, "recall": 100, "f1": 100, "exact": 100, "tags": 50}


def test_brackets_are_a_multiset():
    assert score("(NP (NP (NN a)))", "(NP (NN a))").brackets == Tally(matched=1, gold=2, predicted=1)


def test_a_gap_of_punctuation_is_no_gap():
    text = "(ROOT (S (N 0=a) (N 2=b)) (-LRB- 1=-LRB-))"
    assert "disc_f1" not in score(text, text, "disco-dop").scores()
    assert score(text, text, "evalb").scores()["disc_f1"] == 100


def test_crossing_phrases_are_scored_apart():
    found = score(CROSSING.split("\n")[1], "(SBARQ (WHNP (WP What)) (SQ (VBD did) (NP (PRP she)) (VP (VB say))) (. ?))")
    assert (found.brackets, found.crossing) == (Tally(3, 5, 5), Tally(0, 1, 0))


def test_hundreds_of_brackets():
    text = "(S (NP (NN rain)) " * 150 + "(VP (VBZ falls))" + ")" * 150
    assert score(text, text).scores()["f1"] == 100


def test_other_tokens_and_sentences_are_compared_by_characters():
    gold = read("(S (NP (NN e) (HYPH -) (NN mail)) (VP (VBZ works)) (. .)) (NP (NN Fine))")
    predicted = read("(S (NP (NN e-mail)) (VP (VBZ works)) (. .) (NP (NN Fine)))")
    evaluation = Evaluation(CONVENTIONS["evalb"])
    evaluation.add_text(gold, predicted)
    assert evaluation.brackets == Tally(matched=3, gold=4, predicted=4)


@given(trees(crossing=True, max_words=5), trees(crossing=True, max_words=5))
def test_agrees_with_sets_of_positions(gold, predicted):
    if len(gold.words) != len(predicted.words):
        predicted = gold
    bags = [Counter((p.label, frozenset(p.positions)) for p in one.find()) for one in (gold, predicted)]
    expected = Tally((bags[0] & bags[1]).total(), bags[0].total(), bags[1].total())
    assert score(str(gold), str(predicted), "disco-dop").brackets == expected


def test_gives_the_numbers_of_evalb(shared, repository):
    gold = read_trees(shared("masc-clean") / "dev.txt")
    predicted = read(lzma.decompress((repository.parent / "shared/evalb/dev-predicted.txt.xz").read_bytes()))
    evaluation = Evaluation(CONVENTIONS["evalb"])
    for pair in zip(gold, predicted, strict=True):
        evaluation.add(*pair)
    assert evaluation.brackets == Tally(matched=33791, gold=39747, predicted=39740)
    assert evaluation.scores()["exact"] == pytest.approx(33.40, abs=0.005)
