"""Muon (Jordan et al. 2024): momentum whose singular values are all set to about 1.

Torch has one that takes the matrices singly, and always in 16 bits, which most processors only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM, ITERATIONS, QUINTIC = 0.95, 5, (3.4445, -4.775, 2.0315)
ADAMS_SIZE = 0.2
"""The root mean square of AdamW's updates. Muon's are scaled to it, so that one learning rate serves both."""


def orthogonal(matrices: Tensor) -> Tensor:
    """By Newton and Schulz's iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    x, (a, b, c) = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-12), QUINTIC
    for _ in range(ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], decay: float, precision: torch.dtype) -> None:
        alike: dict[torch.Size, list[Tensor]] = {}
        for each in matrices:
            alike.setdefault(each.shape, []).append(each)
        super().__init__([{"params": group} for group in alike.values()], {"lr": 0.0})
        self.decay, self.precision = decay, precision

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([each.grad for each in matrices])
            mean = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            updates = orthogonal(gradients.lerp_(mean.lerp_(gradients, 1 - MOMENTUM), MOMENTUM).to(self.precision))
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - rate * self.decay).sub_(update, alpha=rate * ADAMS_SIZE * max(matrix.shape) ** 0.5)
