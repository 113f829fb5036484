"""Where MASC tags words otherwise than the Penn Treebank."""

import re
from itertools import cycle, pairwise

from ....trees.draft import Draft
from ..editing import category, is_mark, lower, overt_words

# Switchboard's tags, slips of the keyboard, and phrase labels that stand on a word.
_STRAY_TAGS = {"BES": "VBZ", "HVS": "VBZ", "PRO$": "PRP$", "D": "DT", "'": "''", "ADJP": "JJ", "ADVP": "RB"}
_STRAY_TAGS |= {"INTJ": "UH", "NP": "NN", "PP": "IN", "WHPP": "IN", "PRT": "RP"}
_STRAY_TAGS |= dict.fromkeys(("EDITED", "NML", "QP"), "XX")

# MASC tags a mark by what it does, and the Penn Treebank by what it is.
_MARK_TAGS = (",", ".", ":", "NFP")
_MARKS = {",": re.compile(","), ":": re.compile(r"[;:…]|[-–—]{1,3}|\.{2,}"), ".": re.compile(r"\.|[?!]+")}
_QUOTE_TAGS = ('"', "``", "''")
_NUMBER = re.compile(r"'?\d+([.,:/-]\d+)*")

# (word, MASC's tag) → the Penn Treebank's
_WORDS = {("which", "WP"): "WDT", ("thanks", "NNS"): "NN", ("such", "IN"): "JJ", ("due", "IN"): "JJ"}
_WORDS |= {(word, "FW"): "NN" for word in ("am", "pm", "a.m.", "p.m.", "a.m", "p.m")}
_WORDS |= {(word, "CC"): "RB" for word in ("so", "then", "also", "not", "rather", "instead", "well")}
_WORDS |= {(word, "CC"): "IN" for word in ("than", "of", "as", "because", "cuz")}
_WORDS |= {("both", "RB"): "DT", ("each", "RB"): "DT", ("instead", "IN"): "RB"}
# (word, MASC's tag, the phrase above) → the Penn Treebank's
_IN_PHRASES = {("to", "TO", label): "IN" for label in ("PP", "WHPP")}
_IN_PHRASES |= {("all", "RB", label): "DT" for label in ("NP", "S", "SQ", "VP")}
_IN_PHRASES |= {("most", "RBS", label): "JJS" for label in ("NP", "QP")}
_IN_PHRASES |= {(word, "RBR", "QP"): "JJR" for word in ("more", "less")}
# Two sisters that MASC tags as one word.
_IDIOMS = {("of", "course"): ("IN", "NN"), ("at", "least"): ("IN", "JJS"), ("at", "all"): ("IN", "DT")}
_IDIOMS |= {("as", "well"): ("RB", "RB"), ("united", "states"): ("NNP", "NNPS")}

_PROPER = {"NN": "NNP", "NNS": "NNPS"}


def mend_tags(wrapper: Draft) -> None:
    """Retag, in place, what MASC tags otherwise than the Penn Treebank."""
    words = overt_words(wrapper)
    for word in words:
        word.label = _mended(word)
    for first, second in pairwise(words):
        if first.parent is second.parent and (tags := _IDIOMS.get((lower(first), lower(second)))):
            first.label, second.label = tags
    _mend_quotes(words)
    _mend_names(words)


def _mended(word: Draft) -> str:
    assert word.parent is not None
    text, tag = lower(word), _STRAY_TAGS.get(word.label, word.label)
    if tag in _MARK_TAGS:
        return next((right for right, form in _MARKS.items() if form.fullmatch(text)), tag)
    if tag in ("NN", "NNP") and _NUMBER.fullmatch(text):
        return "CD"
    return _WORDS.get((text, tag)) or _IN_PHRASES.get((text, tag, category(word.parent)), tag)


def _mend_quotes(words: list[Draft]) -> None:
    """Straight quotes open and close in turn. The first closes if a quotation runs on from the sentence before."""
    for word in words:
        if word.label in _QUOTE_TAGS and word.word in ("“", "”"):
            word.label = "``" if word.word == "“" else "''"
    places = [
        i for i, word in enumerate(words) if word.label == '"' or (word.label in _QUOTE_TAGS and word.word == '"')
    ]
    if not places:
        return
    first, last = places[0], places[-1]
    ends_the_sentence = len(places) % 2 == 1 and all(map(is_mark, words[last + 1 :]))
    next_is_lower_case = first + 1 < len(words) and (words[first + 1].word or "").islower()
    runs_on = first > 0 and (ends_the_sentence or (words[first - 1].label in (",", ".") and next_is_lower_case))
    for i, tag in zip(places, cycle(("''", "``") if runs_on else ("``", "''"))):
        words[i].label = tag


def _mend_names(words: list[Draft]) -> None:
    """A noun with a capital in running text is a name (the Court), and so is an adjective that starts one."""
    content = [word for word in words if word.label[:2] in ("NN", "VB", "JJ", "RB")]
    if sum((word.word or "").islower() for word in content) < max(2, len(content) / 3):
        return  # a title, whose capitals mean nothing
    for i in reversed(range(len(words))):
        word, text = words[i], words[i].word or ""
        if not text.istitle() or len(text) < 2:
            continue
        may_start_sentence = not i or is_mark(words[i - 1])
        starts_name = i + 1 < len(words) and words[i + 1].parent is word.parent and words[i + 1].label.startswith("NNP")
        if word.label in _PROPER and (starts_name or not may_start_sentence):
            word.label = _PROPER[word.label]
        elif word.label in ("JJ", "FW") and starts_name and not may_start_sentence:
            word.label = "NNP"
