"""The parser as a thinc layer over any word encoder."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch

from ..errors import NccpError
from ..nn.losses import Scored, score_gold
from ..nn.network import PlyNetwork
from ..nn.noise import training
from ..nn.parsing import parse
from ..nn.threads import available_threads, map_in_threads
from ..plies import CM, SYSTEMS, System
from ..plies.constraints import Request
from ..plies.gold import Gold
from ..plies.ply import Ints
from ..plies.schemes import Schemes
from ..trees import Tree
from .encoders import ENCODER_NAME, Text, build_encoder, check_seen, shim_of, with_words
from .shim import ModuleShim

PACKAGED_MODEL = Path(__file__).parent.parent / "models" / "en" / "model"

WORDS_PER_CHUNK = 4096  # fewer leave the ply loop to Python's overhead; more fall out of the cache
MIN_WORDS_PER_CHUNK = 512
MIN_WORDS_PER_THREAD = 64

for _name, _system in SYSTEMS.items():
    registry.misc.register(f"nccp.{_name}.v1", func=_system)


@dataclass(frozen=True)
class Batch:
    """The model's input. With `gold` it scores the gold plies; without, it parses as `requests` ask."""

    text: Text
    requests: Sequence[Request]
    gold: Gold | None = None


@dataclass(frozen=True)
class Output:
    trees: list[Tree] = field(default_factory=list)
    scored: dict[str, Scored] = field(default_factory=dict)


Gradients = dict[str, torch.Tensor]  # of the logits in `Output.scored`


@registry.architectures("nccp.Parser.v1")
def build_parser(
    tok2vec: Model,
    system: System,
    width: int = 256,
    context: Literal["attention", "lstm"] = "attention",
    context_width: int = 128,
    composition: Literal["softmax", "gate"] = "softmax",
    learn_rate_scale: float = 1.0,
) -> Model:
    """A ply parser.

    tok2vec (Model): nccp.Encoder.v1, or any layer from Docs to token vectors, such as a listener.
    system (System): nccp.CB.v1, nccp.CM.v1, nccp.DB.v1 or nccp.DM.v1.
    width (int): Of the vectors that are composed.
    context (str): What looks along each ply: convolution and attention, or the thesis's BiLSTM.
    context_width (int): Of its states.
    composition (str): Children's weights come from the context (softmax) or from their own vectors (gate).
    learn_rate_scale (float): Multiplies the optimizer's rate for all above the encoder.
    """
    if context_width % 2:
        raise NccpError(f"`context_width` must be even, not {context_width}")
    arguments = {
        "width": width,
        "context": context,
        "context_width": context_width,
        "composition": composition,
        "system": type(system).__name__,
        "system_options": asdict(system),
    }
    return Model(
        "nccp-parser",
        _forward,
        init=partial(_init, arguments),
        layers=[tok2vec if tok2vec.name == ENCODER_NAME else with_words(tok2vec)],
        shims=[ModuleShim(PlyNetwork, learn_rate_scale=learn_rate_scale)],
        refs={"tok2vec": tok2vec},
        attrs={"dropout_rate": 0.0},
    )


@registry.architectures("nccp.Packaged.v1")
def build_packaged() -> Model:
    """The English model in the wheel. Initialising leaves its weights alone, so it can be fine-tuned."""
    model = build_parser(build_encoder(""), CM()).from_disk(PACKAGED_MODEL)
    model.init = _keep_weights
    return model


def _keep_weights(model: Model, X: Any = None, Y: Any = None) -> None:
    pass


def _init(arguments: dict[str, Any], model: Model, X: Text | None = None, Y: Schemes | None = None) -> None:
    if X is None or not Y:
        raise NccpError(
            "nccp found no trees in the training examples. Read them with nccp.Corpus.v1, "
            "or save Docs in a DocBin with store_user_data=True"
        )
    encoder = model.layers[0].initialize(X=X)
    first = X.sentences[0]
    input_width = encoder.predict(Text([first.doc], [first])).shape[1]
    shim_of(model).build({**arguments, "input_width": input_width, "schemes": [tuple(scheme) for scheme in Y]})


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Output, Callable[[Gradients], Batch]]:
    if batch.gold is None:
        return Output(trees=_parse_all(model, batch)), lambda _: batch
    shim, encoder = shim_of(model), model.layers[0]
    array, backprop_encoder = encoder(batch.text, is_train)
    check_seen(encoder, batch.text, array)
    vectors = xp2torch(array, requires_grad=True, device=shim.device)
    schemes = np.array([request.scheme for request in batch.requests])
    with training(model.attrs["dropout_rate"] if is_train else 0.0, batch.text.seed + 1):
        scored = score_gold(shim.module, vectors, _lengths(batch), schemes, batch.gold)

    def backprop(gradients: Gradients) -> Batch:
        torch.autograd.backward([scored[name].logits for name in gradients], list(gradients.values()))
        backprop_encoder(torch2xp(vectors.grad))  # type: ignore[arg-type]
        return batch

    return Output(scored=scored), backprop


def _parse_all(model: Model, batch: Batch) -> list[Tree]:
    shim, encoder = shim_of(model), model.layers[0]

    def parse_some(chosen: list[int]) -> list[Tree]:
        text = batch.text._replace(sentences=[batch.text.sentences[i] for i in chosen])
        array = encoder.predict(text)
        check_seen(encoder, text, array)
        words, requests = [sentence.words for sentence in text.sentences], [batch.requests[i] for i in chosen]
        with torch.inference_mode():
            return parse(
                shim.module, xp2torch(array, device=shim.device), words, requests, shim.fitted.get("calibration")
            )

    n_threads = threads_for(model)
    # Other encoders read whole Docs, and would do so again for every chunk.
    whole = encoder.name != ENCODER_NAME
    chunks = [list(range(len(batch.requests)))] if whole else _chunks(_lengths(batch), n_threads)
    trees: dict[int, Tree] = {}
    for chunk, found in zip(chunks, map_in_threads(parse_some, chunks, n_threads), strict=True):
        trees.update(zip(chunk, found, strict=True))
    return [trees[i] for i in range(len(trees))]


def threads_for(model: Model) -> int:
    return available_threads() if shim_of(model).device.type == "cpu" else 1


def _lengths(batch: Batch) -> Ints:
    return np.array([len(sentence.words) for sentence in batch.text.sentences])


def _chunks(lengths: Ints, n_threads: int) -> list[list[int]]:
    """Sentences of like length, longest first. Chunks shrink towards the end, so that threads finish together."""
    order = np.argsort(-lengths, kind="stable")
    ends = np.cumsum(lengths[order])
    smallest = min(MIN_WORDS_PER_CHUNK, max(MIN_WORDS_PER_THREAD, ends[-1] / n_threads))
    chunks, start, done = [], 0, 0
    while start < len(order):
        share = (ends[-1] - done) / (2 * n_threads) if n_threads > 1 else WORDS_PER_CHUNK
        stop = min(int(np.searchsorted(ends, done + min(WORDS_PER_CHUNK, max(smallest, share)))) + 1, len(order))
        chunks.append(order[start:stop].tolist())
        start, done = stop, ends[stop - 1]
    return chunks
