"""Worlds keep facts apart within one store. Each batch and each lesson belongs to one, and a view shows one."""

import re
from collections.abc import Container

from veridic.errors import BadInput

MAIN, AUTO = "main", "auto"
LONGEST_NAME = 40


def world_name(name: str) -> str:
    if name == AUTO or not re.fullmatch(rf"\w[\w.-]{{0,{LONGEST_NAME - 1}}}", name):
        raise BadInput(
            f"{name!r} is no name for a world. Use up to {LONGEST_NAME} letters, digits, dots and dashes. "
            f"Only `add` takes '{AUTO}'."
        )
    return name


def source_in(world: str | None, name: str, known: Container[str]) -> str:
    """Within a world, a source may be called without the world's name before it."""
    return whole if world and (whole := f"{world}/{name}") in known else name
