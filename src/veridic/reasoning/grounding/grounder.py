"""The grammar's second half: every way to tie a question's phrases to the schema."""

from collections.abc import Iterator
from itertools import islice, product
from operator import attrgetter

from msgspec.structs import replace

from veridic.facts.view import Role
from veridic.language.forms import Rank
from veridic.language.marks import Mark, Question, Sense
from veridic.language.names import Found
from veridic.language.sorts import Fit
from veridic.reasoning.effort import LOOK_UP, PAIRS, PART, SIFTED, Effort
from veridic.reasoning.grounding import describing, fitting
from veridic.reasoning.grounding.places import things_named
from veridic.reasoning.grounding.ways import Way, Ways
from veridic.reasoning.phrases import SAME, Link, Phrase, Test
from veridic.reasoning.preferences import part_cost, structure
from veridic.reasoning.readings import Bound, Branch, Part, Use
from veridic.vm.syntax import TEXT_TESTS

KEPT = 24
"""For each phrase and way of reaching it."""
TRIED = 4 * KEPT
COST = attrgetter("cost")


class Grounder:
    def __init__(self, question: Question, ways: Ways, leeway: int, sound_only: bool, effort: Effort) -> None:
        """Without `sound_only` it goes on with ill-typed parts, so that a refusal can say what is wrong with them."""
        self.question, self.ways, self.sorts, self.sound_only = question, ways, ways.sorts, sound_only
        self.results: dict[tuple[Phrase, Way, tuple[Role, ...]], list[Part]] = {}
        self.leeway, self.effort = leeway, effort

    def parts(self, phrase: Phrase, way: Way = (), roles: tuple[Role, ...] = ()) -> list[Part]:
        """`way` is how the phrase was reached, and `roles` what that requires of it."""
        key = (phrase, way, roles)
        if (found := self.results.get(key)) is None:
            plain = [part for part in self.combined(phrase, way, roles) if structure(part.cost) <= self.leeway]
            found = self.results[key] = sorted(plain, key=COST)[:KEPT]
        return found

    def combined(self, phrase: Phrase, way: Way, roles: tuple[Role, ...]) -> Iterator[Part]:
        if self.sound_only and roles and not self.could_be(phrase, roles[0]):
            return
        yield from self.linked(phrase, phrase.links, (), way, roles)
        for link in phrase.links if phrase.asks and len(phrase.links) > 1 else ():
            if setting := describing.as_setting(link, phrase, self.sorts):
                others = tuple(other for other in phrase.links if other is not link)
                yield from self.linked(phrase, others, (setting,), way, roles)

    def linked(
        self, phrase: Phrase, links: tuple[Link, ...], given: tuple[Use, ...], way: Way, roles: tuple[Role, ...]
    ) -> Iterator[Part]:
        choices = []
        for link in sorted(links, key=lambda link: SAME in (link.near, link.far)) if len(links) > 1 else links:
            choices.append(list(self.branches(link, phrase, roles)))
            if not choices[-1]:
                return
        for branches in product(*choices):
            self.effort.spend(len(branches) // 2)
            required, steps = roles, way
            for branch in branches:
                if branch.steps:
                    required, steps = (*required, branch.steps[0].start), steps + branch.steps
            for uses in self.uses_of_nouns(phrase, steps, required) if phrase.nouns else [()]:
                yield from self.completed(Part(phrase, required, (), given + uses, branches), way)

    def uses_of_nouns(self, phrase: Phrase, steps: Way, roles: tuple[Role, ...]) -> Iterator[tuple[Use, ...]]:
        """Each choice of what the phrase's nouns do, besides wording the steps beside it."""
        unused, said = list(phrase.nouns), []
        for mark, entry in [cite for step in steps for cite in step.cites if cite[0] in phrase.nouns]:
            unused = [noun for noun in unused if noun is not mark]
            if entry.kind:
                said.append(Use(mark, kinds=(entry.kind,), narrows_wording=True))
        for uses in product(*[self.uses(noun, phrase, roles) for noun in unused]):
            yield (*said, *uses)

    def could_be(self, phrase: Phrase, role: Role) -> bool:
        if (
            phrase.name
            and phrase.name.tag == "quantity"
            and not phrase.nouns
            and (phrase.name.value.recurs or phrase.name.value.date)
        ):
            return bool(phrase.name.value.number) or self.ways.bridges.could_measure(role, phrase.name.value)
        if phrase.name and phrase.name.tag == "name":
            things = self.sorts.bearers(phrase.name.value.things).one_of_each_sort
            return any(fitting.thing_fit(term, (role,), self.sorts) for term in things)
        return True

    def branches(self, link: Link, near: Phrase, roles: tuple[Role, ...]) -> Iterator[Branch]:
        words = (*near.nouns, *link.phrase.nouns, link.word)
        senses = sum([len(word.value.entries) for word in words if word and isinstance(word.value, Sense)])
        self.effort.spend(senses**2 // PAIRS)
        sifting = (len(things_named(near)) + len(things_named(link.phrase))) // SIFTED
        self.effort.spend(sifting)
        for way in self.ways.of(link, near, roles[0] if roles else None, self.leeway):
            self.effort.spend(len(way) + sifting)
            if way and self.sound_only:
                start = way[0].start
                if (roles and self.sorts.fit(roles[0], start) is Fit.NO) or not self.could_be(near, start):
                    continue
            ends = (way[-1].end,) if way else roles or self.ways.bridges.hints(near)[:1] * (not near.name)
            for part in self.parts(link.phrase, way, ends):
                yield Branch(link, way, part)

    def uses(self, noun: Mark, phrase: Phrase, roles: tuple[Role, ...]) -> list[Use]:
        sense = noun.value
        in_graph = any(not self.sorts.view.relations[name].owner for name, _ in roles)
        if in_graph and "person" in sense.kinds and not sense.narrow and {*sense.classes} <= {*self.sorts.view.tables}:
            sense = replace(sense, classes=())  # "people" are not only those of a table, where triples have some
        if sense.classes:
            return [Use(noun, class_=key) for key in sense.classes]
        if any(noun is other for other in phrase.nouns[1:]) and not sense.entries and not sense.kinds:
            return []
        entries = [
            entry
            for entry in sense.entries
            if entry.rank <= Rank.SYNONYM or not (sense.kinds or entry.rank is Rank.ALIAS)
        ]
        roles_named = [
            Use(noun, role=entry)
            for entry in entries
            if self.leeway and not entry.unsure and len(self.sorts.together(entry)) == 1
        ]
        if sense.entries and not sense.kinds:
            return roles_named
        return [*roles_named, describing.as_description(noun, roles, self.question, self.sorts)]

    def completed(self, part: Part, way: Way) -> Iterator[Part]:
        self.effort.spend(PART)
        phrase, name = part.phrase, part.phrase.name
        if name and name.tag == "name":
            self.spend_on_namesakes(name.value.things, one_by_one=any(use.value for use in part.uses))
            stressed = name.start in self.question.stressed or self.question.tokens[name.start].text[0].isupper()
            part = replace(part, things=fitting.best_things(name, part.roles, part.uses, stressed, self.sorts))
        if self.sound_only and not fitting.is_sound(part, self.sorts):
            return
        if not (phrase.options or phrase.tests):
            yield replace(part, cost=part_cost(part, way, self.question, self.sorts))
            return
        roles = fitting.all_roles(part.roles, part.uses)
        options = product(*(self.parts(option, way, roles) for option in phrase.options))
        bounds = product(*(list(self.bounds(test, way, roles)) for test in phrase.tests))
        # `product` runs through all of each argument before it gives anything.
        for chosen, limits in islice(product(islice(options, TRIED), islice(bounds, TRIED)), TRIED):
            self.effort.spend(len(chosen) + len(limits))
            whole = replace(part, options=chosen, bounds=limits)
            yield replace(whole, cost=part_cost(whole, way, self.question, self.sorts))

    def spend_on_namesakes(self, things: Found, one_by_one: bool) -> None:
        """Types are weighed once for each sort of thing, but facts must be looked up for each thing."""
        if len(things) > 1:
            rivals = len(self.sorts.bearers(things).one_of_each_sort) - 1
            self.effort.spend(rivals + len(things) // SIFTED + LOOK_UP * len(things) * one_by_one)

    def bounds(self, test: Test, way: Way, roles: tuple[Role, ...]) -> Iterator[Bound]:
        """What is compared with is a value in its own right, or a thing from which the same hops lead to one."""
        if test.op in TEXT_TESTS:
            yield Bound(test, Part(test.other, ()), twin=False)
            return
        if test.op != SAME:
            for part in self.parts(test.other):
                own = fitting.all_roles(part.roles, part.uses)
                valued = test.other.word("aggregate") or not fitting.value_kind(own, self.sorts).is_term
                if valued or (test.other.name and test.other.name.tag == "quantity"):
                    yield Bound(test, part, twin=False)
        if way and not (test.other.name and test.other.name.tag == "quantity"):
            yield from (Bound(test, part, twin=True) for part in self.parts(test.other, (), (way[0].start,)))
