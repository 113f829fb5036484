"""Edits to a continuous Penn tree, in which the order of each phrase's children gives the order of the words."""

from collections.abc import Sequence

from ...trees.draft import Draft
from ...trees.labels import NULL_TAG, is_punctuation, split_label


def category(draft: Draft) -> str:
    """The label without function tags and indices."""
    return split_label(draft.label).category


def lower(draft: Draft) -> str:
    """The word in lower case; empty for a phrase."""
    return (draft.word or "").lower()


def is_mark(draft: Draft) -> bool:
    """Whether this is a punctuation mark."""
    return draft.word is not None and draft.label != NULL_TAG and is_punctuation(draft.word, draft.label)


def leaves(top: Draft) -> list[Draft]:
    """The words and null elements below `top`, from left to right."""
    found, stack = [], [top]
    while stack:
        draft = stack.pop()
        if draft.word is not None:
            found.append(draft)
        stack += reversed(draft.children)
    return found


def overt_words(top: Draft) -> list[Draft]:
    """The words below, without null elements."""
    return [leaf for leaf in leaves(top) if leaf.label != NULL_TAG]


def number_words(top: Draft) -> None:
    """Set the positions by which `freeze` orders the words."""
    for position, leaf in enumerate(leaves(top)):
        leaf.position = position


def insert(parent: Draft, place: int, drafts: Sequence[Draft]) -> None:
    """Move the drafts, which must not be children of `parent` yet, to this place among its children."""
    for draft in drafts:
        draft.detach()
        draft.parent = parent
    parent.children[place:place] = drafts


def splice(phrase: Draft) -> None:
    """Put a phrase's children in its place."""
    assert phrase.parent is not None
    insert(phrase.parent, phrase.parent.children.index(phrase), phrase.children.copy())
    phrase.detach()


def wrap(label: str, sisters: Sequence[Draft]) -> Draft:
    """Put a new phrase over adjacent sisters, and return it."""
    parent, phrase = sisters[0].parent, Draft(label)
    assert parent is not None
    insert(parent, parent.children.index(sisters[0]), [phrase])
    insert(phrase, 0, list(sisters))
    return phrase
