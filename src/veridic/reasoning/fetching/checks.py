"""What an answer must pass, once fetched facts are in view and each list that it walked is whole."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.reasoning.fetching.agreement import key_of, things_at
from veridic.reasoning.fetching.catalogue import Worded
from veridic.reasoning.fetching.homes import MINTED
from veridic.reasoning.fetching.learner import Learner, Partial
from veridic.reasoning.fetching.scouting import Scout, overlap
from veridic.reasoning.fetching.wants import UNBOUNDED, rests_on_sources, subjects_cited, things_named
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.replies import Reply
from veridic.sources.claims import TYPE
from veridic.sources.findings import Want
from veridic.vm.refusals import Reason, Refused


class Case(Struct, frozen=True):
    outcome: Outcome
    reply: Reply
    wants: list[Want]
    learner: Learner
    scout: Scout | None
    """None for a program."""

    @property
    def worded(self) -> Worded:
        return self.scout.worded if self.scout else {}


def is_bounded(case: Case) -> Iterator[Refused]:
    if any(node.op in UNBOUNDED for node in case.outcome.program.walk()) and rests_on_sources(case.outcome):
        yield Refused(Reason.NO_SUCH_FACT, "Only some facts about that were fetched. Ask for one relation.")


def is_what_was_worded(case: Case) -> Iterator[Refused]:
    """A fetched relation is no hop that goes without saying."""
    keys = (each.key for each in case.outcome.result.support if each.key.startswith(MINTED))
    for label in map(case.learner.homes.labels.get, keys if case.scout else ()):
        if not any(label in each for each in case.worded.values()):
            yield Refused(Reason.NO_SUCH_FACT, f"The facts have '{label}' for that, which is not what was asked.")


def no_measure_is_passed_over(case: Case) -> Iterator[Refused]:
    """A word for one of the sources' numbers or dates never merely describes, though the store has none of them yet."""
    view, homes = case.outcome.result.view, case.learner.homes
    used = [relation for node in case.outcome.program.walk() if (relation := view.relation(node.word))]
    if case.scout and any(each.inverse for each in case.wants):
        for span, labels in case.worded.items():
            named = any(overlap(span, each) for each in case.scout.starts)
            measures = labels and all(
                each in homes.properties and not homes.properties[each].kind.is_term for each in labels
            )
            if measures and not named and all(each.kind.is_term for each in used):
                yield Partial(
                    Reason.NO_SUCH_FACT, f"The facts do not record '{case.scout.general.words(*span)}' for that."
                )


def a_list_is_of_its_noun(case: Case) -> Iterator[Refused]:
    """Where a source says what things are, a noun that none of its classes bears out may be what selects."""
    if case.reply.unchecked and TYPE in case.learner.homes.properties and any(each.inverse for each in case.wants):
        yield Partial(
            Reason.UNEXPLAINED_WORDS, f"The sources do not say which of those are '{case.reply.unchecked[0]}'."
        )


def is_undisputed(case: Case) -> Iterator[Refused]:
    """From whichever end a fact was reached; and not where the same word could mean a relation that is in dispute."""
    learner, properties = case.learner, case.learner.homes.properties
    for want in subjects_cited(case.outcome, learner.homes):
        rivals = {label for each in case.worded.values() if want.relation in each for label in each}
        rivals &= properties.keys()
        for label in {want.relation, *(e for e in rivals if properties[e].kind is properties[want.relation].kind)}:
            admission = learner.findings.admissions.get((learner.world, replace(want, relation=label)))
            if admission and admission.disputed and learner.is_current(admission):
                yield Refused(
                    Reason.CONFLICTING_FACTS, f"The sources disagree on {admission.summary.rpartition(':')[0]}."
                )


def silence_is_no_denial(case: Case) -> Iterator[Refused]:
    """A source that has nothing has not said "no" or "none". Nor has it of a thing that it does not know."""
    result = case.outcome.result
    if result.answers in (["0"], ["no"]) and not result.values.kind.is_term:
        known = all(map(case.learner.identities.items_of, things_named(case.outcome)))
        if not all(hop.facts for hop in result.hops) or (rests_on_sources(case.outcome) and not known):
            yield Refused(Reason.NO_SUCH_FACT, "Neither the facts nor the sources say anything of that.")


def misses_no_namesake(case: Case) -> Iterator[Refused]:
    """A fetched thing that may be one of the user's must not miss what only the user says of that."""
    view, identities = case.outcome.result.view, case.learner.identities
    for hop in case.outcome.result.hops:
        relation, own = view.relation(hop.node.word), identities.own
        if relation and relation.key not in case.learner.homes.labels and hop.starts.kind is Kind.THING:
            role = relation.name, hop.node.op == "back"
            apart = (each for each in set(hop.starts.data.tolist()) if not things_at(own, key_of(view, each)))
            for name in map(view.name, apart):
                if any(role in own.roles(each) and not identities.is_bound(each) for each in own.thing(name)):
                    yield Refused(Reason.AMBIGUOUS_ENTITY, f"A source has several called {name}, and yours may be any.")


CHECKS = (
    is_bounded,
    is_what_was_worded,
    no_measure_is_passed_over,
    a_list_is_of_its_noun,
    is_undisputed,
    silence_is_no_denial,
    misses_no_namesake,
)
