"""The history of the facts as it reads once something is erased. Every snapshot keeps its hash."""

from collections.abc import Iterator, Mapping, Set

from msgspec.structs import replace

from veridic.facts.history import Batch, History, Origin, Retirement, Step
from veridic.facts.layouts import Tie
from veridic.facts.mentions import BLOT, Mentions
from veridic.facts.rewriting import Cuts


class Restating:
    def __init__(
        self, history: History, cuts: Cuts, lost: Mapping[int, int], renamed: Mentions, lessons: Set[int]
    ) -> None:
        self.history, self.cuts, self.lost, self.renamed = history, cuts, lost, renamed
        self.lessons = lessons
        """Those that go."""
        self.lineages = {history.batches[number].lineage for number in cuts.batches}
        self.gone = sorted({history.batches[number].source for number in cuts.batches}, key=len, reverse=True)
        self.sources: dict[str, str] = {}
        """The new name of each source that loses its own."""
        names = list(dict.fromkeys(batch.source for batch in history.batches.values()))
        own = {history.batches[number].source for number in cuts.within}
        for name in (each for each in names if each in own and renamed.are_in(each)):
            self.sources[name] = unlike(renamed.blotted(name), {*names, *self.sources.values()})

    def steps(self) -> tuple[Step, ...]:
        return tuple(map(self.step, self.history.steps))

    def step(self, step: Step) -> Step:
        worlds = {each.world for each in step.change.added} | {each.world for each in step.change.taught}
        if worlds and self.cuts.world not in worlds:
            return replace(step, change=replace(step.change, ties=self.ties(step.change.ties)))
        change, summary = step.change, self.renamed.blotted(step.summary)
        for name in self.gone:
            summary = summary.replace(name, BLOT)
        taught = tuple(each for each in change.taught if each.number not in self.lessons)
        if taught != change.taught:
            summary = BLOT
        change = replace(
            change,
            taught=taught,
            lost_lessons=change.lost_lessons + len(change.taught) - len(taught),
            added=tuple(self.batch(each) for each in change.added if each.number not in self.cuts.batches),
            ended=tuple(number for number in change.ended if number not in self.cuts.batches),
            retired=tuple(left for each in change.retired for left in self.retirement(each)),
            struck=tuple(each for each in change.struck if each.spot.batch not in self.cuts.batches),
            ties=self.ties(change.ties),
        )
        origins = {number: self.origin(number, origin) for number, origin in step.origins.items()}
        return replace(step, summary=summary, change=change, origins=origins)

    def batch(self, batch: Batch) -> Batch:
        facts = batch.facts - self.lost.get(batch.number, 0)
        return replace(batch, source=self.sources.get(batch.source, batch.source), facts=facts)

    def origin(self, number: int, origin: Origin) -> Origin:
        if number in self.cuts.batches:
            return Origin((), origin.digest, erased=True)
        locations = tuple(each for each in origin.locations if not self.renamed.are_in(each))
        return Origin(locations, origin.digest, origin.erased or number in self.lost)

    def retirement(self, retired: Retirement) -> Iterator[Retirement]:
        subjects = self.cuts.terms if retired.lineage in self.cuts.within else set()
        objects = subjects if retired.shape.kind.is_term else set()
        pairs = zip(retired.subjects, retired.objects, strict=True)
        left = [(subject, value) for subject, value in pairs if subject not in subjects and value not in objects]
        if left and retired.lineage not in self.lineages:
            yield replace(retired, subjects=[pair[0] for pair in left], objects=[pair[1] for pair in left])

    def ties(self, ties: tuple[Tie, ...] | None) -> tuple[Tie, ...] | None:
        return ties and tuple(left for each in ties for left in self.tie(each))

    def tie(self, tie: Tie) -> Iterator[Tie]:
        if self.cuts.batches.isdisjoint((tie.source.batch, tie.target.batch)):
            is_named = tie.kind == "more" and tie.source.batch in self.cuts.within
            yield replace(tie, label=self.renamed.blotted(tie.label)) if is_named else tie


def unlike(name: str, taken: Set[str]) -> str:
    names = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
