"""Where MASC labels or brackets phrases otherwise than the Penn Treebank."""

from ....trees.draft import Draft
from ....trees.labels import NULL_TAG, split_label
from ..editing import category, insert, is_mark, lower, overt_words, splice, wrap

_PENN_LABELS = frozenset(
    "ADJP ADVP CONJP EDITED FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC S SBAR SBARQ SINV SQ UCP VP "
    "WHADJP WHADVP WHNP WHPP X".split()
)
_COMPARING = ("than", "as", "'n")
_DEGREE_WORDS = ("as", "so", "more", "less")


def mend_labels(wrapper: Draft) -> None:
    """Replace REF (links, citations, speakers), EQUA (formulas, code) and the few labels that are slips."""
    for phrase in _phrases(wrapper):
        label = category(phrase)
        if label in _PENN_LABELS:
            continue
        parts = [child for child in phrase.children if not is_mark(child)]
        is_root = phrase.parent is wrapper
        if label == "REF" and all(child.word is not None for child in parts):
            phrase.label = "NP"
        elif len(parts) <= 1 and label != "EQUA" and not is_root:
            splice(phrase)
        else:
            phrase.label = "FRAG" if label == "REF" else "X"


def mend_phrases(wrapper: Draft) -> None:
    """Rebracket, in place, what MASC brackets otherwise than the Penn Treebank."""
    for rule in (_make_sure, _flatten_complement, _partitive, _plain_amount, _bracketed_apposition, _adverb_now):
        for phrase in _phrases(wrapper):
            if phrase.parent is not None:
                rule(phrase)


def _phrases(wrapper: Draft) -> list[Draft]:
    """Children before their parents."""
    return [draft for draft in reversed(wrapper.walk()[1:]) if draft.word is None]


def _make_sure(phrase: Draft) -> None:
    """make (SINV (ADJP sure) SBAR) → make (ADJP-CLR sure SBAR)"""
    assert phrase.parent is not None
    if category(phrase) != "SINV" or category(phrase.parent) != "VP":
        return
    adjective, *rest = phrase.children
    if [lower(word) for word in overt_words(adjective)][-1:] in (["sure"], ["certain"]) and adjective.word is None:
        phrase.label = "ADJP-CLR"
        splice(adjective)
        for clause in rest:
            clause.label = clause.label.replace("-SBJ", "")


def _flatten_complement(phrase: Draft) -> None:
    """(ADJP (ADJP afraid) PP) → (ADJP afraid PP), and so for adverbs, and for nouns with a clause.

    A comparison's second half stays outside, as in the Penn Treebank.
    """
    parts = [child for child in phrase.children if not is_mark(child)]
    if len(parts) < 2 or parts[0].label != category(phrase) or parts[0].word is not None:
        return
    head, complement = parts[:2]
    if any(child.label in ("CC", ",") or category(child) == "CONJP" for child in head.children):
        return
    if head.label in ("ADJP", "ADVP"):
        fits = all(category(part) in ("PP", "S", "SBAR") for part in parts[1:]) and not _compares(head, complement)
    else:
        is_next = phrase.children[phrase.children.index(head) + 1] is complement
        ends_in_noun = head.label == "NP" and head.children[-1].label in ("NN", "NNS")
        fits = ends_in_noun and is_next and len(parts) == 2 and _is_noun_complement(complement)
    if fits:
        splice(head)


def _compares(head: Draft, complement: Draft) -> bool:
    words = overt_words(complement)
    if words and lower(words[0]) in _COMPARING:
        return True
    has_degree = any(lower(word) in _DEGREE_WORDS or word.label in ("JJR", "RBR") for word in overt_words(head))
    return has_degree and (not words or category(complement) == "SBAR")


def _is_noun_complement(clause: Draft) -> bool:
    """As in "the right to vote" and "the fact that she left". A relative clause starts with a WH phrase."""
    words = overt_words(clause)
    if not words or clause.word is not None or split_label(clause.label).function:
        return False
    if category(clause) == "S":
        return words[0].label == "TO"
    first = clause.children[0]
    return category(clause) == "SBAR" and (lower(first) in ("that", "whether") or first.label == NULL_TAG)


def _partitive(phrase: Draft) -> None:
    """(NP (QP some of) the cake) → (NP (NP some) (PP of (NP the cake)))"""
    parent = phrase.parent
    assert parent is not None
    if phrase.label != "QP" or category(parent) != "NP" or len(phrase.children) < 2:
        return
    place = parent.children.index(phrase)
    before, whole = parent.children[:place], parent.children[place + 1 :]
    while whole and is_mark(whole[-1]) and whole[-1].label not in ("POS", "-RRB-", "''"):
        whole.pop()
    if lower(phrase.children[-1]) != "of" or not whole or any(draft.word is None for draft in before):
        return
    preposition = phrase.children[-1]
    insert(parent, place + 1, [preposition])
    if len(whole) > 1 or category(whole[0]) != "NP":
        whole = [wrap("NP", whole)]
    wrap("PP", [preposition, *whole])
    wrap("NP", [*(draft for draft in before if not is_mark(draft)), phrase] if _is_plain(before) else [phrase])
    is_number = phrase.children[-1].label == "CD" or any(lower(child) == "of" for child in phrase.children)
    if len(phrase.children) == 1 or not is_number:
        splice(phrase)


def _is_plain(words: list[Draft]) -> bool:
    """Whether any punctuation comes before all the words."""
    return sorted(words, key=is_mark, reverse=True) == words


def _plain_amount(phrase: Draft) -> None:
    """(NP (QP $ 5)) → (NP $ 5). Only a number of several words, such as $ 5 million, is a QP."""
    assert phrase.parent is not None
    tags = [child.label for child in phrase.children if child.label != NULL_TAG]
    if phrase.label == "QP" and tags == ["$", "CD"] and category(phrase.parent) in ("NP", "NML"):
        splice(phrase)


def _bracketed_apposition(phrase: Draft) -> None:
    """(NP the union (PRN ( NP ))) → (NP (NP the union) ( NP )), which is how MASC has most of them."""
    parent = phrase.parent
    assert parent is not None
    if phrase.label != "PRN" or list(map(category, phrase.children)) != ["-LRB-", "NP", "-RRB-"]:
        return
    place = parent.children.index(phrase)
    if category(parent) != "NP" or not place or not all(map(is_mark, parent.children[place + 1 :])):
        return
    if category(parent.children[0]) != "NP" or any(child.word is not None for child in parent.children[:place]):
        wrap("NP", parent.children[:place])
    splice(phrase)


def _adverb_now(phrase: Draft) -> None:
    """(INTJ (UH now)) → (ADVP (RB now))"""
    words = [word for word in overt_words(phrase) if not is_mark(word)] if phrase.label == "INTJ" else []
    if len(words) == 1 and lower(words[0]) == "now" and words[0].parent is phrase:
        phrase.label, words[0].label = "ADVP", "RB"
