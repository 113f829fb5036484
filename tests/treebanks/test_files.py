import pytest
from samples import CONTINUOUS, CROSSING, read

from spacy_nccp import TreebankError, read_trees, write_trees


def test_a_folder_is_read_in_order_without_its_notes(tmp_path):
    (tmp_path / "part").mkdir()
    for name, text in {
        "10.mrg": "(X (N ten))",
        "09.MRG": "(X (N nine))",
        "part/a": "(X (N a))",
        "empty.mrg": "",
    }.items():
        (tmp_path / name).write_text(text)
    for name in ("README.txt", ".hidden.mrg", "list.tsv"):
        (tmp_path / name).write_text("no tree")
    with pytest.warns(UserWarning, match="list.tsv is skipped"):
        assert [tree.words[0] for tree in read_trees(tmp_path)] == ["nine", "ten", "a"]


def test_a_broken_treebank_file_in_a_folder_is_not_skipped(tmp_path):
    (tmp_path / "a.mrg").write_text("no tree")
    with pytest.raises(TreebankError, match="a.mrg, line 1"):
        list(read_trees(tmp_path))


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "out.mrg").write_text("before")
    with pytest.raises(TreebankError, match="tree 6: it has crossing phrases"):
        write_trees(read(CONTINUOUS + CROSSING), tmp_path / "out.mrg")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.mrg", "before")]


def test_a_file_can_be_converted_onto_itself(tmp_path):
    (tmp_path / "t").write_text(CONTINUOUS)
    assert write_trees(read_trees(tmp_path / "t"), tmp_path / "t", "json") == 5
    assert list(read_trees(tmp_path / "t")) == read(CONTINUOUS)
