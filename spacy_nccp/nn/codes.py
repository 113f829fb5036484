"""Vector quantisation of each word to one small code (Kitaev, Lu and Klein, 2022)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import NccpError
from ..plies.ply import Ints
from .losses import Scored
from .tensors import as_array, take

try:
    from vector_quantize_pytorch import VectorQuantize
except ImportError:
    raise NccpError('Incremental codes need an extra: pip install "spacy-nccp[codes]"') from None

SAMPLES_PER_CODE = 40  # for k-means


class Coder(nn.Module):
    """Training has three phases of `phase_steps` each.

    The first is continuous, and so is the second, whose last vectors seed the codes by k-means.
    In the third, the vectors give way to their codes.
    """

    def __init__(self, width: int, *, n_codes: int, phase_steps: int) -> None:
        super().__init__()
        self.n_codes, self.phase_steps = n_codes, phase_steps
        self.quantiser = VectorQuantize(
            width, n_codes, decay=0.97, kmeans_init=True, dead_code_threshold_ratio=0.01, commitment_weight=0.0
        )
        self.steps: Tensor
        self.register_buffer("steps", torch.zeros((), dtype=torch.long))
        self._recent: Tensor | None = None

    def learn(self, projected: Tensor) -> tuple[Tensor, Scored]:
        """RETURNS: What the read-out sees in this step, and the commitment loss."""
        x, step = _normalised(projected), int(self.steps)
        self.steps += 1
        if self.phase_steps <= step <= 2 * self.phase_steps:
            seen = [] if self._recent is None else [self._recent]
            self._recent = torch.cat([x.detach(), *seen])[: SAMPLES_PER_CODE * self.n_codes]
        if step == 2 * self.phase_steps:
            self.quantiser._codebook.initted.zero_()
            self.quantiser(self._recent[None])  # type: ignore[index]
            self._recent = None
        # The codes follow the vectors from the first step, so that a model saved early has codes too.
        codes = self.vectors(as_array(self.quantiser(x.detach()[None])[1][0])).detach()
        share = min(1.0, max(0.0, (step - 2 * self.phase_steps) / max(1, self.phase_steps)))
        # The gradient passes straight through the choice of code.
        return x + share * (codes - x).detach(), Scored(share * (x - codes).square().mean(1))

    def encode(self, projected: Tensor) -> Ints:
        return as_array(torch.cdist(_normalised(projected).double(), self.quantiser.codebook.double()).argmin(1))

    def vectors(self, codes: Ints) -> Tensor:
        return take(self.quantiser.codebook, codes)


def _normalised(projected: Tensor) -> Tensor:
    return functional.layer_norm(projected, projected.shape[1:])
