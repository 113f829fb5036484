"""Rewrites sentences so that they have the stops that are hard to judge, of which treebanks have too few."""

import calendar
import re
from random import Random
from string import ascii_uppercase

from gum import Document
from spacy.lang.en import STOP_WORDS

_SPEAKER = re.compile(r",([\"”’'] (?:the \w+|[A-Z]\w+(?: [A-Z]\w+)?) (?:said|says|\w+ed)\b)")
_FIRST_NAME = re.compile(r"\b(?!The |In |And )[A-Z][a-z]{2,} (?=[A-Z][a-z]{3,},? [a-z])")
_AFTER_NAMES = [", Inc.", " Inc.", " Corp.", " Co.", " Ltd.", " Jr.", " St.", " Ave.", ", Ph.D.", " et al."]
_AFTER_NAMES += [f", {state}." for state in "Calif D.C Fla Ga Ill La Mass Md N.J N.Y Ore Pa Va Wash".split()]
_AFTER_NUMBERS = [" a.m.", " p.m.", " B.C.", " ft.", " oz."]
_AFTER_WORDS = [", etc.", ", etc.", " in the U.S.", " in the U.K."]
_NUMBERED = ["Table", "Figure", "chapter", "page", "step", "Article", "section", "room", "day", "version", "Exhibit"]
_LETTERED = "Annex Exhibit Part Schedule Block class grade group point size type zone".split()
_AFTER_TIMES = [*calendar.day_name, *"BST CET EDT EST ET GMT PDT PST UTC Central Eastern Pacific London June".split()]
_TITLES = [f"{title}. " for title in "Capt Col Dr Gen Gov Lt Prof Rep Rev Sen Sgt".split()]
_BEFORE_NUMBERS = [
    f"{word}. " for word in "No No no Nos Vol vol Fig Art Sec Ch p pp approx ca Jan Aug Sept Dec".split()
]
_NUMBER = re.compile(r"(?:^|(?<=[a-z] ))(?=(?:\d+|two|three|five|ten) [a-z])")
_BEFORE_LOWER_CASE = re.compile(r"(?<=\w{4})(?= (?:to|in|for|and|with|on|at|is|are|was|that|which|from) )")


def with_rare_stops(document: Document, rng: Random) -> Document:
    """Where each sentence starts stays as it was."""
    sentences = [sentence for paragraph in document for sentence in paragraph]
    following = iter([*sentences[1:], ""])
    return [[_rewrite(sentence, next(following), sentences, rng) for sentence in own] for own in document]


def _rewrite(sentence: str, following: str, others: list[str], rng: Random) -> str:
    if rng.random() < 0.5:
        sentence = _SPEAKER.sub(lambda match: rng.choice("??!") + match[1], sentence)
    if rng.random() < 0.05:
        sentence = _FIRST_NAME.sub(rf"\g<0>{rng.choice(ascii_uppercase)}. ", sentence, count=1)
    if rng.random() < 0.05:
        sentence = _FIRST_NAME.sub(rf"{rng.choice(_TITLES)}\g<0>", sentence, count=1)
    if rng.random() < 0.1:
        sentence = _NUMBER.sub(rng.choice(_BEFORE_NUMBERS), sentence, count=1)
    if rng.random() < 0.03 and (gap := _BEFORE_LOWER_CASE.search(sentence)):
        sentence = _with_abbreviation(sentence[: gap.start()], rng) + sentence[gap.start() :]
    if rng.random() < 0.03 and (gap := _BEFORE_LOWER_CASE.search(sentence)):
        sentence = f"{sentence[: gap.start()]} {_time(rng)} {rng.choice(_AFTER_TIMES)}{sentence[gap.start() :]}"
    if rng.random() < 0.05 and sentence.startswith("I "):
        sentence = f"{rng.choice([_time(rng).capitalize(), 'In the U.K.', 'In D.C.'])} {sentence}"
    if rng.random() < 0.01 and re.search(r"[a-z]\.$", sentence):  # a number that marks no item of a list
        sentence = f"{sentence[:-1]} {rng.choice(['in', 'at', 'of'])} {rng.choice(_NUMBERED)} {rng.randint(1, 12)}."
    if rng.random() < 0.005:
        sentence = _with_aside(sentence, rng.choices(others, k=2), rng)
    if rng.random() < 0.1 and re.search(r"\w\.$", sentence):
        sentence = _with_final_abbreviation(sentence, following, others, rng)
    if rng.random() < (0.015 if sentence.endswith(".") else 0.1) and re.search(r"\.[\"”]?$", sentence):
        marks = [rng.choice([rng.randint(1, 60)] * 9 + ["citation needed"]) for _ in range(rng.choice([1, 1, 2]))]
        space = rng.choice(["", "", " "])
        sentence += "".join(f"{space}[{mark}]" for mark in marks)
    return sentence


def _with_final_abbreviation(sentence: str, following: str, others: list[str], rng: Random) -> str:
    """Before a name, an abbreviation seldom ends a sentence, and must not seem to. So it needs a common word next."""
    opener = following.partition(" ")[0].rstrip(",")
    is_function_word = opener.lower() in STOP_WORDS
    if not opener.istitle() or not (is_function_word or any(f" {opener.lower()} " in other for other in others)):
        return sentence
    start, choice = sentence[:-1], rng.random()
    if choice < 0.25:
        lead = f"{start} {rng.choice(['in', 'of', 'for'])}" if choice < 0.2 else start.split()[0]
        return f"{lead} {rng.choice(_LETTERED)} {rng.choice('AAABBBCCDEIVX')}."
    if choice < 0.45:
        return f"{start} {_time(rng)}"
    return _with_abbreviation(start, rng) if is_function_word else sentence


def _time(rng: Random) -> str:
    hour = f"{rng.randint(1, 12)}{rng.choice(['', '', ':30', ':45'])}"
    return f"{rng.choice(['at', 'by', 'until', 'before'])} {hour} {rng.choice('ap')}.m."


def _with_aside(sentence: str, others: list[str], rng: Random) -> str:
    """Two sentences in parentheses, within this one."""
    words = sentence.split()
    if len(words) < 3 or not re.search(r"\w[.!?]$", others[0]) or re.search(r"[()]", "".join(others)):
        return sentence
    first, second = others[0].split()[-rng.randint(2, 12) :], others[1].split()[: rng.randint(2, 12)]
    words.insert(rng.randint(1, len(words) - 1), f"({' '.join(first + second)})")
    return " ".join(words)


def _with_abbreviation(start: str, rng: Random) -> str:
    """start: The words of a sentence up to here, without a stop."""
    last = start.split()[-1]
    if last.isdigit():
        return start + rng.choice(_AFTER_NUMBERS)
    if last.istitle() and rng.random() < 0.8:
        return start + rng.choice(_AFTER_NAMES)
    return start + (f" {rng.choice(ascii_uppercase)}." if rng.random() < 0.5 else rng.choice(_AFTER_WORDS))
