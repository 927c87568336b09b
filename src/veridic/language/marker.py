"""Putting the marks on a question."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.grammar_words import Wording
from veridic.language.lexicon import end_of
from veridic.language.marks import Mark, Name, Question, Sense
from veridic.language.names import Closeness, Found, name_spans, things_called
from veridic.language.quantities import quantities
from veridic.language.short_names import ShortNames
from veridic.language.sorts import Sorts
from veridic.language.tokens import normal, tokenize
from veridic.language.vocabulary import Rank, Vocabulary


@cache
def general_wordings(vocabulary: Vocabulary) -> tuple[dict[Wording, set[str]], set[Wording]]:
    """The frames of every wording that the vocabulary has, and the beginnings of those and of grammar phrases."""
    frames: dict[Wording, set[str]] = {wording: {"noun"} for wording in vocabulary.kind_nouns}
    for form in [*vocabulary.light, *(form for concept in vocabulary.concepts.values() for form in concept.forms)]:
        frames.setdefault(form.wording, set()).add(form.frame)
    wordings = [*frames, *vocabulary.language.phrases]
    return frames, {wording[:cut] for wording in wordings for cut in range(1, len(wording))}


FRAMES = {"noun": ("noun",), "verb": ("verb", "carrier", "light"), "adjective": ("more", "less")}
INFLECTIONS = {
    "noun": ("", "plural"),
    "verb": ("", "plural", "past", "ing"),
    "adjective": ("", "comparative", "superlative"),
}
Tagged = tuple[str, Any]


def is_meaningful(tag: str, value: Any) -> bool:
    if tag not in FRAMES:
        return tag not in ("unit", "empty", "times", "spelt", "in_name", "sign", "blank", "nth", "quarter")
    return bool(value.entries or value.light or value.classes or (value.kinds and not value.narrow))


class Marker:
    def __init__(self, sorts: Sorts) -> None:
        lexicon = sorts.lexicon
        self.sorts, self.lexicon, self.view = sorts, lexicon, lexicon.view
        self.language, self.vocabulary = lexicon.language, lexicon.vocabulary
        self.frames, prefixes = general_wordings(self.vocabulary)
        self.prefixes = prefixes | lexicon.prefixes
        self.meanings = lru_cache(1 << 15)(self.find_meanings)
        self.table_meanings, self.short_names = lru_cache(1 << 15)(self.find_table_meanings), ShortNames(lexicon)
        self.other_names = lru_cache(1 << 15)(self.find_other_names)

    def mark(self, text: str) -> Question:
        text = normal(text)
        question = Question(text, tokenize(text, self.language))
        words = tuple(token.word for token in question.tokens)
        for start in range(len(words)):
            self.mark_wordings(question, words, start)
            if not words[start].isalpha() or words[start][:3] in self.language.quantity_starts:
                for end, quantity in quantities(question.tokens, start, self.language):
                    question.add(Mark("quantity", start, end, quantity))
        if self.view.tables:
            self.mark_for_tables(question, words)
        self.mark_names(question, words)
        if self.view.tables:
            self.mark_short_names(question, words)
        for at, word in enumerate(words):
            if word.isalpha() and not (
                at in question.known or at in question.stressed or word in self.language.sets["selecting"]
            ):
                question.add(
                    Mark("stranger", at, at + 1, Sense(form="plural" * bool(self.language.bases(word, "plural"))))
                )
        return question

    def mark_for_tables(self, question: Question, words: Wording) -> None:
        """The words of headers, verbs that say nothing, and texts that a cell is to be tested for."""
        ends = {(mark.start, mark.end) for mark in question.all("noun")}
        for start, end in sorted({*spans_up_to(len(words), 3), *ends}):
            for tag, value in self.table_meanings(words[start:end]):
                question.add(Mark(tag, start, end, value))
                question.known.update(range(start, end))
        for mark in question.all("in_name"):
            if found := question.literal(mark.start - 1):
                question.add(Mark("spelling", found[0], mark.end, ("contains", found[2])))
                question.known.update(range(found[0], mark.end))
        for mark in question.all("spelt"):
            if found := question.literal(mark.end):
                question.add(Mark("spelling", mark.start, found[1], (mark.value, found[2])))
                question.known.update(range(mark.start, found[1]))

    def find_table_meanings(self, words: Wording) -> list[Tagged]:
        found: list[Tagged] = []
        close = [e for tag, sense in self.meanings(words)[0] if tag in FRAMES for e in sense.entries if e.rank <= Rank.SYNONYM]
        own = any(tag == "noun" and sense.classes for tag, sense in self.meanings(words)[0])
        if close and not own and not any(self.lexicon.words_a_cell(e) or e.form.frame == "carrier" for e in close):
            return [("directed", "")]
        verbs = (wording for form in INFLECTIONS["verb"] for wording in self.uninflected(words, "verb", form))
        if beside := [self.lexicon.neutral_verbs[verb] for verb in verbs if verb in self.lexicon.neutral_verbs]:
            found.append(("neutral", min(beside, key=len)))
        said = {} if all(map(self.language.is_function_word, words)) else self.lexicon.header_words.matches(words)
        nouns = [sense for tag, sense in self.meanings(words)[0] if tag == "noun"]
        entries = (*(entry for sense in nouns for entry in sense.entries), *(self.lexicon.columns[name] for name in said))
        naming = {name for sense in nouns for table in sense.classes for name in self.lexicon.naming_columns(table)}
        entries = tuple(entry for entry in entries if self.lexicon.words_a_cell(entry) and entry.path[0][0] not in naming)
        kinds = tuple(kind for sense in nouns for kind in sense.kinds)
        if entries or not {"year", "month"}.isdisjoint(kinds):
            form = next((form for form in ("plural", "past") if self.language.bases(words[-1], form)), "")
            classes = tuple(table for sense in nouns for table in sense.classes)
            found.append(("column", Sense(entries, form, kinds, classes=classes, header_words=said)))
        return found

    def mark_short_names(self, question: Question, words: Wording) -> None:
        """Only where the words mean nothing else, and take in all the capitals around them."""
        whole = {at for mark in question.all("name") if not self.is_part_of_name(mark) for at in range(mark.start, mark.end)}
        spoken_for = whole | question.meaningful | {at for m in question.all("column", "quantity", "neutral") for at in range(m.start, m.end)}
        capitals = question.stressed - spoken_for
        for start, end in spans_up_to(len(words), 4):
            covered, typed = set(range(start, end)), words[start:end]
            torn = (start - 1 in capitals and start in question.stressed) or (end in capitals and end - 1 in question.stressed)
            edges = {start, end - 1} & question.function_words
            within_whole = any(m.start <= start and end <= m.end and not self.is_part_of_name(m) for m in question.all("name"))
            dated = any(m.start < end and start < m.end and (m.value.date or m.value.month) for m in question.all("quantity"))
            if torn or edges or within_whole or dated or (covered <= spoken_for and not covered <= question.stressed):
                continue
            singled_out = question.tokens[start].text[0].isupper()
            if " ".join(typed) not in self.vocabulary.synonyms and (things := self.short_names.things(typed, singled_out)):
                self.add_name(question, start, end, dict.fromkeys(things, Closeness.PART))
                if first := self.short_names.family(things, typed):
                    plural = first.split()[-1] in self.language.bases(typed[-1], "plural")
                    if plural or any(mark.value.classes for mark in question.marks[end].get("noun", ())):
                        question.add(Mark("spelling", start, end, ("starts_with", f"{first} ")))

    def is_part_of_name(self, mark: Mark) -> bool:
        """A first name or a surname, in a column of its own."""
        roles = [role for term in mark.value.things for role in self.view.roles(term)]
        owners = [(name, self.view.relations[name].owner) for name, _ in roles]
        return any(side and owner and name in self.view.tables[owner].named_by for (name, owner), (_, side) in zip(owners, roles, strict=True))

    def add_name(self, question: Question, start: int, end: int, things: Found) -> None:
        names = question.marks[start].setdefault("name", [])
        things = things | next((mark.value.things for mark in names if mark.end == end), {})
        covered, counted = range(start, end), any(mark.end == end for mark in question.marks[start].get("quantity", ()))
        ordinary = question.known if self.view.tables else question.meaningful
        plain = ordinary.issuperset(covered) and question.stressed.isdisjoint(covered)
        plain = plain or (counted and bool(self.view.tables) and not any(map(self.view.table_of, things)))
        classifies = any(self.lexicon.classifies(role) for term in things for role in self.view.roles(term))
        names[:] = [*(mark for mark in names if mark.end != end), Mark("name", start, end, Name(things, plain, classifies))]

    def mark_wordings(self, question: Question, words: Wording, start: int) -> None:
        for end in range(start + 1, len(words) + 1):
            meanings, goes_on = self.meanings(words[start:end])
            for tag, value in meanings:
                question.add(Mark(tag, start, end, value))
                question.known.update(range(start, end))
                if is_meaningful(tag, value):
                    question.meaningful.update(range(start, end))
                if tag in self.language.function_tags:
                    question.function_words.update(range(start, end))
                elif tag not in FRAMES:
                    question.operator_words.update(range(start, end))
            if not goes_on:
                return

    def find_meanings(self, words: Wording) -> tuple[list[Tagged], bool]:
        """What these words could be, and whether a longer wording begins with them."""
        meanings: list[Tagged] = list(self.language.phrases.get(words, ()))
        goes_on = words in self.prefixes
        bare = words[:1] + tuple(word for word in words[1:] if not self.language.is_article(word))
        for tag, inflections in INFLECTIONS.items():
            for inflection in inflections:
                wordings = list(
                    dict.fromkeys(self.uninflected(bare, tag, inflection) + self.uninflected(words, tag, inflection))
                )
                goes_on = goes_on or any(wording in self.prefixes for wording in wordings)
                if bare[-1] != words[-1]:
                    wordings = self.uninflected(words, tag, inflection)
                form = "simple past" if inflection == "past" and words[0] in self.language.simple_pasts else inflection
                if sense := self.sense(wordings, tag, form):
                    meanings.append((tag, sense))
        return meanings, goes_on

    def uninflected(self, words: Wording, tag: str, inflection: str) -> list[Wording]:
        """A verb is inflected on its first word. A noun is on its last, or on the one before a preposition."""
        if not inflection:
            return [words]
        places = [0] if tag != "noun" else range(len(words))
        return [
            (*words[:at], base, *words[at + 1 :])
            for at in places
            for base in self.language.bases(words[at], inflection)
        ]

    def sense(self, wordings: list[Wording], tag: str, inflection: str) -> Sense | None:
        frames = FRAMES[tag]
        entries = tuple(dict.fromkeys(entry for wording in wordings for entry in self.lexicon.lookup(wording, *frames)))
        classes = tuple(
            table for wording in wordings for table in self.lexicon.classes.nouns.get(wording, ()) if tag == "noun"
        )
        if not (entries or classes) and not any(
            self.frames.get(wording, set()).intersection(frames) for wording in wordings
        ):
            return None
        if tag == "noun":
            kinds = {k: some for wording in wordings for k, some in self.vocabulary.kind_nouns.get(wording, {}).items()}
            wider = {ancestor for kind in kinds for ancestor in self.vocabulary.ancestors(kind)}
            personal = "agent" in wider or any(self.sorts.is_personal(entry.path) for entry in entries)
            narrow, setting = bool(kinds) and all(kinds.values()), not wider.isdisjoint(("time", "place", "language"))
            flag = any(
                self.sorts.value_kind(end_of(entry.path)) is Kind.BOOLEAN
                or self.lexicon.labels.preposition(entry.form.wording[0])
                for entry in entries
            )
            return Sense(
                entries,
                inflection,
                tuple(kinds),
                narrow and not classes,
                setting,
                personal,
                tuple(dict.fromkeys(classes)),
                flag=flag,
            )
        light = tuple(form.slots for form in self.vocabulary.light if form.wording in wordings)
        ways = {frame for wording in wordings for frame in self.frames.get(wording, ()) if frame in FRAMES["adjective"]}
        if tag == "adjective":
            return Sense(entries, inflection, polarity=ways.pop() if len(ways) == 1 else "")
        slots = frozenset(slot for pair in (*light, *(entry.form.slots for entry in entries)) for slot in pair)
        return Sense(entries, inflection, light=light, slots=slots)

    def mark_names(self, question: Question, words: Wording) -> None:
        spans = name_spans(question.text, question.tokens, self.view)
        for start, end in spans_up_to(len(words), 3):
            if others := self.other_names(words[start:end]):
                spans[start, end] = dict.fromkeys(others, Closeness.SYNONYM) | spans.get((start, end), {})
        for noun in question.all("noun") if self.view.tables else ():  # "the Red river" is the river Red too
            for (start, end), things in [(span, each) for span, each in spans.items() if span[1] == noun.start]:
                rows = {term: close for term, close in things.items() if self.view.table_of(term) in noun.value.classes}
                spans.get((start, noun.end), {}).update(rows)
        for start, end, row in self.numbered_rows(question):
            spans.setdefault((start, end), {})[row] = Closeness.EXACT
        for (start, end), things in spans.items():
            if classes := tuple(map(self.view.key, filter(self.view.is_class, things))):
                self.mark_class(question, start, end, classes, Closeness.SYNONYM in things.values())
            self.add_name(question, start, end, things)

    def numbered_rows(self, question: Question) -> Iterator[tuple[int, int, int]]:
        """Invoice 250, order no. 7: where the number stands, and the row that has it as its key."""
        for noun in question.all("noun") if self.view.tables else ():
            numbering = any(
                token.word in self.language.sets["numbering"] for token in question.tokens[noun.end : noun.end + 1]
            )
            for mark in question.marks[noun.end + numbering].get("quantity", ()):
                keyed = (
                    table for table in noun.value.classes if table in self.view.tables and self.view.tables[table].is_keyed
                )
                for row in (row for table in keyed for row in self.view.thing(f"{table}#{mark.value.whole}")):
                    yield noun.end, mark.end, row

    def mark_class(self, question: Question, start: int, end: int, classes: tuple[str, ...], plural: bool) -> None:
        nouns = question.marks[start].setdefault("noun", [])
        same = [mark for mark in nouns if mark.end == end] or [Mark("noun", start, end, Sense(form="plural" * plural))]
        nouns[:] = [mark for mark in nouns if mark.end != end]
        nouns += [Mark("noun", start, end, replace(mark.value, classes=classes)) for mark in same]

    def find_other_names(self, words: Wording) -> tuple[int, ...]:
        """Things that these words name in the plural, or under another name: "Danish", "UK", "movies" for Film."""
        if words in self.language.phrases and " ".join(words) not in self.vocabulary.synonyms:
            return ()
        singulars = [(*words[:-1], base) for base in self.language.bases(words[-1], "plural")]
        names = [" ".join(wording) for wording in singulars]
        names += [name for each in [" ".join(words), *names] for name in self.vocabulary.synonyms.get(each, ())]
        things = things_called(names, self.view) if names else []
        things = [term for term in things if len(name := self.view.name(term)) > 2 or name.isupper() or len(name) == 1]
        if self.view.tables and singulars and " ".join(words) not in self.vocabulary.synonyms:  # "sits" is no plural of SIT
            coded = (self.view.key(term).rpartition("#")[2] for term in things)
            things = [term for term, code in zip(things, coded, strict=True) if len(code) > 3 or not code.isupper()]
        kinds = {
            kind
            for w in [words, *singulars]
            for kind, some in self.vocabulary.kind_nouns.get(w, {}).items()
            if not some
        }
        if kinds and self.view.types:
            nouns = [
                " ".join(noun)
                for noun, named in self.vocabulary.kind_nouns.items()
                if any(named.get(k) is False for k in kinds)
            ]
            things += filter(self.view.is_class, things_called(nouns, self.view))
        return tuple(things)


def spans_up_to(size: int, longest: int) -> Iterator[tuple[int, int]]:
    return ((start, end) for start in range(size) for end in range(start + 1, min(size, start + longest) + 1))
