"""Hops that no word names. They are allowed only as the one shortest way to join two phrases.

Between triples that is a single hop. Between tables it may be several, but never one that fans out after another has
narrowed: the tracks of an invoice's customer's other invoices are not that invoice's tracks.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from veridic.facts.values import Kind
from veridic.facts.view import Role
from veridic.language.entries import Path, end_of, reverse
from veridic.language.forms import AGENT, PATIENT, SUBJECT, Rank
from veridic.language.marking.quantities import Quantity
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.grounding import fitting
from veridic.reasoning.grounding.places import INSIDE, Places
from veridic.reasoning.phrases import CELL, GROUP, HEAD, IS, MODIFIER, OWNER, Link, Phrase
from veridic.reasoning.readings import Branch, Part, Step
from veridic.vm.syntax import TEXT_TESTS
from veridic.vm.units import conversion

Hints = tuple[Role, ...]
"""Roles, any of which a phrase's things could have."""

PLAIN_SLOTS = {HEAD, SUBJECT, AGENT, PATIENT, OWNER, MODIFIER, GROUP}
LONGEST = 4


def is_spelt(phrase: Phrase) -> bool:
    """Whether it is picked out by how its text is spelt: "starts with B"."""
    return any(test.op in TEXT_TESTS for test in phrase.tests)


