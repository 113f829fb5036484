"""Score a pipeline on treebanks that follow the older Penn guidelines, as MCTB's domains do. They have no NML."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from running import run

from spacy_nccp import Tree, prepare, read_trees
from spacy_nccp.attributes.building import doc_from_words
from spacy_nccp.corpora.loading import load_pipeline
from spacy_nccp.trees.scoring import CONVENTIONS, Bracket, Tally, brackets, counted_words


def older_brackets(tree: Tree, gold: Tree) -> Counter[Bracket]:
    found = brackets(tree, counted_words(gold, CONVENTIONS["evalb"]))
    return Counter(bracket for bracket in found if bracket and bracket[0] != "NML")


def main(
    treebanks: list[Path], model: Annotated[Path | None, typer.Option(help="By default, the packaged model.")] = None
) -> None:
    nlp, _ = load_pipeline(model, discontinuous=False)
    for path in treebanks:
        trees, tally = list(prepare(read_trees(path))), Tally()
        for gold, doc in zip(trees, nlp.pipe(doc_from_words(nlp.vocab, tree.words) for tree in trees), strict=True):
            tally.add(older_brackets(gold, gold), older_brackets(doc._.parse[0], gold))
        print(f"{path.name}: F1 {tally.scores()['f1']:.1f}")


if __name__ == "__main__":
    run(main)
