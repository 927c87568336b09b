"""The operations whose plain form in torch is slow, each with its gradient."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn import functional

LOGITS_AT_ONCE = 1 << 20
"""So many stay in the processor's cache from the product that makes them to those that take their gradient."""


def product(x: Tensor, matrix: Tensor) -> Tensor:
    """`x @ matrix.T`, with no gradient. Torch gives 32-bit products to MKL, which on AMD takes twice oneDNN's time."""
    if x.is_cpu and x.dtype == torch.float32 and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        found: Tensor = torch.ops.mkldnn._linear_pointwise(x, matrix, None, "none", [], "")
        return found
    return x @ matrix.T


class Linear(Function):
    @staticmethod
    def forward(saved: Any, x: Tensor, matrix: Tensor) -> Tensor:
        saved.save_for_backward(x, matrix)
        return product(x, matrix)

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None]:
        (x, matrix), wanted = saved.saved_tensors, saved.needs_input_grad
        return product(gradient, matrix.T) if wanted[0] else None, product(gradient.T, x.T) if wanted[1] else None


def linear(x: Tensor, matrix: Tensor) -> Tensor:
    y: Tensor = Linear.apply(x.flatten(0, -2), matrix.to(x.dtype))  # type: ignore[no-untyped-call]
    return y.unflatten(0, x.shape[:-1])  # type: ignore[no-untyped-call, no-any-return]


class MeanLoss(Function):
    """Cross-entropy, whose gradient is taken as the logits are made, so that they are never all held."""

    @staticmethod
    def forward(saved: Any, x: Tensor, matrix: Tensor, targets: Tensor) -> Tensor:
        total, by_x = x.new_zeros((), dtype=torch.float32), []
        by_matrix = torch.zeros_like(matrix, dtype=torch.float32)
        rows = max(256, LOGITS_AT_ONCE // len(matrix)) if x.is_cpu else len(x)
        for part, wanted in zip(x.split(rows), targets.split(rows), strict=True):  # type: ignore[no-untyped-call]
            logs = product(part, matrix).log_softmax(-1, torch.float32)
            total += functional.nll_loss(logs, wanted, reduction="sum")
            errors = logs.exp_()
            errors[torch.arange(len(part)), wanted] -= 1
            errors = errors.to(x.dtype)
            by_x.append(product(errors, matrix.T))
            by_matrix += product(part.T, errors.T).T
        saved.save_for_backward(torch.cat(by_x), by_matrix)
        return total / len(x)

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        by_x, by_matrix = saved.saved_tensors
        return by_x * (gradient / len(by_x)), by_matrix * (gradient / len(by_x)), None


def mean_loss(x: Tensor, matrix: Tensor, targets: Tensor) -> Tensor:
    return MeanLoss.apply(x, matrix.to(x.dtype), targets)  # type: ignore[no-untyped-call, no-any-return]


def scanned(kept: Tensor, added: Tensor) -> Tensor:
    """`h[t] = kept[t] * h[t - 1] + added[t]` along the second axis, in parallel: pairs, then pairs of pairs."""
    if (length := added.shape[1]) == 1:
        return added
    even, odd, found = slice(0, length - 1, 2), slice(1, None, 2), torch.empty_like(added)
    pairs = kept[:, odd] * kept[:, even], torch.addcmul(added[:, odd], kept[:, odd], added[:, even])
    found[:, 0], found[:, odd] = added[:, 0], scanned(*pairs)
    found[:, 2::2] = torch.addcmul(added[:, 2::2], kept[:, 2::2], found[:, 1 : length - 1 : 2])
    return found


class Scan(Function):
    """Its gradient is the same scan, run backwards."""

    @staticmethod
    def forward(saved: Any, kept: Tensor, added: Tensor) -> Tensor:
        saved.save_for_backward(kept, states := scanned(kept, added).clone())
        return states

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        kept, states = saved.saved_tensors
        by_added = scanned(kept.roll(-1, 1).flip(1), gradient.flip(1)).flip(1)
        return by_added * functional.pad(states[:, :-1], (0, 0, 1, 0)), by_added


def scan(kept: Tensor, added: Tensor) -> Tensor:
    return Scan.apply(kept, added)  # type: ignore[no-untyped-call, no-any-return]
