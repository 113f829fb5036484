from random import Random

import imperatives
import pytest

AS_NOUN = ["She read the label .", "It has a label .", "I tore its label ."]


@pytest.fixture
def find(nlp, monkeypatch):
    monkeypatch.setattr(imperatives, "WITHOUT_DETERMINER", 1)

    def find(*texts):
        found = imperatives.find_verb_phrases(nlp, [tuple(text.split()) for text in texts], Random(0))
        return sorted(map(" ".join, found))

    return find


@pytest.fixture
def make(nlp, monkeypatch):
    monkeypatch.setattr(imperatives, "ENDINGS", ["(. .)"])
    return lambda *texts: list(imperatives.imperative_trees(nlp, [tuple(text.split()) for text in texts], Random(0)))


def test_a_verb_phrase_loses_its_determiner(find):
    assert find(*AS_NOUN, "We must label the jars with the date , he said .") == ["label jars with the date"]


def test_only_a_verb_that_is_also_a_noun_is_taken(find):
    assert find(*AS_NOUN, "We must seal the jars .", "You can label the boxes .") == ["label boxes"]


def test_a_verb_without_a_noun_as_its_object_is_left_out(find):
    assert find(*AS_NOUN, "We must label them .", "It is hard to label .", "We will label this .") == []


def test_a_long_phrase_is_cut_between_its_parts(find):
    long = "We must label the jars before the people who ordered all of them come back from their long holiday ."
    assert find(*AS_NOUN, long) == ["label jars"]


def test_a_common_verb_does_not_crowd_out_the_others(find, monkeypatch):
    monkeypatch.setattr(imperatives, "SENTENCES_PER_VERB", 2)
    assert len(find(*AS_NOUN, *(f"We must label the {noun} ." for noun in ["jars", "boxes", "tins", "bags"]))) == 2


def test_a_verb_phrase_becomes_one_sentence_without_a_subject(make):
    trees = make("label jars carefully", "label jars carefully")
    assert list(map(str, trees)) == ["(S (VP (VB Label) (NP (NNS jars)) (ADVP (RB carefully))) (. .))"]


def test_what_could_be_a_noun_phrase_or_holds_a_clause_is_left_out(make):
    trees = make("test results", "test the results", "test the cars that we sell", "test")
    assert [tree.words for tree in trees] == [("Test", "the", "results", ".")]
