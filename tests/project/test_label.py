import label
from runs import fit

from spacy_nccp.training.distillation.lessons import read_lessons


def test_lessons_are_whole_distinct_sentences_of_a_usable_length(configure, tmp_path):
    fit(configure("gm", steps=1)).to_disk(tmp_path / "teacher")
    lines = ["Moreau et al. found no effect. Owls hunt.", "Owls hunt.", "very " * label.MAX_WORDS + "long"]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    label.main(tmp_path / "teacher", tmp_path / "lessons", [tmp_path / "text.txt"])
    lessons = list(read_lessons(tmp_path / "lessons"))
    assert sorted(" ".join(lesson.words) for lesson in lessons) == ["Moreau et al . found no effect .", "Owls hunt ."]
    assert all(len(lesson.vectors) == len(lesson.words) for lesson in lessons)
