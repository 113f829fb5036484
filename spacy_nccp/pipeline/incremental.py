"""Syntax codes word by word, and trees from codes alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from thinc.api import Model

from ..errors import NccpError
from ..nn.chart import parse_codes
from ..plies.constraints import Request
from ..trees import Tree
from .encoders import CAUSAL_NAME, shim_of


def tree_from_codes(model: Model, request: Request, codes: Sequence[int], words: Sequence[str] | None) -> Tree:
    n_codes = _coder(model).n_codes
    if not len(codes) or not all(isinstance(code, int | np.integer) and 0 <= code < n_codes for code in codes):
        raise NccpError(f"A tree needs one or more codes, each from 0 to {n_codes - 1}")
    words = [str(code) for code in codes] if words is None else words
    if len(words) != len(codes):
        raise NccpError(f"There are {len(words)} words for {len(codes)} codes")
    shim = shim_of(model)
    with torch.inference_mode():
        return parse_codes(shim.module, np.array(codes), [words], [request], shim.fitted.get("calibration"))[0]


class CodeStream:
    """One sentence, read a word at a time. The encoder's cache spares it reading the earlier words again."""

    def __init__(self, model: Model, request: Request) -> None:
        self._coder = _coder(model)
        if model.layers[0].name != CAUSAL_NAME:
            raise NccpError("Only nccp.CausalEncoder.v1 can read a word at a time")
        self._model, self._request = model, request
        self._cache: Any = None
        self.words: list[str] = []
        self.codes: list[int] = []

    def feed(self, word: str) -> int:
        """RETURNS (int): The word's code, which no later word changes."""
        if not word.strip():
            raise NccpError("White space is no word, and has no code")
        with torch.inference_mode():
            vector, self._cache = shim_of(self._model.layers[0]).module.step(word, self._cache)
            self.codes.append(int(self._coder.encode(shim_of(self._model).module.project(vector))[0]))
        self.words.append(word)
        return self.codes[-1]

    def tree(self) -> Tree:
        """The tree of the words so far, taken as a whole sentence."""
        return tree_from_codes(self._model, self._request, self.codes, self.words)


def _coder(model: Model) -> Any:
    coder = getattr(shim_of(model).module, "coder", None)
    if coder is None:
        raise NccpError("The model has no codes. Train one with configs/incremental.cfg")
    return coder
