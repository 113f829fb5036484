"""Start our encoder from a Hugging Face model, cut down to size if asked."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..errors import NccpError
from .encoder import Encoder, padding_grid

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
        if not sample:
            raise NccpError("Setting `inner_width` needs training examples, to see which units matter")
        encoder.load_state_dict(weights)
        weights |= _prune(encoder, inner_width, sample)
        config["inner_width"] = inner_width
    return config, weights


@torch.no_grad()
def _prune(encoder: Encoder, inner_width: int, sample: Sequence[Sequence[str]]) -> Weights:
    """Keep the feed-forward units that add most, and refit their outputs to stand in for the others."""
    batches = [encoder.piecer(sample[i : i + 32]) for i in range(0, len(sample), 32)]
    states = [encoder.embed(pieces) for pieces in batches]
    pruned: Weights = {}
    for i, layer in enumerate(encoder.layers):
        inputs = [layer.attend(x, *padding_grid(p.lengths, x)) for x, p in zip(states, batches, strict=True)]
        states = [layer.feed_forward(x) for x in inputs]
        units = functional.gelu(layer.expand(torch.cat(inputs)))
        outgoing, mean, covariance = layer.contract.weight, units.mean(0), units.T.cov()
        kept = (covariance.diag().sqrt() * outgoing.norm(dim=0)).topk(inner_width).indices
        # Ridge regression, drawn towards the old weights.
        ridge = 0.01 * covariance.diag()[kept].mean()
        refitted = torch.linalg.solve(
            covariance[kept][:, kept] + ridge * torch.eye(inner_width),
            covariance[kept] @ outgoing.T + ridge * outgoing.T[kept],
        ).T.contiguous()
        pruned |= {
            f"layers.{i}.expand.weight": layer.expand.weight[kept],
            f"layers.{i}.expand.bias": layer.expand.bias[kept],
            f"layers.{i}.contract.weight": refitted,
            f"layers.{i}.contract.bias": layer.contract.bias + outgoing @ mean - refitted @ mean[kept],
        }
    return pruned
