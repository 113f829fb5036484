"""Imperatives whose verb could be a noun, such as "Seal jars at once.", made from other sentences' verb phrases.

Text has too few to learn them from, and a teacher takes many of them for noun phrases. After "You should" it cannot,
so that is where it parses them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from rare_trees import capitalised
from spacy.language import Language

from spacy_nccp import Phrase, Tree
from spacy_nccp.attributes.building import doc_from_words

Sentence = tuple[str, ...]

SENTENCES_PER_VERB = 40  # so that rare verbs count too
MIN_NOUN_USES = 3
MAX_WORDS = 12
WITHOUT_DETERMINER = 0.8  # as instructions are written. It is also the harder case
ENDINGS = ["(. .)"] * 8 + ["(. !)", ""]

# A verb and a bare object, as in "Test results.", may well be a noun phrase. A clause would need its null elements.
CLEARLY_IMPERATIVE = "VP <1 VB <2 NP [<3 __ | <2 (NP <<, DT|PRP$)] !<< S|SBAR|VP"

BEFORE_VERBS = frozenset("to will would can could should must may might shall please n't not".split())
DETERMINERS = frozenset("the a an this these those some any my your his its our their".split())


def imperative_trees(teacher: Language, verb_phrases: Iterable[Sentence], rng: Random) -> Iterator[Tree]:
    """The teacher's trees of the phrases, each as a sentence of its own."""
    docs = (doc_from_words(teacher.vocab, ["You", "should", *words, "."]) for words in dict.fromkeys(verb_phrases))
    for doc in teacher.pipe(docs):
        for match in doc._.parse.search(CLEARLY_IMPERATIVE):
            if match.phrase.length == len(doc) - 3:
                tree = Tree.from_string(f"(S {match.phrase.to_brackets(functions=True)} {rng.choice(ENDINGS)})")
                yield capitalised(tree)


def find_verb_phrases(nlp: Language, sentences: Sequence[Sentence], rng: Random) -> Iterator[Sentence]:
    """nlp: A fast English parser."""
    candidates = _candidates(sentences, rng)
    docs = nlp.pipe(doc_from_words(nlp.vocab, sentence) for _, sentence in candidates)
    for (verb, _), doc in zip(candidates, docs, strict=True):
        for match in doc._.parse.search("VP <1 VB <2 (NP !< PRP)"):
            if match.phrase.words[0] == verb and (words := _complements(match.phrase)):
                if words[0] in DETERMINERS and rng.random() < WITHOUT_DETERMINER:
                    del words[0]
                if words:
                    yield (verb, *words)


def _candidates(sentences: Sequence[Sentence], rng: Random) -> list[tuple[str, Sentence]]:
    """The few sentences that are worth parsing, each with the word that seems a verb in it and a noun elsewhere."""
    noun_uses: Counter[str] = Counter()
    verb_uses = defaultdict(list)
    for sentence in sentences:
        for before, word in pairwise(sentence):
            if before in DETERMINERS:
                noun_uses[word] += 1
            elif before in BEFORE_VERBS and word.isalpha() and word.islower():
                verb_uses[word].append(sentence)
    return [
        (verb, sentence)
        for verb, own in verb_uses.items()
        if noun_uses[verb] >= MIN_NOUN_USES
        for sentence in rng.sample(own, min(len(own), SENTENCES_PER_VERB))
    ]


def _complements(verb_phrase: Phrase) -> list[str]:
    """The words of the phrases after the verb, as far as they fit and have no punctuation."""
    words: list[str] = []
    for child in verb_phrase.children[1:]:
        if child.is_word or len(words) + child.length >= MAX_WORDS or not all(map(str.isalnum, child.words)):
            break
        words += child.words
    return words
