"""Times the parser through its public interfaces, beside benepar. Run it on an idle machine."""

import gc
import re
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import benepar_peer
import spacy
import srsly
import torch
import typer
from running import run
from spacy.language import Language
from spacy.tokens import Doc
from typing_out import typed

from spacy_nccp import Tree, read_trees
from spacy_nccp.attributes.building import doc_from_trees, doc_from_words
from spacy_nccp.corpora.loading import load_pipeline
from spacy_nccp.treebanks.preparing import prepare

SINGLE = re.findall(
    r"\w+|\S", "The committee, which met twice last week, has not yet said who will lead the new inquiry."
)
BENEPAR_STEP = 4  # it is timed on every fourth sentence
TOKENS, ONE = "nlp.pipe on tokens, sentences/s", "one sentence, ms"
PEER, PEER_ONE = "benepar, sentences/s", "benepar, one sentence, ms"


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


Inputs = Callable[[Language], Iterable[Doc | str]]


def tokenised(sentences: Sequence[Sequence[str]]) -> Inputs:
    return lambda nlp: (doc_from_words(nlp.vocab, words) for words in sentences)


def pipe_seconds(model: Path | None, inputs: Inputs, *, threads: int | None = None, **settings: Any) -> float:
    """From making the Docs to printing the trees, in a new pipeline whose caches of words are empty."""
    gc.collect()  # frees the last pipeline
    nlp, parser = load_pipeline(model, discontinuous=False)
    for name, value in settings.items():
        setattr(parser, name, value)
    nlp("Ready, or not.")
    default = torch.get_num_threads()
    torch.set_num_threads(threads or default)
    elapsed = seconds(lambda: [len(str(doc._.parse)) for doc in nlp.pipe(inputs(nlp))])
    torch.set_num_threads(default)
    return elapsed


def our_round(model: Path | None, gold: Sequence[Tree]) -> dict[str, float]:
    tokens = tokenised([tree.words for tree in gold])
    paragraphs = [" ".join(map(typed, gold[i : i + 10])) for i in range(0, len(gold), 10)]
    figures = {
        TOKENS: len(gold) / pipe_seconds(model, tokens),
        "the same on one thread": len(gold) / pipe_seconds(model, tokens, threads=1),
        "nlp.pipe on raw text, sentences/s": len(gold) / pipe_seconds(model, lambda _: paragraphs),
    }
    nlp, parser = load_pipeline(model, discontinuous=False)
    for scheme in parser.schemes.names[1:]:
        figures[f"the scheme {scheme}, sentences/s"] = len(gold) / pipe_seconds(model, tokens, scheme=scheme)
    figures[ONE] = 1000 * statistics.median(seconds(lambda: str(nlp(" ".join(SINGLE))._.parse)) for _ in range(50))
    return figures


def walking_time(docs: Sequence[Doc]) -> float:
    """The time for a first walk over every constituent and its labels."""
    gc.collect()
    return seconds(lambda: [span._.labels for doc in docs for own in doc.sents for span in own._.constituents])


def compare_getters(gold: Sequence[Tree], environment: Path, rounds: int) -> dict[str, float]:
    """This comes last, since benepar's getters then take the place of ours."""
    vocab, groups = spacy.blank("en").vocab, [gold[i : i + 10] for i in range(0, len(gold), 10)]
    ours = [walking_time([doc_from_trees(vocab, some) for some in groups]) for _ in range(rounds)]
    annotate = benepar_peer.load_attributes(next(environment.glob("**/site-packages/benepar")))
    docs = [doc_from_trees(vocab, some) for some in groups]
    for doc, some in zip(docs, groups, strict=True):
        annotate(doc, some)
    theirs = [walking_time(docs) for _ in range(rounds)]
    return {"constituents and labels, s": statistics.median(ours), "benepar's getters, s": statistics.median(theirs)}


def main(
    train: Path,
    test: Path,
    model: Annotated[Path | None, typer.Option(help="By default, the packaged model.")] = None,
    environment: Annotated[Path, typer.Option(help="benepar's; it is made if it is missing.")] = Path(".benepar"),
    rounds: Annotated[int, typer.Option(help="Each figure is the median of this many, in turn with benepar's.")] = 9,
    output: Path | None = None,
) -> None:
    python = benepar_peer.ensure_environment(environment)
    gold = list(prepare(read_trees(test), continuous=True))
    sentences = [tree.words for tree in gold]
    spacy.blank("en")
    figures = {"load and first sentence, s": seconds(lambda: load_pipeline(model, discontinuous=False)[0]("Ready."))}
    pipe_seconds(model, tokenised(sentences))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures["peak memory, MB"] = peak / (1e6 if sys.platform == "darwin" else 1e3)

    for_labels = list(prepare(islice(read_trees(train), 0, None, 10), continuous=True))
    runs = []
    for _ in range(rounds):
        peer = benepar_peer.run_job(python, for_labels, sentences[::BENEPAR_STEP], single=SINGLE)
        runs.append(our_round(model, gold) | {PEER: peer["rate"], PEER_ONE: 1000 * peer["single"]})
        print(f"{runs[-1][TOKENS]:.0f} sentences/s, and benepar {peer['rate']:.1f}", flush=True)
    figures |= {name: statistics.median(own[name] for own in runs) for name in runs[0]}
    figures["times benepar"] = figures[TOKENS] / figures[PEER]
    figures["times benepar, on one sentence"] = figures[PEER_ONE] / figures[ONE]
    figures |= compare_getters(gold, environment, rounds)

    for name, value in figures.items():
        print(f"{name:<44}{value:10.2f}")
    if output:
        srsly.write_json(output, figures)


if __name__ == "__main__":
    run(main)