class Bridges:
    def __init__(self, sorts: Sorts) -> None:
        self.sorts, self.lexicon, self.view, self.classes = sorts, sorts.lexicon, sorts.view, sorts.lexicon.classes
        self.between, self.places = cache(self.find_between), Places(sorts)
        self.measuring = lru_cache(1 << 10)(self.find_measuring)

    def hints(self, phrase: Phrase) -> Hints:
        """What a phrase's own words say of its sort. Empty where they say nothing."""
        if phrase.name and phrase.name.tag == "name":
            tables = {table for noun in phrase.nouns for table in noun.value.classes if table in self.view.tables}
            named = self.sorts.bearers(phrase.name.value.things).one_of_each_sort
            things = (term for term in named if not tables or self.view.table_of(term) in tables)
            return tuple(sorted({role for term in things for role in self.sorts.telling_roles(term)}))
        for noun in phrase.nouns:
            roles = [role for key in noun.value.classes for role in self.classes.roles(key)]
            if not roles and (noun.value.names_relation or not noun.value.kinds):
                roles = [end_of(entry.path) for entry in noun.value.entries if not entry.unsure]
            if roles := roles or [role for kind in noun.value.kinds for role in self.sorts.kind_roles(kind)]:
                return tuple(dict.fromkeys(roles))
        if phrase.options:
            return tuple(dict.fromkeys(role for option in phrase.options for role in self.hints(option)))
        for each in (phrase, *(test.other for test in phrase.tests)):
            if each.name and each.name.tag == "quantity":
                return self.measuring(each.name.value)
        if is_spelt(phrase):
            return tuple((name, True) for table in self.view.tables.values() for name in table.named_by)
        if phrase.word("in_time", "sooner"):
            return tuple(self.sorts.kind_roles("time"))
        classed = (role for link in phrase.links if link.far == IS for role in self.hints(link.phrase))
        return tuple((relation, False) for relation, _ in filter(self.lexicon.classifies, classed))

    def find_measuring(self, quantity: Quantity) -> Hints:
        return tuple(role for role in self.sorts.roles if self.could_measure(role, quantity))

    def could_measure(self, role: Role, quantity: Quantity) -> bool:
        """A date or a year goes with dates, and a unit with its like. A bare number says nothing of what it counts."""
        kinds = self.sorts.kinds(role).names if role[1] else ()
        if quantity.recurs:
            return kinds == ("date",) or (kinds == ("month",) and not (quantity.day or quantity.weekdays))
        if quantity.date:
            return kinds == ("date",) or (kinds == ("year",) and len(quantity.date) == 4)
        unit = self.lexicon.columns.unit_of(self.view.relations[role[0]], quantity.unit)
        if self.sorts.value_kind(role) is not Kind.NUMBER or not quantity.unit:
            return False
        return (
            conversion(unit, quantity.unit) is not None
            if unit
            else quantity.is_money and self.lexicon.meanings[role[0]].has("money")
        )

    def across(self, link: Link, near: Phrase, arrival: Role | None) -> list[Path]:
        """The shortest unspoken paths for a whole link."""
        if IS in (link.near, link.far):
            return self.classifying(link, near)
        slots, sets = {link.near, link.far} - PLAIN_SLOTS, self.lexicon.language.sets
        if not slots <= sets["loose_preps"]:
            return []
        if link.loose:
            arrival = None
        ours, theirs = (arrival,) if arrival else self.hints(near), self.hints(link.phrase)
        if is_spelt(link.phrase):
            return [((name, False),) for name, _ in theirs if (name, False) in ours]
        if ours and theirs:
            paths = self.between(ours, theirs)
        elif theirs and link.phrase.name:
            paths = [reverse(path) for path in self.from_value(theirs, near)]
        else:
            paths = list(self.from_value(ours, link.phrase)) if ours and near.name else []
        paths = [path for path in paths if slots <= sets["neutral_preps"] or self.takes_any_preposition(path, slots)]
        onward = [path for path in paths if link.loose and not any(inverse for _, inverse in path)]
        return self.by_preposition(onward or paths, link)

    def is_near(self, path: Path) -> bool:
        """A number or a date with no column named is the row's own, or the date of the event that it is part of."""
        dated = {entry.path[0] for entry in self.lexicon.lookup(("in",), "prep")}
        valued = not self.sorts.value_kind(end_of(path)).is_term
        return not valued or len(path) == 1 or (len(path) == 2 and path[-1] in dated)

    def by_preposition(self, paths: list[Path], link: Link) -> list[Path]:
        """Of two links to one table, "to" picks the destination."""
        preps = [mark.value for mark in link.marks if mark.tag == "prep"]
        worded = {entry.path[0] for prep in preps for entry in self.lexicon.lookup((prep,), "prep")}
        return [path for path in paths if path[0] in worded] or paths

    def to_column(self, row: Phrase, relation: str, link: Link) -> list[Path]:
        """The shortest ways from a row to the table that has a column: the empty one, where that is its own."""
        tables = {table for noun in row.nouns for table in noun.value.classes}
        if self.view.relations[relation].owner in tables:
            return [()]
        return self.by_preposition(self.between(self.hints(row), ((relation, False),)), link)

    def are_rows_of(self, things: Phrase, row: Phrase) -> bool:
        tables = {table for noun in row.nouns for table in noun.value.classes}
        names = [option.name for option in things.options]
        return all(
            name and name.tag == "name" and tables & self.sorts.bearers(name.value.things).tables for name in names
        )

    def takes_any_preposition(self, path: Path, slots: set[str]) -> bool:
        """A link between tables does, or a column with no prepositions of its own: "patients from Ward 3"."""
        relation, meaning = self.view.relations[path[0][0]], self.lexicon.meanings[path[0][0]]
        own = {form.wording[0] for concept, _, _ in meaning.concepts for form in concept.forms if form.frame == "prep"}
        opposed = bool(slots & {"from", "to"} and own & {"from", "to"} and not slots & own)
        return not opposed and (bool(relation.owner) or not meaning.concepts)

    def from_value(self, roles: Hints, other: Phrase) -> Iterator[Path]:
        """From a stored value to whatever has it: "who is in Sales"."""
        kinds = fitting.asked_kinds(other) or tuple(kind for noun in other.nouns for kind in noun.value.kinds)
        for role in roles:
            owned = self.view.relations[role[0]].owner or self.lexicon.classifies(role)
            if (
                role[1]
                and owned
                and not self.is_unspeakable(role)
                and fitting.kind_fit(kinds, (end_of((role,)),), self.sorts)
            ):
                yield (role,)

    def is_unspeakable(self, role: Role) -> bool:
        """Whether a hop needs a word of its own, as a birthplace does, or a link from a table to itself."""
        relation = self.view.relations[role[0]]
        meaning = self.lexicon.meanings[role[0]]
        named = relation.owner and role[0] in self.view.tables[relation.owner].named_by
        return (
            meaning.has("spoken")
            or self.lexicon.columns.is_prose(role[0])
            or bool(
                relation.owner
                and meaning.is_special_date(relation)
                and not self.lexicon.columns.dates_its_rows(relation.name)
            )
            or bool(named)
            or relation.owner == relation.target != ""
        )

    def classifying(self, link: Link, near: Phrase) -> list[Path]:
        """A midfielder has that position. "What is X" asks for its type."""
        value = link.phrase if link.far == IS else near
        if value.asks and not value.nouns and not value.word("how_many", "how_much"):
            wh = value.word("wh")
            roles = [(relation.name, True) for relation in self.view.types if wh and wh.value == "thing"]
        else:
            roles = [] if value.nouns else list(filter(self.lexicon.classifies, self.hints(value)))
        return [((relation, link.far != IS),) for relation, _ in roles]

    def onward(self, role: Role) -> list[Role]:
        """The unspoken hops that a thing in this role could take."""
        if table := self.classes.table_of(role):
            found = self.classes.roles(table)
        else:
            found = [role] if self.view.relations[role[0]].owner else self.sorts.alike(role)
        return [hop for hop in found if not self.is_unspeakable(hop)]

    def find_between(self, ours: Hints, theirs: Hints) -> list[Path]:
        paths: list[Path] = [(hop,) for hop in dict.fromkeys(hop for role in ours for hop in self.onward(role))]
        for _ in range(LONGEST):
            exact = [path for path in paths if end_of(path) in theirs and self.view.relations[path[-1][0]].owner]
            if found := exact or [path for path in paths if self.reaches(end_of(path), theirs)]:
                return [path for path in found if self.is_near(path) and self.is_near(reverse(path))]
            paths = [
                (*path, hop)
                for path in paths
                if self.classes.table_of(end_of(path)) or self.nesting(path[-1])
                for hop in self.onward(end_of(path))
                if self.may_follow(path, hop)
            ]
        return []

    def reaches(self, role: Role, theirs: Hints) -> bool:
        """A column that no word names must hold the very value."""
        alike = self.sorts.value_kind(role).is_term and not self.sorts.is_text_column(role)
        return role in theirs or (alike and self.sorts.any_fit(theirs, role) is Fit.YES)

    def nesting(self, hop: Role) -> int:
        """1 for a hop out to the place that holds a thing, -1 for one in from it, and else 0."""
        return self.sorts.is_within(hop) - self.sorts.is_within(end_of((hop,)))

    def may_follow(self, path: Path, hop: Role) -> bool:
        if not self.view.relations[hop[0]].owner:
            return self.nesting(hop) == self.nesting(path[-1]) != 0 and hop not in path
        narrowed = any(not inverse and not self.view.relations[relation].joins for relation, inverse in path)
        fans_out = hop[1] or self.view.relations[hop[0]].joins
        visited = {self.classes.table_of(role) for role in (*path, hop)} - {""}
        return not (narrowed and fans_out) and self.classes.table_of(end_of((hop,))) not in visited

    def extended(self, step: Step, link: Link, near: Phrase) -> Iterator[tuple[Step, ...]]:
        """A spoken step, and the bridge from either end of it to a phrase in another table, or to a wider place."""
        dated = Kind.DATE in map(self.sorts.value_kind, (step.start, step.end))
        if dated and all(entry.rank is Rank.LOOSE or entry.form.frame == "carrier" for _, entry in step.cites):
            return  # a song is not of the year in which it was sold
        for path in self.beyond(step.end, link.phrase, near, link):
            yield step, Step(path)
        for path in self.beyond(step.start, near, link.phrase, link):
            yield Step(reverse(path)), step

    def beyond(self, role: Role, phrase: Phrase, other: Phrase, link: Link) -> list[Path]:
        """From one end of a spoken step to the phrase on that side. `other` is the phrase at the step's other end."""
        if not self.view.relations[role[0]].owner:
            inside = (link.far if phrase is link.phrase else link.near) in INSIDE
            placed = self.sorts.value_kind(role).is_term and (
                self.sorts.placing("in") if inside else self.sorts.places(role)
            )
            return self.places.beyond(role, self.hints(phrase), phrase, other, link) if placed else []
        hints = self.hints(phrase) if self.classes.table_of(role) else ()
        if not hints or self.sorts.any_fit(hints, role) is Fit.YES:
            return []
        several = (
            other.plural
            or other.extreme
            or other.tests
            or other.word("aggregate", "how_many", "how_much")
            or GROUP in (link.near, link.far)
        )
        return [path for path in self.between((role,), hints) if self.lends(path, bool(several))]

    def lends(self, path: Path, several: bool) -> bool:
        """Whether what is said of the path's start can be said of its end.

        A track has its album's artist, and a department its staff's salaries. A customer has no birth date through
        their support rep, since that link is named for a role and not for what it points at.
        """
        for relation, inverse in path:
            own = self.view.relations[relation]
            if not own.owner:
                return False
            if inverse and (own.joins or not self.lexicon.is_named_for_target(relation)):
                return False
            if not inverse and own.target and not several and not self.lexicon.is_named_for_target(relation):
                return False
        return True

    def rivals(self, near: Part, branch: Branch) -> list[Path]:
        """Every unspoken path that could stand where this branch has one."""
        link, (first, *rest) = branch.link, branch.steps
        if rest and link.loose and {link.near, link.far} & {CELL, GROUP}:
            from_row = link.near != CELL
            paths = self.to_column(
                near.phrase if from_row else link.phrase, (rest[0] if from_row else first).path[0][0], link
            )
            return paths if from_row else list(map(reverse, paths))
        if rest and first.cites:
            return self.beyond(first.end, link.phrase, near.phrase, link)
        if rest:
            return [reverse(path) for path in self.beyond(rest[0].start, near.phrase, link.phrase, link)]
        arrival = near.roles[0] if len(near.roles) > sum(bool(each.steps) for each in near.branches) else None
        paths = self.across(link, near.phrase, arrival)
        return [branch.path] if IS in (link.near, link.far) and branch.path in paths else paths
