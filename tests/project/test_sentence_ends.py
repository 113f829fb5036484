import re
from random import Random

import sentence_ends
from rare_stops import with_rare_stops


def rewritten(first, second):
    """The first sentence, in each form that it takes before the second."""
    return {with_rare_stops([[first, second]], Random(seed))[0][0] for seed in range(500)}


def test_a_sentence_may_end_in_a_letter_or_a_time_before_a_function_word():
    forms = rewritten("We stopped.", "They went on.")
    assert any(re.search(r" [A-Z]\.$", form) for form in forms)
    assert any(form.endswith(("a.m.", "p.m.")) for form in forms)


def test_no_sentence_ends_in_a_letter_or_a_time_before_a_name():
    assert not any(re.search(r"( [A-Z]|[ap]\.m)\.$", form) for form in rewritten("We stopped.", "Nora went on."))


def test_a_paragraph_in_which_an_end_may_have_been_missed_is_not_learned_from(nlp):
    lines = ["It rained. We left.", "Ask Susan B. Will before you go.", "He signed it Susan B. If only he knew."]
    found = sentence_ends.split_paragraphs(nlp, nlp.get_pipe("nccp"), lines)
    assert list(found) == [["It rained.", "We left."]]
