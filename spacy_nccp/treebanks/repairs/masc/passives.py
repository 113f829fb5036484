"""One passive in twenty lacks the trace that ties its verb to its subject, or that trace's index."""

from ....trees.draft import Draft
from ....trees.labels import NULL_TAG, split_label
from ..editing import category, insert, leaves, lower, overt_words

_BE = frozenset("am is are was were be been being 'm 're ’m ’re".split())


def trace_passives(wrapper: Draft) -> None:
    """(S NP-SBJ (VP was (VP painted))) → (S NP-SBJ-1 (VP was (VP painted (NP *-1))))"""
    for verb in [word for word in overt_words(wrapper) if word.label == "VBN"]:
        phrase, subject = verb.parent, _passive_subject(verb)
        if phrase is None or subject is None:
            continue
        place = phrase.children.index(verb) + 1
        traces = [leaf for leaf in leaves(phrase) if leaf.label == NULL_TAG and lower(leaf).partition("-")[0] == "*"]
        if not traces:
            traces = [Draft(NULL_TAG, "*")]
            insert(phrase, place, [Draft("NP")])
            insert(phrase.children[place], 0, traces)
        if traces[0].word == "*" and traces[0].parent in phrase.children[place : place + 1]:
            traces[0].word = f"*-{_index(subject, wrapper)}"


def _passive_subject(verb: Draft) -> Draft | None:
    """The overt subject, if the participle heads a verb phrase under a form of "be" and needs no preposition."""
    phrase, *above = verb.ancestors()
    if category(phrase) != "VP" or category(above[0]) != "VP" or not _BE.intersection(map(lower, above[0].children)):
        return None
    if any(
        category(child) == "VP" or (category(child) == "PP" and len(child.children) == 1) for child in phrase.children
    ):
        return None
    clause = next(draft for draft in above if category(draft) != "VP")
    subjects = (child for child in clause.children if "SBJ" in split_label(child.label).function)
    return next((subject for subject in subjects if overt_words(subject)), None)


def _index(subject: Draft, wrapper: Draft) -> str:
    """The subject's index. If it has none, it gets one that the tree does not use."""
    if not split_label(subject.label).trace_index:
        parts = (
            part for draft in wrapper.walk() for part in f"{draft.label}-{draft.word}".replace("=", "-").split("-")
        )
        subject.label += f"-{max((int(part) for part in parts if part.isdecimal() and len(part) < 4), default=0) + 1}"
    return split_label(subject.label).trace_index
