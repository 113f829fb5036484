"""Train and score the six ply systems and the chart, all with one encoder and schedule. A stopped run goes on."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from running import run
from sources import PROJECT
from write_configs import read_recipes

from spacy_nccp.configs.recipe import Recipe

SYSTEMS = ("cb", "cm", "db", "dm", "gb", "gm", "chart")


def level_recipes() -> dict[str, Recipe]:
    """Each system's own recipe, but with DM's encoder and rate, and about ten passes over MASC."""
    recipes = read_recipes(PROJECT / "configs.yml")
    dm = recipes["dm"]
    return {
        name: replace(
            recipes[name],
            about=f"{recipes[name].parser}, with the encoder and the schedule that all systems are compared on.",
            encoder_kind=dm.encoder_kind,
            encoder=dm.encoder,
            learn_rate=dm.learn_rate,
            steps=5000,
            batch_words=1000,
            n_evaluations=5,
        )
        for name in SYSTEMS
    }


def python(*arguments: object) -> None:
    if status := subprocess.call([sys.executable, *map(str, arguments)]):
        sys.exit(status)


def main(corpus: Path, output: Path, gpu_id: int = -1) -> None:
    for name, recipe in level_recipes().items():
        folder = output / name
        config, scores = folder / "config.cfg", folder / "scores.json"
        if not scores.exists():
            folder.mkdir(parents=True, exist_ok=True)
            config.write_text(recipe.render(), encoding="utf-8")
            data = ["--paths.train", corpus / "train.txt", "--paths.dev", corpus / "dev.txt"]
            progress = ["--paths.progress", folder / "progress"]
            python("-m", "spacy", "train", config, "--output", folder, "--gpu-id", gpu_id, *data, *progress)
            evaluate = Path(__file__).with_name("evaluate.py")
            python(evaluate, folder / "model-best", corpus / "test.txt", "--output", scores, "--gpu-id", gpu_id)


if __name__ == "__main__":
    run(main)
