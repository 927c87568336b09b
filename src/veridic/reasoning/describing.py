"""Words that only describe what is already fixed: "the film Heat", "which company".

The facts check them where they can. A contradiction refuses, and silence answers with the word listed as unchecked.
"""

from collections.abc import Iterator

from veridic.facts.view import Role
from veridic.language.entries import end_of
from veridic.language.marks import Mark
from veridic.language.sorts import Fit, Sorts
from veridic.language.vocabulary import Rank
from veridic.reasoning import fitting
from veridic.reasoning.readings import Part, Step, Use

NEARLY_ONE = 1.3


def asides(part: Part) -> list[Mark]:
    """The words that describe a part without being one of its nouns."""
    return [*part.phrase.about, *(word for word in part.phrase.words if word.tag in ("sole", "vague"))]


def content_marks(part: Part) -> Iterator[Mark]:
    """What the reading takes for a name or an operator. It may not pass as a function word, even if spelt like one."""
    yield from (word for word in part.phrase.words if word.tag == "aggregate")
    yield from part.phrase.nouns


def steps_beside(part: Part, parts: list[Part]) -> Iterator[tuple[Step, Role]]:
    """Each step that touches the part, with the role at its other end."""
    yield from ((branch.steps[0], branch.steps[0].end) for branch in part.branches if branch.steps)
    for other in parts:
        yield from ((b.steps[-1], b.steps[-1].start) for b in other.branches if b.part is part and b.steps)


def selecting_word(part: Part, parts: list[Part], sorts: Sorts) -> Mark | None:
    """A word that the reading passes off as a description, and that cannot be one."""
    if not (part.uses or part.phrase.about or part.phrase.words):
        return None
    beside = list(steps_beside(part, parts))
    for use in part.uses:
        if use.describes and not part.things and not may_describe(use, part, [step for step, _ in beside], sorts):
            return use.noun
    owners = tuple(role for step, role in beside if any(mark in part.phrase.nouns for mark, _ in step.cites))
    for noun in part.phrase.about:
        kinds = noun.value.kinds
        field = any("field" in sorts.vocabulary.kind_flags[kind] for kind in kinds)
        tables = set(map(sorts.classes.table_of, owners)) - {""}
        if (
            tables.isdisjoint(noun.value.classes)
            if tables
            else not (owners and kinds and (field or fitting.kind_fit(kinds, owners, sorts)))
        ):
            return noun
    sole = part.phrase.word("sole")
    if (
        sole
        and any(sorts.view.relations[role[0]].owner for role in owners)
        and any(len(b.path) > 1 for b in part.branches)
    ):
        return sole
    return sole if sole and not (owners and sorts.fan_out(owners[0]) < NEARLY_ONE) else None


def may_describe(use: Use, part: Part, steps: list[Step], sorts: Sorts) -> bool:
    roles, sense = fitting.all_roles(part.roles, part.uses), use.noun.value
    if any(sorts.view.relations[role[0]].owner for role in roles):  # a table has a column for whatever it says
        sure = fitting.kind_fit(use.kinds, roles, sorts) is Fit.YES
        timely = any(sorts.vocabulary.is_a(kind, "time") for kind in use.kinds)
        return sure and (timely or use.narrows_wording or not (sense.narrow or sense.names_relation))
    if fitting.kind_fit(use.kinds, roles, sorts) is Fit.YES or any(
        sorts.usually(r, k) for r in roles for k in use.kinds
    ):
        return True
    if not roles:
        return bool(use.kinds) and not sense.narrow
    if sense.names_relation and not use.narrows_wording:  # the same things are in both roles, so the noun is their kind
        named = [end_of(entry.path) for entry in sense.entries]
        return (
            bool(use.kinds)
            and not sense.narrow
            and any(sorts.any_fit(named, role) is Fit.YES for role in roles)
            and not sorts.view.tables
        )
    known = [name for role in roles for name in sorts.kinds(role).names[:1]]
    placed = any(sorts.vocabulary.is_a(kind, "place") for kind in use.kinds)
    contains = any("contains" in sorts.vocabulary.kind_flags[kind] for kind in use.kinds)
    if placed and known:  # the hospital that someone was born in is not their birthplace
        return not contains and any(sorts.vocabulary.may_be(name, kind) for name in known for kind in use.kinds)
    ranks = [min(entry.rank for _, entry in step.cites) for step in steps if step.cites]
    if use.kinds:
        return any(
            sorts.vocabulary.may_be(name, kind)
            for role in roles
            for name in sorts.kinds(role).names
            for kind in use.kinds
        ) or (not known and bool(ranks) and not contains)
    return not known and bool(ranks) and min(ranks) <= Rank.SYNONYM


def open_words(part: Part, sorts: Sorts) -> tuple[list[Use], list[Mark]]:
    """The describing nouns that the schema leaves open, and the words that no fact could settle."""
    roles = fitting.all_roles(part.roles, part.uses)
    if part.things:
        uses = [
            use for use in part.uses if not use.role and fitting.thing_use_fit(part.things[0], use, sorts) is Fit.OPEN
        ]
        return [], [*(use.noun for use in uses), *asides(part)]
    uses = [
        use
        for use in part.uses
        if use.describes and (is_narrow(use) or fitting.kind_fit(use.kinds, roles, sorts) is Fit.OPEN)
    ]
    return uses, asides(part)


def is_narrow(use: Use) -> bool:
    return bool(use.noun.value.narrow) and not use.narrows_wording
