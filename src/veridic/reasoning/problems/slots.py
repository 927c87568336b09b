"""A problem's slots, and its steps as programs."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import cast

from veridic.facts.store import Store
from veridic.language.amounts import Amount
from veridic.models.solver.steps import CONSTANTS, MARK, Path
from veridic.vm import machine
from veridic.vm.manifest import Manifest
from veridic.vm.results import Result
from veridic.vm.syntax import Node, literal

Compute = Callable[[Node], Result]
"""The VM. Raises `Refused`."""


def without_facts() -> Compute:
    view = Store().view()
    return lambda program: cast(Result, machine.run(program, view, Manifest()))


def slotted(text: str, found: list[Amount]) -> str:
    """With a mark in place of each number. A proposer is told only its sort, and whether it is 1."""
    pieces, at = [], 0
    for each in found:
        pieces += [text[at : each.start].replace(MARK, " "), f" {MARK} {each.sort or '1' * (each.value == 1)} "]
        at = each.end
    return " ".join("".join([*pieces, text[at:].replace(MARK, " ")]).split())


def program_of(path: Path, quantities: Sequence[Fraction]) -> Node:
    """Each step but the last has a name."""
    slots = [*map(literal, (*map(Fraction, CONSTANTS), *quantities))]
    slots += (Node("step", word=f"step{at}") for at in range(1, len(path)))
    *named, program = (slots[each.left].then(each.sign, slots[each.right]) for each in path)
    for at in reversed(range(len(named))):
        program = named[at].then("let", program, word=f"step{at + 1}")
    return program
