import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import tree, trees

from spacy_nccp import PatternError

SENTENCE = tree(
    "(S (S (NP (PRP$ Her) (JJ old) (NN dog)) (VP (VBZ knows) (SBAR (IN that) (S (NP (PRP we)) (VP (VBP have) "
    "(VP (VBN left)))))) ) (, ,) (CC and) (S (NP-SBJ (NP (NNS cats)) (CC and) (NP (NNS mice))) (VP (MD will) "
    "(VP (VB dance)))) (-LRB- -LRB-))"
)
FIRST, SECOND = "Her old dog knows that we have left", "cats and mice will dance"


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("NP < JJ", ["Her old dog"]),
        ("NP !< /^NN/ !> NP", ["we"]),
        ("@NP < CC", ["cats and mice"]),
        ("NP < CC", []),
        ("PRP$ $+ JJ", ["Her"]),
        ("__ $-- PRP$", ["old", "dog"]),
        ("NP $++ NP", ["cats"]),
        ("VP <# MD|VBZ", ["knows that we have left", "will dance"]),
        ("VBN >># VP", ["left"]),
        ("S <, (NP <<, Her)", [FIRST]),
        ("NP <- NN | <: PRP", ["Her old dog", "we"]),
        ("NP [< NN | < PRP] & !>> SBAR", ["Her old dog"]),
        ("NP <2 JJ <-1 NN", ["Her old dog"]),
        ("JJ >2 NP", ["old"]),
        ("VP <+(VP) VBN", ["have left", "left"]),
        ("VP <+(S) VBN", ["left"]),
        ("/^NN/ . VBZ", ["dog"]),
        ("NNS ,, NNS", ["mice"]),
        ('"," $. CC', [","]),
        ('__ < "("', ["("]),
        ("__ < -LRB- > S", ["("]),
        ("dog", ["dog"]),
        ("NP < (!NN !== JJ !== PRP|NNS)", ["Her old dog"]),
        ("__ < (__=a $++ ~a) > S", ["cats and mice"]),
        ("VP < (__=a $+ (VP $- =a))", ["have left", "will dance"]),
    ],
)
def test_relations(pattern, expected):
    assert [match.phrase.text for match in SENTENCE.search(pattern)] == expected


CLAUSE = (
    "S|SINV|SQ [> ROOT <, (VP <# VB) | <# MD|VBZ|VBP|VBD | < (VP [<# MD|VBP|VBZ|VBD | < CC < (VP <# MD|VBP|VBZ|VBD)])]"
)


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("ROOT !> __", 1),
        ("VP > S|SINV|SQ", 3),
        (CLAUSE, 3),
        ("S|SBARQ|SINV|SQ > ROOT | [$-- S|SBARQ|SINV|SQ !>> SBAR|VP]", 2),
        (f"SBAR < ({CLAUSE})", 1),
        (f"FRAG > ROOT !<< ({CLAUSE})", 0),
        ("NP !> NP [<< JJ|POS|PP|S|VBG | << (NP $++ NP !$+ CC)]", 1),
        ("SBAR [<# WHNP | <# (IN < That|that|For|for) | <, S] & [$+ VP | > VP]", 1),
    ],
)
def test_patterns_of_the_l2_syntactic_complexity_analyzer(pattern, count):
    assert len(SENTENCE.search(pattern)) == count


def test_named_and_optional_nodes():
    matches = SENTENCE.search("S < @NP=subject < (VP ?< MD=modal)")
    assert [match["subject"].text for match in matches] == ["Her old dog", "we", "cats and mice"]
    assert ["modal" in match.named for match in matches] == [False, False, True]
    assert matches[2].phrase.text == SECOND


def test_root_is_not_added_twice():
    assert len(tree("(TOP (NP (NN a)) (. .))").search("ROOT")) == 1


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("NP < (VP", "column 9: the pattern ends too early"),
        ("NP << ] VP", "column 7.*▶] VP"),
        ("NP < /a(/", "column 8: bad regular expression"),
        ("NP < =other", "column 7: no node before here is named other"),
        ("A < (" * 500 + "A" + ")" * 500, "more than 200 parts"),
    ],
)
def test_bad_patterns_point_at_the_place(pattern, message):
    with pytest.raises(PatternError, match=message):
        SENTENCE.search(pattern)


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"<>$+-,.#!|&[]()=~?@/ 1", "NP", "__", "=a", " < ", "<+("]), max_size=10).map("".join))
def test_any_text_matches_or_raises_our_error(pattern):
    with contextlib.suppress(PatternError):
        assert all(match.phrase.tree is SENTENCE for match in SENTENCE.search(pattern))


@given(trees(crossing=True))
def test_word_order_is_as_its_definition(drawn):
    extents = {phrase: (phrase.ranges[0][0], phrase.ranges[-1][1]) for phrase in drawn.root.walk()}
    others = [extent for phrase, extent in extents.items() if phrase.label in "Bx"]
    for symbol, holds in {
        ".": lambda a, b: a[1] == b[0],
        "..": lambda a, b: a[1] <= b[0],
        ",": lambda a, b: a[0] == b[1],
        ",,": lambda a, b: a[0] >= b[1],
    }.items():
        expected = [one for one, own in extents.items() if one.label in "Ay" and any(holds(own, b) for b in others)]
        assert [match.phrase for match in drawn.search(f"A|y {symbol} B|x")] == expected
