"""Which columns point at which things. It takes names and values together: overlapping integers prove nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.indexing import among, unique
from veridic.facts.layouts import NONE, Layout, Spot
from veridic.facts.segments import Field, Segment, Sheet
from veridic.facts.terms import Terms
from veridic.facts.values import Kind, Values
from veridic.language.concepts import Concept
from veridic.language.grammar_words import Wording
from veridic.schema.headers import headers
from veridic.schema.naming import is_for

SAMPLE = 4000
LONGEST_CODE, LONGEST_KEY = 10, 40
NAMED_SHARE, VALUES_SHARE = 0.5, 0.8
"""How many of a column's distinct values the other must have: where the header says so too, and where it does not."""


def spot(field: Field, things: int) -> Spot:
    return Spot(field.sheet.batch, field.sheet.number, things, field.number)


class Target(Struct, frozen=True):
    """A column whose values each stand for one thing."""

    field: Field
    things: int

    @property
    def spot(self) -> Spot:
        return spot(self.field, self.things)

    @property
    def name(self) -> str:
        return self.field.sheet.layout.things[self.things].name

    @property
    def is_key(self) -> bool:
        return self.field.sheet.layout.things[self.things].key == self.field.number

    @property
    def identifies(self) -> bool:
        things = self.field.sheet.layout.things[self.things]
        words = headers().words(header_of(self.field))
        return self.field.number in (things.key, things.shown, things.by) or "id" in words


@lru_cache(1 << 10)
def english_of(layout: Layout) -> tuple[str, list[str]]:
    return headers().english(layout.things[0].name, [heading.header for heading in layout.headings])


def header_of(field: Field) -> str:
    """The column's header, in English."""
    return english_of(field.sheet.layout)[1][field.number]


def name_of(sheet: Sheet, things: int = 0) -> str:
    """The name of one of a sheet's classes, in English. Those after the first were named in English."""
    return sheet.layout.things[things].name if things else english_of(sheet.layout)[0]


def targets_in(sheet: Sheet) -> Iterator[Target]:
    for number, things in enumerate(sheet.layout.things):
        for field in sheet.fields:
            own = field.heading.of in (0, NONE) and field.heading.unique and things.by == NONE
            if own or field.number == things.by:
                yield Target(field, number)


def may_point(field: Field) -> bool:
    heading = field.heading
    whole = heading.kind is Kind.NUMBER and not (heading.scale or heading.unit)
    return (whole or heading.kind is Kind.TEXT) and heading.link != ""


