"""thinc's Adam in one pass over memory, by torch's fused kernel. Settings and moments stay in the optimizer."""

import torch
from thinc.api import Optimizer, torch2xp, xp2torch
from torch.optim.adamw import adamw


def apply_gradient(optimizer: Optimizer, key: tuple[int, str], parameter: torch.Tensor, rate_scale: float) -> None:
    weights, gradient = parameter.data, parameter.grad
    assert gradient is not None
    plain = optimizer.b1 and optimizer.b2 and optimizer.L2_is_weight_decay and not optimizer.use_radam
    if not plain or optimizer.averages is not None or weights.device.type == "mps":
        updated, _ = optimizer(key, torch2xp(weights), torch2xp(gradient), lr_scale=rate_scale)  # type: ignore[arg-type]
        weights.copy_(xp2torch(updated))
        return
    weights, gradient = weights.view(-1), gradient.reshape(-1)
    for moments in (optimizer.mom1, optimizer.mom2):
        if key not in moments:
            moments[key] = torch2xp(torch.zeros_like(weights))  # type: ignore[assignment]
    excess = (torch.linalg.vector_norm(gradient) / optimizer.grad_clip).clamp(min=1) if optimizer.grad_clip else None
    adamw(
        [weights],
        [gradient],
        [xp2torch(optimizer.mom1[key])],
        [xp2torch(optimizer.mom2[key])],
        [],
        [weights.new_tensor(optimizer.nr_update[key])],
        fused=True,
        grad_scale=excess,
        amsgrad=False,
        beta1=optimizer.b1,
        beta2=optimizer.b2,
        lr=optimizer.learn_rate * rate_scale,
        weight_decay=optimizer.L2,
        eps=optimizer.eps,
        maximize=False,
    )
    optimizer.nr_update[key] += 1
