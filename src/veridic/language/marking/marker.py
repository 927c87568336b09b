"""Putting the marks on a question."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.entries import end_of
from veridic.language.forms import Rank
from veridic.language.grammar_words import Wording, prefixes
from veridic.language.marking.lesson_marks import mark_lessons
from veridic.language.marking.measure_nouns import mark_measure_nouns
from veridic.language.marking.name_marks import NameMarker
from veridic.language.marking.quantities import quantities
from veridic.language.marking.table_marks import TableMarker, Tagged
from veridic.language.marking.today import mark_times
from veridic.language.marking.unmarking import unmark
from veridic.language.marks import Mark, Question, Sense
from veridic.language.sorts import Sorts
from veridic.language.tokens import normal
from veridic.language.vocabulary import Vocabulary


@cache
def general_wordings(vocabulary: Vocabulary) -> tuple[dict[Wording, set[str]], set[Wording]]:
    """The frames of the vocabulary's wordings for no relation, and the beginnings of those and of grammar phrases."""
    frames: dict[Wording, set[str]] = {wording: {"noun"} for wording in vocabulary.kind_nouns}
    for form in vocabulary.light:
        frames.setdefault(form.wording, set()).add(form.frame)
    return frames, prefixes(*frames, *vocabulary.language.phrases)


FRAMES = {"noun": ("noun",), "verb": ("verb", "carrier", "light"), "adjective": ("more", "less")}
INFLECTIONS = {
    "noun": ("", "plural"),
    "verb": ("", "plural", "past", "ing"),
    "adjective": ("", "comparative", "superlative"),
}


SELDOM = {"unit", "empty", "times", "spelt", "in_name", "only", "versus", "sign", "blank", "nth", "quarter", "truth"}
SELDOM |= {"answer", "from_today", "recent", "weekdays", "periodic", "by_period", "in_it", "single", "proportion"}
SELDOM |= {"ratio", "the_whole", "majority", "repeats", "sorted", "direction", "half_day"}
"""The tags of words that are as often part of a name as they are grammar."""


def is_meaningful(tag: str, value: Any) -> bool:
    if tag not in FRAMES:
        return tag not in SELDOM
    return bool(value.entries or value.light or value.classes or (value.kinds and not value.narrow))


def mark_best_of_two(question: Question) -> None:
    """In "who has more children, Ada or Bob", more is the most."""
    joiners = question.all("or")
    if not joiners or question.all("than") or not any(map(question.pause, range(joiners[0].start))):
        return
    for mark in (each for each in question.all("comparative") if "noun" in question.marks[each.end]):
        counting = question.tokens[mark.start].word in question.language.sets["counting"]
        question.add(replace(mark, tag="most" if counting else "superlative"))


