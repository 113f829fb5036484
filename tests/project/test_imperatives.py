from random import Random

import imperatives
import pytest

AS_NOUN = ["She read the label .", "It has a label .", "I tore its label ."]


@pytest.fixture
def make(nlp, monkeypatch):
    monkeypatch.setattr(imperatives, "ENDINGS", [(".",)])
    monkeypatch.setattr(imperatives, "WITHOUT_DETERMINER", 1)

    def make(*texts):
        made = imperatives.make_imperatives(nlp, [tuple(text.split()) for text in texts], Random(0))
        return sorted(map(" ".join, made))

    return make


def test_a_verb_phrase_becomes_a_sentence_without_its_determiner(make):
    assert make(*AS_NOUN, "We must label the jars with the date , he said .") == ["Label jars with the date ."]


def test_only_a_verb_that_is_also_a_noun_is_taken(make):
    assert make(*AS_NOUN, "We must seal the jars .", "You can label the boxes .") == ["Label boxes ."]


def test_a_verb_without_a_noun_as_its_object_is_left_out(make):
    assert make(*AS_NOUN, "We must label them .", "It is hard to label .", "We will label this .") == []


def test_a_long_phrase_is_cut_between_its_parts(make):
    long = "We must label the jars before the people who ordered all of them come back from their long holiday ."
    assert make(*AS_NOUN, long) == ["Label jars ."]


def test_a_common_verb_does_not_crowd_out_the_others(make, monkeypatch):
    monkeypatch.setattr(imperatives, "SENTENCES_PER_VERB", 2)
    assert len(make(*AS_NOUN, *(f"We must label the {noun} ." for noun in ["jars", "boxes", "tins", "bags"]))) == 2
