"""The trunk in torch: attention in the Llama layout, or minGRU (Feng et al. 2024) with windowed attention."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from veridic.models.native.files import Weights
from veridic.models.native.recalling import Lookup
from veridic.models.native.shapes import (
    CODES,
    CODING,
    DOWN,
    EMBEDDING,
    GATE,
    LAST_NORM,
    MEMORY,
    OUTPUTS,
    UP,
    Shape,
    tensor_name,
)
from veridic.training.kernels import linear, mean_loss, scan


def initial(shape: Shape, seed: int) -> Weights:
    """Each layer starts by adding little to the residual stream."""
    random, found = np.random.default_rng(seed), {}
    for name, sizes in shape.tensors().items():
        spread = shape.width**-0.5 / (2 * shape.layers if name.endswith(OUTPUTS) else 2)
        found[name] = random.standard_normal(sizes, np.float32) * spread if sizes[1:] else np.ones(sizes, np.float32)
    return found


def low_rank(shape: Shape, rank: int, seed: int) -> Weights:
    """LoRA's factors (Hu et al. 2021), for each matrix of each layer. They start by changing nothing."""
    random, found = np.random.default_rng(seed), {}
    for name, sizes in shape.tensors().items():
        if name.endswith("_proj.weight"):
            found[name + DOWN] = random.standard_normal((rank, sizes[1]), np.float32) * sizes[1] ** -0.5
            found[name + UP] = np.zeros((sizes[0], rank), np.float32)
    return found


class Trunk:
    def __init__(
        self,
        shape: Shape,
        weights: dict[str, Tensor],
        precision: torch.dtype = torch.float32,
        lookup: Lookup | None = None,
    ) -> None:
        """Products are taken at `precision`. The weights and the residual stream keep 32 bits."""
        self.shape, self.weights, self.precision, self.lookup = shape, weights, precision, lookup
        self.device = weights[EMBEDDING].device

    def hidden(self, tokens: Tensor) -> Tensor:
        x = functional.embedding(tokens, self.weights[EMBEDDING])
        rates = self.shape.rope_base ** (-torch.arange(0, self.shape.head, 2, device=self.device) / self.shape.head)
        angles = torch.outer(torch.arange(tokens.shape[1], device=self.device), rates)[:, None]
        turns = torch.polar(torch.ones_like(angles), angles)
        for layer in range(self.shape.layers):
            normed = self.norm(x, tensor_name(layer, "input_layernorm"))
            x = x + (self.recur(normed, layer) if self.shape.is_recurrent(layer) else self.attend(normed, layer, turns))
            x = x + self.feed(self.norm(x, tensor_name(layer, "post_attention_layernorm")), layer)
            if self.lookup and not layer:
                rows = torch.tensor([self.lookup.rows(each) for each in tokens.tolist()], device=self.device)
                x = x + self.project(x.to(self.precision), GATE).sigmoid() * self.weights[MEMORY][rows]
        return self.norm(x, LAST_NORM)

    @property
    def output(self) -> Tensor:
        weights = self.weights
        return weights[CODES] @ weights[CODING] if self.shape.retrieves else weights[self.shape.output]

    def logits(self, hidden: Tensor) -> Tensor:
        return linear(hidden, self.output).float()

    def loss(self, tokens: Tensor) -> Tensor:
        """The mean, over each token after the first."""
        hidden, targets = self.hidden(tokens[:, :-1]).flatten(0, 1), tokens[:, 1:].flatten()
        if torch.is_grad_enabled():
            return mean_loss(hidden, self.output, targets)
        return functional.cross_entropy(self.logits(hidden), targets)

    def likelihoods(self, tokens: Tensor, scored: Tensor) -> Tensor:
        """For each row, the logarithm of the probability of its tokens that are `scored`."""
        scored = scored[:, 1:]
        logits = self.logits(self.hidden(tokens[:, :-1])[scored])
        losses = functional.cross_entropy(logits, tokens[:, 1:][scored], reduction="none")
        return -losses.new_zeros(scored.shape).masked_scatter(scored, losses).sum(1)

    def project(self, x: Tensor, name: str) -> Tensor:
        y, weights = linear(x, self.weights[name]), self.weights
        return y + linear(linear(x, weights[name + DOWN]), weights[name + UP]) if name + UP in weights else y

    def norm(self, x: Tensor, name: str) -> Tensor:
        return functional.rms_norm(x, x.shape[-1:], self.weights[name], self.shape.epsilon).to(self.precision)

    def feed(self, x: Tensor, layer: int) -> Tensor:
        gate, up = (self.project(x, tensor_name(layer, f"mlp.{part}_proj")) for part in ("gate", "up"))
        return self.project(functional.silu(gate) * up, tensor_name(layer, "mlp.down_proj"))

    def recur(self, x: Tensor, layer: int) -> Tensor:
        gate, new = (self.project(x, tensor_name(layer, f"recurrence.{part}_proj")).float() for part in "zh")
        gate = gate.sigmoid()
        return self.project(scan(1 - gate, gate * new).to(x.dtype), tensor_name(layer, "recurrence.o_proj"))

    def attend(self, x: Tensor, layer: int, turns: Tensor) -> Tensor:
        def heads(part: str) -> Tensor:
            y = self.project(x, tensor_name(layer, f"self_attn.{part}_proj")).view(*x.shape[:2], -1, self.shape.head)
            if part != "v":
                y = torch.view_as_real(torch.complex(*y.float().chunk(2, -1)) * turns).flatten(-2).to(y.dtype)
            return y.transpose(1, 2)

        seen = None
        if self.shape.kind == "hybrid":
            seen = x.new_ones(len(turns), len(turns), dtype=torch.bool).tril().triu(1 - self.shape.window)
        queries, keys, values = map(heads, "qkv")
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, seen, is_causal=seen is None, enable_gqa=self.shape.kv_heads < self.shape.heads
        )
        return self.project(mixed.transpose(1, 2).flatten(2), tensor_name(layer, "self_attn.o_proj"))
