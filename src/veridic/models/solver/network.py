"""A proposer's network, written once for numpy and for torch.

A BERT encoder reads the problem. Each slot then has a vector: a constant's is learnt, a quantity's is that of its mark,
and a result's is made of its step. Before each turn, a decoder sees the text and the steps so far, and scores the menu.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np
from msgspec import Struct

from veridic.models.solver.steps import CONSTANTS, MOST_STEPS, OPERATIONS, Path, Step

Tensor = Any
WIDTH, HEAD, DECODERS, BARRED = 192, 32, 2, -1e4
EITHER_WAY = np.array([[[sign in "+*"]] for sign in OPERATIONS], np.float32)
TOKENS, PLACES = "embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight"


class Library(Protocol):
    """What numpy and torch spell differently."""

    def array(self, values: np.ndarray) -> Tensor: ...
    def linear(self, x: Tensor, matrix: Tensor, bias: Tensor) -> Tensor: ...
    def norm(self, x: Tensor, scale: Tensor, bias: Tensor) -> Tensor: ...
    def gelu(self, x: Tensor) -> Tensor: ...
    def dropout(self, x: Tensor) -> Tensor: ...
    def attention(self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor: ...
    def joined(self, parts: Sequence[Tensor], axis: int) -> Tensor: ...


class Marked(Struct, frozen=True):
    tokens: Sequence[int]
    places: Sequence[int]
    """Where the mark of each quantity is."""


class Read(Struct, frozen=True):
    text: Tensor
    mask: np.ndarray
    slots: Tensor
    counts: np.ndarray
    """How many quantities each problem has. Their slots are padded to the most."""


def padded(rows: Sequence[Sequence[Any]], *item: int) -> np.ndarray:
    found = np.zeros((len(rows), max(map(len, rows)), *item), np.int64)
    for at, row in enumerate(rows):
        found[at, : len(row)] = np.reshape(row, (-1, *item))
    return found


@cache
def pairs(slots: int) -> np.ndarray:
    """Which steps a menu has, where every slot is there."""
    found = np.zeros((len(OPERATIONS), slots, slots), bool)
    for step in map(Step._make, np.ndindex(found.shape)):
        found[step] = step.is_on_menus and step == Step.of(step.sign, step.left, step.right)
    return found


def own_tensors(encoder: int) -> dict[str, tuple[int, ...]]:
    """The shapes of all that is not the encoder's, but for biases."""
    attention = ("self.query", "self.key", "self.value", "output.dense")
    layer: dict[str, tuple[int, ...]] = {f"attention.{name}": (WIDTH, WIDTH) for name in attention}
    layer |= {"intermediate.dense": (2 * WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
    layer |= {"attention.output.LayerNorm": (WIDTH,), "output.LayerNorm": (WIDTH,)}
    return {
        **{f"decoder.{at}.{name}": sizes for at in range(DECODERS) for name, sizes in layer.items()},
        **dict.fromkeys(("text", "quantity"), (WIDTH, encoder)),
        **dict.fromkeys(("text.norm", "quantity.norm", "result.norm"), (WIDTH,)),
        **dict.fromkeys(("result.out", "turn", "slot"), (WIDTH, WIDTH)),
        **dict.fromkeys(("left", "right"), (len(OPERATIONS) * HEAD, WIDTH)),
        "constants": (len(CONSTANTS), WIDTH),
        "signs": (len(OPERATIONS), WIDTH),
        "turns": (MOST_STEPS + 1, WIDTH),
        "used": (2, WIDTH),
        "result": (WIDTH, 3 * WIDTH),
        "ending": (2, WIDTH),
    }


class Network:
    def __init__(self, weights: Mapping[str, Tensor], head: int, library: Library) -> None:
        """`head` is the width of one of the encoder's heads."""
        self.weights, self.head, self.library = weights, head, library
        self.layers = sum(name.startswith("encoder.") and name.endswith("query.bias") for name in weights)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return self.library.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        return self.library.norm(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def layer(self, x: Tensor, memory: Tensor, mask: Tensor, name: str, head: int) -> Tensor:
        def heads(y: Tensor, part: str) -> Tensor:
            return self.linear(y, f"{name}.attention.self.{part}").reshape(*y.shape[:2], -1, head).swapaxes(1, 2)

        def added(y: Tensor, change: Tensor, part: str) -> Tensor:
            change = self.library.dropout(self.linear(change, f"{name}.{part}.dense"))
            return self.norm(y + change, f"{name}.{part}.LayerNorm")

        mixed = self.library.attention(heads(x, "query"), heads(memory, "key"), heads(memory, "value"), mask)
        x = added(x, mixed.swapaxes(1, 2).reshape(x.shape), "attention.output")
        return added(x, self.library.gelu(self.linear(x, f"{name}.intermediate.dense")), "output")

    def barring(self, allowed: np.ndarray) -> Tensor:
        return self.library.array(np.where(allowed, np.float32(0), np.float32(BARRED)))

    def read(self, problems: Sequence[Marked]) -> Read:
        array, tokens, rows = self.library.array, padded([each.tokens for each in problems]), np.arange(len(problems))
        seen = (np.arange(tokens.shape[1]) < np.array([[len(each.tokens)] for each in problems]))[:, None, None]
        x = self.weights[TOKENS][array(tokens)] + self.weights[PLACES][: tokens.shape[1]]
        x, mask = self.library.dropout(self.norm(x, "embeddings.LayerNorm")), self.barring(seen)
        for at in range(self.layers):
            x = self.layer(x, x, mask, f"encoder.layer.{at}", self.head)
        marks = x[array(rows[:, None]), array(padded([each.places for each in problems]))]
        constants = self.weights["constants.weight"][array(np.tile(np.arange(len(CONSTANTS)), (len(rows), 1)))]
        slots = self.library.joined([constants, self.norm(self.linear(marks, "quantity"), "quantity.norm")], 1)
        text = self.norm(self.linear(x, "text"), "text.norm")
        return Read(text, seen, slots, np.array([len(each.places) for each in problems]))

    def result(self, left: Tensor, right: Tensor, operations: Tensor) -> Tensor:
        parts = self.library.joined([left, right, left * right], -1)
        inner = self.library.gelu(self.linear(parts, "result") + self.weights["signs.weight"][operations])
        return self.norm(self.linear(inner, "result.out") + (left + right) / 2, "result.norm")

    def uses(self, steps: np.ndarray, slots: int) -> np.ndarray:
        """Before each turn, whether a step has taken each slot."""
        taken = (steps[:, :, 1:, None] == np.arange(slots)).any(2)
        return np.pad(taken.cumsum(1) > 0, ((0, 0), (1, 0), (0, 0))).astype(np.int64)

    def scores(self, read: Read, steps: np.ndarray) -> Tensor:
        """For each problem, before each of its steps and after the last: each step's logit, then STOP's and PASS's."""
        library, weights, (count, turns, _) = self.library, self.weights, steps.shape
        slots, first, rows, chosen = (
            read.slots,
            read.slots.shape[1],
            library.array(np.arange(count)),
            library.array(steps),
        )
        for at in range(turns):
            made = self.result(slots[rows, chosen[:, at, 1]], slots[rows, chosen[:, at, 2]], chosen[:, at, 0])
            slots = library.joined([slots, made[:, None]], 1)
        x = library.joined([read.text[:, :1], slots[:, first:]], 1) + weights["turns.weight"][: turns + 1]
        before = np.broadcast_to(np.tri(turns + 1, dtype=bool), (count, 1, turns + 1, turns + 1))
        mask = self.barring(np.concatenate([read.mask.repeat(turns + 1, 2), before], -1))
        for at in range(DECODERS):
            x = self.layer(x, library.joined([read.text, x], 1), mask, f"decoder.{at}", HEAD)
        used = weights["used.weight"][library.array(self.uses(steps, first + turns))]
        views = library.gelu(self.linear(x, "turn")[:, :, None] + self.linear(slots, "slot")[:, None] + used)
        left, right = (
            self.linear(views, side).reshape(*views.shape[:3], -1, HEAD).swapaxes(2, 3) for side in ("left", "right")
        )
        table = left @ right.swapaxes(-1, -2)
        table = table + table.swapaxes(-1, -2) * library.array(EITHER_WAY)
        absent = self.barring(present(read.counts, first, turns))[:, :, None]
        table = table * HEAD**-0.5 + absent[..., None] + absent[..., None, :] + self.barring(pairs(first + turns))
        ending = self.linear(x, "ending") + self.barring(np.arange(2 * turns + 2).reshape(-1, 2) > 0)
        return library.joined([table.reshape(count, turns + 1, -1), ending], -1)


def present(counts: np.ndarray, first: int, turns: int) -> np.ndarray:
    """Which slots each problem has before each turn. `first` is that of the first result."""
    at = np.arange(first + turns)
    is_made = (at >= first) & (at < first + np.arange(turns + 1)[:, None])
    return np.asarray((at < len(CONSTANTS) + counts[:, None, None]) | is_made)


def laid_out(paths: Sequence[Path], read: Read) -> np.ndarray:
    """As one array, with the slots of results moved past the padding."""
    steps, own = padded(paths, 3), len(CONSTANTS) + read.counts[:, None, None]
    steps[..., 1:] += (steps[..., 1:] >= own) * (read.slots.shape[1] - own)
    return steps
