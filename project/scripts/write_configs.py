"""Write a config for each recipe in configs.yml."""

from pathlib import Path
from typing import Any

import srsly
from running import run

from spacy_nccp.configs.recipe import Recipe, Variable


def with_variables(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: with_variables(own) for name, own in value.items()}
    return Variable(value[1:]) if isinstance(value, str) and value.startswith("$") else value


def read_recipes(path: Path) -> dict[str, Recipe]:
    return {name: Recipe(**choices) for name, choices in with_variables(srsly.read_yaml(path)).items()}


def main(recipes: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, recipe in read_recipes(recipes).items():
        (folder / f"{name}.cfg").write_text(recipe.render(), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    run(main)
