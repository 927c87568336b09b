"""What reading may cost. It is counted in steps, not by a clock, so a question fares the same on any machine."""

from veridic.vm.refusals import Reason, Refused

PHRASE, CHARACTER, WORD, PART, LOOK_UP, CUTTING = 1, 4, 4, 4, 8, 100
"""What each costs, roughly by the time that it takes."""
COPIED, PAIRS, SIFTED = 500, 8, 32
"""In one step, so many marks can be copied, pairs of senses weighed, or namesakes gone through."""
READING, SUGGESTING = 50_000, 25_000


class Effort:
    def __init__(self, allowed: int = READING, whole: "Effort | None" = None) -> None:
        """What is spent here is also taken from the `whole`."""
        self.left, self.whole = allowed, whole

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.whole:
            self.whole.spend(steps)
        if self.left < 0:
            raise Refused(Reason.OVER_BUDGET, "The question can be read in too many ways. Ask it in smaller parts.")
