"""What a mention could stand for, as far as joining it with its neighbours needs."""

from fractions import Fraction
from functools import cache, cached_property
from itertools import product

from veridic.facts.values import Kind
from veridic.language.forms import Rank
from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark, Question, Sense
from veridic.language.meanings import some_values
from veridic.language.names import Closeness
from veridic.reasoning.grounding import cells
from veridic.reasoning.grounding.bridges import Bridges, is_spelt
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, DESCRIBING, GROUPING, VALUE, Piece


class Meanings:
    def __init__(self, question: Question, bridges: Bridges) -> None:
        self.question, self.bridges, self.sorts = question, bridges, bridges.sorts
        self.lexicon, self.view = bridges.lexicon, bridges.view
        self.pause = question.pause
        self.bearers = cache(lambda name: self.lexicon.bearers(name.value.things))
        self.worded: dict[object, frozenset[str]] = {}

    @cached_property
    def age(self) -> Mark | None:
        """The column of ages, if there is just one. Failing that, the date of birth."""
        ages = [path[0][0] for path in self.lexicon.paths_for("age") if path[0][0] in self.lexicon.columns]
        born = self.lexicon.columns.ageing(self.lexicon.lookup(tuple(self.lexicon.language.lists["aged"]), "less"))
        if born and not ages:
            return Mark("column", 0, 0, Sense(tuple(born)))
        return self.unsaid(ages[0]) if len(ages) == 1 else None

    @property
    def measured(self) -> list[tuple[Mark, set[str]]]:
        return [(self.unsaid(name), what) for name, what in self.lexicon.columns.measured.items()]

    def size_of(self, things: Piece) -> Mark | None:
        """The sum of money that a thing's own noun stands for, or that makes it big."""
        own = [entry for noun in things.phrase.nouns for entry in noun.value.entries]
        big = [entry for word in self.lexicon.language.lists["sizes"] for entry in self.lexicon.lookup((word,), "more")]
        for entries in (own, big):
            names = {entry.path[0][0] for entry in entries if self.lexicon.meanings[entry.path[0][0]].has("money")}
            names = {name for name in names if self.view.relations[name].owner in self.classes(things)}
            if len(names) == 1:
                return self.unsaid(names.pop())
        return None

    def quantity_of(self, goods: Piece) -> Mark | None:
        """The one column that says how many of a named product each row is for."""
        relations, tables = self.view.relations, self.classes(goods)
        products = {table for table in tables if self.lexicon.classes.is_of_kind(table, "product")}
        holders = [relations[name] for name in self.holders(goods)]
        owners = {each.owner for each in relations.values() if each.target in products}
        owners |= {each.owner for each in holders if not tables and self.sorts.usually((each.name, True), "product")}
        counting = (name for name in self.lexicon.columns if self.lexicon.meanings[name].has("quantity"))
        found = [name for name in counting if relations[name].owner in owners]
        return self.unsaid(found[0]) if goods.kind == VALUE and len(found) == 1 else None

    def measured_in(self, amounts: list[Quantity]) -> Mark | None:
        """The one column, of those with no stated unit, whose header and numbers fit these amounts of a unit."""
        columns, language, unit = self.lexicon.columns, self.lexicon.language, amounts[-1].unit
        rivals = next((units for units in language.rival_units if unit in units), {})
        relations = [self.view.relations[name] for name in columns]
        if not rivals or any(columns.unit_of(each, other) in rivals for each in relations for other in rivals):
            return None
        found = [
            each.name
            for each in relations
            if each.kind is Kind.NUMBER
            and not language.measure_nouns[unit].isdisjoint(columns.header(each.name)[-1:])
            and all(columns.must_be_in(each, unit, Fraction(amount.number or 0)) for amount in amounts)
        ]
        return self.unsaid(found[0]) if len(found) == 1 else None

    def unsaid(self, column: str) -> Mark:
        """A mark for a column that no word of the question names."""
        return Mark("column", 0, 0, Sense((self.lexicon.columns[column],)))

    def columns(self, piece: Piece) -> frozenset[str]:
        if piece.kind != COLUMN:
            return frozenset()
        phrase = piece.phrase
        key = phrase.nouns, phrase.about, phrase.extreme, phrase.words
        if (found := self.worded.get(key)) is None:
            found = self.worded[key] = frozenset(cells.wordings(phrase, self.lexicon))
        return found

    def classes(self, piece: Piece) -> set[str]:
        """The tables whose things it names."""
        if piece.kind == CLASS and piece.phrase.nouns:
            return set.intersection(*({*noun.value.classes} for noun in piece.phrase.nouns)) & self.view.tables.keys()
        each = [set(self.bearers(name).tables) for name in self.names(piece)]
        return set.intersection(*each) - {""} if each else set()

    def names(self, piece: Piece) -> list[Mark]:
        return [each.name for each in piece.phrase.walk() if each.name and each.name.tag == "name"]

    def quantities(self, piece: Piece) -> list[Quantity]:
        return [each.name.value for each in piece.phrase.walk() if each.name and each.name.tag == "quantity"]

    def holders(self, piece: Piece) -> set[str]:
        """The columns that hold each of its values."""
        each = [set(self.bearers(name).holders) for name in self.names(piece)]
        return set.intersection(*each) if each else set()

    def kind(self, piece: Piece) -> Kind | None:
        kinds = {self.view.relations[name].kind for name in self.columns(piece)}
        return kinds.pop() if len(kinds) == 1 else None

    def any_kind(self, piece: Piece, *kinds: Kind) -> bool:
        return any(self.view.relations[name].kind in kinds for name in self.columns(piece))

    def is_unique(self, piece: Piece) -> bool:
        """A column with a thing of its own for each row, such as a capital, which is not as large as its country."""
        columns = self.columns(piece)
        return any(
            field.heading.unique and relation.name in columns for field, (relation, _) in self.view.cells.items()
        )

    def owners(self, piece: Piece) -> set[str]:
        """The tables whose rows it is, or is a cell of."""
        columns = self.columns(piece) if piece.kind == COLUMN else self.holders(piece)
        return {self.view.relations[name].owner for name in columns} - {""} | (
            self.classes(piece) if piece.kind != COLUMN else set()
        )

    def pointing_at(self, tables: set[str]) -> set[str]:
        """The tables that have a link to one of these."""
        return {link.owner for link in self.view.relations.values() if link.target in tables}

    def rows_behind(self, table: str) -> set[str]:
        """The tables of the rows that name things which have no rows of their own."""
        return self.pointing_at({table}) if self.view.tables[table].implied else {table}

    def holds_events(self, table: str) -> bool:
        return self.lexicon.classes.is_of_kind(table, "event")

    def events_of(self, table: str) -> set[str]:
        """The tables that record what was done to its rows, or else the table itself."""
        return {table} if self.holds_events(table) else self.pointing_at({table}) - {table} or {table}

    def has_a_deed(self) -> bool:
        """Whether the question has a verb that says more than "have" or "contain"."""
        verbs = (mark for mark in self.question.all("verb") if mark.start not in self.question.function_words)
        return any("neutral" in self.question.marks[mark.start] and not mark.value.light for mark in verbs)

    def lying_in(self, first: Piece, second: Piece) -> set[str]:
        """Portland, Maine, is the city and not the state."""
        links = {(each.owner, each.target) for each in self.view.relations.values()}
        beside = first.kind == second.kind == VALUE and first.touches(second)
        return {
            a for a, b in product(self.classes(first), self.classes(second)) if beside and a != b and (a, b) in links
        }

    def is_free(self, piece: Piece) -> bool:
        """A noun that a word such as "average" can belong to."""
        grouping = piece.word(*GROUPING)
        if any(mark.value == DESCRIBING for mark in piece.words("recorded")):
            return False
        return piece.kind in (CLASS, COLUMN) and not piece.is_fixed and (bool(grouping) or not self.is_flag(piece))

    def is_by(self, piece: Piece) -> bool:
        return any(mark.end - mark.start == 1 and self.is_prep(mark) for mark in piece.words("per"))

    def is_prep(self, mark: Mark) -> bool:
        return "prep" in self.question.marks[mark.start]

    def is_plural(self, piece: Piece) -> bool:
        last = self.question.tokens[piece.end - 1].word
        return piece.phrase.plural or (piece.kind == VALUE and bool(self.lexicon.language.bases(last, "plural")))

    def is_spelt(self, piece: Piece) -> bool:
        return is_spelt(piece.phrase)

    def is_part_of_text(self, piece: Piece) -> bool:
        parts = [name.value.closeness is Closeness.PART for name in self.names(piece)]
        return any(parts) and not (self.classes(piece) or self.is_plural(piece))

    def is_code(self, piece: Piece) -> bool:
        return any(map(self.lexicon.columns.identifies, self.columns(piece)))

    def is_key_like(self, piece: Piece) -> bool:
        """Numbers that rows are grouped by, and not measured in: codes and years."""
        return self.is_code(piece) or any(self.sorts.usually((name, True), "time") for name in self.columns(piece))

    def adds(self, piece: Piece) -> bool:
        columns = [name for name in self.columns(piece) if self.view.relations[name].kind is Kind.NUMBER]
        return bool(columns) and all(self.lexicon.meanings[name].has("adds") for name in columns)

    def is_extensive(self, piece: Piece) -> bool:
        """A count, or a measured amount: something that there can be so much of another thing for."""
        headers = map(self.lexicon.columns.header, self.columns(piece))
        counts = any(self.lexicon.language.bases(word, "plural") for header in headers for word in header)
        columns = map(self.view.relations.__getitem__, self.columns(piece))
        return counts or self.adds(piece) or any(each.unit or some_values(each).denominator > 1 for each in columns)

    def measures(self, measure: Piece, things: Piece) -> bool:
        """Its own column does. So does what it has through other rows, as the top-selling product has its sales."""
        through = self.adds(measure) or measure.end - measure.start > 1
        return things.is_unnamed or through or bool(self.owners(measure) & self.classes(things))

    def is_shared(self, measure: Piece, things: Piece) -> bool:
        """A department's budget per employee is not that budget again for each of them."""
        links = {(each.owner, each.target) for each in self.view.relations.values() if not each.joins}
        return not measure.word("aggregate") and any(
            pair in links for pair in product(self.classes(things), self.owners(measure))
        )

    def way_of(self, piece: Piece) -> str:
        """Whether a superlative is at the high end or the low, whatever it is then measured by."""
        adjectives = [mark.value for mark in piece.phrase.nouns if mark.tag == "adjective"]
        degree, ways = piece.word("superlative", "most"), {sense.polarity for sense in adjectives}
        if ways == {""}:
            ways = {entry.form.frame for sense in adjectives for entry in sense.entries}
        if not degree or len(ways) > 1:
            return ""
        return "high" if (degree.value == "high") == (ways != {"less"}) else "low"

    def is_flag(self, piece: Piece) -> bool:
        columns = self.columns(piece)
        return self.kind(piece) is Kind.BOOLEAN or (
            bool(columns) and all(map(self.lexicon.short_names.is_yes_or_no, columns))
        )

    def is_number(self, piece: Piece) -> bool:
        return self.any_kind(piece, Kind.NUMBER)

    def is_ordered(self, piece: Piece) -> bool:
        return self.any_kind(piece, Kind.NUMBER, Kind.DATE)

    def is_verb(self, piece: Piece) -> bool:
        return piece.kind == COLUMN and all(self.is_verbal(mark) for mark in piece.phrase.nouns)

    def can_be_lacking(self, piece: Piece) -> bool:
        """Whether a verb alone says that there is a value: "shipped", "did not score". Everyone is born."""
        found = cells.wordings(piece.phrase, self.lexicon)
        close = [
            self.view.relations[name]
            for name, cites in found.items()
            if cells.distance(cites, self.lexicon) <= Rank.SYNONYM
        ]
        return any(
            each.kind is Kind.NUMBER or each.joins or not all(part.whole for part in each.parts) for each in close
        )

    def has_blanks(self, piece: Piece) -> bool:
        return not all(part.whole for name in self.columns(piece) for part in self.view.relations[name].parts)

    def is_adjective(self, piece: Piece) -> bool:
        return piece.kind == COLUMN and all(mark.tag == "adjective" for mark in piece.phrase.nouns)

    def names_doers(self, piece: Piece) -> bool:
        """Performers are those who have a `performance`."""
        language, word = self.lexicon.language, self.question.tokens[piece.end - 1].word
        forms = {word, *language.bases(word, "plural")}
        derived = all(entry.form.frame == "header" for mark in piece.phrase.nouns for entry in mark.value.entries)
        headers = {each for name in self.columns(piece) for each in self.lexicon.columns.header(name)}
        verbs = [base for form in forms for base in language.bases(form, "doer")]
        worded = {entry.path[0][0] for verb in verbs for entry in self.lexicon.lookup((verb,), "verb")}
        return bool(verbs) and forms.isdisjoint(headers) and (derived or bool(worded & self.columns(piece)))

    def is_numeral(self, mark: Mark) -> bool:
        """The 2020 of `sales_2020`."""
        return mark.end - mark.start == 1 and self.question.tokens[mark.start].word.isdigit()

    def is_verbal(self, mark: Mark) -> bool:
        return mark.tag == "verb" or (mark.tag == "column" and mark.value.form == "past")

    def is_noun(self, piece: Piece) -> bool:
        return piece.kind == COLUMN and any(
            mark.tag == "column" and not (self.is_verbal(mark) or self.is_numeral(mark)) for mark in piece.phrase.nouns
        )
