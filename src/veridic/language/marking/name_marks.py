"""Marking the names in a question: as they are stored, in the plural, under another name, or by a key."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from veridic.facts.relations import Relation
from veridic.language.classes import SAMPLE
from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Lexicon
from veridic.language.marking.table_marks import TableMarker, spans_up_to
from veridic.language.marks import Mark, Name, Question, Sense
from veridic.language.names import Closeness, Found, name_spans, things_called

FEW_LETTERS = 4
LONG_KEY = 5
Spans = dict[tuple[int, int], Found]


def holds_few_letters(column: Relation) -> bool:
    return len(set(column.sample(True, SAMPLE).tolist())) <= FEW_LETTERS


class NameMarker:
    def __init__(self, lexicon: Lexicon, tables: TableMarker) -> None:
        self.lexicon, self.view, self.tables = lexicon, lexicon.view, tables
        self.language, self.vocabulary = lexicon.language, lexicon.vocabulary
        self.other_names = lru_cache(1 << 15)(self.find_other_names)

    def mark(self, question: Question, words: Wording) -> None:
        spans = name_spans(question.text, question.tokens, self.view)
        for start, end in spans_up_to(len(words), 3):
            others = self.other_names(words[start:end])
            if others and " ".join(words[start:end]) not in self.vocabulary.synonyms:
                surname = end - start > 1 and end - 1 in question.stressed
                others = tuple(t for t in others if not (surname or self.view.table_of(t)) or self.may_be_several(t))
            if others and self.view.tables and (start, end) not in spans:
                others = self.short_of_namesakes(others, words[start:end])
            if self.view.tables and end - start > 1 and (start, end) not in spans:  # "Park, Ada"
                others += tuple(
                    things_called([f"{words[end - 1]}, {' '.join(words[start : end - 1])}"], self.view, ",")
                )
            if others:
                spans[start, end] = dict.fromkeys(others, Closeness.SYNONYM) | spans.get((start, end), {})
        for (start, end), things in (self.among_rows(question, spans) if self.view.tables else spans).items():
            if classes := self.lexicon.bearers(things).class_keys:
                self.mark_class(question, start, end, classes, Closeness.SYNONYM in things.values())
            self.add_name(question, start, end, things)
        if self.view.tables:
            self.mark_parts_of_cells(question, words)

    def short_of_namesakes(self, others: tuple[int, ...], words: Wording) -> tuple[int, ...]:
        """Where a bank is called Swiss Trust, "Swiss" is not the other bank whose code happens to be CH."""
        coded = {term: table for term in others if (table := self.view.table_of(term)) and self.is_code(term)}
        namesakes = self.tables.short_names.things(words, True, True) if coded else ()
        rivals = set(map(self.view.table_of, namesakes))
        codes = {self.code_of(term) for term, table in coded.items() if table in rivals and term not in namesakes}
        return tuple(term for term in others if self.code_of(term) not in codes)

    def among_rows(self, question: Question, spans: Spans) -> Spans:
        for noun in question.all("noun"):  # where a cell says Red River, "the Red river" may still be the river Red
            for start, things in [(start, things) for (start, end), things in spans.items() if end == noun.start]:
                rows = {term: close for term, close in things.items() if self.view.table_of(term) in noun.value.classes}
                spans.get((start, noun.end), {}).update(rows)
        for start, end, row in (*self.numbered_rows(question), *self.long_keys(question)):
            spans.setdefault((start, end), {})[row] = Closeness.EXACT
        return {span: things for span, things in spans.items() if not self.is_mere_likeness(question, *span, things)}

    def is_mere_likeness(self, question: Question, start: int, end: int, things: Found) -> bool:
        """ "In" is no symbol where it is typed "in", and "titles" is the column before it is a cell that says Title."""
        words, closest = [token.word for token in question.tokens[start:end]], min(things.values())
        if self.language.is_idle(words):
            return closest > Closeness.EXACT or start not in question.stressed
        if "all" in question.marks[start] and end == start + 1 and start not in question.stressed:
            return not any(mark.tag == "column" for mark in question.ending(start))
        said = (mark.value.header_words for mark in question.marks[start].get("column", ()) if mark.end == end)
        column = any(self.lexicon.columns.words.may_leave_out(*pair) for each in said for pair in each.items())
        inflected = closest is Closeness.SYNONYM and words[-1] not in self.vocabulary.synonyms
        entries = (entry for mark in question.marks[start].get("column", ()) for entry in mark.value.entries)
        role = any(self.lexicon.meanings[entry.path[0][0]].has("reflexive") for entry in entries)  # managers by title
        return column and inflected and not role and not self.lexicon.bearers(things).has_rows

    def mark_parts_of_cells(self, question: Question, words: Wording) -> None:
        for start, end, things, spelling in list(self.tables.parts_of_cells(question, words)):
            if things:
                self.add_name(question, start, end, things)
            if spelling:  # a cell that has nothing else is only one of those that list it
                question.add_known(Mark("spelling", start, end, spelling))
                names, alone = (
                    question.marks[start].get("name", []),
                    {(spelling.column[0].value.entries[0].path[0][0], True)},
                )
                names[:] = [m for m in names if m.end != end or self.lexicon.bearers(m.value.things).roles != alone]

    def add_name(self, question: Question, start: int, end: int, things: Found) -> None:
        names = question.marks[start].setdefault("name", [])
        things = things | next((mark.value.things for mark in names if mark.end == end), {})
        covered, counted = range(start, end), any(mark.end == end for mark in question.marks[start].get("quantity", ()))
        counted = counted and not (
            question.tokens[start].word[0].isdigit() and question.tokens[end - 1].word[-1].isalpha()
        )
        ordinary = question.known if self.view.tables else question.meaningful
        plain = ordinary.issuperset(covered) and question.stressed.isdisjoint(covered)
        bearers = self.lexicon.bearers(things)
        owners = {self.view.relations[name].owner for name, _ in bearers.roles}
        introduced = counted and any(
            owners.intersection(mark.value.classes) for mark in question.ending(start) if mark.tag == "noun"
        )
        plain = plain or (counted and bool(self.view.tables) and not (introduced or bearers.has_rows))
        ends_in_class = bearers.has_rows and any(
            mark.tag == "noun" and mark.value.classes and mark.start > start for mark in question.ending(end)
        )
        classifies = any(map(self.lexicon.classifies, bearers.roles)) and not ends_in_class
        names[:] = [mark for mark in names if mark.end != end]
        question.add(Mark("name", start, end, Name(things, plain, classifies)))

    def numbered_rows(self, question: Question) -> Iterator[tuple[int, int, int]]:
        """Invoice 250, order no. 7, plot 3 or 4: where each number stands, and the row that has it as its key."""
        for noun in question.all("noun"):
            keyed = [
                each for each in noun.value.classes if each in self.view.tables and self.view.tables[each].is_keyed
            ]
            after = question.tokens[noun.end : noun.end + 1]
            numbering = any(token.word in self.language.sets["numbering"] for token in after)
            numbers = [(noun.end, mark) for mark in question.marks[noun.end + numbering].get("quantity", ())]
            for start, mark in numbers if keyed else ():
                for row in (row for table in keyed for row in self.view.thing(f"{table}#{mark.value.whole}")):
                    yield start, mark.end, row
                joiners = (each.end for tag in ("or", "and") for each in question.marks[mark.end].get(tag, ()))
                later = (each for at in joiners for each in question.marks[at].get("quantity", ()))
                numbers += [
                    (each.start, each)
                    for each in later
                    if question.marks[each.end].keys().isdisjoint(("noun", "column"))
                ]

    def long_keys(self, question: Question) -> Iterator[tuple[int, int, int]]:
        """So long a number is no amount if a row has it as its key."""
        for mark in question.all("quantity"):
            word = question.tokens[mark.start].word
            if word.isdigit() and len(word.rstrip("0")) >= LONG_KEY:
                rows = (
                    row
                    for name, table in self.view.tables.items()
                    if table.is_keyed
                    for row in self.view.thing(f"{name}#{word}")
                )
                yield from ((mark.start, mark.start + 1, row) for row in rows)

    def mark_class(self, question: Question, start: int, end: int, classes: tuple[str, ...], plural: bool) -> None:
        nouns = question.marks[start].setdefault("noun", [])
        same = [mark for mark in nouns if mark.end == end] or [Mark("noun", start, end, Sense(form="plural" * plural))]
        nouns[:] = [mark for mark in nouns if mark.end != end]
        for mark in same:
            question.add(Mark("noun", start, end, replace(mark.value, classes=classes)))

    def find_other_names(self, words: Wording) -> tuple[int, ...]:
        """Things that these words name in the plural, or under another name: "Danish", "UK", "movies" for Film."""
        typed, synonyms = " ".join(words), self.vocabulary.synonyms
        if words in self.language.phrases and typed not in synonyms:
            return ()
        singulars = [(*words[:-1], base) for base in self.language.bases(words[-1], "plural")]
        inflected = [" ".join(wording) for wording in singulars]
        if self.view.tables and words not in self.lexicon.entries and len(typed) > 3:
            inflected.append(self.language.plural(typed))  # "a noble gas", where a cell says Noble gases
        others = [name for each in (typed, *inflected) for name in synonyms.get(each, ())]
        things = [term for term in things_called(inflected, self.view) if not self.is_code(term)]
        things += filter(self.may_stand_for_word, things_called(others, self.view))
        are_rows = all(map(self.view.table_of, things))  # banks are in Banking, though one firm be called Bank
        if self.view.tables and are_rows and len(words) == 1 and not self.tables.means_something(words):
            likes = self.tables.short_names.akin(typed) or self.tables.short_names.cut_short(typed)
            things += things_called([word for (word,) in likes], self.view)
        things = [term for term in things if len(name := self.view.name(term)) != 2 or name.isupper()]
        return (*things, *self.classes_called([words, *singulars]))

    def may_be_several(self, term: int) -> bool:
        """There can be Senior Editors, but Ada Parks is not more than one Ada Park."""
        table = self.view.table_of(term)
        if table:
            return not self.lexicon.classes.is_of_kind(table, "agent")
        return self.view.is_class(term) or any(map(self.lexicon.classifies, self.view.roles(term)))

    def may_stand_for_word(self, term: int) -> bool:
        """F is female beside M, and not among the grades A to G."""
        columns = (self.view.relations[name] for name, side in self.view.roles(term) if side)
        return len(self.view.name(term)) > 1 or any(map(holds_few_letters, columns))

    def is_code(self, term: int) -> bool:
        """ "Sits" is no plural of SIT."""
        return bool(self.view.tables) and len(code := self.code_of(term)) <= 3 and code.isupper()

    def code_of(self, term: int) -> str:
        return self.view.key(term).rpartition("#")[2]

    def classes_called(self, nouns: list[Wording]) -> Iterator[int]:
        kinds = (kind for noun in nouns for kind, some in self.vocabulary.kind_nouns.get(noun, {}).items() if not some)
        names = [" ".join(noun) for kind in kinds for noun in self.vocabulary.nouns_of[kind] if self.view.types]
        return filter(self.view.is_class, things_called(names, self.view))
