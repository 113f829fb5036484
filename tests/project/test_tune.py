import runpy

import pytest
from runs import fit
from spacy.util import load_config


@pytest.mark.parametrize("name", ["dm", "cb"])
def test_tuning_resumes_and_writes_a_config_that_trains(name, configure, repository, tmp_path, capsys):
    fit(configure(name, steps=60), tmp_path)
    tune = runpy.run_path(str(repository / "project" / "scripts" / "tune.py"))["main"]
    for trials in (1, 2):
        tune(tmp_path / "model-last", tmp_path / "trees.txt", tmp_path / "trees.txt", tmp_path / "tuned", trials, 2)
    assert "Best of 2 trials" in capsys.readouterr().out
    best = load_config(tmp_path / "tuned" / "best.cfg")
    nlp = fit(best)
    assert nlp.meta["performance"]["const_f"] > 0.9
    rate = best["components"]["nccp"]["model"]["system"]["empty_rate"]
    assert nlp.get_pipe("nccp").model.shims[0].module.system.empty_rate == rate not in (0, 0.05)
