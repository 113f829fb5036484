"""Imperatives such as "Seal jars at once." and headings such as "Seal colonies in Wales", made from sentences' phrases.

Text has too few whose first word could be a verb or a noun, and a teacher misreads many. So it parses each phrase
after words that leave no doubt. With the imperatives alone, a student takes headings for imperatives.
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

SENTENCES_PER_WORD = 40  # so that rare words count too
MIN_NOUN_USES = 3
MAX_WORDS = 12
WITHOUT_DETERMINER = 0.8  # as instructions are written. It is also the harder case
WITH_BORROWED_PHRASE = 0.6

BEFORE_VERBS = frozenset("to will would can could should must may might shall please n't not".split())
DETERMINERS = frozenset("the a an this these those some any my your his its our their".split())
BEFORE_NOUNS = DETERMINERS | {"of", "in", "on", "for", "with"}

# A verb and a bare object, as in "Test results.", may well be a noun phrase. A clause would need its null elements.
IMPERATIVE = "VP <1 VB <2 NP [<3 __ | <2 (NP <<, DT|PRP$)] !<< S|SBAR|VP"
HEADING = "NP <<, NN !<< S|SBAR|VP"
IMPERATIVE_ENDS = ["(. .)"] * 8 + ["(. !)"]
HEADING_ENDS = ["(. .)"] + [""] * 4  # where both readings are likely, a full stop speaks for the verb
ALSO_AFTER_NOUNS = ("", "LOC", "TMP", "PRP")  # the function tags of such PPs


def make_trees(teacher: Language, nlp: Language, sentences: Sequence[Sentence], rng: Random) -> list[Tree]:
    """nlp: A fast English parser, to find the phrases."""
    as_verb, as_noun = ambiguous_uses(sentences, rng)
    orders = parse_after(teacher, "You should", verb_phrases(nlp, as_verb, rng), IMPERATIVE)
    verbs = {phrase.words[0] for phrase in orders}
    found = compounds(nlp, [(word, sentence) for word, sentence in as_noun if word in verbs])
    texts = [f"(S {phrase.to_brackets(functions=True)} {rng.choice(IMPERATIVE_ENDS)})" for phrase in orders]
    texts += headings(parse_after(teacher, "It is about", found, HEADING), orders, rng)
    return [capitalised(Tree.from_string(text)) for text in texts]


def ambiguous_uses(sentences: Sequence[Sentence], rng: Random) -> list[list[tuple[str, Sentence]]]:
    """The few sentences that are worth parsing, each with its word: where that seems a verb, and where a noun."""
    after_determiner: Counter[str] = Counter()
    as_verb, as_noun = defaultdict(list), defaultdict(list)
    for sentence in sentences:
        for before, word in pairwise(sentence):
            if before in BEFORE_NOUNS:
                after_determiner[word] += before in DETERMINERS
                as_noun[word].append(sentence)
            elif before in BEFORE_VERBS and word.isalpha() and word.islower():
                as_verb[word].append(sentence)
    words = [word for word in as_verb if after_determiner[word] >= MIN_NOUN_USES]
    return [
        [(word, one) for word in words for one in rng.sample(uses[word], min(len(uses[word]), SENTENCES_PER_WORD))]
        for uses in (as_verb, as_noun)
    ]


def verb_phrases(nlp: Language, uses: Sequence[tuple[str, Sentence]], rng: Random) -> Iterator[Sentence]:
    for verb, phrase in _search(nlp, uses, "VP <1 VB <2 (NP !< PRP)"):
        if phrase.words[0] == verb and (words := _fitting(phrase.children[1:])):
            if words[0] in DETERMINERS and rng.random() < WITHOUT_DETERMINER:
                del words[0]
            if words:
                yield (verb, *words)


def compounds(nlp: Language, uses: Sequence[tuple[str, Sentence]]) -> Iterator[Sentence]:
    """Noun phrases in which the word modifies a noun, without their determiners."""
    for noun, phrase in _search(nlp, uses, "NP !> NP [< (NN $+ NN|NNS) | <1 (NP < (NN $+ NN|NNS))]"):
        words = _fitting(phrase.children) if not phrase.children[0].is_word else list(phrase.words)
        if words and words[0] in DETERMINERS:
            del words[0]
        if len(words) > 1 and words[0] == noun:
            yield tuple(words)


def parse_after(teacher: Language, lead: str, phrases: Iterable[Sentence], pattern: str) -> list[Phrase]:
    """Those of the phrases that the teacher reads as the pattern says, when they follow the lead."""
    distinct = list(dict.fromkeys(phrases))
    docs = teacher.pipe(doc_from_words(teacher.vocab, [*lead.split(), *words, "."]) for words in distinct)
    return [
        match.phrase
        for words, doc in zip(distinct, docs, strict=True)
        for match in doc._.parse.search(pattern)
        if tuple(match.phrase.words) == words
    ]


def headings(phrases: Sequence[Phrase], orders: Sequence[Phrase], rng: Random) -> Iterator[str]:
    """Brackets. Plain compounds borrow a PP from the imperatives, so that having one does not tell the two apart."""
    endings = [
        child for order in orders for child in order.children if child.label == "PP" and child.edge in ALSO_AFTER_NOUNS
    ]
    for phrase in phrases:
        inside = " ".join(child.to_brackets(functions=True) for child in phrase.children)
        if endings and all(child.is_word for child in phrase.children) and rng.random() < WITH_BORROWED_PHRASE:
            inside = f"(NP {inside}) {rng.choice(endings).to_brackets()}"
        yield f"(NP {inside} {rng.choice(HEADING_ENDS)})"


def _search(nlp: Language, uses: Sequence[tuple[str, Sentence]], pattern: str) -> Iterator[tuple[str, Phrase]]:
    docs = nlp.pipe(doc_from_words(nlp.vocab, sentence) for _, sentence in uses)
    for (word, _), doc in zip(uses, docs, strict=True):
        for match in doc._.parse.search(pattern):
            yield word, match.phrase


def _fitting(phrases: Sequence[Phrase]) -> list[str]:
    """The words of the first phrases, as far as they fit and have no punctuation."""
    words: list[str] = []
    for phrase in phrases:
        if phrase.is_word or len(words) + phrase.length >= MAX_WORDS or not all(map(str.isalnum, phrase.words)):
            break
        words += phrase.words
    return words
