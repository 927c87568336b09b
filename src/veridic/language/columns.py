"""What the lexicon knows of the columns of tables, beyond their wordings.

A link from a table to itself is no column in this sense: like a triple, it needs word order to give it a direction.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property

from veridic.facts.cells import Cells
from veridic.facts.relations import Relation
from veridic.facts.spelling import label_words
from veridic.facts.values import Kind
from veridic.language.classes import Classes
from veridic.language.entries import Entry
from veridic.language.forms import Form, Rank
from veridic.language.grammar_words import Wording
from veridic.language.header_words import HeaderWords
from veridic.language.marking.quantities import YEAR
from veridic.language.meanings import Meanings, holds_days, holds_years, largest, some_values
from veridic.language.texts import are_amounts, are_lists


class Columns(dict[str, Entry]):
    """For each column, the entry that any word of its header cites."""

    def __init__(self, classes: Classes, meanings: Meanings) -> None:
        self.classes, self.view, self.meanings = classes, classes.view, meanings
        self.vocabulary, self.language = classes.vocabulary, classes.vocabulary.language
        self.words = HeaderWords(self.vocabulary)

    def add(self, relation: Relation, label: str) -> Entry:
        own = self.words.add(relation.name, label)
        if relation.unit in self.language.sets["seldom_units"]:
            self.words.allow(relation.name, relation.unit)
        if relation.kind is Kind.BOOLEAN:
            self.words.flags.add(relation.name)
        if self.identifies(relation.name) and own[:-1] and own[:-1] in self.classes.nouns:
            self.words.whole_only.add(relation.name)  # a product is the row, and not its number
        return self.setdefault(relation.name, Entry(Form("header", ()), ((relation.name, False),), Rank.LOOSE))

    def written(self, relation: Relation) -> set[str]:
        """Its headers as the files have them, where its label has lost their front."""
        headers = (part.field.heading.header for part in relation.parts if isinstance(part, Cells) and part.field)
        return {header for header in headers if header != relation.label and header.endswith(relation.label)}

    def has_column(self, table: str, label: str) -> bool:
        return any(each.owner == table and label in label_words(each.label) for each in self.view.relations.values())

    def dates(self, relation: Relation) -> list[Relation]:
        """Those of its table."""
        return [
            each for each in self.view.relations.values() if each.owner == relation.owner and each.kind is Kind.DATE
        ]

    def dates_its_rows(self, name: str) -> bool:
        """An order is of the month of its placing, or of its only date. No one is of the month of their hiring."""
        relation = self.view.relations[name]
        lasting = any(self.classes.is_of_kind(relation.owner, kind) for kind in ("agent", "organism", "product"))
        return not lasting and (self.is_plain_date(name) or self.dates(relation) == [relation])

    def is_plain_date(self, name: str) -> bool:
        """One that a preposition alone words: orders "in" May."""
        concepts = (concept for concept, _, rank in self.meanings[name].concepts if rank is Rank.SYNONYM)
        worded = any(form.frame == "prep" for concept in concepts for form in concept.forms)
        return worded and self.view.relations[name].kind is Kind.DATE

    def ageing(self, entries: list[Entry]) -> list[Entry]:
        """The entry for the date from which ages are counted, if there is just one."""
        born = [each for each in entries if self.words_a_cell(each) and self.meanings[each.path[0][0]].has("age")]
        return born * (len(born) == 1 and self.view.relations[born[0].path[0][0]].kind is Kind.DATE)

    def unmistakable(self, relation: Relation, label: str) -> str:
        """Beside a date, a number under `day` is only its day of the month."""
        day, other = self.language.lists["day_of_month"]
        numbered = label.lower() == day and relation.owner and relation.kind is Kind.NUMBER
        return other if numbered and self.dates(relation) and largest(relation) <= 31 else label

    def header(self, name: str) -> Wording:
        return self.words.headers.get(name, ())

    def other_nouns(self, relation: Relation) -> list[Wording]:
        """A key is the "id", a date is a "day", and a distance in miles is "miles"."""
        keys = self.language.lists["key_nouns"] * (relation.name == self.view.tables[relation.owner].key)
        units = (words for words, tags in self.language.phrases.items() if ("unit", relation.unit) in tags)
        alone = sum(each.kind is Kind.DATE for each in self.view.relations.values()) == 1
        if relation.kind is Kind.DATE and (alone or self.dates_its_rows(relation.name)):
            keys = keys + self.language.lists["day_of_month"][:1]
        if self.dates_its_rows(relation.name):
            keys = keys + [
                part for part in self.language.lists["date_parts"][1:3] if not self.has_column(relation.owner, part)
            ]
            keys = keys + self.language.lists["hour_of_day"] * (not holds_days(relation))
        return [*(tuple(noun.split()) for noun in keys), *(words for words in units if len(words[0]) > 3)]

    def words_a_cell(self, entry: Entry) -> bool:
        """Whether the entry is a wording for one column's value in a row."""
        name, inverse = entry.path[0]
        return name in self and len(entry.path) == 1 and not entry.only and not (inverse and entry.form.frame == "noun")

    def naming(self, table: str) -> list[str]:
        """Those that name or number a table's own rows."""
        found = self.view.tables.get(table)
        fields = (field for member in (found.members if found else ()) for field in (member.shown, member.key))
        own = (self.view.cells[field][0] for field in fields if field in self.view.cells)
        return [relation.name for relation in own if relation.owner == table]

    def claim(self, noun: Wording, entries: list[Entry]) -> bool:
        """Whether a noun is for a column, other than one that only names its own rows."""
        names = {entry.path[0][0] for entry in entries if self.words_a_cell(entry)}
        names |= {name for name in self.words.by_start.get(noun, ()) if self.identifies(name)}
        names = {name for name in names if not self.recurs(name)}
        return any(name not in self.naming(self.view.relations[name].owner) for name in names)

    def recurs(self, name: str) -> bool:
        """Whether its numbers start again for each of something else: each order has a line 1."""
        return self.is_ordinal(name) and self.header(name)[-1] in self.language.sets["recurring_nouns"]

    def summary_in(self, name: str) -> str:
        """How a header says that its values sum up others: `max_temp` is a `max`, and so is what several come to."""
        return next(filter(None, map(self.summary_by, self.header(name)[:1] + self.header(name)[-1:])), "")

    def summary_by(self, word: str) -> str:
        if way := self.language.meaning((self.vocabulary.same_words.get(word, word),), "superlative"):
            return "max" if way == "high" else "min"
        return "average" * (self.language.meaning((word,), "aggregate") == "average")

    def identifies(self, name: str) -> bool:
        """Whether its values say which, and not how much: a key, a code or an ordinal."""
        ending = not self.language.sets["identifying"].isdisjoint(self.header(name)[-1:])
        key = self.view.relations[name].owner and self.view.tables[self.view.relations[name].owner].key == name
        return bool(key) or ((ending or self.is_ordinal(name)) and not self.meanings[name].has("adds"))

    def is_placing(self, name: str) -> bool:
        """Its numbers are places in an order, where 1 is the top."""
        return (
            self.view.relations[name].kind is Kind.NUMBER
            and " ".join(self.header(name)) in self.language.sets["placings"]
        )

    def is_of_one_year(self, name: str) -> bool:
        return any(map(YEAR.fullmatch, self.header(name)))

    def is_ordinal(self, name: str) -> bool:
        """`episode` and `order_line` say which, and not how many. So does `flight`, among flights."""
        relation, (*owner, last) = self.view.relations[name], self.header(name) or ("",)
        if relation.kind is not Kind.NUMBER or (owner and tuple(owner) not in self.vocabulary.kind_nouns):
            return False
        own = relation.owner in self.classes.nouns.get((last,), ()) and not (owner or self.meanings[name].concepts)
        return last in self.language.sets["ordinal_nouns"] or (own and not self.language.bases(last, "plural"))

    def scale_of(self, name: str) -> int:
        """`Revenue (millions)`; but not `deaths_per_thousand`."""
        words = self.header(name)
        last = self.language.bases(words[-1], "plural") or words[-1:] if len(words) > 1 and "per" not in words else ()
        return next((self.language.multipliers[word] for word in last if word in self.language.multipliers), 1)

    def counted_goods(self) -> Iterator[tuple[str, Wording]]:
        """In `bike_sales` with a quantity, a row is a sale and may be of several bikes."""
        for name in self:
            table = self.view.relations[name].owner
            if self.meanings[name].has("quantity") and self.classes.is_of_kind(table, "event"):
                yield from ((name, noun) for noun in self.classes.goods(table))

    def sole_amounts(self) -> Iterator[str]:
        """Where rows have one number and it counts something, that is how big they are."""
        amounts = defaultdict(list)
        for relation in map(self.view.relations.__getitem__, self):
            if relation.kind is Kind.NUMBER and not (self.identifies(relation.name) or holds_years(relation)):
                amounts[relation.owner].append(relation.name)
        for name, *others in amounts.values():
            counted = any(self.language.bases(word, "plural") for word in self.header(name))
            if not others and (self.meanings[name].has("adds") or counted) and not self.is_beside_its_parts(name):
                yield name

    def is_beside_its_parts(self, name: str) -> bool:
        """An order is as big as its lines come to, whatever it cost to ship."""
        table, relations = self.view.relations[name].owner, self.view.relations
        parts = {link.owner for link in relations.values() if link.target == table != link.owner}
        priced = {relations[each].owner for each in self if self.meanings[each].has("money")}
        return self.meanings[name].has("money") and self.classes.is_of_kind(table, "event") and bool(parts & priced)

    @cached_property
    def measured(self) -> dict[str, set[str]]:
        """Each column of bare values, with the columns or tables that may say what they are values of."""
        found, sets = {}, self.language.sets
        for value in map(self.view.relations.__getitem__, self):
            *stem, last = self.header(value.name) or ("",)
            if value.kind is Kind.NUMBER and last in sets["value_nouns"]:
                beside = (
                    each
                    for each in map(self.view.relations.__getitem__, self)
                    if each.owner == value.owner and each.kind.is_term
                )
                named = (each for each in beside if {*self.header(each.name)[:1]} & {*(stem or sets["variable_nouns"])})
                found[value.name] = {each.target or each.name for each in named}
        return {name: what for name, what in found.items() if what}

    def is_uncountable(self, name: str) -> bool:
        """A cell that holds an amount, or a list, does not count as one."""
        relation = self.view.relations[name]
        if relation.kind is not Kind.TEXT or name not in self or self.identifies(name):
            return False
        texts = self.view.terms.show(some_values(relation))
        return are_amounts(texts) or are_lists(list(set(texts)))

    def is_prose(self, name: str) -> bool:
        """Remarks may happen to say "Night", and that is not what they are for."""
        return not self.language.sets["prose_nouns"].isdisjoint(
            stem for word in self.header(name)[-1:] for stem in self.words.stems(word)
        )

    def must_be_in(self, relation: Relation, unit: str, number: Fraction) -> bool:
        """Whether an amount lies among the numbers of a column with no stated unit, in this unit and in no other."""
        sample = some_values(relation)
        amounts = sample.data[sample.data != 0].tolist() or [0]
        low, high = (Fraction(end(amounts), sample.denominator) for end in (min, max))
        rivals = next((units for units in self.language.rival_units if unit in units), {unit: 1})
        return [each for each, size in rivals.items() if low <= number * rivals[unit] / size <= high] == [unit]

    def says_unit(self, name: str, unit: str) -> bool:
        words = self.header(name)
        plain = "per" not in words and not any(map(str.isdigit, words))
        return plain and any(self.language.meaning((word,), "unit") == unit for word in words)

    def unit_of(self, relation: Relation, asked: str) -> str:
        """Its stated unit, or the one asked for if its header has a word for that: `years_of_service`, `tax_rate`."""
        rate = asked == "%" and not self.language.sets["percent_words"].isdisjoint(self.header(relation.name))
        said = self.says_unit(relation.name, asked) or (
            rate and relation.kind is Kind.NUMBER and largest(relation) <= 100
        )
        return relation.unit or self.meanings[relation.name].unit or (asked if said else "")

    @cached_property
    def deeds(self) -> dict[Wording, str]:
        """The verb behind the noun for a table of events: each rental was rented, and each test tested."""
        found: dict[Wording, str] = {}
        for table in self.view.tables:
            lasting = any(self.classes.is_of_kind(table, kind) for kind in ("agent", "organism", "product", "place"))
            for word in [word for word in self.classes.words(table) if word.isalpha() and not lasting][-1:]:
                for stem in self.words.stems(word):
                    found |= {(stem,): table, (f"{stem}e",): table}
        return found

    def neutral_verbs(self, entries: Iterable[Entry]) -> dict[Wording, frozenset[str]]:
        """Those that say nothing beyond what the tables are about. Some do so only beside certain columns."""
        vocabulary, beside = self.vocabulary, defaultdict(set)
        for entry in entries:
            if entry.form.frame in ("carrier", "verb") and self.words_a_cell(entry):
                beside[entry.form.wording].add(entry.path[0][0])
        verbs = [verb for table in self.view.tables for verb in self.classes.verbs(table)]
        anywhere = [tuple(verb.split()) for verb in verbs + self.language.lists["neutral_verbs"]]
        anywhere += [form.wording for form in vocabulary.light]
        anywhere += self.deeds
        return {verb: frozenset(names) for verb, names in beside.items()} | dict.fromkeys(anywhere, frozenset())
