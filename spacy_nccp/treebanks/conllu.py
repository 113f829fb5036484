"""Unlabelled dependencies as CoNLL-U."""

import re
from collections.abc import Iterable, Iterator

from ..trees import Tree
from ..trees.graphs import unshared
from ..trees.heads import dependencies


def write(trees: Iterable[Tree]) -> Iterator[str]:
    for number, tree in enumerate(map(unshared, trees), 1):
        lines = [
            f"# sent_id = {_field(tree.name) if tree.name else number}",
            f"# text = {_field(' '.join(tree.words))}",
        ]
        for i, head in enumerate(dependencies(tree)):
            lemma, relation = tree.lemmas[i] if tree.lemmas else "", "root" if head < 0 else "dep"
            fields = (str(i + 1), tree.words[i], lemma, "", tree.tags[i], "", str(head + 1), relation, "", "")
            lines.append("\t".join(map(_field, fields)))
        yield "\n".join(lines) + "\n\n"


def _field(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip() or "_"
