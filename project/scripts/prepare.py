"""Write a corpus as train.txt, dev.txt and test.txt, as sources.yml splits it. A missing one is fetched."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from fetching import fetch
from running import run
from sources import PROJECT, Document, source_of

from spacy_nccp import NccpError, Tree, read_trees, write_trees
from spacy_nccp.files import check_output, files_below, whole_or_nothing
from spacy_nccp.treebanks.export import sentence_numbers
from spacy_nccp.treebanks.preparing import prepare
from spacy_nccp.treebanks.repairs import REPAIRS
from spacy_nccp.treebanks.splits import seeded_split

PARTS = ("train", "dev", "test")


def spans(ranges: str) -> list[range]:
    """Read "1-4 9" as 1 to 4, and 9."""
    ends = (span.split("-") for span in ranges.split())
    return [range(int(own[0]), int(own[-1]) + 1) for own in ends]


def within(number: int, ranges: str) -> bool:
    return any(number in span for span in spans(ranges))


def check_numbers(found: set[int], part: str, folder: Path, split: dict[str, Any]) -> None:
    """All numbers of the part must be there. Of a corpus whose numbers have `gaps`, the ends of each range must."""
    wanted = {n for span in spans(split[part]) for n in ((span[0], span[-1]) if split.get("gaps") else span)}
    if missing := sorted(wanted - found):
        raise incomplete(folder, part, missing, f"numbers {split[part]}")


def incomplete(folder: Path, part: str, missing: Sequence[object], whole: str) -> NccpError:
    shown = ", ".join(map(str, missing[:5])) + ", …" * (len(missing) > 5)
    return NccpError(
        f"{folder} is incomplete: of the {part} set's {whole}, it lacks {shown} ({len(missing)} in all). "
        "To use a part of a corpus, give it as train, dev and test"
    )


def documents_of(part: str, folder: Path, documents: Sequence[Document]) -> list[Path]:
    """The files of this part. Each must be there once, and not be empty."""
    names = [document.name for document in documents if document.part == part]
    wanted = {name.lower() for name in names}
    found: dict[str, Path] = {}
    for file in files_below(folder):
        name = file.name.lower()
        if name in wanted and file.stat().st_size and found.setdefault(name, file) != file:
            raise NccpError(f"{found[name]} and {file} are the same document. Remove one")
    if missing := [name for name in names if name.lower() not in found]:
        raise incomplete(folder, part, missing, f"{len(names)} documents")
    return list(found.values())


def numbered_files_of(part: str, folder: Path, split: dict[str, Any]) -> list[Path]:
    """The files whose names have a number of this part."""
    matches = ((file, re.search(split["files"], file.name, re.IGNORECASE)) for file in files_below(folder))
    numbers = {file: int(match[1]) for file, match in matches if match}
    check_numbers(set(numbers.values()), part, folder, split)
    return [file for file, number in numbers.items() if within(number, split[part])]


def files_of(part: str, folder: Path, split: dict[str, Any]) -> list[Path] | None:
    """The files of one part, unless the corpus is split by its trees."""
    if ready := [path for path in folder.iterdir() if path.name.split(".")[0].lower() == part]:
        return sorted(ready)
    if any(document.part for document in split.get("documents", ())):
        return documents_of(part, folder, split["documents"])
    return numbered_files_of(part, folder, split) if "files" in split else None


def split_trees(folder: Path, split: dict[str, Any], *, skip_malformed: bool) -> dict[str, Iterable[Tree]]:
    """The trees of each part of the corpus, as they are published."""

    def read(paths: list[Path]) -> Iterator[Tree]:
        report = (lambda error: print(f"skipped {error}")) if skip_malformed else None
        for path in paths:
            yield from read_trees(path, encoding=split.get("encoding", "utf-8"), on_malformed=report)

    files = {part: files_of(part, folder, split) for part in PARTS}
    if any(files.values()):
        if missing := [part for part in PARTS if not files[part]]:
            raise NccpError(f"{folder} comes split, but has no {missing[0]}")
        return {part: read(own or []) for part, own in files.items()}
    trees = list(read([folder / split.get("folder", "")]))
    if "train" not in split:
        print(f"{folder} comes unsplit, so a twentieth is held out as dev, and another as test")
        return {**seeded_split(trees, PARTS[1:])}
    numbered = [(number % split.get("every", number + 1), tree) for number, tree in sentence_numbers(trees)]
    for part in PARTS:
        check_numbers({number for number, _ in numbered}, part, folder, split)
    return {part: [tree for number, tree in numbered if within(number, split[part])] for part in PARTS}


def format_for(trees: list[Tree]) -> str:
    """The plainest format that holds all that a parser learns."""
    if any(tree.secondary or any(node.edges for node in tree.nodes) for tree in trees):
        return "json"
    return "discbracket" if any(tree.is_discontinuous for tree in trees) else "brackets"


def find_corpus(corpus: str, data: Path, source: dict[str, Any]) -> Path:
    """The corpus's folder in `data`, or `data` itself. A public corpus that is in neither is fetched."""
    folder = data / corpus
    if folder.is_dir() and any(folder.iterdir()):
        return folder
    is_own_folder = data.name.lower() == corpus or any(data.glob("train*")) or "git" not in source
    if is_own_folder and data.is_dir() and any(data.iterdir()) and data.resolve() != (PROJECT / "assets").resolve():
        return data
    if "git" not in source:
        raise NccpError(f"{folder} is missing. Put the corpus there, or give --vars.data FOLDER")
    fetch(source, folder)
    return folder


def join_conllu(folder: Path, source: dict[str, Any], output: Path) -> None:
    """A corpus without trees keeps its files' comments, which have its paragraphs."""
    for part in ("train", "dev"):
        texts = [file.read_text(encoding="utf-8-sig").rstrip() for file in files_of(part, folder, source) or ()]
        with whole_or_nothing(output / f"{part}.conllu") as file:
            file.write("".join(f"{text}\n\n" for text in texts).encode())


def main(corpus: str, data: Path, output: Path) -> None:
    source = source_of(corpus)
    folder = find_corpus(corpus, data, source)
    for part in PARTS:
        check_output(output / f"{part}.txt", [folder])
    if source.get("conllu"):
        return join_conllu(folder, source, output)
    repair: Any = corpus if corpus in REPAIRS else None
    # All parts are read before any is written, so that a failure never leaves old and new ones side by side.
    parts = {}
    for part, trees in split_trees(folder, source, skip_malformed=bool(repair)).items():
        parts[part] = list(prepare(trees, repair=repair, traces="keep"))
        if not parts[part]:
            raise NccpError(f"{folder} has no trees for the {part} set of {corpus}")
    for part, own in parts.items():
        # Training has no use for what this format leaves out, such as names.
        count = write_trees(own, output / f"{part}.txt", format_for(own), losses=Counter())
        print(f"{part}: {count} trees")


if __name__ == "__main__":
    run(main)
