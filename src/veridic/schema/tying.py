"""The ties among all live sheets: which hold more rows of one table, which say more of the same things, and links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from veridic.facts.arranging import Seat
from veridic.facts.indexing import Finder
from veridic.facts.layouts import NONE, Spot, Tie
from veridic.facts.segments import Field, Segment, Sheet
from veridic.facts.spelling import label_words
from veridic.facts.values import ALL, aligned
from veridic.schema.links import Links, Target, header_of, name_of, spot
from veridic.schema.naming import is_for

NO_CHANCE = 20
"""So many rows do not each name another thing by chance."""


def seat(target: Target) -> Seat:
    return target.field.sheet, target.things


def ties_among(sheets: Sequence[Sheet], segments: Sequence[Segment]) -> tuple[Tie, ...]:
    return tuple(Tying(sheets, Links(sheets, segments)).ties())


class Tying:
    def __init__(self, sheets: Sequence[Sheet], links: Links) -> None:
        self.sheets, self.links, self.known = sheets, links, links.known
        self.candidates = {field: links.candidates(field) for sheet in sheets for field in sheet.fields}
        self.hosts: dict[Seat, Seat] = {}
        """For each class that turns out to be another sheet's, that one."""

    def ties(self) -> Iterator[Tie]:
        ties = list(self.continuations())
        for sheet in sorted(self.sheets, key=self.standing):
            ties += filter(None, (self.sameness(sheet, things) for things in range(len(sheet.layout.things))))
        used = {tie.source for tie in ties}
        for sheet in self.sheets:
            pointing = {field: target for field in sheet.fields if (target := self.target(field, used))}
            yield from self.linked(sheet, pointing)
        yield from ties

    def standing(self, sheet: Sheet) -> tuple[bool, int, int, str]:
        """Of two sheets about the same things, the one that stands higher gives the class its name."""
        things = sheet.layout.things[0]
        own = filter(None, map(sheet.field, (things.key, things.shown)))
        named = any(is_for(self.known.stem(header_of(each)), self.known.words(name_of(sheet))) for each in own)
        return named or len(things.named_by) > 1, sheet.size, len(sheet.fields), things.name

    def claim(self, target: Target) -> tuple[object, ...]:
        """Of two columns with the same unique values, the one that is named for its own table is pointed at."""
        named = is_for(self.known.stem(header_of(target.field)), self.links.noun(target))
        return named, self.standing(target.field.sheet)

    def series(self, sheet: Sheet) -> str:
        """Its name without what numbers it: `sales_2024`, `March`."""
        words = label_words(sheet.layout.things[0].name)
        return " ".join(filter(None, (w.rstrip("0123456789") for w in words if w not in self.known.sets["months"])))

    def continuations(self) -> Iterator[Tie]:
        """Sheets of one series with the same columns are one table."""
        alike = defaultdict(list)
        for sheet in self.sheets:
            headers = frozenset(each.header.casefold() for each in sheet.layout.headings if each.of != NONE)
            alike[self.series(sheet), headers].append(sheet)
        for (series, _), (first, *rest) in alike.items():
            for sheet in rest:
                same_name = sheet.layout.things[0].name == first.layout.things[0].name
                yield from self.continued(first, sheet, "" if same_name else series)

    def continued(self, first: Sheet, sheet: Sheet, name: str) -> Iterator[Tie]:
        theirs = {field.heading.header.casefold(): field for field in first.fields}
        homes = {each.field: each for each in self.links.targets.values() if each.field.sheet is first}
        for number, things in enumerate(sheet.layout.things):
            own = next(filter(None, map(sheet.field, (things.by, things.key, things.shown))), None)
            home = homes.get(theirs.get(own.heading.header.casefold(), own)) if own else None
            if own and home and own in self.links.targets and (number or agree(own, home.field)):
                self.hosts[sheet, number] = seat(home)
                yield Tie("more", spot(own, number), home.spot, "" if number else name)
            elif not number:
                self.hosts[sheet, 0] = first, 0
                source, target = (Spot(each.batch, each.number, 0, NONE) for each in (sheet, first))
                yield Tie("more", source, target, name)

    def sameness(self, sheet: Sheet, number: int) -> Tie | None:
        """Things that are identified by another table's own keys or names are that table's things."""
        things = sheet.layout.things[number]
        if (sheet, number) in self.hosts or (sheet, number) in self.hosts.values():
            return None
        for field in filter(None, map(sheet.field, (things.by, things.key, things.shown))):
            found = [each for each in self.candidates[field] if each.field.sheet is not sheet]
            found = [each for each in found if seat(each) not in self.hosts and self.may_host(each, field, number)]
            if found and field in self.links.targets:
                host = max(found, key=lambda each: (not each.things, self.standing(each.field.sheet)))
                self.hosts[sheet, number] = seat(host)
                more = number and (host.things or self.links.share(field, host) < 1)
                return Tie("more" if more else "same", spot(field, number), host.spot)
        return None

    def may_host(self, host: Target, field: Field, number: int) -> bool:
        """Orders with one row a customer are still orders, and managers are not just more about the staff."""
        sheet = field.sheet
        if number or host.things:
            return bool(number)
        theirs = {each.heading.header.casefold() for each in host.field.sheet.fields if each is not host.field}
        overlap = any(each.heading.header.casefold() in theirs for each in sheet.fields if each is not field)
        noun, things = self.known.words(name_of(sheet)), sheet.layout.things[0]
        own_class = self.known.is_of_kind(noun, "thing") and not is_for(noun, self.links.noun(host))
        if field.number == things.key and is_for(self.known.stem(header_of(field)), noun) and own_class:
            return False  # `rental_id` is the rentals' own, though each payment has one too
        own_class = own_class and not (field.number == things.shown and sheet.size >= NO_CHANCE)
        own_key = things.key not in (NONE, field.number) and not self.candidates[sheet.fields[things.key]]
        return self.standing(host.field.sheet) > self.standing(sheet) and (overlap or not (own_class or own_key))

    def target(self, field: Field, used: set[Spot]) -> Target | None:
        """A table's own keys and names point at nothing, unless it turned out to be about other things."""
        things, found = field.sheet.layout.things, self.candidates[field]
        if field.heading.of == NONE or any(field.number == each.by for each in things) or spot(field, 0) in used:
            return None
        found = list(dict.fromkeys(filter(None, map(self.at_home, found))))
        found = [each for each in found if not each.things] or found
        found = [each for each in found if each.field.sheet is not field.sheet or each.things == 0]
        own = self.links.targets.get(field)
        if own and own.identifies:
            found = [each for each in found if self.claim(each) > self.claim(own)]
        return found[0] if len(found) == 1 and found[0].field is not field else None

    def at_home(self, target: Target) -> Target | None:
        """The same column in the sheet that gives those things their class."""
        if seat(target) not in self.hosts:
            return target
        header = target.field.heading.header.casefold()
        twins = [each for each in self.links.targets.values() if each.field.heading.header.casefold() == header]
        found = (each for each in (*self.candidates[target.field], *twins) if seat(each) == self.hosts[seat(target)])
        return next(found, None)

    def linked(self, sheet: Sheet, pointing: dict[Field, Target]) -> Iterator[Tie]:
        """A sheet of nothing but two links is a relation between their tables."""
        if len(pointing) == len(sheet.fields) == 2 and (sheet, 0) not in (*self.hosts, *self.hosts.values()):
            name = self.known.words(name_of(sheet))

            def merit(field: Field) -> tuple[bool, bool, str]:
                stem = self.known.stem(header_of(field))
                return is_for(stem, self.links.noun(pointing[field])), name[: len(stem)] == stem, field.heading.header

            owner = max(pointing, key=merit)
            yield Tie("join", spot(owner, 0), pointing.pop(owner).spot)
        for field, target in pointing.items():
            label = field.heading.label
            yield Tie("link", spot(field, 0), target.spot, self.known.spoken_stem(label))


def agree(own: Field, home: Field) -> bool:
    """Whether rows with the same key are mostly alike. If not, each file counts its rows afresh."""
    if own.heading.kind is not home.heading.kind:
        return False
    rows = Finder(home.values(ALL), np.arange(home.sheet.size)).find(own.values(ALL), np.full(own.sheet.size, -1))
    ours, theirs = np.flatnonzero(rows >= 0), {each.heading.header.casefold(): each for each in home.sheet.fields}
    pairs = [(each, theirs.get(each.heading.header.casefold())) for each in own.sheet.fields if each is not own]
    shares = [
        np.equal(*aligned([field.values(ours), twin.values(rows[ours])])[0]).mean()
        for field, twin in pairs
        if twin and len(ours) and twin.heading.kind is field.heading.kind
    ]
    return not shares or bool(np.mean(shares) >= 0.5) or own.number == own.sheet.layout.things[0].shown
