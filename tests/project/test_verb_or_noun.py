from random import Random

import pytest
import verb_or_noun

from spacy_nccp import Tree, prepare

AS_NOUN = ["She read the label .", "It has a label .", "I tore its label ."]


def split(texts):
    return [tuple(text.split()) for text in texts]


@pytest.fixture(autouse=True)
def without_chance(monkeypatch):
    settings = {"WITHOUT_DETERMINER": 1, "WITH_BORROWED_PHRASE": 1, "IMPERATIVE_ENDS": ["(. .)"], "HEADING_ENDS": [""]}
    for name, value in settings.items():
        monkeypatch.setattr(verb_or_noun, name, value)


@pytest.fixture
def find(nlp):
    def find(*texts):
        as_verb, _ = verb_or_noun.ambiguous_uses(split([*AS_NOUN, *texts]), Random(0))
        return sorted(map(" ".join, verb_or_noun.verb_phrases(nlp, as_verb, Random(0))))

    return find


def test_a_verb_phrase_loses_its_determiner(find):
    assert find("We must label the jars with the date , he said .") == ["label jars with the date"]


def test_only_a_verb_that_is_also_a_noun_is_taken(find):
    assert find("We must seal the jars .", "You can label the boxes .") == ["label boxes"]


def test_a_verb_without_a_noun_as_its_object_is_left_out(find):
    assert find("We must label them .", "It is hard to label .", "We will label this .") == []


def test_a_long_phrase_is_cut_between_its_parts(find):
    long = "We must label the jars before the people who ordered all of them come back from their long holiday ."
    assert find(long) == ["label jars"]


def test_a_common_verb_does_not_crowd_out_the_others(find, monkeypatch):
    monkeypatch.setattr(verb_or_noun, "SENTENCES_PER_WORD", 2)
    assert len(find(*(f"We must label the {noun} ." for noun in ["jars", "boxes", "tins", "bags"]))) == 2


def test_what_could_be_a_noun_phrase_or_holds_a_clause_is_no_imperative(nlp):
    phrases = split(["test results", "test the results", "test the results", "test the cars that we sell"])
    kept = verb_or_noun.parse_after(nlp, "You should", phrases, verb_or_noun.IMPERATIVE)
    assert [phrase.text for phrase in kept] == ["test the results"]


def test_a_word_begins_both_an_imperative_and_a_heading(nlp):
    texts = [*AS_NOUN, "We must label jars carefully .", "He bought a label printer .", "I saw the paper bags ."]
    assert list(map(str, verb_or_noun.make_trees(nlp, nlp, split(texts), Random(0)))) == [
        "(S (VP (VB Label) (NP (NNS jars)) (ADVP-MNR (RB carefully))) (. .))",
        "(NP (NN Label) (NN printer))",
    ]


def test_a_heading_borrows_only_a_phrase_that_could_follow_a_noun():
    texts = [
        "(NP (NN seal) (NNS colonies))",
        "(VP (VB put) (NP (NNS jars)) (PP-PUT (IN on) (NP (NNS shelves))) (PP-TMP (IN in) (NP (NNP May))))",
    ]
    compound, order = (tree.root for tree in prepare(map(Tree.from_string, texts)))
    made = set(verb_or_noun.headings([compound] * 10, [order], Random(0)))
    assert made == {"(NP (NP (NN seal) (NNS colonies)) (PP (IN in) (NP (NNP May))) )"}
