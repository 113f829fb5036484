"""Holds a torch module inside a thinc model: updates it, moves it and saves it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import Lock
from typing import Any, Self

import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device, xp2torch
from torch import nn

from ..errors import NccpError
from ..nn.storage import dump_weights, load_weights
from .adam import apply_gradient

FORMAT_VERSION = 1

_DERIVING = Lock()


class ModuleShim(Shim):
    """The module is saved with its arguments, so saved bytes open whatever the config says.

    Unlike thinc's PyTorchShim it stores safetensors and honours parameter averaging.
    """

    def __init__(
        self,
        module_type: type[nn.Module],
        *,
        learn_rate_scale: float = 1.0,
        configured: Mapping[str, Any] | None = None,
    ) -> None:
        """configured: The arguments that the config asks for. Those of loaded bytes go before them."""
        super().__init__(None)
        self.configured = configured or {}
        self.module_type = module_type
        self.learn_rate_scale = learn_rate_scale
        self.trained = False
        self.compact = False
        # Both are made from the weights, and dropped when those change. Only what is fitted is saved.
        self.derived: dict[str, Any] = {}
        self.fitted: dict[str, Any] = {}

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> Any:
        if self._model is None:
            raise NccpError("The nccp model has no weights. Train it with `spacy train`, or load a trained pipeline")
        return self._model

    @property
    def device(self) -> torch.device:
        return next(self.module.parameters()).device

    def build(self, arguments: dict[str, Any], weights: Mapping[str, torch.Tensor] | None = None) -> None:
        module = self.module_type(**arguments)
        if weights is not None:
            module.load_state_dict(weights, assign=True)
        self._model, self.cfg = module.to(get_torch_default_device()), arguments
        self._weights_changed(trained=False)

    def _weights_changed(self, *, trained: bool) -> None:
        self.trained, self.compact, self.derived, self.fitted = trained, False, {}, {}

    def derive(self, name: str, make: Callable[[Any], Any]) -> Any:
        """What `make` gives for the module, kept until the weights change."""
        with _DERIVING:
            if name not in self.derived:
                self.derived[name] = make(self.module)
            return self.derived[name]

    def for_parsing(self) -> Any:
        """The module, on a CPU with its float products in ONNX Runtime."""
        if self.device.type != "cpu":
            return self.module
        # Imported here, so that spaCy's start does not wait for ONNX Runtime.
        from ..nn.runtime import with_runtime_products

        return self.derive("runtime", with_runtime_products)

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, parameter in self.module.named_parameters():
            if parameter.grad is not None:
                apply_gradient(optimizer, (self.id, name), parameter, self.learn_rate_scale)
                parameter.grad = None
                self._weights_changed(trained=True)

    @contextmanager
    def use_params(self, params: Mapping[tuple[int, str], Any]) -> Iterator[None]:
        own = {p: params[self.id, name] for name, p in self.module.named_parameters() if (self.id, name) in params}
        backup = {parameter: parameter.data for parameter in own}
        for parameter, array in own.items():
            parameter.data = xp2torch(array, device=parameter.device)
        self.derived = {}
        try:
            yield
        finally:
            for parameter, data in backup.items():
                parameter.data = data
            self.derived = {}

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.is_built:
            self.module.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_bytes(self) -> bytes:
        message: dict[str, Any] = {"version": FORMAT_VERSION}
        if self.is_built:
            message |= {"arguments": self.cfg, "weights": dump_weights(self.module.state_dict(), compact=self.compact)}
            message |= {"trained": self.trained, "compact": self.compact, "fitted": self.fitted}
        return srsly.msgpack_dumps(message)

    def from_bytes(self, data: bytes) -> Self:
        message = srsly.msgpack_loads(data)
        if message["version"] != FORMAT_VERSION:
            raise NccpError(f"The model has format version {message['version']}; upgrade spacy-nccp to load it")
        if "weights" in message:
            self.build(message["arguments"], load_weights(message["weights"]))
            self.trained, self.compact, self.fitted = message["trained"], message["compact"], message["fitted"]
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "derived": {}}
