"""Steps on slots. The slots are the constants, then a problem's quantities, then the result of each step so far."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

OPERATIONS, MARK = "+-*/", "#"
CONSTANTS = (1, 2, 3, 4, 5, 7, 10, 12, 24, 30, 52, 60, 100, 365, 1000)
MOST_QUANTITIES, MOST_STEPS = 40, 12
STOP, PASS = -2, -1
"""The last two choices on a menu: the last result is the answer; these slots do not give one."""


class Step(NamedTuple):
    operation: int
    left: int
    right: int

    @classmethod
    def of(cls, sign: str, left: int, right: int) -> "Step":
        """Where the order makes no difference, a menu has only one of the two."""
        return cls(OPERATIONS.index(sign), *(sorted((left, right)) if sign in "+*" else (left, right)))

    @property
    def sign(self) -> str:
        return OPERATIONS[self.operation]

    @property
    def is_on_menus(self) -> bool:
        """Not between two constants, nor of a slot and itself, but for a square."""
        return max(self.left, self.right) >= len(CONSTANTS) and (self.left != self.right or self.sign == "*")


Path = tuple[Step, ...]


class Lesson(Struct, frozen=True):
    """A problem as a proposer sees it, with its worked steps. It has none where the proposer should pass."""

    text: str
    path: Path
    values: Sequence[str] = ()
    """The quantities, and the answer last, for the VM to judge by."""
    level: int = -1
    """In the school."""
