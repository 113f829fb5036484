"""Start our encoders from Hugging Face models, cut down to size if asked. What we do not reproduce is refused."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..errors import NccpError
from .bert import Activation, Bert
from .gpt2 import Gpt2
from .pruning import prune
from .runs import Run
from .words import Words

_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
_LAYER_NAMES = {
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}
_GPT2_SETTINGS = (
    *("vocab_size", "n_positions", "n_embd", "n_layer", "n_head", "n_inner", "bos_token_id", "eos_token_id"),
    *("layer_norm_epsilon", "scale_attn_weights", "scale_attn_by_inverse_layer_idx", "activation_function"),
)
_USE_A_LISTENER = "Use it through a TransformerListener, as configs/cm.cfg does"
_PROBE = Words.of([["The", "ferry", "left", "."]])


class Pretrained(NamedTuple):
    """The arguments and the weights of one of our encoders."""

    arguments: dict[str, Any]
    weights: dict[str, Tensor]


def load_bert(
    name: str,
    sample: Sequence[Sequence[str]],
    *,
    n_layers: int | None,
    inner_width: int | None,
    max_pieces: int,
    train_embeddings: bool,
    n_heads: int | None = None,
    whole_words: bool = False,
    activation: Activation = "gelu",
) -> Pretrained:
    """A `Bert` with the model's first `n_layers` layers. sample: Sentences that show which units to prune."""
    import transformers

    source = transformers.AutoConfig.from_pretrained(name)
    absolute = getattr(source, "position_embedding_type", "absolute") == "absolute"
    is_plain = absolute and source.model_type in _FAMILIES and source.hidden_act == "gelu"
    if not is_plain or getattr(source, "is_decoder", False):
        raise NccpError(
            f"The embedded encoder takes plain {', '.join(_FAMILIES)} encoders, and {name} is not one. "
            + _USE_A_LISTENER
        )
    tokenizer = _fast_tokenizer(name)
    source.num_hidden_layers = min(n_layers or source.num_hidden_layers, source.num_hidden_layers)
    model = transformers.AutoModel.from_pretrained(name, add_pooling_layer=False).float().eval()
    model.encoder.layer = model.encoder.layer[: source.num_hidden_layers]
    first_position = 0 if source.model_type == "bert" else source.pad_token_id + 1
    weights = _bert_weights(model.state_dict(), source.num_hidden_layers, first_position, max_pieces)
    arguments = {
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "unknown": tokenizer.unk_token_id,
        "n_pieces": source.vocab_size,
        "max_pieces": len(weights["positions"]),
        "width": source.hidden_size,
        "inner_width": source.intermediate_size,
        "n_heads": source.num_attention_heads,
        "n_layers": source.num_hidden_layers,
        "epsilon": source.layer_norm_eps,
        "train_embeddings": train_embeddings,
    }
    encoder = Bert(**arguments)
    weights["shapes"] = encoder.shapes.detach()
    encoder.load_state_dict(weights, assign=True)
    with torch.no_grad():
        pieces = encoder.piecer(_PROBE)
        (ours,) = encoder.run_layers([(encoder.embed(encoder.pieces, pieces), Run(pieces.lengths))])
        _check_same(name, ours, model(torch.from_numpy(pieces.ids)[None])[0][0])
    encoder.whole_words = arguments["whole_words"] = whole_words
    pruned = prune(encoder, sample, inner_width, n_heads, activation)
    return Pretrained(arguments | pruned.arguments, weights | pruned.weights)


def _bert_weights(theirs: dict[str, Tensor], n_layers: int, first_position: int, max_pieces: int) -> dict[str, Tensor]:
    positions = theirs["embeddings.position_embeddings.weight"][first_position:][:max_pieces]
    weights = {
        "pieces": theirs["embeddings.word_embeddings.weight"],
        "positions": positions + theirs["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for i in range(n_layers):
            parts = [theirs[f"encoder.layer.{i}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{i}.qkv.{kind}"] = torch.cat(parts)
            for ours, their in _LAYER_NAMES.items():
                weights[f"layers.{i}.{ours}.{kind}"] = theirs[f"encoder.layer.{i}.{their}.{kind}"]
    return weights


def load_gpt2(name: str, sample: Sequence[Sequence[str]], *, n_layers: int | None) -> Pretrained:
    """A `Gpt2` with the model's first `n_layers` layers."""
    import transformers

    source = transformers.AutoConfig.from_pretrained(name)
    if source.model_type != "gpt2" or getattr(source, "add_cross_attention", False):
        raise NccpError(f"The causal encoder takes GPT-2 models, and {name} is not one")
    source.n_layer = min(n_layers or source.n_layer, source.n_layer)
    config = {key: getattr(source, key) for key in _GPT2_SETTINGS}
    if config["activation_function"] == "gelu_new":
        config["activation_function"] = "gelu_pytorch_tanh"  # the same function, in one operation
    arguments: dict[str, Any] = {"config": config, "tokenizer": _fast_tokenizer(name).backend_tokenizer.to_str()}
    model = transformers.GPT2Model.from_pretrained(name, config=source).float().eval()
    encoder = Gpt2(**arguments)
    encoder.model.load_state_dict(model.state_dict(), assign=True)
    with torch.no_grad():
        ids = torch.arange(4)[None]
        _check_same(name, encoder.model(ids)[0], model(ids)[0])
    return Pretrained(arguments, encoder.state_dict())


def _fast_tokenizer(name: str) -> Any:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    if not getattr(tokenizer, "is_fast", False):
        raise NccpError(
            f"{name} has a tokenizer written in Python, {type(tokenizer).__name__}, which cannot be saved in our "
            f"encoder. {_USE_A_LISTENER}"
        )
    return tokenizer


def _check_same(name: str, ours: Tensor, theirs: Tensor) -> None:
    if not torch.allclose(ours, theirs, atol=1e-3 * float(theirs.abs().max())):
        raise NccpError(f"Our encoder does not give the same vectors as {name}. {_USE_A_LISTENER}")
