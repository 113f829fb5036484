"""Lets an interrupted `spacy train` go on where it stopped.

spaCy's loop always starts at step 0. So the run is replayed: the loop draws the same batches and steps the same
schedules, while the component skips the work until the saved step. The result is that of an unbroken run.
"""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly
from thinc.api import Model, Optimizer

from ..errors import NccpError
from ..files import whole_or_nothing

FORMAT_VERSION = 1
SECONDS_PER_SAVE = 300


class Progress:
    """A file with the weights, the optimizer's state and the number of steps done."""

    def __init__(self, path: Path, model: Model, config: Mapping[str, Any]) -> None:
        if any(node.name.endswith("-listener") for node in model.walk()):
            raise NccpError("`progress` cannot save the component that nccp listens to. Embed the encoder instead")
        if config.get("training", {}).get("patience"):
            raise NccpError("`progress` needs `training.patience = 0`, since the replayed steps do not improve")
        self.path = path
        self.settings = {name: json.dumps(config.get(name), sort_keys=True) for name in _SECTIONS}
        self.step = 0
        self._saved: dict[str, Any] = {}
        self._saved_at = time.monotonic()
        if path.exists():
            self._saved = srsly.read_msgpack(path)  # type: ignore[assignment]
            if self._saved["version"] != FORMAT_VERSION:
                raise NccpError(f"{path} has format version {self._saved['version']}; upgrade spacy-nccp to go on")
            if changed := [name for name in _SECTIONS if self._saved["settings"][name] != self.settings[name]]:
                raise NccpError(f"{path} is from a run with other settings in [{changed[0]}]. Delete it to start anew")
            model.from_bytes(self._saved.pop("model"))

    @property
    def is_replaying(self) -> bool:
        return bool(self._saved)

    def after_step(self, model: Model, optimizer: Optimizer) -> None:
        self.step += 1
        # Layers have other ids in each process.
        ids = [one for node in model.walk() for one in (node.id, *(shim.id for shim in node.shims))]
        tables = {name: table for name in _TABLES if (table := getattr(optimizer, name)) is not None}
        if self.step == self._saved.get("step"):
            for name, number, parameter, value in self._saved["optimizer"]:
                tables[name][ids[number], parameter] = value if name == "nr_update" else model.ops.asarray(value).copy()
            self._saved = {}
        elif not self._saved and time.monotonic() - self._saved_at >= SECONDS_PER_SAVE:
            state = [
                (name, ids.index(owner), parameter, value if name == "nr_update" else model.ops.to_numpy(value))
                for name, table in tables.items()
                for (owner, parameter), value in table.items()
                if owner in ids
            ]
            saved = {"version": FORMAT_VERSION, "settings": self.settings, "step": self.step, "optimizer": state}
            with whole_or_nothing(self.path) as file:
                file.write(srsly.msgpack_dumps(saved | {"model": model.to_bytes()}))
            self._saved_at = time.monotonic()


_SECTIONS = ("paths", "system", "components", "corpora", "training")
_TABLES = ("mom1", "mom2", "averages", "nr_update")
