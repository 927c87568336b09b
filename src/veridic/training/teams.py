"""Data parallel training under `torchrun`: each process takes its share of a batch, and all take the mean gradient."""

import atexit
import os
from collections.abc import Collection, Sequence
from typing import TypeVar

import torch
from torch import Tensor, distributed

from veridic.errors import BadInput
from veridic.models.native.settings import place_in_team

Item = TypeVar("Item")


def own_gpu() -> torch.device:
    if place_in_team()[1] == 1:
        return torch.device("cuda")
    if (own := int(os.environ["LOCAL_RANK"])) >= torch.cuda.device_count():
        raise BadInput("There are more processes than GPUs. Start one for each, or give --device cpu.")
    torch.cuda.set_device(own)
    return torch.device("cuda", own)


def own_share(batch: Sequence[Item]) -> list[Item]:
    rank, size = place_in_team()
    if len(batch) % size:
        raise BadInput(f"{size} processes cannot share a batch of {len(batch)}. Give a --batch that {size} divides.")
    return list(batch[rank::size])


class Team:
    """Of one process, where there is no `torchrun`."""

    def __init__(self, device: torch.device) -> None:
        self.device, self.size = device, place_in_team()[1]
        if self.size > 1 and not distributed.is_initialized():
            distributed.init_process_group(distributed.get_default_backend_for_device(device))
            atexit.register(distributed.destroy_process_group)

    def meet(self) -> None:
        self.mean(0)

    def mean(self, value: float) -> float:
        if self.size == 1:
            return value
        distributed.all_reduce(total := torch.tensor(value, dtype=torch.float64, device=self.device))
        return total.item() / self.size

    def average_gradients(self, weights: Collection[Tensor]) -> None:
        if self.size > 1:
            own = torch.cat([(torch.zeros_like(each) if each.grad is None else each.grad).ravel() for each in weights])
            distributed.all_reduce(own)
            sizes = [each.numel() for each in weights]
            for each, mean in zip(weights, torch.split(own.div_(self.size), sizes), strict=True):
                each.grad = mean.view_as(each)
