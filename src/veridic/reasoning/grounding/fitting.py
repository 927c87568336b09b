"""Whether a part's things could be all that its hops and its words require of them."""

from itertools import combinations, pairwise, starmap

from veridic.facts.values import Kind, terms
from veridic.facts.view import Role
from veridic.language.entries import end_of
from veridic.language.marks import Mark
from veridic.language.names import Closeness
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.grounding.places import DEEPEST
from veridic.reasoning.phrases import Phrase
from veridic.reasoning.readings import Part, Use


def value_kind(roles: tuple[Role, ...], sorts: Sorts) -> Kind:
    return sorts.value_kind(roles[0]) if roles else Kind.THING


def all_roles(roles: tuple[Role, ...], uses: tuple[Use, ...]) -> tuple[Role, ...]:
    return roles + tuple([end_of(use.role.path) for use in uses if use.role]) if uses else roles


def kind_fit(kinds: tuple[str, ...], roles: tuple[Role, ...], sorts: Sorts) -> Fit:
    """Whether things in all of these roles are of one of these kinds."""
    best = Fit.NO if kinds else Fit.OPEN
    for kind in kinds:
        fits = [sorts.of_kind(role, kind) for role in roles]
        best = max(best, Fit.NO if Fit.NO in fits else Fit.YES if Fit.YES in fits else Fit.OPEN)
    return best


def thing_use_fit(term: int, use: Use, sorts: Sorts) -> Fit:
    if use.class_:
        return {True: Fit.YES, None: Fit.OPEN, False: Fit.NO}[sorts.classes.holds(use.class_, term)]
    if use.role:
        return Fit.YES if end_of(use.role.path) in sorts.view.roles(term) else Fit.OPEN
    fit = max((sorts.thing_of_kind(term, kind) for kind in use.kinds), default=Fit.OPEN)
    return value_fit(term, use.value, sorts) if use.value and fit is not Fit.NO else fit


def telling_hops(value: Mark, sorts: Sorts) -> set[Role]:
    """Those by which the facts say that a thing has this value, or lies in this place."""
    roles = sorts.bearers(value.value.things).roles
    placing = sorts.placing("in") * any(sorts.usually(role, "place") for role in roles)
    return {*placing, *(end_of((role,)) for role in roles if sorts.lexicon.classifies(role))}


def value_fit(term: int, value: Mark, sorts: Sorts) -> Fit:
    """A drama is no comedy unless it is that too, and a city of one country is in no other."""
    hops, latest, fit = telling_hops(value, sorts), [term], Fit.OPEN
    own = {end_of((role,)) for role in sorts.bearers(value.value.things).roles}
    for _ in range(DEEPEST):
        found = {hop: sorts.view.relations[hop[0]].follow(terms(latest), hop[1]).values.data.tolist() for hop in hops}
        latest = sorted({each for reached in found.values() for each in reached})
        if not value.value.things.keys().isdisjoint(latest):
            return Fit.YES
        if any(found[hop] and hop in own for hop in hops):
            fit = Fit.NO
    return fit


def thing_fit(term: int, roles: tuple[Role, ...], sorts: Sorts) -> Fit:
    own = sorts.view.roles(term)
    if own.issuperset(roles):
        return Fit.YES
    return min(sorts.any_fit(sorts.telling_roles(term), role) for role in roles if role not in own)


def best_things(
    name: Mark, roles: tuple[Role, ...], uses: tuple[Use, ...], stressed: bool, sorts: Sorts
) -> tuple[int, ...]:
    """What a name most likely means. Types tell namesakes apart; which facts they happen to have does not."""
    found = name.value.things
    if len(found) == 1:
        return tuple(found)
    stand_ins = {term: term for term in found} if any(use.value for use in uses) else sorts.bearers(found).stand_ins
    required, merits = all_roles(roles, uses), {}
    for term, closeness in set(zip(stand_ins.values(), found.values(), strict=True)):
        fits = [thing_fit(term, required, sorts), *(thing_use_fit(term, use, sorts) for use in uses)]
        exact, is_row = stressed and closeness is Closeness.EXACT, term >= sorts.view.terms.end
        merits[term, closeness] = (Fit.NO not in fits, exact, *fits, -closeness, is_row)
    best = max(merits.values())
    return tuple(term for term, closeness in found.items() if merits[stand_ins[term], closeness] == best)


def asked_kinds(phrase: Phrase) -> tuple[str, ...]:
    """What "who", "where", "when" and "someone" require."""
    word = phrase.word("wh", "someone")
    return (word.value,) if word and word.value != "thing" else ()


def answer_fits(part: Part, sorts: Sorts) -> bool:
    if not (kinds := asked_kinds(part.phrase)):
        return True
    roles = all_roles(part.roles, part.uses)
    if kinds == ("agent",) and part.phrase.options and all(option.name for option in part.phrase.options):
        return True  # "who is cheaper, Aldi or Lidl"
    if kinds == ("place",):
        kinds += ("organization",)  # "where does she work"
    if kinds == ("agent",):
        kinds += ("country",) * (bool(part.phrase.nouns) or any(not sorts.usually(role, "country") for role in roles))
    own = [
        kind for use in part.uses if use.class_ in sorts.view.tables for kind in sorts.classes.table_kinds(use.class_)
    ]
    if own and not any(sorts.vocabulary.is_a(one, wanted) for one in own for wanted in (*kinds, "country")):
        return False
    return kind_fit(kinds, roles, sorts) is not Fit.NO


def hops_fit(part: Part, sorts: Sorts) -> bool:
    roles, name = all_roles(part.roles, part.uses), part.phrase.name
    for branch in part.branches:
        for one, other in pairwise(branch.steps):
            if sorts.fit(one.end, other.start) is Fit.NO:
                return False
    classes = {use.class_ for use in part.uses if use.class_}
    if classes and not classes_fit(classes, () if part.things else roles, sorts):
        return False
    is_value = bool(roles) and not sorts.value_kind(roles[0]).is_term
    if name and name.tag == "quantity":
        return not classes and (is_value or not roles)
    if is_value and len(set(roles)) > 1:
        return False  # a number or a date belongs to one relation, however like another's it looks
    if part.things:
        return thing_fit(part.things[0], roles, sorts) is not Fit.NO
    return Fit.NO not in starmap(sorts.fit, combinations(roles, 2))


def classes_fit(classes: set[str], roles: tuple[Role, ...], sorts: Sorts) -> bool:
    """Each role allows each class, and no row is of two tables."""
    allowed = all(sorts.in_class(role, key) is not Fit.NO for key in classes for role in roles)
    return allowed and len(classes & sorts.view.tables.keys()) < 2


def contradicted(part: Part, sorts: Sorts) -> Use | None:
    """A noun that says of the part what the facts, or its hops, rule out."""
    for use in part.uses:
        if part.things and thing_use_fit(part.things[0], use, sorts) is Fit.NO:
            return use
        if not part.things and use.describes and kind_fit(use.kinds, all_roles(part.roles, part.uses), sorts) is Fit.NO:
            return use
    return None


def is_sound(part: Part, sorts: Sorts) -> bool:
    return hops_fit(part, sorts) and answer_fits(part, sorts) and not contradicted(part, sorts)


def is_sure(part: Part, sorts: Sorts) -> bool:
    """Whether the data shows that such things do take these hops, so that an empty result means "no" or "none"."""
    if part.things:
        return thing_fit(part.things[0], part.roles, sorts) is Fit.YES
    return all(sorts.fit(one, other) is Fit.YES for one, other in combinations(part.roles, 2))
