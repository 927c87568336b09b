"""The trunk's shape, and the tensors that follow from it. They are named as in Hugging Face's Llama."""

from math import prod
from typing import Annotated, Literal

from msgspec import Meta, Struct

Kind = Literal["attention", "hybrid"]
Size = Annotated[int, Meta(ge=1, le=1 << 20)]
EMBEDDING, HEAD, LAST_NORM = "model.embed_tokens.weight", "lm_head.weight", "model.norm.weight"
DOWN, UP = ".lora_a", ".lora_b"
"""After a matrix's name, these name the two factors of an adapter's change to it."""
OUTPUTS = ("o_proj.weight", "down_proj.weight")
"""The matrices that write to the residual stream."""
GRAMS, MEMORY, GATE, CODES, CODING = "memory.grams", "memory.weight", "memory.gate.weight", "codes", "coding.weight"
"""Of the n-gram layer and the retrieval head. `GRAMS` and `CODES` are never learnt."""
GRAM, CODE = 2, 320


class Shape(Struct, frozen=True, kw_only=True):
    kind: Kind = "attention"
    vocabulary: Size
    width: Size
    layers: Annotated[int, Meta(ge=1, le=512)]
    heads: Size
    kv_heads: Size
    hidden: Size
    context: Size
    """The length of a training sequence. Attention reads no more; the hybrid reads any length."""
    window: Size = 64
    """How far the hybrid's attention looks back."""
    rope_base: float = 10_000.0
    epsilon: float = 1e-5
    tied: bool = True
    ngrams: Annotated[int, Meta(ge=0, le=1 << 20)] = 0
    """The rows of an n-gram memory, which is read after the first layer."""
    retrieves: bool = False
    """Tokens are scored by their codes."""

    @property
    def head(self) -> int:
        return self.width // self.heads

    @property
    def output(self) -> str:
        return EMBEDDING if self.tied else HEAD

    @property
    def parameters(self) -> int:
        return sum(map(prod, self.tensors().values()))

    def is_recurrent(self, layer: int) -> bool:
        return self.kind == "hybrid" and layer % 3 != 2

    def tensors(self) -> dict[str, tuple[int, ...]]:
        width, shared = self.width, self.kv_heads * self.head
        recurrence = {f"recurrence.{name}_proj": (width, width) for name in ("z", "h", "o")}
        attention = {f"self_attn.{name}_proj": (shared if name in "kv" else width, width) for name in "qkvo"}
        rest = {
            "input_layernorm": (width,),
            "post_attention_layernorm": (width,),
            "mlp.gate_proj": (self.hidden, width),
            "mlp.up_proj": (self.hidden, width),
            "mlp.down_proj": (width, self.hidden),
        }
        found: dict[str, tuple[int, ...]] = dict.fromkeys((EMBEDDING, self.output), (self.vocabulary, width))
        for layer in range(self.layers):
            own = (recurrence if self.is_recurrent(layer) else attention) | rest
            found |= {tensor_name(layer, part): sizes for part, sizes in own.items()}
        if self.ngrams:
            found |= {GRAMS: (self.ngrams, GRAM), MEMORY: (self.ngrams + 1, width), GATE: (width, width)}
        if self.retrieves:
            found |= {CODES: (self.vocabulary, CODE), CODING: (CODE, width)}
        return found | {LAST_NORM: (width,)}


def tensor_name(layer: int, part: str) -> str:
    return f"model.layers.{layer}.{part}.weight"


PRESETS = {
    "tiny": Shape(vocabulary=4096, width=128, layers=4, heads=4, kv_heads=4, hidden=384, context=256),
    "small": Shape(vocabulary=4096, width=256, layers=6, heads=4, kv_heads=4, hidden=768, context=256),
    "base": Shape(vocabulary=16384, width=512, layers=12, heads=8, kv_heads=8, hidden=1408, context=512, window=128),
    "450m": Shape(
        vocabulary=32768, width=1280, layers=21, heads=20, kv_heads=20, hidden=3392, context=2048, window=256
    ),
}
