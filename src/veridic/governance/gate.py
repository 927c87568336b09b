"""The gate: whether a candidate takes the incumbent's place. The first rule that objects decides."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from veridic.governance.contest import Entrant, Pair
from veridic.governance.policy import Policy
from veridic.governance.scoring import POINTS, Tally, Tried
from veridic.governance.withholding import WITHHELD

Outcome = Literal["promote", "archive_only", "reject"]


class Row(Struct, frozen=True):
    """One capability, on both sides."""

    kind: str
    incumbent: Tally
    candidate: Tally

    @classmethod
    def of(cls, kind: str, pairs: list[Pair]) -> "Row":
        return cls(
            kind, Tally.of(each.incumbent.verdict for each in pairs), Tally.of(each.candidate.verdict for each in pairs)
        )

    @property
    def losses(self) -> int:
        return self.incumbent.right - self.candidate.right


class Round(Struct, frozen=True):
    seed: int
    brain: str
    decision: Outcome


class Decision(Struct, frozen=True, kw_only=True):
    decision: Outcome
    brain: str
    incumbent: str
    rule: str
    reasons: list[str]
    capabilities: list[Row]
    scores: tuple[float, float]
    """The incumbent's, and the candidate's."""
    snapshot: str
    rounds: list[Round] = []
    repeats: bool | None = None
    """Whether every round came to the same decision. None where there was only one."""
    receipt: int | None = None
    advice: list[str] = []
    """What stood in the way. It quotes examples, so it is no part of the receipt."""


Decided = TypeVar("Decided", bound=Decision)


def held_back(promotion: Decided, rule: str, reason: str) -> Decided:
    """For a candidate that passed its trial, and yet may not go live."""
    return replace(promotion, decision="archive_only", rule=rule, reasons=[reason])


class Trial(Struct, frozen=True):
    """All that the rules are given."""

    candidate: Entrant
    pairs: list[Pair]
    policy: Policy
    best_rates: dict[str, float]
    """Each capability's best right-rate over all promotions."""
    spare: int = 0
    """How many examples there were besides, to train on."""
    standing: frozenset[str] = frozenset()
    """The keys of the store's regression suite."""
    wrong_is_free: bool = False
    """A task scores 1 or 0."""
    parent_score: float | None = None
    """The score of the model that the candidate was quantised from."""
    trivial: list[bool] | None = None
    """Which tasks the best constant reply passes, or an echo if that does better."""

    @property
    def gold(self) -> list[Pair]:
        return [each for each in self.pairs if each.example.kind != WITHHELD]

    @property
    def rows(self) -> list[Row]:
        kinds = sorted({each.example.kind for each in self.pairs})
        return [Row.of(kind, [each for each in self.pairs if each.example.kind == kind]) for kind in kinds]

    @property
    def losing(self) -> list[Row]:
        """The rows with enough net losses to matter. The whole and the regression suite count at any size."""
        guarded = [row for row in self.rows if row.candidate.questions >= self.policy.guarded_from]
        standing = Row.of("the regression suite", [each for each in self.gold if each.example.key in self.standing])
        return [row for row in (*guarded, standing, Row.of("all", self.gold)) if row.losses >= self.policy.least_losses]

    def points(self, result: Tried) -> float:
        points = self.policy.right_suggestion if result.suggested else POINTS[result.verdict]
        return self.policy.weight(result.example.kind) * (max(0, points) if self.wrong_is_free else points)

    @property
    def scores(self) -> tuple[float, float]:
        old = sum(self.points(each.incumbent) for each in self.pairs)
        new = sum(self.points(each.candidate) for each in self.pairs)
        return old, new


def promotable(trial: Trial) -> Iterator[str]:
    if not trial.candidate.promotable:
        yield "The candidate is of a kind that can never be promoted."


def no_leak(trial: Trial) -> Iterator[str]:
    if leaked := sum(each.example.key in trial.candidate.trained_on for each in trial.gold):
        yield f"The candidate was trained on {leaked:,} of the {len(trial.gold):,} test questions."


def enough_questions(trial: Trial) -> Iterator[str]:
    least, held = trial.policy.least_questions, len(trial.gold)
    if held < least:
        more = max(least - held, 2 * least - held - trial.spare)
        yield f"Too few examples to decide: {held} can be tested, and the gate needs {least}. Give {more} more."


def few_failures(trial: Trial) -> Iterator[str]:
    failed = sum(
        not each.candidate.reply or each.candidate.seconds > trial.policy.time_out_seconds for each in trial.pairs
    )
    if failed > trial.policy.most_failures * len(trial.pairs):
        yield f"The candidate crashed or timed out on {failed:,} of {len(trial.pairs):,} questions."


def few_wrong(trial: Trial) -> Iterator[str]:
    def share(side: list[Tried]) -> float:
        return sum(each.verdict == "wrong" for each in side) / max(1, sum(bool(each.answers) for each in side))

    old, new = share([each.incumbent for each in trial.pairs]), share([each.candidate for each in trial.pairs])
    if new > max(old, cap := trial.policy.most_wrong) and not trial.wrong_is_free:
        yield f"{new:.1%} of its answers are wrong: over the cap of {cap:.1%}, and the incumbent's {old:.1%}."


