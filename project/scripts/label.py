"""Write a teacher's lessons on unlabelled text, for configs/packaged.cfg. Run it again to go on after a stop."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Annotated

import spacy
import typer
from prepare import format_for
from running import run
from sampling import sample_lines
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from verb_or_noun import make_trees

from spacy_nccp import read_trees, write_trees
from spacy_nccp.corpora.loading import load_pipeline
from spacy_nccp.layers.architectures import PACKAGED_SPLITTER
from spacy_nccp.sentences.splitting import Splitter, find_sentences
from spacy_nccp.sentences.tokens import Tokens
from spacy_nccp.training.distillation.lessons import write_lessons
from spacy_nccp.treebanks.preparing import prepare

MAX_WORDS = 160  # contracts reach this. Longer sentences hold under a hundredth of the words
# spaCy cuts "well-known" in three. The Penn Treebank does not, and users bring both.
UNCUT_HYPHENS = 0.2
_COMPOUND = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)+")


def tokenise(nlp: Language, line: str, rng: Random) -> Doc:
    doc = nlp.make_doc(line)
    if "-" in line and rng.random() < UNCUT_HYPHENS:
        with doc.retokenize() as retokenizer:
            for span in filter(None, (doc.char_span(*match.span()) for match in _COMPOUND.finditer(line))):
                retokenizer.merge(span)
    return doc


def sentences_in(nlp: Language, splitter: Splitter, lines: Iterable[str], rng: Random) -> Iterator[tuple[str, ...]]:
    """A line is a paragraph."""
    for docs in minibatch((tokenise(nlp, line, rng) for line in lines), 1000):
        yield from map(tuple, find_sentences(Tokens(docs), splitter).text.words.sentences())


def main(
    teacher: Path,
    output: Path,
    text: Annotated[list[Path], typer.Argument(help="Files or folders, with one paragraph a line.")],
    trees: Annotated[list[Path] | None, typer.Option(help="A treebank whose sentences are to be lessons too.")] = None,
    gold: Annotated[Path | None, typer.Option(help="Write those trees here, with made ones added.")] = None,
    words: Annotated[int, typer.Option(help="Take this many words, evenly from the files. 0 takes all.")] = 0,
    gpu_id: int = -1,
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp, parser = load_pipeline(teacher, discontinuous=False)
    if nlp.lang == "en" and not parser.model.splitter_weights:
        # The simple rule cuts after "et al.", so a student would never see such sentences whole.
        parser.model.set_splitter(PACKAGED_SPLITTER.read_bytes())
    rng = Random(0)
    lines = sample_lines(text, words, rng)
    found = [own for own in sentences_in(nlp, parser.model.splitter, lines, rng) if len(own) <= MAX_WORDS]
    given = [tree for path in trees or () for tree in read_trees(path)]
    sentences = list(dict.fromkeys([*found, *(tree.words for tree in prepare(given))]))
    rng.shuffle(sentences)
    for done in write_lessons(parser.model, sentences, output):
        print(f"{done} of {len(sentences)} sentences", flush=True)
    if gold:
        if nlp.lang == "en":
            given += make_trees(nlp, load_pipeline(None, discontinuous=False)[0], found, rng)
        write_trees(given, gold, format_for(given), losses=Counter())


if __name__ == "__main__":
    run(main)
