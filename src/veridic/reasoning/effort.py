"""What reading may cost. It is counted in steps, not by a clock, so a question fares the same on any machine."""

from veridic.vm.refusals import Reason, Refused

PHRASE, PART, CUTTING = 1, 4, 100
"""What each costs, roughly by the time that it takes."""
READING, SUGGESTING = 60_000, 25_000


class Effort:
    def __init__(self, allowed: int = READING) -> None:
        self.left = allowed

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Refused(Reason.OVER_BUDGET, "The question can be read in too many ways. Ask it in smaller parts.")
