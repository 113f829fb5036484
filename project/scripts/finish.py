"""Shrink a trained pipeline's weights, and calibrate its confidence."""

from pathlib import Path
from typing import Any

import spacy
import typer
from held_out import read_examples


def main(model: Path, dev: Path, output: Path) -> None:
    nlp = spacy.load(model)
    parser: Any = nlp.get_pipe("nccp")
    parser.shrink()
    parser.calibrate(read_examples(nlp, dev))
    nlp.config["paths"].update(train=None, dev=None)
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