class Links:
    def __init__(self, sheets: Sequence[Sheet], segments: Sequence[Segment]) -> None:
        self.known, self.segments, self.terms = headers(), segments, Terms(segments)
        self.targets = {target.field: target for sheet in sheets for target in targets_in(sheet)}
        self.by_word: dict[str, list[Target]] = defaultdict(list)
        for target in self.targets.values():
            for word in {*self.noun(target)[-1:], *self.known.stem(header_of(target.field))[-1:]}:
                self.by_word[word].append(target)

    def noun(self, target: Target) -> Wording:
        return self.known.words(name_of(target.field.sheet, target.things))

    def sample(self, field: Field) -> Values:
        """Distinct values, spread over the column."""
        values = field.values(field.filled)
        return Values(values.kind, unique(values.data[:: len(values) // SAMPLE + 1]))

    def share(self, field: Field, target: Target) -> float:
        """How many of the column's distinct values the target has, from 0 to 1."""
        ours, theirs = self.sample(field), target.field.values(target.field.filled)
        if ours.kind is not theirs.kind:
            ours, theirs = self.terms.as_texts(ours), self.terms.as_texts(theirs)
        return float(among(ours.data, theirs.data).mean()) if len(ours) else 0.0

    def candidates(self, field: Field) -> list[Target]:
        """The columns that this one most likely points at, by the first rule that finds any. Several are a tie."""
        if not may_point(field):
            return []
        if field.heading.link:
            return self.declared(field, field.heading.link)
        for rule, least in (
            (self.by_header, NAMED_SHARE),
            (self.by_bare_id, 1.0),
            (self.by_meaning, 1.0),
            (self.by_values, VALUES_SHARE),
        ):
            found = (each for each in rule(field) if each.field.sheet is not field.sheet or not field.heading.unique)
            found = (each for each in found if each.is_key or not each.field.heading.link)  # it points elsewhere
            shares = {each: self.share(field, each) for each in found if each.field is not field}
            if shares and (best := max(shares.values())) >= least:
                return [each for each, share in shares.items() if share == best]
        return []

    def declared(self, field: Field, name: str) -> list[Target]:
        exact = [each for each in self.targets.values() if f"{each.name}.{each.field.heading.header}" == name]
        named = [each for each in self.targets.values() if each.name == name and each.identifies]
        found = exact or sorted(named, key=lambda each: (self.share(field, each), each.is_key))[-1:]
        if found and found[0].field is field:
            raise BadInput(f"veridic.toml: '{field.heading.header}' cannot link to itself. Nothing was added.")
        return [each for each in found if each.field.sheet.batch == field.sheet.batch] or found

    def by_header(self, field: Field) -> Iterator[Target]:
        """`lead_staff_id` ends with a table's name, and `playerID` is the very header of its key."""
        header = header_of(field)
        stem, words = self.known.stem(header), self.known.words(header)
        spelt_as_key = field.heading.kind is Kind.TEXT or self.known.is_identifier(header)
        for target in self.by_word.get(stem[-1], ()) if stem else ():
            noun, theirs = self.noun(target), header_of(target.field)
            own_stem = self.known.stem(theirs)
            names_it = stem == noun or (spelt_as_key and noun and stem[-len(noun) :] == noun)
            same = spelt_as_key and (
                words == self.known.words(theirs) or (own_stem == stem[-len(own_stem) :] and target.is_key)
            )
            named = (names_it and (target.is_key or field.heading.kind is Kind.TEXT)) or same
            if (named and target.identifies) or (header == theirs and self.is_code(target, LONGEST_KEY)):
                yield target

    def by_bare_id(self, field: Field) -> list[Target]:
        """An `id` that repeats is not its own table's. It is another's, whose key has that very header."""
        header = field.heading.header
        repeats = self.known.is_identifier(header) and not (self.known.stem(header) or field.heading.unique)
        return [
            each for each in self.targets.values() if repeats and each.is_key and each.field.heading.header == header
        ]

    def by_meaning(self, field: Field) -> list[Target]:
        """The columns of managers and owners point at people, and `client_id` at customers."""
        header, known = header_of(field), self.known
        concepts = known.concepts(known.spoken_stem(header))
        wanted = {kind for concept in concepts for kind in concept.sides[1][:1]}
        own_key = field in self.targets and self.targets[field].is_key and not self.targets[field].things
        if own_key or field.heading.kind is Kind.TEXT or not (known.is_identifier(header) or "person" in wanted):
            return []
        keys = [each for each in self.targets.values() if each.is_key]
        own = [each for each in keys if each.field.sheet is field.sheet and not each.things]
        if synonyms := [each for each in keys if is_for(known.stem(header), self.noun(each))]:
            return synonyms
        if own and any("reflexive" in concept.flags for concept in concepts) and self.may_be_people(own[0], concepts):
            return own
        people = [each for each in keys if "person" in wanted and known.is_plainly(self.noun(each), "person")]
        return [each for each in people if known.is_of_kind(self.noun(each), "employee")] or people

    def may_be_people(self, target: Target, concepts: Sequence[Concept]) -> bool:
        """A manager is a row of the same table unless its rows are known to be something else. A parent always is."""
        noun, personal = self.noun(target), all(concept.sides[1] == ("person",) for concept in concepts)
        return not personal or not self.known.kinds(noun) or self.known.is_of_kind(noun, "person")

    def by_values(self, field: Field) -> list[Target]:
        """Texts that are another table's names or codes, and too many of them for chance."""
        sample = self.sample(field).data if field.heading.kind is Kind.TEXT else np.empty(0)
        holders = Counter(other for each in self.segments for _, other in each.holding(sample)) if len(sample) else {}
        found = (
            self.targets.get(other) for other, count in holders.items() if count >= max(2, VALUES_SHARE * len(sample))
        )
        return [
            each
            for each in found
            if each and (each.identifies or self.is_code(each)) and not self.are_namesakes(field, each)
        ]

    def are_namesakes(self, field: Field, target: Target) -> bool:
        """A `town_name` among towns is no `county_name` among counties, however many are spelt alike."""
        nouns = [self.known.words(name_of(each.sheet)) for each in (field, target.field)]
        stems = [self.known.stem(header_of(each)) for each in (field, target.field)]
        return all(map(is_for, stems, nouns)) and all(stems) and not is_for(*nouns)

    def is_code(self, target: Target, longest: int = LONGEST_CODE) -> bool:
        """Unique and short, under a header that means nothing else."""
        field = target.field
        texts = self.terms.show(self.sample(field))[:100]
        place = self.known.is_plainly(self.known.words(header_of(field)), "place")
        return (
            field.heading.kind is Kind.TEXT
            and (target.identifies or not place)
            and field.present is None
            and all(len(text) <= longest and " " not in text for text in texts)
        )
