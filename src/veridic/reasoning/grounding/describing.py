"""Words that only describe what is already fixed: "the film Heat", "which company".

The facts check them where they can. A contradiction refuses, and silence answers with the word listed as unchecked.
"""

from collections.abc import Iterator

from veridic.facts.view import Role
from veridic.language.classes import MOST
from veridic.language.entries import end_of
from veridic.language.forms import Rank
from veridic.language.marks import Mark, Question, Sense
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.grounding import fitting
from veridic.reasoning.phrases import HEAD, MODIFIER, Link, Phrase
from veridic.reasoning.readings import Part, Step, Use

NEARLY_ONE = 1.3


def asides(part: Part) -> list[Mark]:
    """The words that describe a part without being one of its nouns."""
    return [*part.phrase.about, *(word for word in part.phrase.words if word.tag in ("sole", "vague"))]


def content_marks(part: Part) -> Iterator[Mark]:
    """What the reading takes for a name or an operator. It may not pass as a function word, even if spelt like one."""
    yield from (word for word in part.phrase.words if word.tag in ("aggregate", "quantity"))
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
    if use.value and not is_mostly_unrecorded(use.value, roles, sorts):
        return False
    if use.value and not use.kinds:
        return bool(roles)
    if any(sorts.view.relations[role[0]].owner for role in roles):  # a table has a column for whatever it says
        sure = fitting.kind_fit(use.kinds, roles, sorts) is Fit.YES
        timely = any(sorts.vocabulary.is_a(kind, "time") for kind in use.kinds)
        return sure and (timely or use.narrows_wording or not (sense.narrow or sense.names_relation))
    contains = any("contains" in sorts.vocabulary.kind_flags[kind] for kind in use.kinds)
    if contains and any(sorts.usually(role, "city") for role in roles):
        return False  # the country where she was born is not her birthplace, but holds it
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
    settled = any(kinds.names and (kinds.firm or kinds.named) for kinds in map(sorts.kinds, roles))
    return not settled and bool(ranks) and min(ranks) <= Rank.SYNONYM


def open_words(part: Part, sorts: Sorts) -> tuple[list[Use], list[Mark]]:
    """The describing nouns that the schema leaves open, and the words that no fact could settle."""
    roles = fitting.all_roles(part.roles, part.uses)
    if part.things:
        uses = [use for use in part.uses if not use.role and is_open(part.things[0], use, sorts)]
        return [], [*(use.noun for use in uses), *asides(part)]
    uses = [
        use
        for use in part.uses
        if use.describes and (use.narrow or fitting.kind_fit(use.kinds, roles, sorts) is Fit.OPEN)
    ]
    return uses, asides(part)


def is_open(term: int, use: Use, sorts: Sorts) -> bool:
    """To be a person is not yet to be a painter. To have painted something is."""
    if use.narrow and not use.value:
        return all(end_of(entry.path) not in sorts.view.roles(term) for entry in use.noun.value.entries)
    return fitting.thing_use_fit(term, use, sorts) is Fit.OPEN


def as_description(noun: Mark, roles: tuple[Role, ...], question: Question, sorts: Sorts) -> Use:
    """Footballers are only some of the people in a role. Rivers may be all that flows, or all of an unknown sort."""
    kinds, vocabulary = noun.value.kinds, sorts.vocabulary
    if not (noun.value.narrow or noun.tag == "stranger") or any(sorts.view.relations[role[0]].owner for role in roles):
        return Use(noun, kinds=kinds, narrow=noun.value.narrow)
    names = question.marks[noun.start].get("name", ())
    value = next((name for name in names if name.end == noun.end and name.value.classifies), None)
    known = [name for role in roles for name in sorts.kinds(role).names[:1]]
    whole = [kind for kind in kinds if not vocabulary.nouns_of[kind] and not vocabulary.is_a(kind, "agent")]
    is_all = bool(roles) and not value and any(name in whole for name in known or whole)
    return Use(noun, kinds=kinds, narrow=bool(value) or (noun.value.narrow and not is_all), value=value)


def as_setting(link: Link, near: Phrase, sorts: Sorts) -> Use | None:
    """In "where in Chile was she born" and "which Chilean city", the place says more of one answer that is fixed."""
    name = link.phrase.name
    if not (near.word("wh", "which") and link.near == HEAD and link.far in ("in", MODIFIER) and name):
        return None
    alone = name.tag == "name" and len(list(link.phrase.walk())) == 1 and not (link.phrase.nouns or link.word)
    fixed = any(each.name for other in near.links if other is not link for each in other.phrase.walk())
    if not (alone and fixed) or near.plural or link.negated or any(each.extreme for each in near.walk()):
        return None
    if not any(sorts.usually(role, "place") for role in sorts.bearers(name.value.things).roles):
        return None
    start = min(mark.start for mark in (name, *link.marks))
    return Use(Mark("noun", start, name.end, Sense()), narrow=True, value=name)


def is_mostly_unrecorded(value: Mark, roles: tuple[Role, ...], sorts: Sorts) -> bool:
    """Where the facts say of most things in these roles whether they have the value, it must pick those out."""
    if any(sorts.view.relations[role[0]].owner or not sorts.value_kind(role).is_term for role in roles):
        return False
    hops = fitting.telling_hops(value, sorts)
    return all(sorts.profile(role).get(hop, 0) < MOST for role in roles for hop in hops)
