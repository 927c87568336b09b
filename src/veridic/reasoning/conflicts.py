"""Sources that disagree. Where a thing has only one value and two sources each give their own, neither is spoken."""

from collections.abc import Iterator

import numpy as np

from veridic.facts.indexing import factorized, positions
from veridic.facts.relations import Relation
from veridic.facts.values import Array, terms
from veridic.facts.view import Fact, View
from veridic.language.lexicon import Lexicon
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result

SAMPLE = 256


def source_of(fact: Fact) -> str:
    return fact.source.rpartition(":")[0]


def conflict(facts: list[Fact]) -> Refused:
    said = "; ".join(f"{fact.source} says {fact.object}" for fact in facts[:4])
    text = (
        f"The sources disagree on '{facts[0].relation}' for {facts[0].subject}: {said}. Correct or retire one of them."
    )
    return Refused(Reason.CONFLICTING_FACTS, text)


def check_agreement(result: Result, lexicon: Lexicon) -> None:
    """Raises `Refused` if the answer rests on a fact that another source contradicts."""
    for relation, facts in result.support.items():
        if (
            relation.name in lexicon.meanings
            and relation.may_repeat
            and lexicon.meanings[relation.name].is_single(relation)
        ):
            located = relation.located(positions(facts, relation.offsets[-1]))
            subjects = factorized(np.concatenate([part.subjects(at).data for part, at in located]))[0]
            clash = next(repeats(result.view, relation, subjects), None)
            if clash and not any(
                map(within_one_source, [clash, *repeats(result.view, relation, relation.sample(False, SAMPLE))])
            ):
                raise conflict(clash)


def repeats(view: View, relation: Relation, subjects: Array) -> Iterator[list[Fact]]:
    """The facts of each subject that has several."""
    found = relation.follow(terms(subjects))
    owners, facts = positions(found.sources, len(subjects)), positions(found.facts, len(found.values))
    for owner in np.flatnonzero(np.bincount(owners) > 1):
        yield view.cite(relation, facts[owners == owner])


def within_one_source(facts: list[Fact]) -> bool:
    """If one source gives a thing several values, the relation can have several."""
    return len(set(map(source_of, facts))) < len(facts)


def rival_sources(results: list[Result], lexicon: Lexicon) -> Refused | None:
    """Two tied readings that differ only in which source they take one thing's value from. A town is no county."""
    facts = [fact for result in results for fact in result.facts(2)[-1:] if result.fact_count == 1]
    words = {lexicon.meanings[fact.relation].label.words for fact in facts if fact.relation in lexicon.meanings}
    alike = len(facts) == len(results) and len(words) == 1 and len({fact.subject for fact in facts}) == 1
    owners = {lexicon.view.relations[fact.relation].owner for fact in facts if fact.relation in lexicon.meanings} - {""}
    kinds = [set(own) for table in owners if (own := lexicon.classes.table_kinds(table))]
    namesakes = (
        len(kinds) > 1
        and not set.intersection(*kinds)
        and not all(lexicon.classes.is_of_kind(each, "person") for each in owners)
    )
    return conflict(facts) if alike and not (namesakes or within_one_source(facts)) else None
