"""From one table of typed columns to a sheet for the store, with all that can be understood of it alone."""

import numpy as np
from msgspec.structs import replace

from veridic.facts.drafts import DraftField, DraftSheet
from veridic.facts.layouts import NONE, Heading, Layout, Things
from veridic.facts.values import Array, Kind, magnitude
from veridic.ingest.cells import Cells
from veridic.ingest.faults import quoted, unreadable
from veridic.ingest.folders import SETTINGS
from veridic.ingest.tables import Table
from veridic.language.grammar_words import Wording
from veridic.schema.columns import Column, as_dates, side_by_side
from veridic.schema.corrections import Correction
from veridic.schema.headers import headers
from veridic.schema.implying import Implied, implied_things
from veridic.schema.naming import key_among, name_among, name_parts

FLAG = "flag"
MANY_ROWS = 20
"""Among so many, a column of nothing but 0 and 1 is no count."""


def number(column: Column | None) -> int:
    return column.number if column else NONE


class Understanding:
    def __init__(self, table: Table, correction: Correction) -> None:
        correction.check(table.name, [cells.header for cells in table.columns])
        self.table, self.correction, self.known = table, correction, headers()
        self.name = correction.called or table.name
        self.english_name, english = self.known.english(self.name, [cells.header for cells in table.columns])
        self.columns = [self.flagged(Column(at, cells, english[at])) for at, cells in enumerate(table.columns)]
        self.columns += self.whole_dates()
        self.by_header = {column.cells.header: column for column in self.columns}
        self.owners = dict.fromkeys(self.columns, 0)
        self.things = self.find_things()
        self.prefix = common_prefix(table.name, list(self.by_header))

    def flagged(self, column: Column) -> Column:
        given = self.correction.types.get(column.cells.header)
        if given == FLAG and not (column.is_whole and {*np.unique(column.cells.data).tolist()} <= {0, 1}):
            raise unreadable(SETTINGS, f"{quoted(column.cells.header)} is no flag: it holds more than 0 and 1.")
        if given != FLAG:
            said = not given and column.is_binary() and self.known.is_flag(column.header)
            if not (column.count >= MANY_ROWS and column.distinct == 2 if said is None else said):
                return column
        cells = replace(column.cells, kind=Kind.BOOLEAN, data=column.cells.data.astype(bool))
        return Column(column.number, cells, column.header)

    def whole_dates(self) -> list[Column]:
        """A date that is held as a year, a month and a day, in one column as well."""
        found = {self.known.words(column.header): column for column in self.columns if column.is_whole}
        (header, *names), dates = self.known.language.lists["date_parts"], list[Column]()
        taken = {self.known.words(column.header) for column in self.columns}
        for stem in sorted({words[:-1] for words in found if words[-1:] == (names[0],)}):
            parts = [found[(*stem, name)].cells for name in names if (*stem, name) in found]
            if (
                len(parts) == len(names)
                and (*stem, header) not in taken
                and (cells := as_dates(" ".join((*stem, header)), parts))
            ):
                dates.append(Column(len(self.columns) + len(dates), cells))
        return dates

    def find_things(self) -> list[Things]:
        noun = self.known.words(self.english_name)
        key = self.key(noun)
        implied = self.implied(noun, {key} if key else set())
        for at, each in enumerate(implied, 1):
            self.owners |= dict.fromkeys(each.described_by, at)
        own = [c for c, owner in self.owners.items() if not owner and all(c is not each.by for each in implied)]
        if len(implied) == 1 and not implied[0].name and [column.is_text for column in varying(own)] == [True]:
            self.owners = dict.fromkeys(self.owners, 0)  # one row for each of a thing's several values
            return [self.described(implied[0], self.name)]
        given = self.correction.named_by
        names = self.names(own, noun, key) if given is None else [self.by_header[header] for header in given]
        recorded = any(not each.name for each in implied)
        rows = self.named(
            Things(self.known.language.patterns["records"].format(self.name) if recorded else self.name), names
        )
        return [replace(rows, key=number(key)), *(self.described(each, each.name or self.name) for each in implied)]

    def key(self, noun: Wording) -> Column | None:
        stated = self.correction.key
        if stated is None and len(self.table.key) != 1:
            return key_among(self.columns, noun)
        column = self.by_header.get(self.table.key[0] if stated is None else stated)
        if stated and column and not (column.is_full and column.is_unique):
            raise unreadable(SETTINGS, f"{quoted(stated)} is no key: each row needs a text or whole number of its own.")
        return column if column and column.is_full and column.is_unique else None

    def implied(self, noun: Wording, taken: set[Column]) -> list[Implied]:
        if self.correction.things is None:
            return list(implied_things(self.columns, noun, taken))
        groups = {name: [self.by_header[header] for header in group] for name, group in self.correction.things.items()}
        for by, column in ((group[0], column) for group in groups.values() for column in group[1:]):
            if not by.determines(column):
                cause = f"{quoted(column.cells.header)} differs between rows with the same {quoted(by.cells.header)}"
                raise unreadable(SETTINGS, f"{cause}, so it cannot describe that.")
        return [Implied(name, group[0], group[1:]) for name, group in groups.items() if group]

    def names(self, columns: list[Column], noun: Wording, key: Column | None) -> list[Column]:
        """A key such as `state_code` says what the rows are, whatever the file is called."""
        stem = self.known.stem(key.header) if key else ()
        beside = [c for c in columns if stem and c is not key and c.is_unique and self.known.stem(c.header) == stem]
        name = name_among(columns, noun, bool(key)) or name_among(beside, stem, keyed=False)
        return name_parts(columns, noun) or list(filter(None, [name]))

    def described(self, implied: Implied, name: str) -> Things:
        by, noun = implied.by, self.known.words(implied.name or self.english_name)
        if not self.known.is_identifier(by.header):
            return Things(name, by.number, shown=by.number)
        titled = [c for c in implied.described_by if c.is_text and self.known.stem(c.header) in ((), noun)]
        titled = [column for column in titled if not self.known.is_identifier(column.header)]
        titled.sort(key=lambda column: (not self.known.is_name(column.header), column.header))
        return self.named(Things(name, by.number, by.number), name_parts(implied.described_by, noun) or titled[:1])

    def named(self, things: Things, names: list[Column]) -> Things:
        shown = names[0] if names else None
        if len(names) > 1:
            if not all(column.is_text and column.count for column in names):
                raise unreadable(SETTINGS, f"the columns that name {self.name} together must all hold text.")
            header = " ".join(column.header for column in names)
            shown = Column(len(self.columns), side_by_side([column.cells for column in names]), header)
            self.columns.append(shown)
        return replace(things, shown=number(shown), named_by=tuple(map(number, names)))

    def heading(self, column: Column) -> Heading:
        cells, header, correction = column.cells, column.cells.header, self.correction
        label = column.header.removeprefix(self.prefix) or column.header
        label, unit = self.known.label_and_unit(label) if cells.kind is Kind.NUMBER else (label, "")
        if (stated := correction.units.get(header)) and not (self.known.unit(stated) and cells.kind is Kind.NUMBER):
            raise unreadable(SETTINGS, f"{quoted(header)} cannot be in {quoted(stated)}. Give numbers a unit like km.")
        unit = (self.known.unit(cells.unit) or cells.unit or unit) if stated is None else self.known.unit(stated)
        declared = {link.column: f"{link.table}.{link.target_column}" for link in self.table.links} | correction.links
        scale = cells.scales if isinstance(cells.scales, int) else int(cells.scales.max())
        unique = (
            column.is_text or self.known.is_identifier(column.header) or column.number == self.things[0].key
        ) and column.is_unique
        label = correction.labels.get(header, label)
        return Heading(
            header, label, cells.kind, scale, unit, self.owners.get(column, NONE), unique, declared.get(header)
        )

    def notes(self) -> tuple[str, ...]:
        """The table's notes, but for those that say that a column of identifiers is not all numbers."""
        keys = (column.cells.header for column in self.columns if self.known.is_identifier(column.header))
        codes = [f" in {quoted(header)} is not a number" for header in keys]
        return tuple(note for note in self.table.notes if not any(code in note for code in codes))

    def sheet(self, places: list[Array | None]) -> DraftSheet:
        """`places` says where each column's texts lie among the draft's terms."""
        layout = Layout(self.table.sheet, tuple(self.things), tuple(map(self.heading, self.columns)), self.notes())
        fields = [DraftField(arrays_of(each.cells), texts) for each, texts in zip(self.columns, places, strict=True)]
        return DraftSheet(layout, self.table.rows, fields)


def common_prefix(table: str, headers: list[str]) -> str:
    """The short mark that most headers of a table bear in some databases: `AE` in `AETERM`, `o_` in `o_total`."""
    for prefix in (table[:2].upper() * (len(table) == 2), f"{table[:1].lower()}_", f"{table[:1].upper()}_"):
        if prefix and 3 * sum(header.startswith(prefix) for header in headers) > len(headers) > 3:
            return prefix
    return ""


def varying(columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.distinct > 1]


def arrays_of(cells: Cells) -> dict[str, Array]:
    data = cells.data
    if cells.kind is Kind.NUMBER and len(data):
        data = data.astype(np.min_scalar_type(-magnitude(data) - 1), copy=False)
    arrays = {"data": data} if cells.present is None else {"data": data, "present": cells.present}
    return arrays if isinstance(cells.scales, int) else arrays | {"scales": cells.scales.astype(np.int16)}
