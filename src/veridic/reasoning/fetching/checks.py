"""What an answer must pass, once fetched facts are in view and each list that it walked is whole."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.reasoning.fetching.agreement import key_of, things_at
from veridic.reasoning.fetching.catalogue import Worded
from veridic.reasoning.fetching.homes import MINTED
from veridic.reasoning.fetching.learner import Learner
from veridic.reasoning.fetching.wants import UNBOUNDED, rests_on_sources, subjects_cited, things_named
from veridic.reasoning.outcomes import Outcome
from veridic.vm.refusals import Reason, Refused


class Case(Struct, frozen=True):
    outcome: Outcome
    learner: Learner
    worded: Worded | None
    """None for a program."""


def is_bounded(case: Case) -> Iterator[Refused]:
    if any(node.op in UNBOUNDED for node in case.outcome.program.walk()) and rests_on_sources(case.outcome):
        yield Refused(Reason.NO_SUCH_FACT, "Only some facts about that were fetched. Ask for one relation.")


def is_what_was_worded(case: Case) -> Iterator[Refused]:
    """A fetched relation is no hop that goes without saying."""
    keys = (each.key for each in case.outcome.result.support if each.key.startswith(MINTED))
    for label in map(case.learner.homes.labels.get, keys if case.worded is not None else ()):
        if not any(label in each for each in (case.worded or {}).values()):
            yield Refused(Reason.NO_SUCH_FACT, f"The facts have '{label}' for that, which is not what was asked.")


def is_undisputed(case: Case) -> Iterator[Refused]:
    """From whichever end a fact was reached; and not where the same word could mean a relation that is in dispute."""
    learner, properties = case.learner, case.learner.homes.properties
    for want in subjects_cited(case.outcome, learner.homes):
        rivals = {label for each in (case.worded or {}).values() if want.relation in each for label in each}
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


CHECKS = (is_bounded, is_what_was_worded, is_undisputed, silence_is_no_denial, misses_no_namesake)
