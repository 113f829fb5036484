"""Interrupted runs."""

import pytest
import spacy
import srsly
from runs import fit
from samples import CONTINUOUS, CROSSING

from spacy_nccp import NccpError
from spacy_nccp.pipeline.component import ConstituencyParser
from spacy_nccp.training.step import Step


@pytest.fixture
def resumable(configure, tmp_path, monkeypatch):
    """Gives a config whose run saves its progress at every step."""
    monkeypatch.setattr("spacy_nccp.training.progress.SECONDS_PER_SAVE", 0)
    (tmp_path / "out").mkdir()
    usual = {"paths.progress": str(tmp_path / "progress"), "training.dropout": 0.1, "training.batcher.size": 10}
    return lambda name="dm", text=CONTINUOUS, steps=12, **more: configure(name, text, steps, **(usual | more))


@pytest.fixture
def steps(monkeypatch):
    """The steps that are really taken. The eighth is interrupted, once `steps.interrupts` is set."""

    class Steps(list):
        interrupts = False

    taken, run = Steps(), Step.run

    def counted(*arguments):
        taken.append(None)
        if taken.interrupts and len(taken) == 8:
            raise KeyboardInterrupt
        return run(*arguments)

    monkeypatch.setattr(Step, "run", counted)
    return taken


def interrupt(config, steps, output=None):
    steps.clear()
    steps.interrupts = True
    with pytest.raises(KeyboardInterrupt):
        fit(config, output)


def weights(folder):
    return (folder / "nccp" / "model").read_bytes()


@pytest.mark.parametrize("name", ["dm", "cb_static"])
def test_a_resumed_run_ends_as_an_unbroken_one(name, resumable, steps, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_nccp.layers.parser.available_threads", lambda: 3)
    monkeypatch.setattr("spacy_nccp.training.step.MIN_TOKENS_PER_SHARD", 1)
    config = resumable(name, **{"training.batcher.size": 20})
    unbroken = fit(config).get_pipe("nccp").model.to_bytes()
    (tmp_path / "progress").unlink()
    interrupt(config, steps)
    assert fit(config).get_pipe("nccp").model.to_bytes() == unbroken
    assert len(steps) == 13 + 1


@pytest.mark.parametrize(("seconds_to_save", "saved_steps"), [(1, [3, 6, 9, 12]), (10, [3, 9])])
def test_slow_saves_are_made_less_often(seconds_to_save, saved_steps, resumable, steps, monkeypatch):
    saves = []
    monkeypatch.setattr("spacy_nccp.training.progress.SECONDS_PER_SAVE", 300)
    monkeypatch.setattr(
        "spacy_nccp.training.progress.monotonic", lambda: 100 * len(steps) + seconds_to_save * len(saves)
    )
    monkeypatch.setattr("spacy_nccp.training.progress.Progress._save", lambda *_: saves.append(len(steps)))
    fit(resumable())
    assert saves == saved_steps


def test_resuming_keeps_a_better_earlier_model_as_the_best(resumable, steps, tmp_path):
    def scorer(examples, **_):
        """The third evaluation of a run is its best."""
        n_steps = len(steps) - (steps.interrupts and len(steps) >= 8)
        return {"const_f": 1.0 if n_steps == 5 else 0.1}

    spacy.registry.scorers.register("test.scorer.v1", func=lambda: scorer)
    config = resumable(**{"training.eval_frequency": 2, "components.nccp.scorer": {"@scorers": "test.scorer.v1"}})
    out = tmp_path / "out"
    interrupt(config, steps, out)
    best = weights(out / "model-best")
    assert best != weights(out / "model-last")
    fit(config, out)
    assert weights(out / "model-best") == best
    assert srsly.read_json(out / "model-best" / "meta.json")["performance"]["const_f"] == 1


def test_progress_from_another_run_is_refused_before_anything_is_overwritten(resumable, steps, tmp_path):
    out = tmp_path / "out"
    interrupt(resumable(), steps, out)
    last = weights(out / "model-last")
    for text in (
        CONTINUOUS + CROSSING,
        CONTINUOUS.replace("Snow", "Rain"),
        CONTINUOUS.replace("(NP (NN S", "(VP (NN S"),
    ):
        with pytest.raises(NccpError, match="other training data"):
            fit(resumable(text=text), out)
    with pytest.raises(NccpError, match=r"other settings in \[training\]"):
        fit(resumable(steps=20), out)
    (tmp_path / "progress").write_bytes((tmp_path / "progress").read_bytes()[:5000])
    with pytest.raises(NccpError, match="progress is damaged"):
        fit(resumable(), out)
    assert weights(out / "model-last") == last


def test_training_stops_at_the_first_loss_that_is_no_number(resumable, tmp_path, monkeypatch):
    finish, n_steps = ConstituencyParser.finish_update, []

    def poison_the_fourth(parser, optimizer):
        finish(parser, optimizer)
        n_steps.append(None)
        if len(n_steps) == 3:
            parser.loss_weights = {"label": 1e39}  # more than a float holds

    monkeypatch.setattr(ConstituencyParser, "finish_update", poison_the_fourth)
    with pytest.raises(NccpError, match="loss is not a number"):
        fit(resumable(), tmp_path / "out")
    assert len(n_steps) == 3
    assert spacy.load(tmp_path / "out" / "model-last").get_pipe("nccp").model.has_finite_weights()
    assert fit(resumable()).get_pipe("nccp").model.has_finite_weights()
