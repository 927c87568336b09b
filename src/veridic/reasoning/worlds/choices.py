"""A text that could not be given to one world, and the ways to go on from there."""

from veridic.reasoning.replies import Suggestion
from veridic.vm.refusals import Reason, Refused


class Unplaced(Refused):
    def __init__(self, reason: Reason, cause: str, worlds: list[str]) -> None:
        super().__init__(reason, f"{cause} Pick one with --world: {', '.join(worlds)}.")
        self.worlds = worlds


class InWorld(Suggestion, frozen=True):
    """A suggestion whose program is to be run in this world."""

    world: str


def own_world(suggestion: Suggestion) -> str | None:
    return suggestion.world if isinstance(suggestion, InWorld) else None
