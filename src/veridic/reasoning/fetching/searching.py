"""One search: walk with the fetched facts in view, settle whatever the walk lacked, and walk again."""

from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.reasoning.fetching.agreement import key_of, things_at
from veridic.reasoning.fetching.catalogue import catalogue, worded
from veridic.reasoning.fetching.homes import MINTED
from veridic.reasoning.fetching.identities import Doubt, described
from veridic.reasoning.fetching.learner import Learner, Partial
from veridic.reasoning.fetching.scouting import Scout
from veridic.reasoning.fetching.wants import UNBOUNDED, rests_on_sources, subjects_cited, wants_of
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.replies import Reply, Suggestion
from veridic.reasoning.requests import Declined
from veridic.reasoning.watching import Watch
from veridic.sources.findings import Want
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import thing

MOST_WALKS = 8
READ = (None, Reason.NO_SUCH_FACT, Reason.FALSE_PREMISE)
"""After these, the question had a reading."""


class Search:
    def __init__(
        self,
        learner: Learner,
        own: Interpreter,
        widened: Callable[[], Interpreter],
        walk: Callable[[Interpreter], Reply],
    ) -> None:
        """`widened` gives the interpreter that has the fetched facts too, as they stand."""
        self.learner, self.own, self.widened, self.walk = learner, own, widened, walk
        self.identities, self.homes = learner.identities, learner.homes
        self.scout: Scout | None = None

    def reply(self, first: Reply, question: str | None) -> Reply:
        """`first` is what the user's own facts gave. With no question, it was a program. Raises `Refused`."""
        if question is not None:
            general = catalogue(frozenset(self.homes.properties.values())).marked(question)
            self.scout = Scout(self.learner, self.own.marked(question), general, worded(general))
        steps: list[Callable[[], None]] = [lambda: None] * (first.reason in READ or not self.scout)
        steps += (
            [self.scout.forwards, self.scout.backwards] if self.scout and self.scout.worded and first.reason else []
        )
        reply, objection = first, None
        for step in steps:
            step()
            self.learner.commit()
            try:
                reply = self.walked()
            except Refused as refused:
                if refused.reason is Reason.CONFLICTING_FACTS:
                    raise
                objection = objection or refused
                continue
            if reply.answers or reply.reason is Reason.AMBIGUOUS_ENTITY:
                return self.told_apart(reply) if reply.reason else reply
        if objection := objection or self.scouted():
            raise objection
        return self.unhelped(first, reply)

    def walked(self) -> Reply:
        """Raises `Refused` where the walk rests on a list that may not be spoken."""
        for _ in range(MOST_WALKS):
            interpreter = self.widened()
            pipeline, view = interpreter.pipeline, interpreter.pipeline.view
            pipeline.watch = watch = Watch(lambda term, view=view: self.may_mean(view, term))  # type: ignore[misc]
            try:
                reply = self.walk(interpreter)
            finally:
                pipeline.watch = None
            wants = {id(each): self.wants(each, interpreter) for each in watch.outcomes}
            self.learner.settle(want for own in wants.values() for want in own)
            if not self.learner.commit():
                break
        else:
            raise Refused(Reason.OVER_BUDGET, f"The sources were asked {MOST_WALKS} times, and more was still missing.")
        spoken = [each for each in watch.outcomes if show(each.program) == reply.program]
        for outcome in watch.outcomes:
            for want in wants[id(outcome)]:
                objection = self.learner.objections.get(want)
                if objection and not (isinstance(objection, Partial) and spoken and outcome not in spoken):
                    raise self.with_choices(objection, want, outcome)
        for objection in (each for outcome in spoken[:1] for check in self.checks for each in check(outcome)):
            raise objection
        return self.credited(reply, spoken[0]) if spoken else reply

    def may_mean(self, view: View, term: int) -> bool:
        """A name means a fetched thing only once the sources have been asked who else bears it."""
        key = key_of(view, term)
        return key in self.identities.resolved or bool(things_at(self.identities.own, key))

    def wants(self, outcome: Outcome, interpreter: Interpreter) -> list[Want]:
        view, sorts = outcome.result.view, interpreter.pipeline.sorts
        hops = (relation for hop in outcome.result.hops if (relation := view.relation(hop.node.word)))
        wants = wants_of(outcome, self.homes, {each.name for each in hops if sorts.is_symmetric(each.name)})
        for key in filter(None, (want.thing for want in wants)):
            self.identities.names.setdefault(key, view.name(view.thing(key)[0]))
        return wants

    @cached_property
    def checks(self) -> list[Callable[[Outcome], Iterator[Refused]]]:
        return [self.bounded, self.worded, self.undisputed, self.nothing_is_no_none, self.joined]

    def bounded(self, outcome: Outcome) -> Iterator[Refused]:
        if any(node.op in UNBOUNDED for node in outcome.program.walk()) and rests_on_sources(outcome):
            yield Refused(Reason.NO_SUCH_FACT, "Only some facts about that were fetched. Ask for one relation.")

    def worded(self, outcome: Outcome) -> Iterator[Refused]:
        """A word must not settle for a relation that was fetched, where the sources have a closer one."""
        keys = {each.key for each in outcome.result.support if each.key.startswith(MINTED)}
        for label in (self.homes.labels.get(key) for key in keys):
            if self.scout and label not in self.scout.labels:
                yield Refused(Reason.NO_SUCH_FACT, f"The facts have '{label}' for that, which is not what was asked.")

    def undisputed(self, outcome: Outcome) -> Iterator[Refused]:
        """Nor for one of two, where the sources disagree on the other."""
        for want in subjects_cited(outcome, self.homes):
            admission = self.learner.findings.admissions.get((self.learner.world, want))
            if admission and admission.disputed:
                yield Refused(
                    Reason.CONFLICTING_FACTS, f"The sources disagree on {admission.summary.rpartition(':')[0]}."
                )
            rivals = (each for each in self.scout.worded.values() if want.relation in each) if self.scout else ()
            for label in {label for each in rivals for label in each}:
                objection = self.learner.objections.get(replace(want, relation=label))
                alike = self.homes.properties[label].kind is self.homes.properties[want.relation].kind
                if objection and alike and objection.reason is Reason.CONFLICTING_FACTS:
                    yield objection

    def nothing_is_no_none(self, outcome: Outcome) -> Iterator[Refused]:
        """A source that is silent has not said "no". Nor has it of a thing that it does not know."""
        result = outcome.result
        if result.answers in (["0"], ["no"]) and not result.values.kind.is_term:
            keys = (
                key_of(result.view, result.view.thing(n.word)[0]) for n in outcome.program.walk() if n.op == "thing"
            )
            strangers = rests_on_sources(outcome) and not all(map(self.identities.items_of, keys))
            if strangers or not all(hop.facts for hop in result.hops):
                yield Refused(Reason.NO_SUCH_FACT, "Neither the facts nor the sources say anything of that.")

    def joined(self, outcome: Outcome) -> Iterator[Refused]:
        """A fetched thing that may be one of the user's must not miss what the user says of that."""
        view, own = outcome.result.view, self.identities.own
        for hop in outcome.result.hops:
            relation = view.relation(hop.node.word)
            if relation and relation.key not in self.homes.labels and hop.starts.kind is Kind.THING:
                role = relation.name, hop.node.op == "back"
                apart = (each for each in set(hop.starts.data.tolist()) if role not in view.roles(each))
                for name in (view.name(each) for each in apart if not things_at(own, key_of(view, each))):
                    if any(role in own.roles(each) and not self.identities.is_bound(each) for each in own.thing(name)):
                        yield Refused(
                            Reason.AMBIGUOUS_ENTITY, f"The sources have several called {name}, and yours may be any."
                        )

    def with_choices(self, objection: Refused, want: Want, outcome: Outcome) -> Refused:
        """Where one of the user's names could be any of a source's items, each can be picked."""
        view = outcome.result.view
        named = (each for each in outcome.program.walk() if each.op == "thing")
        node = next((each for each in named if key_of(view, view.thing(each.word)[0]) == want.thing), None)
        if not (isinstance(objection, Doubt) and node):
            return objection
        items = {self.identities.apart(objection.witness, item): item for item in objection.items}
        self.learner.settle(replace(want, thing=key) for key in items)
        self.learner.commit()
        programs = {key: outcome.program.with_node(node, thing(key)) for key in items}
        offered = [Suggestion(described(items[key]), show(each)) for key, each in programs.items()]
        return Declined(objection.reason, objection.text, offered)

    def told_apart(self, reply: Reply) -> Reply:
        """By the sources' own descriptions, which say more than the few facts that were fetched."""
        offered = []
        for each in reply.suggestions:
            keys = (key for key in self.identities.resolved if show(thing(key)) in each.program)
            items = [item for key in keys for _, item in self.identities.items_of(key)[:1] if item.description]
            offered.append(replace(each, reading=f"{each.reading}: {items[0].description}") if items else each)
        return replace(reply, suggestions=offered)

    def credited(self, reply: Reply, outcome: Outcome) -> Reply:
        """It says whom each source took a name for."""
        view = outcome.result.view
        keys = (key_of(view, view.thing(each.word)[0]) for each in outcome.program.walk() if each.op == "thing")
        items = (each for key in dict.fromkeys(keys) for each in self.identities.items_of(key))
        return replace(reply, taken_as=[f"{source}: {described(item)}" for source, item in items if item.description])

    def scouted(self) -> Refused | None:
        """Why a relation that the question needs never came in."""
        found = (self.learner.objections.get(want) for want in (self.scout.wants if self.scout else ()))
        return min((each for each in found if each and not isinstance(each, Partial)), key=gravity, default=None)

    def unhelped(self, first: Reply, last: Reply) -> Reply:
        """The refusal of whichever walk got further."""
        sources = ", ".join(each.spec.name for each in self.learner.witnesses)
        if any(each.standing for each in self.learner.decisions.values()) or (
            last.reason in READ and first.reason not in READ
        ):
            return last
        names = list(self.identities.resolved.values())
        if self.scout and names:
            wants = [each for each in self.scout.wants if not each.inverse]
            text = f"The facts do not record {' or '.join(map(self.learner.said, wants[:2]))}, and nor does {sources}."
            return replace(first, reason=Reason.NO_SUCH_FACT, text=text, suggestions=[])
        return (
            replace(first, text=f"{first.text} Nothing on it came from {sources}.")
            if self.scout and self.scout.worded
            else first
        )


def gravity(objection: Refused) -> bool:
    return objection.reason is not Reason.CONFLICTING_FACTS
