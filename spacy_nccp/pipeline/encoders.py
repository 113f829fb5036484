"""Thinc layers that give a vector to each word of some sentences."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..attributes.sentences import Sentence
from ..errors import NccpError
from ..nn.causal import CausalEncoder, load_causal
from ..nn.encoder import Encoder, Stack
from ..nn.noise import training
from ..nn.precision import bf16_products
from ..nn.pretrained import load_pretrained
from ..nn.pruning import prune
from .shim import ModuleShim

ENCODER_NAME = "nccp-encoder"
CAUSAL_NAME = "nccp-causal-encoder"


class Text(NamedTuple):
    """`docs` is the whole batch, as a listener expects it. `int8` and `bf16` allow the fast paths."""

    docs: Sequence[Doc]
    sentences: Sequence[Sentence]
    int8: bool = False
    bf16: bool = False
    seed: int = 0  # of a training step


WordEncoder = Model[Text, Floats2d]


@registry.architectures("nccp.Encoder.v1")
def build_encoder(
    name: str,
    n_layers: int | None = None,
    inner_width: int | None = None,
    max_pieces: int = 256,
    train_embeddings: bool = False,
) -> Model:
    """Our own transformer, which reads sentence by sentence and has the int8 path.

    name (str): A Hugging Face BERT or RoBERTa model, or its folder. It is read only at initialisation.
    n_layers (int | None): Keep only this many of its first layers.
    inner_width (int | None): Prune each feed-forward block to this many units.
    max_pieces (int): Longer sentences are read in overlapping windows.
    train_embeddings (bool): Also update the table of pieces.
    """
    if max_pieces < 16:
        raise NccpError(f"`max_pieces` must be at least 16, not {max_pieces}")
    options = {"n_layers": n_layers, "inner_width": inner_width, "max_pieces": max_pieces}
    init = partial(_init_encoder, partial(load_pretrained, name, **options, train_embeddings=train_embeddings))  # type: ignore[arg-type]
    return Model(ENCODER_NAME, _encode, init=init, shims=[ModuleShim(Encoder)], attrs={"dropout_rate": 0.0})


@registry.architectures("nccp.CausalEncoder.v1")
def build_causal_encoder(name: str, n_layers: int | None = None) -> Model:
    """A GPT-2 model or its folder, which reads left to right. The arguments are as in nccp.Encoder.v1."""
    init = partial(_init_encoder, partial(load_causal, name, n_layers=n_layers))
    return Model(CAUSAL_NAME, _encode, init=init, shims=[ModuleShim(CausalEncoder)], attrs={"dropout_rate": 0.0})


def reads_sentences(model: Model) -> bool:
    """Whether this is one of our own encoders. spaCy's layers read whole Docs."""
    return model.name in (ENCODER_NAME, CAUSAL_NAME)


def _init_encoder(load: Callable[..., Any], model: Model, X: Text, Y: None = None) -> None:
    shim_of(model).build(*load(sample=[sentence.words for sentence in X.sentences]))


def _encode(model: WordEncoder, text: Text, is_train: bool) -> tuple[Floats2d, Callable[[Floats2d], Text]]:
    shim = shim_of(model)
    words = [sentence.words for sentence in text.sentences]
    on_cpu = shim.device.type == "cpu"
    if is_train:
        with training(model.attrs["dropout_rate"], text.seed), bf16_products(shim.device, text.bf16):
            vectors = shim.module(words)
    else:
        with torch.no_grad(), bf16_products(shim.device, text.bf16 and not on_cpu):
            fast = text.int8 and on_cpu and model.name == ENCODER_NAME
            vectors = shim.module(words, _int8_stack(shim)) if fast else shim.for_parsing()(words)

    def backprop(d_vectors: Floats2d) -> Text:
        vectors.backward(xp2torch(d_vectors, device=vectors.device))
        return text

    return torch2xp(vectors), backprop  # type: ignore[return-value]


def _int8_stack(shim: ModuleShim) -> Stack:
    # Imported here, so that spaCy's start does not wait for ONNX Runtime.
    from ..nn.int8 import Int8Stack

    return shim.derive("int8", lambda encoder: Int8Stack(encoder.layers))


def prune_encoder(model: Model, inner_width: int, sample: Sequence[Sequence[str]]) -> None:
    if model.name != ENCODER_NAME:
        raise NccpError("Only nccp.Encoder.v1 can be pruned")
    shim = shim_of(model)
    if inner_width < shim.cfg["inner_width"]:
        weights = shim.module.state_dict() | prune(shim.module, inner_width, sample)
        shim.build(shim.cfg | {"inner_width": inner_width}, weights)


def shim_of(model: Model) -> ModuleShim:
    shim = model.shims[0]
    assert isinstance(shim, ModuleShim)
    return shim


def with_words(tok2vec: Model[list[Doc], list[Floats2d]]) -> WordEncoder:
    """Take the words' rows from any of spaCy's token-to-vector layers."""
    return Model("nccp-words", _select_words, init=_init_words, layers=[tok2vec])


def _init_words(model: Model, X: Text, Y: None = None) -> None:
    model.layers[0].initialize(X=list(X.docs[:10]))


def _select_words(model: WordEncoder, text: Text, is_train: bool) -> tuple[Floats2d, Callable[[Floats2d], Text]]:
    ops = model.ops
    arrays, backprop_tok2vec = model.layers[0](list(text.docs), is_train)
    offsets, n_tokens = {}, 0
    for doc in text.docs:
        offsets[id(doc)], n_tokens = n_tokens, n_tokens + len(doc)
    rows = ops.asarray1i([offsets[id(sentence.doc)] + i for sentence in text.sentences for i in sentence.tokens])
    vectors = ops.xp.concatenate([array for array in arrays if len(array)])[rows]

    def backprop(d_vectors: Floats2d) -> Text:
        d_tokens = ops.alloc2f(n_tokens, vectors.shape[1])
        ops.scatter_add(d_tokens, rows, ops.as_contig(d_vectors))
        backprop_tok2vec([d_tokens[offsets[id(doc)] : offsets[id(doc)] + len(doc)] for doc in text.docs])
        return text

    return vectors, backprop


def check_seen(encoder: WordEncoder, text: Text, vectors: Any) -> None:
    """Listeners give zeros, and no error, for words that their upstream component did not see."""
    if not any(node.name.endswith("-listener") for node in encoder.walk()):
        return
    words = [word for sentence in text.sentences for word in sentence.words]
    for row in (~vectors.any(axis=1)).nonzero()[0].tolist():
        if any(unicodedata.category(char)[0] in "LNP" for char in words[row]):
            raise NccpError(
                f"The component that nccp listens to gave no vector for {words[row][:40]!r}. It must run before nccp, "
                "and a transformer's spans must fit its length limit, as those of nccp.sentence_spans.v1 do"
            )
