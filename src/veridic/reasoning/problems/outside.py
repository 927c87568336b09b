"""A language model as a proposer. It names one operation on two slots at each turn, and is shown no result."""

import msgspec
import numpy as np
from msgspec import Struct

from veridic.errors import ModelFailure
from veridic.language.problems import Problem
from veridic.models.adapter import Prompt, json_object, unfenced
from veridic.models.guarding import Guarded
from veridic.models.native.files import Array
from veridic.models.solver.proposers import Ranking
from veridic.models.solver.steps import CONSTANTS, OPERATIONS, PASS, STOP, Path, Step

INSTRUCTION = (
    "Solve the word problem one step at a time. Reply with JSON for the next step only: its left slot, its sign, and "
    'its right slot. Give the sign "stop" once the last result is the answer. The constants {} are slots too.'
)


class Choice(Struct, frozen=True):
    sign: str
    left: str = ""
    right: str = ""


def prompt_for(problem: Problem, path: Path, names: list[str]) -> Prompt:
    given = zip(names[len(CONSTANTS) :], problem.amounts, strict=False)
    lines = [problem.text, *(f"{name} = {problem.text[each.start : each.end]}" for name, each in given)]
    lines += (f"r{at} = {names[each.left]} {each.sign} {names[each.right]}" for at, each in enumerate(path, 1))
    schema = json_object(left={"enum": names}, sign={"enum": [*OPERATIONS, "stop"]}, right={"enum": names})
    return Prompt("\n".join(lines), INSTRUCTION.format(", ".join(names[: len(CONSTANTS)])), schema, 48)


def ranking_by(model: Guarded, problem: Problem) -> Ranking:
    """Whatever is not on the menu is a pass."""

    def ranking(path: Path) -> Array:
        names = [*map(str, CONSTANTS), *(f"n{at}" for at, _ in enumerate(problem.amounts, 1))]
        names += (f"r{at}" for at, _ in enumerate(path, 1))
        sizes, chosen = (len(OPERATIONS), len(names), len(names)), PASS
        try:
            said = msgspec.json.decode(unfenced(model.generate(prompt_for(problem, path, names))), type=Choice)
            if said.sign == "stop":
                chosen = STOP if path else PASS
            elif (step := Step.of(said.sign, names.index(said.left), names.index(said.right))).is_on_menus:
                chosen = int(np.ravel_multi_index(step, sizes))
        except (ModelFailure, ValueError):
            chosen = PASS
        ranked = np.zeros(np.prod(sizes) + 2, np.float32)
        ranked[chosen] = 1
        return ranked

    return ranking
