"""Start our encoder from a Hugging Face model, cut down to size if asked."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..errors import NccpError
from .encoder import Encoder
from .pruning import prune

_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
_LAYER_NAMES = {
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}

Weights = dict[str, Tensor]


def load_pretrained(
    name: str,
    *,
    n_layers: int | None,
    inner_width: int | None,
    max_pieces: int,
    train_embeddings: bool,
    sample: Sequence[Sequence[str]],
) -> tuple[dict[str, Any], Weights]:
    """RETURNS: The arguments and the weights of an `Encoder` with the model's first `n_layers` layers."""
    import transformers

    source = transformers.AutoConfig.from_pretrained(name)
    absolute = getattr(source, "position_embedding_type", "absolute") == "absolute"
    if source.model_type not in _FAMILIES or source.hidden_act != "gelu" or not absolute:
        raise NccpError(
            f"The embedded encoder takes plain {', '.join(_FAMILIES)} models, and {name} is not one. "
            "Use it through a TransformerListener, as configs/cm.cfg does"
        )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    theirs = transformers.AutoModel.from_pretrained(name, add_pooling_layer=False).float().state_dict()
    first_position = 0 if source.model_type == "bert" else source.pad_token_id + 1
    positions = theirs["embeddings.position_embeddings.weight"][first_position:][:max_pieces]
    config = {
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "unknown": tokenizer.unk_token_id,
        "n_pieces": source.vocab_size,
        "max_pieces": len(positions),
        "width": source.hidden_size,
        "inner_width": source.intermediate_size,
        "n_heads": source.num_attention_heads,
        "n_layers": min(n_layers or source.num_hidden_layers, source.num_hidden_layers),
        "epsilon": source.layer_norm_eps,
        "train_embeddings": train_embeddings,
    }
    encoder = Encoder(**config).eval()
    weights = {
        "pieces": theirs["embeddings.word_embeddings.weight"],
        "positions": positions + theirs["embeddings.token_type_embeddings.weight"][0],
        "shapes": encoder.shapes.detach(),
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for i in range(config["n_layers"]):
            parts = [theirs[f"encoder.layer.{i}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{i}.qkv.{kind}"] = torch.cat(parts)
            for ours, their in _LAYER_NAMES.items():
                weights[f"layers.{i}.{ours}.{kind}"] = theirs[f"encoder.layer.{i}.{their}.{kind}"]
    if inner_width and inner_width < config["inner_width"]:
        encoder.load_state_dict(weights)
        weights |= prune(encoder, inner_width, sample)
        config["inner_width"] = inner_width
    return config, weights
