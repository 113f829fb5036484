import label
from runs import fit

from spacy_nccp import read_trees
from spacy_nccp.training.distillation.lessons import read_lessons


def test_lessons_are_whole_distinct_sentences_of_a_usable_length(configure, tmp_path):
    fit(configure("gm", steps=1)).to_disk(tmp_path / "teacher")
    lines = ["Moreau et al. found no effect. Owls hunt.", "Owls hunt.", "very " * label.MAX_WORDS + "long"]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    label.main(tmp_path / "teacher", tmp_path / "lessons", [tmp_path / "text.txt"])
    lessons = list(read_lessons(tmp_path / "lessons"))
    assert sorted(" ".join(lesson.words) for lesson in lessons) == ["Moreau et al . found no effect .", "Owls hunt ."]
    assert all(len(lesson.vectors) == len(lesson.words) for lesson in lessons)


def test_the_students_trees_are_the_given_ones_and_made_imperatives(nlp, tmp_path):
    nlp.to_disk(tmp_path / "teacher")
    given = "(S (NP-SBJ (-NONE- *PRO*)) (VP (VB Go)))"
    (tmp_path / "train.mrg").write_text(given)
    (tmp_path / "text.txt").write_text(
        "I read the label.\nIt has a label.\nI tore its label.\nWe must label jars carefully."
    )
    arguments = [tmp_path / "teacher", tmp_path / "lessons", [tmp_path / "text.txt"], [tmp_path / "train.mrg"]]
    label.main(*arguments, gold=tmp_path / "gold.mrg")
    first, made = read_trees(tmp_path / "gold.mrg")
    assert (str(first), made.words[:3]) == (given, ("Label", "jars", "carefully"))
