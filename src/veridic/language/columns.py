"""What the lexicon knows of the columns of tables, beyond their wordings.

A link from a table to itself is no column in this sense: like a triple, it needs word order to give it a direction.
"""

from collections import defaultdict
from collections.abc import Iterable

from veridic.facts.relations import Relation
from veridic.facts.values import Kind
from veridic.language.classes import Classes
from veridic.language.entries import Entry
from veridic.language.grammar_words import Wording
from veridic.language.header_words import HeaderWords
from veridic.language.meanings import Meaning
from veridic.language.vocabulary import Form, Rank


class Columns(dict[str, Entry]):
    """For each column, the entry that any word of its header cites."""

    def __init__(self, classes: Classes, meanings: dict[str, Meaning]) -> None:
        self.classes, self.view, self.meanings = classes, classes.view, meanings
        self.vocabulary, self.language = classes.vocabulary, classes.vocabulary.language
        self.words = HeaderWords(self.vocabulary)

    def add(self, relation: Relation, label: str) -> Entry:
        own = self.words.add(relation.name, label)
        if relation.kind is Kind.BOOLEAN:
            self.words.flags.add(relation.name)
        if self.identifies(relation.name) and own[:-1] in self.classes.nouns:
            self.words.whole_only.add(relation.name)  # a product is the row, and not its number
        return self.setdefault(relation.name, Entry(Form("header", ()), ((relation.name, False),), Rank.LOOSE))

    def header(self, name: str) -> Wording:
        return self.words.headers.get(name, ())

    def other_nouns(self, relation: Relation) -> list[Wording]:
        """A key is the "id", and a distance in miles is "miles"."""
        keys = self.language.lists["key_nouns"] * (relation.name == self.view.tables[relation.owner].key)
        units = (words for words, tags in self.language.phrases.items() if ("unit", relation.unit) in tags)
        return [*((word,) for word in keys), *(words for words in units if len(words[0]) > 3)]

    def words_a_cell(self, entry: Entry) -> bool:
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
        return any(name not in self.naming(self.view.relations[name].owner) for name in names)

    def summary_in(self, name: str) -> str:
        """How a header says that its values sum up others: `max_temp` is a `max`, and so is what several come to."""
        for word in self.header(name)[:1] + self.header(name)[-1:]:
            if way := self.language.meaning((word,), "superlative"):
                return "max" if way == "high" else "min"
            if self.language.meaning((word,), "aggregate") == "average":
                return "average"
        return ""

    def identifies(self, name: str) -> bool:
        return not self.language.sets["identifying"].isdisjoint(self.header(name)[-1:]) and not self.meanings[name].has(
            "adds"
        )

    def unit_of(self, relation: Relation, asked: str) -> str:
        """Its stated unit, or the one asked for if its header has a word for that: `years_of_service`."""
        words = self.header(relation.name)
        said = "per" not in words and any(self.language.meaning((word,), "unit") == asked for word in words)
        return relation.unit or self.meanings[relation.name].unit or (asked if said else "")

    def neutral_verbs(self, entries: Iterable[Entry]) -> dict[Wording, frozenset[str]]:
        """Those that say nothing beyond what the tables are about. Some do so only beside certain columns."""
        vocabulary, beside = self.vocabulary, defaultdict(set)
        for entry in entries:
            if entry.form.frame in ("carrier", "verb") and self.words_a_cell(entry):
                beside[entry.form.wording].add(entry.path[0][0])
        own = (
            kind
            for each in self.view.tables
            for kind in self.classes.table_kinds(each) + self.classes.likely_kinds(each)
        )
        verbs = [verb for kind in own for wider in vocabulary.ancestors(kind) for verb in vocabulary.kind_verbs[wider]]
        anywhere = [tuple(verb.split()) for verb in verbs + self.language.lists["neutral_verbs"]]
        anywhere += [form.wording for form in vocabulary.light]
        return {verb: frozenset(names) for verb, names in beside.items()} | dict.fromkeys(anywhere, frozenset())