class Marker:
    def __init__(self, sorts: Sorts) -> None:
        lexicon = sorts.lexicon
        self.sorts, self.lexicon, self.view = sorts, lexicon, lexicon.view
        self.language, self.vocabulary = lexicon.language, lexicon.vocabulary
        self.frames, self.prefixes = general_wordings(self.vocabulary)
        self.meanings = lru_cache(1 << 15)(self.find_meanings)
        self.tables = TableMarker(lexicon, lambda words: self.meanings(words)[0])
        self.names = NameMarker(lexicon, self.tables)

    def mark(self, text: str) -> Question:
        text = normal(text)
        question = Question(text, self.language)
        words = tuple(token.word for token in question.tokens)
        for start in range(len(words)):
            self.mark_wordings(question, words, start)
            if not words[start].isalpha() or words[start][:3] in self.language.quantity_starts:
                for end, quantity in quantities(question.tokens, start, self.language):
                    question.add(Mark("quantity", start, end, quantity))
        self.mark_split_nouns(question, words)
        if self.view.tables:
            self.tables.mark_words(question, words)
        self.names.mark(question, words)
        if self.lexicon.taught.lessons:
            mark_lessons(question, words, self.names)
        mark_times(question)
        self.titles_before_names(question)
        if self.view.tables:
            mark_measure_nouns(question, self.lexicon)
            unmark(question, self.lexicon)
        else:
            mark_best_of_two(question)
        for at, word in enumerate(words):
            if word.isalpha() and not (
                at in question.known or at in question.stressed or word in self.language.sets["selecting"]
            ):
                question.add(
                    Mark("stranger", at, at + 1, Sense(form="plural" * bool(self.language.bases(word, "plural"))))
                )
        return question

    def titles_before_names(self, question: Question) -> None:
        """Where a relation is called `title`, "the title of" someone is not their name."""
        for mark in question.all("name_of"):
            entries = (entry for noun in question.marks[mark.start].get("noun", ()) for entry in noun.value.entries)
            if any(entry.rank is Rank.LABEL and not self.view.relations[entry.path[0][0]].owner for entry in entries):
                question.marks[mark.start]["name_of"].remove(mark)

    def mark_wordings(self, question: Question, words: Wording, start: int) -> None:
        for end in range(start + 1, len(words) + 1):
            (meanings, goes_on), covered = self.meanings(words[start:end]), range(start, end)
            for tag, value in meanings:
                question.add_known(Mark(tag, start, end, value))
                if is_meaningful(tag, value):
                    question.meaningful.update(covered)
                if tag in self.language.function_tags:
                    question.function_words.update(covered)
                elif tag not in FRAMES:
                    question.operator_words.update(covered)
            if not goes_on:
                return

    def mark_split_nouns(self, question: Question, words: Wording) -> None:
        """In "the cause of Ada's death" the noun is "cause of death"."""
        for poss, prep in product(question.all("poss"), question.all("prep")):
            if prep.start > 0 and prep.end < poss.start and poss.end < len(words):
                for tag, sense in self.meanings((*words[prep.start - 1 : prep.end], words[poss.end]))[0]:
                    if tag == "noun" and sense.entries:
                        question.add_known(rest := Mark("split_end", poss.start, poss.end + 1))
                        question.add_known(Mark("split", prep.start - 1, prep.end, (sense, rest)))

    def find_meanings(self, words: Wording) -> tuple[list[Tagged], bool]:
        """What these words could be, and whether a longer wording begins with them. Inner articles may be left out."""
        if not self.may_begin(words[0]):
            return [], False
        meanings: list[Tagged] = list(self.language.phrases.get(words, ()))
        bare = words[:1] + tuple(word for word in words[1:] if not self.language.is_article(word))
        variants, goes_on = dict.fromkeys((bare, words)), False
        for tag, inflections in INFLECTIONS.items():
            for inflection in inflections:
                wordings = [each for variant in variants for each in self.uninflected(variant, tag, inflection)]
                goes_on = goes_on or any(map(self.is_prefix, wordings))
                if bare[-1] != words[-1]:
                    wordings = self.uninflected(words, tag, inflection)
                form = "simple past" if inflection == "past" and words[0] in self.language.simple_pasts else inflection
                if wordings and (sense := self.sense(wordings, tag, form)):
                    meanings.append((tag, sense))
        return meanings, goes_on and not (len(words) > 1 and all(map(self.language.is_article, words[-2:])))

    def may_begin(self, word: str) -> bool:
        """Whether any wording begins with some form of it. Most words of names are ruled out here."""
        forms = self.language.endings if self.language.may_be_inflected(word) else ()
        bases = (word, *(base for form in forms for base in self.language.bases(word, form)))
        return any(self.is_prefix((base,)) or self.is_wording((base,)) for base in bases)

    def is_wording(self, words: Wording) -> bool:
        return words in self.language.phrases or bool(self.frames_of(words)) or self.lexicon.has(words)

    def is_prefix(self, words: Wording) -> bool:
        general = words in self.prefixes or words in self.vocabulary.concepts.beginning(words).prefixes
        return general or self.lexicon.is_prefix(words)

    def frames_of(self, wording: Wording) -> set[str]:
        return {*self.frames.get(wording, ()), *self.vocabulary.concepts.beginning(wording).frames.get(wording, ())}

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
        taught = tag == "noun" and not self.lexicon.taught_kinds.keys().isdisjoint(wordings)
        if not (entries or classes or taught) and not any(
            self.frames_of(wording).intersection(frames) for wording in wordings
        ):
            return None
        if tag == "noun":
            kinds = {k: some for wording in wordings for k, some in self.lexicon.kinds_named(wording).items()}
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
        ways = {frame for wording in wordings for frame in self.frames_of(wording) if frame in FRAMES["adjective"]}
        if tag == "adjective":
            return Sense(entries, inflection, polarity=ways.pop() if len(ways) == 1 else "")
        slots = frozenset(slot for pair in (*light, *(entry.form.slots for entry in entries)) for slot in pair)
        return Sense(entries, inflection, light=light, slots=slots)
