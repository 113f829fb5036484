"""Shrink a trained pipeline's weights, and calibrate its confidence."""

import random
from pathlib import Path
from typing import Any

import spacy
import typer
from held_out import read_examples

from spacy_nccp import read_trees
from spacy_nccp.treebanks.traces import drop_traces

SAMPLE_SIZE = 1000


def main(model: Path, train: Path, dev: Path, output: Path, inner_width: int = 0) -> None:
    nlp = spacy.load(model)
    parser: Any = nlp.get_pipe("nccp")
    trees = list(read_trees(train))
    sample = filter(None, map(drop_traces, random.Random(0).sample(trees, min(len(trees), SAMPLE_SIZE))))
    parser.shrink(inner_width=inner_width, sample=sorted((tree.words for tree in sample), key=len))
    parser.calibrate(read_examples(nlp, dev))
    nlp.config["paths"].update(train=None, dev=None)
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
