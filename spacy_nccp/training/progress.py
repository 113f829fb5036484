"""Lets an interrupted `spacy train` go on where it stopped.

spaCy's loop always starts at step 0, and first deletes `model-best`. So the run is replayed: the loop draws the same
batches and steps the same schedules, while the component skips the work and repeats its earlier scores. Meanwhile
it holds the best weights so far, which the loop thus saves again. The result is that of an unbroken run.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any
from zlib import crc32

import numpy as np
import srsly
from spacy.language import Language
from spacy.training import Example
from thinc.api import Optimizer

from ..attributes.store import placed_trees
from ..errors import DamagedError, NccpError
from ..files import whole_or_nothing
from ..layers.parser import ParserLayer
from ..layers.tok2vec import listens
from ..sealing import seal, unseal

FORMAT_VERSION = 2
SECONDS_PER_SAVE = 300
SLOW_SAVE_SECONDS = 5  # a large model's save takes longer, and is made that much less often

_SECTIONS = ("paths", "system", "components", "corpora", "training")
_TABLES = ("mom1", "mom2", "averages", "nr_update")


@dataclass
class _State:
    """What the file holds. Version 1 had only the first four.

    optimizer: A row for each entry of its tables: the table, the number of the layer, the parameter and the value.
    data, batches: Checksums of the examples at initialisation, and of each batch.
    evaluations: For each, a checksum of its examples and the scores.
    """

    settings: dict[str, str]
    step: int = 0
    model: bytes = b""
    optimizer: list[Any] = field(default_factory=list)
    data: int | None = None
    batches: list[int] = field(default_factory=list)
    evaluations: list[Any] = field(default_factory=list)
    best_model: bytes = b""
    best_score: float = -np.inf


class Progress:
    """A run's state, which is saved to a file now and then."""

    def __init__(self, path: Path, layer: ParserLayer, nlp: Language | None, examples: Iterable[Example]) -> None:
        if listens(layer):
            raise NccpError("`progress` cannot save the component that nccp listens to. Embed the encoder instead")
        self._path, self._layer, self._nlp = path, layer, nlp
        config: Mapping[str, Any] = nlp.config if nlp else {}
        settings = {name: json.dumps(config.get(name), sort_keys=True) for name in _SECTIONS}
        self._now = _State(settings, data=_checksum(examples))
        self._saved: _State | None = self._read() if path.exists() else None
        self._evaluated_model = b""
        self._next_save = monotonic() + SECONDS_PER_SAVE

    def _read(self) -> _State:
        try:
            fields = srsly.msgpack_loads(unseal(self._path.read_bytes(), FORMAT_VERSION).content)
            saved = _State(**{name: value for name, value in fields.items() if name != "version"})
        except (DamagedError, TypeError) as cause:
            raise DamagedError(f"{self._path} is damaged: {cause}. Delete it to start anew") from None
        for name in _SECTIONS:
            if not _agree(json.loads(saved.settings[name]), json.loads(self._now.settings[name])):
                raise self._mismatch(f"other settings in [{name}]")
        if saved.data not in (None, self._now.data):
            raise self._mismatch("other training data")
        if not self._layer.from_bytes(saved.model).has_finite_weights():
            raise self._mismatch("weights that are not numbers")
        self._layer.from_bytes(saved.best_model or saved.model)
        return saved

    def _mismatch(self, what: str) -> NccpError:
        return NccpError(f"{self._path} is from a run with {what}. Delete it to start anew")

    def is_done(self, examples: Iterable[Example]) -> bool:
        """Call this with each batch. RETURNS (bool): Whether the saved run has already learned from it."""
        self._keep_if_best()
        number = len(self._now.batches)
        self._now.batches.append(_checksum(examples))
        if self._saved and self._saved.batches and self._saved.batches[number : number + 1] != self._now.batches[-1:]:
            raise self._mismatch("other training data")
        return self._saved is not None

    def after_evaluation(self, examples: Iterable[Example], scores: dict[str, Any]) -> dict[str, Any]:
        """RETURNS: The scores to report, which in a replay are those that the run had at this step."""
        number, checksum = len(self._now.evaluations), _checksum(examples)
        if self._saved and number < len(self._saved.evaluations):
            saved_checksum, scores = self._saved.evaluations[number]
            if saved_checksum != checksum:
                raise self._mismatch("other development data")
        else:
            self._evaluated_model = self._layer.to_bytes()
        self._now.evaluations.append((checksum, scores))
        return scores

    def _keep_if_best(self) -> None:
        """spaCy has by now put the last evaluation's scores, with those of other components, in the meta."""
        if self._evaluated_model and self._nlp:
            weights, performance = self._nlp.config["training"]["score_weights"], self._nlp.meta.get("performance", {})
            score = sum(weight * (performance.get(name) or 0) for name, weight in weights.items() if weight)
            if score >= self._now.best_score:
                self._now.best_model, self._now.best_score = self._evaluated_model, score
        self._evaluated_model = b""

    def after_step(self, optimizer: Optimizer) -> None:
        """Call this after each update of the weights."""
        self._now.step += 1
        if self._saved and self._now.step == self._saved.step:
            self._take_up(self._saved, optimizer)
            self._saved = None
        elif not self._saved and (start := monotonic()) >= self._next_save:
            self._save(optimizer)
            end = monotonic()
            self._next_save = end + SECONDS_PER_SAVE * max(1, (end - start) / SLOW_SAVE_SECONDS)

    def _layer_ids(self) -> list[int]:
        """The optimizer knows layers by ids, which differ in each process."""
        return [one for node in self._layer.walk() for one in (node.id, *(shim.id for shim in node.shims))]

    def _take_up(self, saved: _State, optimizer: Optimizer) -> None:
        self._layer.from_bytes(saved.model)
        ids = self._layer_ids()
        for table, number, parameter, value in saved.optimizer:
            restored = value if table == "nr_update" else self._layer.ops.asarray(value).copy()
            getattr(optimizer, table)[ids[number], parameter] = restored
        if saved.best_model:
            self._now.best_model, self._now.best_score = saved.best_model, saved.best_score

    def _save(self, optimizer: Optimizer) -> None:
        if not self._layer.has_finite_weights():
            raise NccpError("The weights are not numbers, so training stops here. Try a lower learning rate")
        ids = self._layer_ids()
        rows = [
            (table, ids.index(owner), parameter, value if table == "nr_update" else self._layer.ops.to_numpy(value))
            for table in _TABLES
            for (owner, parameter), value in (getattr(optimizer, table) or {}).items()
            if owner in ids
        ]
        fields = vars(self._now) | {"model": self._layer.to_bytes(), "optimizer": rows}
        with whole_or_nothing(self._path) as file:
            file.write(seal(srsly.msgpack_dumps(fields), FORMAT_VERSION))


def _agree(saved: Any, current: Any) -> bool:
    """A later release may fill a config with further settings. Those that a user adds have no default to fill."""
    if not (isinstance(saved, dict) and isinstance(current, dict) and saved):
        return saved == current
    if saved.get("loss_weights") != current.get("loss_weights"):
        return False
    return all(name in current and _agree(value, current[name]) for name, value in saved.items())


def _checksum(examples: Iterable[Example]) -> int:
    total = 0
    for reference in (example.reference for example in examples):
        total = crc32(reference.to_array("ORTH").tobytes(), total)
        for placed in placed_trees(reference):
            total = crc32(repr(placed.packed).encode(), total)
        for value in reference.user_data.values():
            if isinstance(value, np.ndarray):
                total = crc32(value.tobytes(), total)
    return total