def few_new_wrong(trial: Trial) -> Iterator[str]:
    """The incumbent's mistakes are no excuse for others. One alone may be a mistake in the gold."""
    changed = [
        each for each in trial.pairs if each.candidate.answers and each.incumbent.verdict != each.candidate.verdict
    ]
    wrong = sum(each.candidate.verdict == "wrong" for each in changed)
    if wrong > max(1, trial.policy.most_wrong * len(changed)):
        yield f"{wrong:,} of the {len(changed):,} answers that it adds are wrong."


def beats_trivial(trial: Trial) -> Iterator[str]:
    if trial.trivial is not None:
        both = Counter(zip((each.candidate.verdict == "right" for each in trial.pairs), trial.trivial, strict=True))
        if by_chance(both[True, False], both[False, True]) > trial.policy.significance:
            passed = both[True, False] + both[True, True]
            yield f"It passes {passed:,}, which is not clearly more than a constant or an echo: {sum(trial.trivial):,}."


def keeps_parents_score(trial: Trial) -> Iterator[str]:
    parent, least = trial.parent_score or 0, trial.policy.quantised_keeps
    if parent > 0 and (kept := trial.scores[1] / parent) < least:
        yield f"It keeps {kept:.1%} of its parent's score of {parent:g}, and needs {least:.0%}."


def above_floor(trial: Trial) -> Iterator[str]:
    for row in trial.losing:
        if row.candidate.rate < (floor := trial.policy.floor * trial.best_rates.get(row.kind, 0)):
            yield f"'{row.kind}' is {row.candidate.rate:.1%} right, which is under its floor of {floor:.1%}."


def within_ceiling(trial: Trial) -> Iterator[str]:
    for row in trial.losing:
        if row.incumbent.rate - row.candidate.rate > trial.policy.ceiling:
            yield f"'{row.kind}' fell from {row.incumbent.rate:.1%} right to {row.candidate.rate:.1%}."


def better_score(trial: Trial) -> Iterator[str]:
    old, new = trial.scores
    if new <= old or paired(trial)[2] > trial.policy.significance:
        needed = next((wins for wins in range(1, 64) if 0.5**wins <= trial.policy.significance), 64)
        yield f"The candidate is not shown to be better. {comparison(trial)} It takes {needed} wins with no loss."


def paired(trial: Trial) -> tuple[int, int, float]:
    """Wins, losses, and how likely so many wins are by chance: the exact sign test.

    A win is a right answer or suggestion. To fall silent where the incumbent was wrong takes no learning.
    """
    gains = [(trial.points(each.candidate) - trial.points(each.incumbent), each.candidate) for each in trial.pairs]
    wins = sum(gain > 0 and (own.verdict == "right" or own.suggested) for gain, own in gains)
    losses = sum(gain < 0 for gain, _ in gains)
    return wins, losses, by_chance(wins, losses)


def by_chance(wins: int, losses: int) -> float:
    """How likely a fair coin is to lose this seldom, or more seldom, in so many tosses."""
    ways = total = 1
    for fewer in range(losses):
        ways = ways * (wins + losses - fewer) // (fewer + 1)
        total += ways
    return total / (1 << wins + losses)


def comparison(trial: Trial) -> str:
    (old, new), (wins, losses, chance) = trial.scores, paired(trial)
    said = f"It scores {new:g} against {old:g}: better on {wins:,} questions, worse on {losses:,} (p = {chance:.2g})."
    before = sum(each.incumbent.suggested for each in trial.pairs)
    after = sum(each.candidate.suggested for each in trial.pairs)
    return said + f" Refusals whose first suggestion is right: {after:,} against {before:,}." * bool(before or after)


RULES: tuple[tuple[Outcome, Callable[[Trial], Iterator[str]]], ...] = (
    ("reject", promotable),
    ("reject", no_leak),
    ("reject", enough_questions),
    ("reject", few_failures),
    ("reject", few_wrong),
    ("reject", few_new_wrong),
    ("reject", beats_trivial),
    ("reject", keeps_parents_score),
    ("reject", above_floor),
    ("archive_only", within_ceiling),
    ("archive_only", better_score),
)


def decide(trial: Trial, incumbent: str, snapshot: str) -> Decision:
    objections = ((outcome, rule.__name__, reasons) for outcome, rule in RULES if (reasons := list(rule(trial))))
    passed: tuple[Outcome, str, list[str]] = "promote", "all_passed", [comparison(trial)]
    outcome, rule, reasons = next(objections, passed)
    return Decision(
        decision=outcome,
        brain=trial.candidate.id,
        incumbent=incumbent,
        rule=rule,
        reasons=reasons,
        capabilities=trial.rows,
        scores=trial.scores,
        snapshot=snapshot,
    )
