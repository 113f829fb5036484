"""The thesis's second stage: Optuna trains on from a saved pipeline, over loss weights, rate and augmentation.

The study is kept in the output folder, so running this again goes on until there are enough trials.
"""

import io
from functools import partial
from pathlib import Path
from typing import Any

import optuna
import spacy
from running import run
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config
from thinc.api import Config

from spacy_nccp.decoders.protocol import LABEL, TAG
from spacy_nccp.files import whole_or_nothing
from spacy_nccp.plies import SYSTEMS

# The range of each system's option that varies the gold plies or the extra losses.
AUGMENTATION = {
    "balance": (0.0, 0.5),
    "empty_rate": (0.0, 0.4),
    "right_chance": (0.0, 1.0),
    "alpha_left": (0.1, 3.0),
    "alpha_right": (0.1, 3.0),
    "in_ply_rate": (0.0, 0.5),
    "inter_ply_rate": (0.0, 1.0),
}


def configure(model: Path, paths: dict[str, str], steps: int, trial: Any) -> Config:
    config = load_config(model / "config.cfg")
    config["paths"].update(paths)
    parser, training = config["components"]["nccp"], config["training"]
    system = parser["model"].get("system", {})
    signals = SYSTEMS[system["@misc"].split(".")[1]].signals if system else ("margin",)
    weights = {name: trial.suggest_float(f"weight of {name}", 0.05, 1.0) for name in (TAG, LABEL, *signals)}
    parser["loss_weights"] = parser.get("loss_weights", {}) | weights
    options = [name for name in AUGMENTATION if name in system]
    system.update({name: trial.suggest_float(name, *AUGMENTATION[name]) for name in options})
    training.update(max_steps=steps, eval_frequency=steps, patience=0)
    training["optimizer"]["learn_rate"] = {
        "@schedules": "warmup_linear.v1",
        "initial_rate": trial.suggest_float("learning rate", 3e-6, 3e-4, log=True),
        "warmup_steps": steps // 10,
        "total_steps": steps,
    }
    start = config["initialize"]["components"].setdefault("nccp", {})
    start.update(checkpoint=str(model.absolute()), progress=None, inner_width=None)
    # A shared transformer is a component of its own, and goes on from its trained weights too.
    for name in set(config["nlp"]["pipeline"]) - {"nccp"}:
        config["components"][name] = {"source": str(model.absolute())}
    return config


def score(make_config: Any, trial: optuna.Trial) -> float:
    nlp, _ = train(init_nlp(make_config(trial)), stdout=io.StringIO())
    weights, found = nlp.config["training"]["score_weights"], nlp.meta["performance"]
    return sum(weight * found[name] for name, weight in weights.items() if weight)


def main(
    model: Path, train: Path, dev: Path, output: Path, trials: int = 20, steps: int = 300, gpu_id: int = -1
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    output.mkdir(parents=True, exist_ok=True)
    make_config = partial(configure, model, {"train": str(train.absolute()), "dev": str(dev.absolute())}, steps)
    storage = f"sqlite:///{output / 'study.db'}"
    study = optuna.create_study(storage=storage, study_name="nccp", direction="maximize", load_if_exists=True)
    study.sampler = optuna.samplers.TPESampler(seed=len(study.trials))
    done = len(study.get_trials(states=[optuna.trial.TrialState.COMPLETE]))
    study.optimize(partial(score, make_config), n_trials=max(0, trials - done))
    with whole_or_nothing(output / "best.cfg") as file:
        file.write(make_config(optuna.trial.FixedTrial(study.best_params)).to_bytes(interpolate=False))
    print(f"Best of {len(study.trials)} trials: {100 * study.best_value:.2f}, in {output / 'best.cfg'}")


if __name__ == "__main__":
    run(main)
