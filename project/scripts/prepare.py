"""Write a corpus as train.txt, dev.txt and test.txt, by the splits in project.yml."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_nccp import NccpError, Tree, read_trees, write_trees
from spacy_nccp.files import files_below
from spacy_nccp.treebanks.export import sentence_numbers
from spacy_nccp.treebanks.preparing import REPAIRS, prepare

PROJECT = Path(__file__).parent.parent
PARTS = ("train", "dev", "test")


def within(number: int, ranges: str) -> bool:
    return any(int(span.split("-")[0]) <= number <= int(span.split("-")[-1]) for span in ranges.split())


def files_of(part: str, folder: Path, split: dict[str, Any]) -> list[Path]:
    if "documents" in split:
        rows = (line.split("\t") for line in (PROJECT / split["documents"]).read_text(encoding="utf-8").splitlines())
        names = {f"{name}.mrg" for name, own in rows if own == part}
        return [file for file in files_below(folder) if file.name in names]
    matches = ((file, re.search(split["files"], file.name, re.IGNORECASE)) for file in files_below(folder))
    return [file for file, match in matches if match and within(int(match[1]), split[part])]


def trees_of(part: str, folder: Path, split: dict[str, Any], *, skip_malformed: bool) -> Iterator[Tree]:
    def read(paths: list[Path]) -> Iterator[Tree]:
        report = (lambda error: print(f"skipped {error}")) if skip_malformed else None
        for path in paths:
            yield from read_trees(path, encoding=split.get("encoding", "utf-8"), on_malformed=report)

    if ready := [path for path in folder.iterdir() if path.stem == part]:
        return read(sorted(ready))
    if not split:
        raise NccpError(f"{folder} has no {part}, and project.yml has no split for it")
    if "documents" in split or "files" in split:
        return read(files_of(part, folder, split))
    numbered = sentence_numbers(read([folder / split.get("folder", "")]))
    return (tree for number, tree in numbered if within(number % split.get("every", number + 1), split[part]))


def main(corpus: str, data: Path, output: Path) -> None:
    folder = data / corpus if (data / corpus).is_dir() else data
    if not folder.is_dir() or (folder == data and not any(folder.iterdir())):
        raise NccpError(f"{data / corpus} is missing. See `spacy project assets`, or give --vars.data FOLDER")
    split = srsly.read_yaml(PROJECT / "project.yml")["vars"]["splits"].get(corpus, {})
    repair: Any = corpus if corpus in REPAIRS else None
    for part in PARTS:
        trees = list(prepare(trees_of(part, folder, split, skip_malformed=bool(repair)), repair=repair, traces="keep"))
        if not trees:
            raise NccpError(f"{folder} has no trees for the {part} set of {corpus}")
        format = "discbracket" if any(tree.is_discontinuous for tree in trees) else "brackets"
        format = "json" if any(tree.secondary for tree in trees) else format
        print(f"{part}: {write_trees(trees, output / f'{part}.txt', format)} trees")


if __name__ == "__main__":
    try:
        typer.run(main)
    except NccpError as error:
        sys.exit(str(error))
