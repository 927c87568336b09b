"""Worlds keep facts apart within one store. Each batch and each lesson belongs to one, and a view shows one."""

import re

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
