"""The parser as a thinc layer over any word encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from thinc.api import Model, torch2xp, xp2torch

from ..errors import NccpError
from ..nn.base import Network
from ..nn.imitation import Teacher, score_lesson
from ..nn.losses import Scored
from ..nn.noise import training
from ..nn.nonlocal_features import Patterns
from ..nn.threads import available_threads, map_in_threads
from ..plies import System
from ..plies.constraints import Request
from ..plies.ply import Floats, Ints
from ..plies.schemes import Schemes
from ..trees import Tree
from ..trees.graphs import primary
from .encoders import Text, check_seen, reads_sentences, shim_of, with_words
from .shim import ModuleShim

WORDS_PER_CHUNK = 5000  # fewer leave the ply loop to Python's overhead; more fall out of the cache
WORDS_PER_GPU_CHUNK = 32_768
MIN_WORDS_PER_THREAD = 64


class Decoder(NamedTuple):
    """A kind of network, and the functions that train it on gold trees and parse with it."""

    network: type[Network]
    score: Callable[..., dict[str, Scored]]
    parse: Callable[..., list[Tree]]
    check_lengths: Callable[[Ints], None] | None = None  # so that a sentence is refused before it is encoded


class Survey(NamedTuple):
    """What initialisation is shown: the trees with their schemes' names, and any schemes that are already settled."""

    trees: Sequence[tuple[str, Tree]]
    schemes: Schemes | None = None


@dataclass(frozen=True)
class Batch:
    """The model's input. It scores the `gold` trees or a teacher's `lesson`, or else parses as `requests` ask."""

    text: Text
    requests: Sequence[Request]
    gold: Sequence[Tree] | None = None
    lesson: tuple[Teacher, Floats] | None = None
    max_plies: int | None = None


@dataclass(frozen=True)
class Output:
    trees: list[Tree] = field(default_factory=list)
    scored: dict[str, Scored] = field(default_factory=dict)


Gradients = dict[str, torch.Tensor]  # of the logits in `Output.scored`


def parser_layer(
    tok2vec: Model,
    decoder: Decoder,
    arguments: dict[str, Any],
    system: System | None,
    patterns: Patterns | None,
    learn_rate_scale: float,
) -> Model:
    """arguments: Those of the decoder's network that do not depend on the training data."""
    return Model(
        "nccp-parser",
        partial(_forward, decoder),
        init=partial(_init, arguments, system, patterns),
        layers=[tok2vec if reads_sentences(tok2vec) else with_words(tok2vec)],
        shims=[ModuleShim(decoder.network, learn_rate_scale=learn_rate_scale, configured=arguments)],
        refs={"tok2vec": tok2vec},
        attrs={"dropout_rate": 0.0},
    )


def _init(
    arguments: dict[str, Any],
    system: System | None,
    patterns: Patterns | None,
    model: Model,
    X: Text | None = None,
    Y: Survey | None = None,
) -> None:
    if X is None or Y is None or not Y.trees:
        raise NccpError(
            "nccp found no trees in the training examples. Read them with nccp.Corpus.v1, "
            "or save Docs in a DocBin with store_user_data=True"
        )
    trees = [(name, tree if system and system.shares else primary(tree)) for name, tree in Y.trees]
    schemes = Y.schemes or Schemes.collect(trees)
    encoder = model.layers[0].initialize(X=X)
    first = X.sentences[0]
    found = {
        "input_width": encoder.predict(Text([first.doc], [first])).shape[1],
        "schemes": [tuple(scheme) for scheme in schemes],
        "patterns": patterns and patterns.survey(trees, schemes),
    }
    if any(tree.sentiments for _, tree in trees):
        if "sentiment" not in arguments:
            raise NccpError("The chart does not learn sentiment. Use nccp.Parser.v1, as configs/sentiment.cfg does")
        found["sentiment"] = True
    shim_of(model).build(arguments | found)


def _forward(decoder: Decoder, model: Model, batch: Batch, is_train: bool) -> tuple[Output, Callable[..., Batch]]:
    if decoder.check_lengths:
        decoder.check_lengths(_lengths(batch))
    if batch.gold is None and batch.lesson is None:
        return Output(trees=_parse_all(decoder, model, batch)), lambda _: batch
    shim, encoder = shim_of(model), model.layers[0]
    array, backprop_encoder = encoder(batch.text, is_train)
    check_seen(encoder, batch.text, array)
    vectors = xp2torch(array, requires_grad=True, device=shim.device)
    with training(model.attrs["dropout_rate"] if is_train else 0.0, batch.text.seed + 1):
        given = shim.module, vectors, _lengths(batch), batch.requests
        scored = score_lesson(*given, *batch.lesson) if batch.lesson else decoder.score(*given, batch.gold)

    def backprop(gradients: Gradients) -> Batch:
        torch.autograd.backward([scored[name].logits for name in gradients], list(gradients.values()))
        backprop_encoder(torch2xp(vectors.grad))  # type: ignore[arg-type]
        return batch

    return Output(scored=scored), backprop


def _parse_all(decoder: Decoder, model: Model, batch: Batch) -> list[Tree]:
    shim, encoder = shim_of(model), model.layers[0]
    network = shim.for_parsing()

    def parse_some(chosen: list[int]) -> list[Tree]:
        text = batch.text._replace(sentences=[batch.text.sentences[i] for i in chosen])
        array = encoder.predict(text)
        check_seen(encoder, text, array)
        words, requests = [sentence.words for sentence in text.sentences], [batch.requests[i] for i in chosen]
        with torch.inference_mode():
            vectors = xp2torch(array, device=shim.device)
            return decoder.parse(network, vectors, words, requests, shim.fitted.get("calibration"), batch.max_plies)

    # Other encoders read whole Docs, and would do so again for every chunk.
    chunks = sentence_chunks(_lengths(batch), model) if reads_sentences(encoder) else [list(range(len(batch.requests)))]
    trees: dict[int, Tree] = {}
    for chunk, found in zip(chunks, map_in_threads(parse_some, chunks, threads_for(model)), strict=True):
        trees.update(zip(chunk, found, strict=True))
    return [trees[i] for i in range(len(trees))]


def threads_for(model: Model) -> int:
    return available_threads() if shim_of(model).device.type == "cpu" else 1


def _lengths(batch: Batch) -> Ints:
    return np.array([len(sentence.words) for sentence in batch.text.sentences])


def sentence_chunks(lengths: Ints, model: Model) -> list[list[int]]:
    """Sentences of like length, longest first. Each thread gets as many chunks, of like cost."""
    largest = WORDS_PER_CHUNK if shim_of(model).device.type == "cpu" else WORDS_PER_GPU_CHUNK
    n_threads = min(threads_for(model), max(1, lengths.sum() // MIN_WORDS_PER_THREAD))
    order = np.argsort(-lengths, kind="stable")
    # Each sentence has two boundary pieces, and a word of a long one takes part in more plies.
    costs = np.cumsum((2 + lengths * (1 + lengths / 100))[order])
    count = n_threads * -(-lengths.sum() // (largest * n_threads))
    cuts = np.searchsorted(costs, costs[-1] * np.arange(1, count) / count) + 1
    return [chunk.tolist() for chunk in np.split(order, cuts) if len(chunk)]
