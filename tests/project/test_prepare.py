import runpy

import pytest
from samples import tree

from spacy_nccp import NccpError, read_trees, write_trees


@pytest.fixture
def prepare(repository, tmp_path):
    def prepare(corpus):
        runpy.run_path(repository / "project/scripts/prepare.py")["main"](corpus, tmp_path / "data", tmp_path / "out")
        return [
            [one.words[0] for one in read_trees(tmp_path / "out" / f"{part}.txt")] for part in ("train", "dev", "test")
        ]

    return prepare


@pytest.mark.parametrize(
    ("corpus", "names"),
    [
        ("ptb", ["02/wsj_0200.mrg", "22/WSJ_2201.MRG", "23/wsj_2399.mrg", "24/wsj_2400.mrg"]),
        ("ctb", ["chtb_0440.nw", "chtb_301.fid", "chtb_300.fid", "chtb_400.fid"]),
        ("masc", ["a/110CYL067.mrg", "b/110CYL072.mrg", "a/110CYL070.mrg", "a/wsj_0006.mrg"]),
        ("mine", ["train/a.mrg", "dev.mrg", "test.mrg", "other.mrg"]),
    ],
)
def test_files_are_split(prepare, tmp_path, corpus, names):
    for name, word in zip(names, "abcd", strict=True):
        write_trees([tree(f"(NP (NN {word}))")], tmp_path / "data" / corpus / name)
    assert prepare(corpus) == [["a"], ["b"], ["c"]]


def test_tiger_is_split_by_sentence_number(prepare, tmp_path):
    trees = [tree(f"((NP (NN {number})) (ID s{number}))") for number in (40474, 40475, 45475)]
    write_trees(trees, tmp_path / "data/tiger/tiger.xml")
    assert prepare("tiger") == [["40474"], ["40475"], ["45475"]]


def test_a_missing_corpus_is_named(prepare):
    with pytest.raises(NccpError, match="masc is missing"):
        prepare("masc")
