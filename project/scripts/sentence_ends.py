"""Teach a pipeline where English sentences end.

It learns from gold sentences first. It then splits unlabelled paragraphs, and learns again from both, since a
paragraph's own ends and its wrapped lines are examples that need no labels.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Annotated, Any

import layouts
import numpy as np
import spacy
import typer
from gum import Document, Paragraph, read_documents
from rare_stops import with_rare_stops
from running import run
from sampling import sample_lines
from spacy.attrs import IDX, SENT_START
from spacy.lang.en import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from typing_out import plain, typed, typeset

from spacy_nccp import read_trees
from spacy_nccp.sentences.rule import starts_by_rule
from spacy_nccp.sentences.splitting import find_sentences
from spacy_nccp.sentences.tokens import Tokens
from spacy_nccp.treebanks.preparing import prepare

GUM_REPEATS = 8  # each in another layout. It is the only gold text that is as it was typed
TREEBANK_REPEATS = 2
# The corpora leave some sentences joined, mostly within quotations. Users expect them apart.
_TWO_SENTENCES = re.compile(r"^[^(]* [a-z]{3,}[.!?] +[A-Z]")
# The rule and the first classifier often make this mistake together, so their agreeing on it means nothing.
_MISSED_END = re.compile(rf"[A-Za-z]\. +({'|'.join(map(str.title, filter(str.isalpha, STOP_WORDS)))}) [a-z]")
_ENDS_IN_STOP = re.compile(r"[.!?][\"”’')\]]*$")


def typed_paragraphs(treebank: Path, rng: Random) -> Iterator[Paragraph]:
    """A treebank has no paragraphs, so one ends by chance, and wherever a sentence has no stop."""
    paragraph: Paragraph = []
    spell = plain
    for tree in prepare(read_trees(treebank)):
        paragraph.append(typed(replace(tree, words=tuple(map(spell, tree.words, tree.tags, strict=True)))))
        if not _ENDS_IN_STOP.search(paragraph[-1]) or rng.random() < 0.2:
            yield paragraph
            paragraph, spell = [], rng.choice([plain, typeset])


def split_paragraphs(nlp: Language, parser: Any, lines: Iterable[str]) -> Iterator[Paragraph]:
    """The sentences of each paragraph on which the classifier and the simple rule agree."""
    for batch in minibatch(lines, 1000):
        tokens = Tokens(list(map(nlp.make_doc, batch)))
        learned, by_rule = (find_sentences(tokens, one).flags for one in (parser.model.splitter, starts_by_rule))
        for line, own in zip(batch, map(slice, tokens.bounds, tokens.bounds[1:], strict=False), strict=True):
            if (learned[own] == by_rule[own]).all():
                starts = tokens.offsets[own][learned[own] == 1].tolist()
                paragraph = [line[start:end].strip() for start, end in pairwise([*starts, len(line)])]
                if not any(map(_MISSED_END.search, paragraph)):
                    yield paragraph


def in_documents(paragraphs: list[Paragraph], rng: Random) -> Iterator[Document]:
    """Short ones, as many texts are."""
    start = 0
    while start < len(paragraphs):
        size = rng.choice([1, 2, 2, 3, 5, 8, 12])
        yield paragraphs[start : start + size]
        start += size


def as_doc(nlp: Language, laid_out: layouts.Typed) -> Doc:
    doc = nlp.make_doc(laid_out.text)
    flags = np.where(np.isin(doc.to_array(IDX), laid_out.starts), 1, -1)
    return doc.from_array([SENT_START], flags.view(np.uint64))  # type: ignore[arg-type]


def main(
    model: Annotated[Path, typer.Argument(help="A trained pipeline. It is saved again in place.")],
    gum: Annotated[Path, typer.Argument(help="GUM's training set.")],
    treebank: Annotated[list[Path], typer.Option(help="A training set, in the order of its documents.")],
    text: Annotated[list[Path], typer.Option(help="A file or folder, with one paragraph a line.")],
    words: Annotated[int, typer.Option(help="How many words of the text to take.")] = 8_000_000,
) -> None:
    nlp, rng = spacy.load(model), Random(0)
    parser: Any = nlp.get_pipe("nccp")
    gold = [paragraph for document in read_documents(gum) for paragraph in document] * GUM_REPEATS
    gold += [paragraph for path in treebank for paragraph in typed_paragraphs(path, rng)] * TREEBANK_REPEATS
    gold = [paragraph for paragraph in gold if not any(map(_TWO_SENTENCES.search, paragraph))]

    def learn(paragraphs: list[Paragraph]) -> None:
        documents = (with_rare_stops(document, rng) for document in in_documents(paragraphs, rng))
        parser.learn_sentences(as_doc(nlp, layouts.at_random(document, rng)) for document in documents)

    learn(gold)
    learn(gold + list(split_paragraphs(nlp, parser, sample_lines(text, words, rng))))
    nlp.to_disk(model)


if __name__ == "__main__":
    run(main)
