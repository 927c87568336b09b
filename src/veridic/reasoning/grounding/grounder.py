"""The grammar's second half: every way to tie a question's phrases to the schema."""

from collections.abc import Iterator
from itertools import islice, product

from msgspec.structs import replace

from veridic.facts.view import Role
from veridic.language.forms import Rank
from veridic.language.marks import Mark, Question, Sense
from veridic.language.sorts import Fit
from veridic.reasoning.effort import PAIRS, PART, Effort
from veridic.reasoning.grounding import describing, fitting
from veridic.reasoning.grounding.ways import Way, Ways
from veridic.reasoning.phrases import SAME, Link, Phrase, Test
from veridic.reasoning.preferences import part_cost, structure
from veridic.reasoning.readings import Bound, Branch, Part, Use
from veridic.vm.syntax import TEXT_TESTS

KEPT = 24
"""For each phrase and way of reaching it."""
TRIED = 4 * KEPT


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
            plain = (part for part in self.combined(phrase, way, roles) if structure(part.cost) <= self.leeway)
            found = self.results[key] = sorted(plain, key=lambda part: part.cost)[:KEPT]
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
        for link in sorted(links, key=lambda link: SAME in (link.near, link.far)):
            choices.append(list(self.branches(link, phrase, roles)))
            if not choices[-1]:
                return
        for branches in product(*choices):
            self.effort.spend(len(branches) // 2)
            required = roles + tuple(branch.steps[0].start for branch in branches if branch.steps)
            cited = [cite for steps in (way, *(b.steps for b in branches)) for step in steps for cite in step.cites]
            used = {mark for mark, _ in cited}
            said = tuple(
                Use(mark, kinds=(entry.kind,), narrows_wording=True)
                for mark, entry in cited
                if entry.kind and mark in phrase.nouns
            )
            for uses in product(*(self.uses(noun, phrase, required) for noun in phrase.nouns if noun not in used)):
                yield from self.completed(Part(phrase, required, (), given + said + uses, branches), way)

    def could_be(self, phrase: Phrase, role: Role) -> bool:
        if (
            phrase.name
            and phrase.name.tag == "quantity"
            and not phrase.nouns
            and (phrase.name.value.recurs or phrase.name.value.date)
        ):
            return bool(phrase.name.value.number) or self.ways.bridges.could_measure(role, phrase.name.value)
        if phrase.name and phrase.name.tag == "name":
            return any(fitting.thing_fit(term, (role,), self.sorts) for term in phrase.name.value.things)
        return True

    def branches(self, link: Link, near: Phrase, roles: tuple[Role, ...]) -> Iterator[Branch]:
        words = (*near.nouns, *link.phrase.nouns, *filter(None, [link.word]))
        senses = sum(len(word.value.entries) for word in words if isinstance(word.value, Sense))
        names = (each.name.value for each in (near, link.phrase) if each.name and each.name.tag == "name")
        self.effort.spend((senses**2 + sum(len(name.things) for name in names)) // PAIRS)
        for way in self.ways.of(link, near, roles[0] if roles else None, self.leeway):
            self.effort.spend(len(way))
            if way and self.sound_only:
                start = way[0].start
                if (roles and self.sorts.fit(roles[0], start) is Fit.NO) or not self.could_be(near, start):
                    continue
            ends = (way[-1].end,) if way else roles or self.ways.bridges.hints(near)[:1] * (not near.name)
            yield from (Branch(link, way, part) for part in self.parts(link.phrase, way, ends))

    def uses(self, noun: Mark, phrase: Phrase, roles: tuple[Role, ...]) -> list[Use]:
        sense = noun.value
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
            rivals = len(name.value.things) - 1
            self.effort.spend(min(rivals, KEPT) + rivals // 4)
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
