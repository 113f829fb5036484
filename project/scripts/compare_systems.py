"""Train and score the six ply systems and the chart on one frozen encoder, with one schedule. A stopped run goes on."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import spacy
import stored_vectors
import typer
from running import run
from sources import PROJECT
from thinc.api import Config
from write_configs import read_recipes

from spacy_nccp.training.corpus import create_corpus
from spacy_nccp.training.examples import gold_text

SYSTEMS = ["cb", "cm", "db", "dm", "gb", "gm", "chart"]
SCHEDULE = ("steps", "n_evaluations", "batch_words", "learn_rate", "learn_rate_scale")


def level_config(name: str, vectors: Path) -> Config:
    """The system's own recipe, on stored vectors and with the schedule of trf.cfg."""
    recipes = read_recipes(PROJECT / "configs.yml")
    schedule = {setting: getattr(recipes["trf"], setting) for setting in SCHEDULE}
    recipe = replace(recipes[name], encoder_kind="embedded", **schedule)
    if recipe.parser == "chart":  # it gets the block that the others have as their ply context
        recipe = replace(recipe, model={"word_depth": 1})
    config = Config().from_str(recipe.render(), interpolate=False)
    lookup = {"@architectures": stored_vectors.ARCHITECTURE, "folder": str(vectors.resolve())}
    config["components"]["nccp"]["model"]["tok2vec"] = lookup
    return config


def sentences_of(corpus: Path) -> list[tuple[str, ...]]:
    """The distinct sentences of all three parts, as the parser is given them."""
    nlp = spacy.blank("xx")
    examples = [example for part in ("train", "dev", "test") for example in create_corpus(corpus / f"{part}.txt")(nlp)]
    return list(dict.fromkeys(map(tuple, gold_text(examples).text.words.sentences())))


def python(*arguments: object) -> None:
    if status := subprocess.call([sys.executable, *map(str, arguments)]):
        sys.exit(status)


def main(
    encoder: Annotated[str, typer.Argument(help="A Hugging Face model, or its folder.")],
    corpus: Path,
    output: Path,
    systems: Annotated[list[str], typer.Option("--system")] = SYSTEMS,
    gpu_id: int = -1,
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    if not (output / stored_vectors.SENTENCES).exists():
        stored_vectors.store_vectors(encoder, sentences_of(corpus), output)
    common = ["--code", stored_vectors.__file__, "--gpu-id", gpu_id]
    data = ["--paths.train", corpus / "train.txt", "--paths.dev", corpus / "dev.txt"]
    for name in systems:
        folder = output / name
        config, scores = folder / "config.cfg", folder / "scores.json"
        if not scores.exists():
            folder.mkdir(exist_ok=True)
            level_config(name, output).to_disk(config, interpolate=False)
            progress = ["--paths.progress", folder / "progress"]
            python("-m", "spacy", "train", config, "--output", folder, *common, *data, *progress)
            evaluate = Path(__file__).with_name("evaluate.py")
            python(evaluate, folder / "model-best", corpus / "test.txt", "--output", scores, *common)


if __name__ == "__main__":
    run(main)
