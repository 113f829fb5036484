"""Shrink a trained pipeline's weights, and calibrate its confidence."""

from pathlib import Path
from typing import Any

import typer
from held_out import load_with_examples


def main(model: Path, dev: Path, output: Path) -> None:
    nlp, examples = load_with_examples(model, dev)
    parser: Any = nlp.get_pipe("nccp")
    parser.shrink()
    parser.calibrate(examples)
    nlp.config["paths"].update(train=None, dev=None)
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
