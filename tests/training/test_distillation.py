from copy import deepcopy
from itertools import takewhile

import pytest
import spacy
from runs import examples_of, fit, parsed
from samples import CONTINUOUS, CROSSING, TRACED, read
from spacy.training.initialize import init_nlp
from thinc.api import Adam

from spacy_nccp import NccpError
from spacy_nccp.training.distillation import lessons

QUESTION = "(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB say) (NP (-NONE- *T*-1)))) (. ?))"
TREEBANK = CONTINUOUS + QUESTION * 3
TREES = read(CONTINUOUS)
SENTENCES = [tree.words for tree in [*TREES, read(CROSSING)[0]]]


def is_vectors_only(example):
    return lessons.VECTORS_ONLY_KEY in example.reference.user_data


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
            more |= {"corpora.train.vector_share": 0.0}
            fit(configure("packaged", TREEBANK, 150, **more), tmp_path)
            student = spacy.load(tmp_path / "model-last")
            assert parsed(student, TREES) == list(map(str, TREES))
            assert student.get_pipe("nccp").schemes.names == ["continuous", "discontinuous", "graph"]
            student.get_pipe("nccp").discontinuous = True
            assert parsed(student, read(CROSSING)[:1]) == [str(read(CROSSING)[0])]


@pytest.mark.parametrize("steps", [4, 8])
def test_the_first_share_of_a_run_of_any_length_has_vectors_alone(taught, configure, tmp_path, steps):
    options = {"paths.lessons": str(tmp_path / "lessons"), "training.batcher.size": 10}
    examples = examples_of(init_nlp(configure("packaged", steps=steps, **options)))
    first = list(takewhile(is_vectors_only, examples))
    assert sum(map(len, first[:-1])) < 0.4 * steps * 10 <= sum(map(len, first))
    assert not any(map(is_vectors_only, examples[len(first) :]))


def test_vectors_alone_teach_the_encoder_and_leave_the_plies_alone(taught, configure, tmp_path):
    nlp = init_nlp(configure("packaged", steps=1000, **{"paths.lessons": str(tmp_path / "lessons")}))
    decoder, examples, optimizer = nlp.get_pipe("nccp").model.decoder, examples_of(nlp), Adam(2e-3)
    before = deepcopy(decoder.context.state_dict())
    losses = [nlp.update(examples, sgd=optimizer)["nccp"] for _ in range(30)]
    assert losses[-1] < losses[0] / 2
    assert all(weights.equal(before[name]) for name, weights in decoder.context.state_dict().items())


@pytest.mark.parametrize(("setting", "value"), [("corpora.train.vector_share", 1.0), ("training.max_steps", 0)])
def test_a_share_that_cannot_end_is_refused(configure, setting, value):
    with pytest.raises(NccpError, match="vector_share"):
        init_nlp(configure("packaged", **{setting: value}))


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
