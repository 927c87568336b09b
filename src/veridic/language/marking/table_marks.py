"""The marks that only tables call for: words of headers, verbs that say nothing, and parts of what cells hold."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any

from veridic.facts.values import Kind
from veridic.language.entries import Entry
from veridic.language.forms import Rank
from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Lexicon
from veridic.language.marking.short_names import words_of
from veridic.language.marking.spellings import mark_spellings
from veridic.language.marks import WORDINGS, Mark, Question, Sense, Spelling
from veridic.language.names import Closeness, Found

Tagged = tuple[str, Any]
Said = dict[str, set[str]]
"""For each column, those words of its header that some words say."""
LONGEST = 4


def spans_up_to(size: int, longest: int) -> Iterator[tuple[int, int]]:
    return ((start, end) for start in range(size) for end in range(start + 1, min(size, start + longest) + 1))


def covered(marks: list[Mark]) -> set[int]:
    return {at for mark in marks for at in range(mark.start, mark.end)}


class TableMarker:
    def __init__(self, lexicon: Lexicon, senses: Callable[[Wording], list[Tagged]]) -> None:
        """`senses` gives what some words mean as a noun, a verb or an adjective."""
        self.lexicon, self.view, self.language, self.senses = lexicon, lexicon.view, lexicon.language, senses
        self.meanings, self.short_names = lru_cache(1 << 15)(self.find_meanings), lexicon.short_names
        self.names_in_one_column = lru_cache(1 << 10)(self.find_names_in_one_column)

    @cached_property
    def neutral_verbs(self) -> dict[Wording, frozenset[str]]:
        columns = self.lexicon.columns
        return columns.neutral_verbs(entry for name in columns for entry in self.lexicon.proposed_for(name))

    def mark_words(self, question: Question, words: Wording) -> None:
        nouns = {(mark.start, mark.end) for mark in question.all("noun")}
        for start, end in sorted({*spans_up_to(len(words), 3), *nouns}):
            for tag, value in self.meanings(words[start:end]):
                question.add_known(Mark(tag, start, end, value))
        for mark in (each for each in question.all("by_period") if "column" not in question.marks[each.start]):
            periods = (value for tag, value in self.meanings((mark.value,)) if tag == "column")
            for sense in (each for each in periods if each.entries):
                question.add(Mark("period", mark.start, mark.end, sense))
        mark_spellings(question)

    def means_something(self, words: Wording) -> bool:
        senses = self.senses(words)
        named = any(
            sense.classes if tag == "noun" else sense.entries for tag, sense in senses if tag in ("noun", "verb")
        )
        return named or any(tag == "column" for tag, _ in self.meanings(words))

    @cached_property
    def topic(self) -> set[str]:
        """The words of the only table's name, which go without saying."""
        tables = [name for name, table in self.view.tables.items() if not table.implied]
        return set(filter(str.isalpha, self.lexicon.classes.words(tables[0]))) if len(tables) == 1 else set()

    def find_meanings(self, words: Wording) -> list[Tagged]:
        senses = [(tag, sense) for tag, sense in self.senses(words) if tag in WORDINGS]
        close = [entry for _, sense in senses for entry in sense.entries if entry.rank <= Rank.SYNONYM]
        in_cells = any(self.lexicon.columns.words_a_cell(entry) or entry.form.frame == "carrier" for entry in close)
        if close and not in_cells and not any(sense.classes for _, sense in senses):
            return [("directed", "")]
        verbs = (
            (base, *words[1:]) for form in ("plural", "past", "ing") for base in self.language.bases(words[0], form)
        )
        beside = [self.neutral_verbs[verb] for verb in (words, *verbs) if verb in self.neutral_verbs]
        columns = list(self.columns(words, [sense for tag, sense in senses if tag == "noun"]))
        if not (columns or any(sense.classes for _, sense in senses)) and self.topic.issuperset(words):
            return [("the_whole", "topic")] * (not self.language.is_idle(words))
        deeds = [("deed", Sense(form="plural", classes=(table,))) for table in filter(None, [self.deed(words)])]
        neutral = [("neutral", each) for each in sorted(beside, key=len)[:1]]
        return [*neutral, *deeds, *(("column", sense) for sense in columns)]

    def deed(self, words: Wording) -> str:
        """The table of events that these words are the participle for."""
        bases = self.language.bases(words[0], "past") if len(words) == 1 else ()
        return next(filter(None, (self.lexicon.columns.deeds.get((base,)) for base in bases if base != words[0])), "")

    def columns(self, words: Wording, nouns: list[Sense]) -> Iterator[Sense]:
        """All the columns that these words could be, or be part of, and those that they are the opposite of."""
        columns, said = self.lexicon.columns, self.header_words(words, nouns)
        classes = tuple(table for sense in nouns for table in sense.classes)
        kinds = tuple(kind for sense in nouns for kind in sense.kinds)
        naming, period = self.naming_columns(words, classes, said), not {"year", "month"}.isdisjoint(kinds)
        offered = (*(entry for sense in nouns for entry in sense.entries), *(columns[name] for name in said))
        cells = ((entry, entry.path[0][0]) for entry in offered if columns.words_a_cell(entry))
        found = [(entry, name) for entry, name in cells if name not in naming and self.may_mean(words, name)]
        if period and len(words) == 1:  # a bare "year" is that of the date which dates the rows
            found = [
                (e, name) for e, name in found if name in said or e.rank <= Rank.SYNONYM or columns.dates_its_rows(name)
            ]
        entries, form = tuple(entry for entry, _ in found), self.inflection(words, said)
        if entries or period:
            yield Sense(entries, form, kinds, classes=classes, header_words=said)
        if opposites := tuple(filter(columns.words_a_cell, self.lexicon.lookup(words, "opposite"))):
            yield Sense(opposites, form, polarity="less")
        elif not entries and (undone := self.undone(words)):
            yield Sense(undone, "past", polarity="less")

    def header_words(self, words: Wording, nouns: list[Sense]) -> Said:
        """A word that is one column's whole label matches others only as it is typed: `rating` is no `rental_rate`."""
        said = {} if self.language.is_idle(words) else self.lexicon.columns.words.matches(words)
        if len(words) > 1 or not any(entry.rank is Rank.LABEL for sense in nouns for entry in sense.entries):
            return said
        typed, bases = {*words, *self.language.bases(words[0], "plural")}, self.language.bases
        return {name: own for name, own in said.items() if any(typed & {word, *bases(word, "plural")} for word in own)}

    def naming_columns(self, words: Wording, tables: tuple[str, ...], said: Said) -> set[str]:
        """Those that name or number the rows of these tables. The noun for the rows does not mean them."""
        columns = self.lexicon.columns
        naming = {name for table in tables for name in columns.naming(table)}
        if tables and self.language.bases(words[-1], "plural"):
            naming |= {name for name in said if columns.is_ordinal(name) and self.view.relations[name].owner in tables}
        return naming

    def may_mean(self, words: Wording, column: str) -> bool:
        relation, unit = self.view.relations[column], self.language.meaning(words, "unit")
        if self.deed(words) and relation.kind not in (Kind.DATE, Kind.BOOLEAN):
            return False  # "tested" is not the `test_id`
        if " ".join(words) in self.language.sets["anyone_at_all"] and self.short_names.has_few_values(column):
            return False  # a `person` that is Bride or Groom names no people
        if unit and relation.unit not in ("", unit):
            return False  # seconds are not `Milliseconds`
        return not (words[-1] in self.language.sets["identifying"] and self.leads_to_names(column))

    def inflection(self, words: Wording, said: Said) -> str:
        """A column called `cut`, or `speed`, is no participle."""
        last = words[-1]
        if self.language.bases(last, "plural"):
            return "plural"
        verbs = self.language.bases(last, "past") if len(words) == 1 else ()
        known = self.lexicon.vocabulary.words
        only_looks_so = last in verbs or (last in known and known.isdisjoint(verbs))
        is_a_header = only_looks_so and any(last in own for own in said.values())
        return "past" if verbs and not is_a_header else ""

    def undone(self, words: Wording) -> tuple[Entry, ...]:
        """An unresolved ticket has no date on which it was resolved."""
        rest = words[0].removeprefix(self.language.lists["denying_prefix"][0])
        verbs = self.language.bases(rest, "past") if len(words) == 1 and rest != words[0] else ()
        entries = (each for verb in verbs for each in self.lexicon.lookup((verb,), "verb"))
        columns = (
            (each, self.view.relations[each.path[0][0]]) for each in entries if self.lexicon.columns.words_a_cell(each)
        )
        return tuple(
            each for each, own in columns if own.kind is not Kind.NUMBER and not all(p.whole for p in own.parts)
        )

    def leads_to_names(self, column: str) -> bool:
        """Whether it is a link that answers with a row's name, and so not with the id that it holds."""
        target = self.view.tables.get(self.view.relations[column].target)
        return bool(target and target.named_by and target.key)

    def parts_of_cells(self, question: Question, words: Wording) -> Iterator[tuple[int, int, Found, Spelling | None]]:
        """Only where the words mean nothing else, and take in all the capitals around them."""
        whole = [mark for mark in question.all("name") if not self.is_part_of_name(mark.value.things)]
        dates = covered([mark for mark in question.all("quantity") if mark.value.date or mark.value.month])
        taken = covered(whole + question.all("column", "quantity", "neutral")) | question.meaningful
        taken |= {at for at, word in enumerate(words) if not self.topic.isdisjoint(self.language.bases(word, "plural"))}
        capitals = question.stressed - taken
        named = {(mark.start, mark.end): mark.value.things for mark in whole}
        reach = {at: end for start, end in sorted(named, key=lambda span: span[1]) for at in range(start, end)}
        ends = {end for _, end in named}
        for start, end in spans_up_to(len(words), LONGEST):
            inside, typed = set(range(start, end)), words[start:end]
            exact = (start, end) in named
            torn = ({start - 1} <= capitals and start in question.stressed) or (
                {end} <= capitals and end - 1 in question.stressed
            )
            within = end <= reach.get(start, 0)
            ordinary = inside <= taken and not inside <= question.stressed
            verb = start not in question.stressed and any(mark.tag == "that" for mark in question.ending(start))
            verb = verb and not any(mark.tag == "which" for mark in question.ending(start))
            if {start, end - 1} & question.function_words or (len(typed) == 1 and (verb or start in dates)) or torn:
                continue
            if exact and not self.language.sets["exact"].isdisjoint(words[max(0, start - 1) : end + 1]):
                continue
            held = named.get((start, end), {})
            stored = self.names_in_one_column(tuple(held))
            listings = map(self.short_names.listing, (typed, *map(words_of, stored)))  # Florida, in "FL,AL"
            if (exact or not (within or ordinary)) and (listing := next(filter(None, listings), None)):
                yield start, end, {}, listing
            elif not (within or ordinary) and " ".join(typed) not in self.lexicon.vocabulary.synonyms:
                things = self.short_names.things(typed, question.tokens[start].text[0].isupper(), start in ends)
                family = self.family(question, start, end, things)
                if not things and len(typed) == 1:
                    family = self.short_names.sort_named(typed[0])
                yield start, end, {} if family else dict.fromkeys(things, Closeness.PART), family

    def find_names_in_one_column(self, things: tuple[int, ...]) -> list[str]:
        alone = len(self.lexicon.bearers(things).roles) == 1
        return list(dict.fromkeys(map(self.view.name, things))) if alone else []

    def family(self, question: Question, start: int, end: int, things: tuple[int, ...]) -> Spelling | None:
        """Fords, Ford cars and homes on Elm Street are all the rows with that in their name."""
        typed = tuple(token.word for token in question.tokens[start:end])
        found = self.short_names.family(things, typed)
        before_class = any(mark.value.classes for mark in question.marks[end].get("noun", ()))
        placed = any(mark.tag == "prep" and mark.value == "in" for mark in question.ending(start))
        plural = found and typed[-1] not in found.text.lower()
        return found if found and (not self.view.table_of(things[0]) or before_class or placed or plural) else None

    def is_part_of_name(self, things: Found) -> bool:
        """A first name or a surname, in a column of its own."""
        held = (self.view.relations[name] for name in self.lexicon.bearers(things).holders)
        return any(each.owner and each.name in self.view.tables[each.owner].named_by for each in held)
