"""One search: walk with the fetched facts in view, settle whatever the walk lacked, and walk again."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from veridic.facts.view import View
from veridic.reasoning.fetching.agreement import key_of, things_at
from veridic.reasoning.fetching.catalogue import catalogue, worded
from veridic.reasoning.fetching.checks import CHECKS, Case
from veridic.reasoning.fetching.homes import MINTED
from veridic.reasoning.fetching.identities import Doubt, described
from veridic.reasoning.fetching.learner import Learner, Partial
from veridic.reasoning.fetching.scouting import Scout
from veridic.reasoning.fetching.wants import things_named, wants_of
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.replies import Reply, Suggestion
from veridic.reasoning.requests import Declined
from veridic.reasoning.watching import Watch
from veridic.sources.common import common
from veridic.sources.findings import Want
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import thing

MOST_WALKS = 8
READ = (None, Reason.NO_SUCH_FACT, Reason.FALSE_PREMISE)
"""After these, the question had a reading."""


class Search:
    def __init__(
        self, learner: Learner, widened: Callable[[], Interpreter], walk: Callable[[Interpreter], Reply]
    ) -> None:
        """`widened` gives the interpreter that has the fetched facts too, as they stand."""
        self.learner, self.identities, self.widened, self.walk = learner, learner.identities, widened, walk
        self.scout: Scout | None = None

    def for_question(self, first: Reply, own: Interpreter) -> Reply:
        """`first` is what the user's own facts gave. Where it had a reading, what that lacks is asked for first."""
        offered, question = self.learner.homes.properties, first.question or ""
        general = catalogue(frozenset({**common(), **offered}.values())).marked(question)
        labels = {*offered, *(each.approximates for each in offered.values())}
        scout = self.scout = Scout(self.learner, own.marked(question), general, worded(general, labels))
        steps: list[Callable[[], None]] = [lambda: None] * (first.reason in READ)
        steps += (
            [scout.forwards, scout.theirs, scout.longer, scout.backwards, scout.roughly]
            if scout.is_hopeful and first.reason
            else []
        )
        last, objections = first, list[Refused]()
        for step in steps:
            before = scout.progress
            step()
            if step is not steps[0] and before == scout.progress:
                continue
            self.learner.commit()
            try:
                last = self.walked()
            except Refused as refused:
                objections.append(refused)
            if last is not first and last.reason in (None, Reason.AMBIGUOUS_ENTITY):
                return self.told_apart(last)
            if objections and not isinstance(objections[-1], Partial):
                break
        scouted = (self.learner.objections.get(want) for want in scout.wants if len(scout.starts) == 1)
        objections += (each for each in scouted if each and not isinstance(each, Partial))
        if objections:
            raise min(objections, key=lambda each: each.reason is not Reason.CONFLICTING_FACTS)
        return self.unhelped(first, last, scout)

    def walked(self) -> Reply:
        """Raises `Refused` where the walk rests on a list that may not be spoken."""
        for _ in range(MOST_WALKS):
            reply, walks = self.watched()
            wants = [want for _, own in walks for want in own]
            self.learner.settle(wants)
            reworded = self.reconsidered(wants)
            if not (self.learner.commit() or reworded):
                break
        else:
            raise Refused(Reason.OVER_BUDGET, f"The sources were asked {MOST_WALKS} times, and more was still missing.")
        spoken = next((each for each, _ in walks if show(each.program) == reply.program), None)
        for outcome, want in ((outcome, want) for outcome, own in walks for want in own):
            objection, unused = self.learner.objections.get(want), spoken and spoken.program != outcome.program
            if objection and not (unused and isinstance(objection, Partial)):
                raise self.with_choices(objection, want, outcome)
        if not spoken:
            return reply
        case = Case(
            spoken, reply, [want for each, own in walks if each is spoken for want in own], self.learner, self.scout
        )
        if objection := next((each for check in CHECKS for each in check(case)), None):
            raise objection
        items = (each for key in things_named(spoken) for each in self.identities.items_of(key))
        return replace(reply, taken_as=[f"{source}: {described(item)}" for source, item in items if item.description])

    def reconsidered(self, wants: list[Want]) -> bool:
        """A list needs the classes that could narrow it. Says whether a relation was given up."""
        lists = [each for each in wants if each.inverse]
        if not (self.scout and lists):
            return False
        self.scout.members()
        partial_ones = {each.relation for each in lists if isinstance(self.learner.objections.get(each), Partial)}
        return any(map(self.scout.does_without, sorted(partial_ones)))

    def watched(self) -> tuple[Reply, list[tuple[Outcome, list[Want]]]]:
        """The reply, and all that was run for it, each with what it needs."""
        interpreter = self.widened()
        pipeline, view = interpreter.pipeline, interpreter.pipeline.view
        pipeline.watch = watch = Watch(partial(self.may_mean, view), self.unworded(view))
        try:
            reply = self.walk(interpreter)
        finally:
            pipeline.watch = None
        walks = [(each, wants_of(each, self.learner.homes, pipeline.sorts)) for each in watch.outcomes]
        for key in (want.thing for _, wants in walks for want in wants if want.thing):
            self.identities.names.setdefault(key, view.name(view.thing(key)[0]))
        return reply, walks

    def unworded(self, view: View) -> set[str]:
        """A word must not settle for a relation that happens to have been fetched, where there is a closer one."""
        if not self.scout:
            return set()
        worded = {self.learner.homes[label].key for label in self.scout.labels}
        return {each.name for key, each in view.by_key.items() if key.startswith(MINTED) and key not in worded}

    def may_mean(self, view: View, term: int) -> bool:
        """A name means a fetched thing only once the sources have been asked who else bears it."""
        key = key_of(view, term)
        return key in self.identities.resolved or bool(things_at(self.identities.own, key))

    def with_choices(self, objection: Refused, want: Want, outcome: Outcome) -> Refused:
        """Where one of the user's names could be any of a source's items, each can be picked."""
        if not (isinstance(objection, Doubt) and (node := things_named(outcome).get(want.thing or ""))):
            return objection
        items = {self.identities.apart(objection.witness, item): item for item in objection.items}
        self.learner.settle(replace(want, thing=key) for key in items)
        self.learner.commit()
        programs = {key: show(outcome.program.with_node(node, thing(key))) for key in items}
        return Declined(objection.reason, objection.text, [Suggestion(described(items[k]), programs[k]) for k in items])

    def told_apart(self, reply: Reply) -> Reply:
        """Namesakes get their sources' descriptions, which say more than the few facts that were fetched."""
        offered = []
        for each in reply.suggestions:
            keys = (key for key in self.identities.resolved if show(thing(key)) in each.program)
            items = [item for key in keys for _, item in self.identities.items_of(key) if item.description]
            offered.append(replace(each, reading=f"{each.reading}: {items[-1].description}") if items else each)
        return replace(reply, suggestions=offered)

    def unhelped(self, first: Reply, last: Reply, scout: Scout) -> Reply:
        """The refusal of whichever walk got further, with what the sources had."""
        sources = " or ".join(each.spec.name for each in self.learner.witnesses)
        had = sorted({want.relation for want, each in self.learner.decisions.items() if each.standing})
        came = f"From {sources} came only: {', '.join(had)}." if had else f"Nothing on it came from {sources}."
        came = " ".join([came, *dict.fromkeys(self.identities.strangers)])
        names = self.identities.resolved.values()
        if names and (not had or last.reason is Reason.TYPE_MISMATCH):
            text = f"The facts do not record that of {max(names, key=len)}. {came}"
            return replace(first, reason=Reason.NO_SUCH_FACT, text=text, suggestions=[])
        reply = last if had or (last.reason in READ and first.reason not in READ) else first
        asked = scout.is_hopeful or had or first.reason in READ
        came = came if asked else "No source was asked: none has relations for just these words."
        return replace(reply, text=f"{reply.text} {came}") if reply.reason else reply
