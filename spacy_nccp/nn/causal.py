"""GPT-2 as a left-to-right encoder: a word's vector depends on no later word."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import NccpError
from .pieces import N_SHAPES, Piecer
from .tensors import as_tensor, take

PIECES_PER_RUN = 2048


class CausalEncoder(nn.Module):
    """Gives each word its last piece's final state. When the positions run out, reading starts afresh."""

    def __init__(self, *, config: dict[str, Any], tokenizer: str) -> None:
        import transformers

        super().__init__()
        settings = transformers.GPT2Config(**config)
        self.model = transformers.GPT2Model(settings).eval()
        self.model.wte.requires_grad_(False)
        self.start, self.max_pieces = config["bos_token_id"], config["n_positions"]
        self.piecer = Piecer(tokenizer, self.start, self.max_pieces)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """RETURNS (Tensor): (words, width)."""
        sequences: list[list[int]] = []
        ends: list[list[int]] = []
        for words in self.piecer.split(sentences):
            for number, pieces in enumerate(words):
                if not number or len(sequences[-1]) + len(pieces) > self.max_pieces:
                    sequences.append([self.start])
                    ends.append([])
                sequences[-1] += [piece // N_SHAPES for piece in pieces]
                ends[-1].append(len(sequences[-1]) - 1)
        order = sorted(range(len(sequences)), key=lambda i: -len(sequences[i]))
        found: dict[int, Tensor] = {}
        while order:
            longest = len(sequences[order[0]])
            count = max(1, PIECES_PER_RUN // longest)
            chosen, order = order[:count], order[count:]
            # Padding comes last, so no real piece sees it.
            ids = np.array([sequences[i] + [self.start] * (longest - len(sequences[i])) for i in chosen])
            states = self.model(as_tensor(ids, self.model.wte.weight), use_cache=False)[0]
            counts = np.array([len(ends[i]) for i in chosen])
            rows = np.repeat(np.arange(len(chosen)) * longest, counts) + np.concatenate([ends[i] for i in chosen])
            found.update(zip(chosen, take(states.flatten(0, 1), rows).split(counts.tolist()), strict=True))
        return _normalised(torch.cat([found[i] for i in range(len(sequences))]))

    def step(self, word: str, cache: Any) -> tuple[Tensor, Any]:
        """Read one more word. RETURNS: Its vector, (1, width), and the cache for the next. The first has None."""
        pieces = [piece // N_SHAPES for piece in self.piecer.split([[word]])[0][0]]
        if cache is None or cache[1] + len(pieces) > self.max_pieces:
            pieces, cache = [self.start, *pieces], (None, 0)
        # By position, since releases of transformers name the cache differently.
        states, past = self.model(as_tensor(np.array([pieces]), self.model.wte.weight), cache[0], use_cache=True)[:2]
        return _normalised(states[:, -1]), (past, cache[1] + len(pieces))


def _normalised(states: Tensor) -> Tensor:
    """A few of GPT-2's dimensions are a hundred times the size of the rest."""
    return functional.softsign(states.float())


def load_causal(name: str, *, n_layers: int | None, sample: Any = None) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """RETURNS: The arguments and the weights of a `CausalEncoder` with the model's first `n_layers` layers."""
    import transformers

    source = transformers.AutoConfig.from_pretrained(name)
    if source.model_type != "gpt2":
        raise NccpError(f"The causal encoder takes GPT-2 models, and {name} is not one")
    source.n_layer = min(n_layers or source.n_layer, source.n_layer)
    kept = ("vocab_size", "n_positions", "n_embd", "n_layer", "n_head", "n_inner", "bos_token_id", "eos_token_id")
    config = {key: getattr(source, key) for key in kept} | {"activation_function": "gelu_pytorch_tanh"}
    weights = transformers.GPT2Model.from_pretrained(name, config=source).float().state_dict()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()
    return {"config": config, "tokenizer": tokenizer}, {f"model.{key}": value for key, value in weights.items()}
