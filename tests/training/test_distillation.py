import pytest
import spacy
from runs import fit, parsed
from samples import CONTINUOUS, CROSSING, TRACED, read

from spacy_nccp import NccpError
from spacy_nccp.training.distillation import lessons

QUESTION = "(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB say) (NP (-NONE- *T*-1)))) (. ?))"
TREEBANK = CONTINUOUS + QUESTION * 3
TREES = read(CONTINUOUS)
SENTENCES = [tree.words for tree in [*TREES, read(CROSSING)[0]]]


def teach(configure, tmp_path, steps):
    (tmp_path / "extra.txt").write_text(TRACED["passive"])
    teacher = fit(configure("accurate", TREEBANK, steps, **{"paths.extra": str(tmp_path / "extra.txt")}))
    model = teacher.get_pipe("nccp").model
    assert list(lessons.write_lessons(model, SENTENCES * 2, tmp_path / "lessons")) == [12]
    return model


@pytest.fixture
def taught(configure, tmp_path):
    return teach(configure, tmp_path, 2)


def test_a_student_learns_its_schemes_from_lessons_alone(configure, tmp_path, subtests):
    teach(configure, tmp_path, 160)
    for options in ({"own_plies": 0.5, "temperature": 2.0}, {"temperature": 0.0}):
        with subtests.test(**options):
            more = {f"initialize.components.nccp.teacher.{name}": value for name, value in options.items()}
            more |= {"paths.lessons": str(tmp_path / "lessons"), "corpora.train.gold_share": 0.0}
            fit(configure("packaged", TREEBANK, 150, **more), tmp_path)
            student = spacy.load(tmp_path / "model-last")
            assert parsed(student, TREES) == list(map(str, TREES))
            assert student.get_pipe("nccp").schemes.names == ["continuous", "discontinuous", "graph"]
            student.get_pipe("nccp").discontinuous = True
            assert parsed(student, read(CROSSING)[:1]) == [str(read(CROSSING)[0])]


def test_labelling_goes_on_and_refuses_a_mix(taught, configure, tmp_path, monkeypatch):
    folder = tmp_path / "lessons"
    monkeypatch.setattr(lessons, "SENTENCES_PER_FILE", 12)
    (folder / "00000.npy").write_text("kept")
    assert list(lessons.write_lessons(taught, SENTENCES * 3, folder)) == [12, 18]
    assert (folder / "00000.npy").read_text() == "kept"
    with pytest.raises(NccpError, match="other text"):
        list(lessons.write_lessons(taught, SENTENCES, folder))
    with pytest.raises(NccpError, match="its width, 48"):
        fit(configure("packaged", **{"paths.lessons": str(folder), "components.nccp.model.width": 32}))


def test_interrupted_lessons_are_refused_until_they_are_finished(taught, configure, tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "SENTENCES_PER_FILE", 4)
    config = configure("packaged", steps=1, **{"paths.lessons": str(tmp_path / "some")})
    assert next(lessons.write_lessons(taught, SENTENCES, tmp_path / "some")) == 4
    with pytest.raises(NccpError, match="only some of its lessons"):
        fit(config)
    assert list(lessons.write_lessons(taught, SENTENCES, tmp_path / "some")) == [4, 6]
    assert fit(config)("Owls hunt.")._.parse
