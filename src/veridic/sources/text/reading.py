"""A document's facts.

A sentence is read from its start, frame after frame, and no word is passed over. Reading stops at the first words
that no frame fits, so whatever is said after them, of someone else or with a hedge, is never reached.
"""

import re
from collections.abc import Sequence

from veridic.sources.text.descriptions import PERSON, UNREAL, described
from veridic.sources.text.grammar import SHARED, UNKNOWN, Grammar, Slot
from veridic.sources.text.prose import (
    LONGEST,
    PUNCTUATION,
    Document,
    Passage,
    casts_doubt,
    grammar_of,
    sentences_of,
    tidied,
)
from veridic.sources.text.subjects import Cast, Fact, Subject, is_personal
from veridic.sources.text.values import READERS

PERSONAL = frozenset(SHARED["properties"]["personal"])
BIRTH, DEATH = "date of birth", "date of death"
LIFESPANS = range(18, 116)
"""Years between two dates in brackets that can be taken for a life."""
YEAR = re.compile(r"\b\d{3,4}\b")


class Sentence:
    def __init__(self, text: str, cast: Cast, grammar: Grammar) -> None:
        self.text, self.cast, self.grammar = text, cast, grammar
        self.subject: Subject | None = None
        self.found: list[tuple[Subject | None, str, str]] = []
        """Each with its subject, where that is not the sentence's."""
        self.marks: set[str] = set()
        self.end = 0

    def read(self, headword: str) -> None:
        topic = self.cast.topic
        name = headword or topic.name
        if name in self.text[: len(name) + 6] and (opening := self.opening(name)):
            self.subject = topic
            self.end = self.follow(self.text, opening, "subject")
        if not self.found:
            self.end = max(self.end, self.follow(self.text, 0, "start"))

    def opening(self, name: str) -> int:
        """Where the title ends if the sentence opens with it. It may hold any words, as no pattern's name can."""
        before, _, after = self.text.partition(name)
        rest = self.grammar.pattern("after_title").match(after)
        fits = rest and self.grammar.pattern("before_title").fullmatch(before)
        return len(before) + len(name) + rest.end() if rest and fits else 0

    def follow(self, text: str, at: int, states: str) -> int:
        """How far the frames lead."""
        while states:
            for step in self.grammar.steps(states, self.subject.sort if self.subject else UNKNOWN):
                if match := step.pattern.match(text, at):
                    break
            else:
                break
            frame = step.frames[match.lastindex or 0]
            for slot in frame.slots:
                if (words := match[slot.group]) is not None and not self.fill(slot, words, match):
                    return at
            at, states = match.end(), frame.then
        return at

    def fill(self, slot: Slot, words: str, match: re.Match[str]) -> bool:
        """False where reading cannot go on."""
        if reader := READERS.get(slot.shape):
            values = reader[1](words, self.grammar) if words else []
            if not slot.inverse:
                self.found += [(None, slot.label, value) for value in values or [""]]
            elif self.subject:
                owners = [self.cast.meant(value, "", self.grammar) for value in values]
                self.found += [(owner, slot.label, self.subject.key) for owner in owners if owner]
            self.marks.add(slot.shape)
            return bool(values)
        self.marks.add(slot.label)
        if slot.label in ("subject", "owner"):
            self.subject = self.cast.meant(words.strip('" '), self.text, self.grammar)
        elif slot.label == "topic":
            self.subject = self.cast.focus
        elif slot.label == "aside" and "life" not in self.marks:
            self.follow(words.strip("() "), 0, "aside")
        elif slot.label == "description" and self.subject:
            return self.describe(self.subject, words, match.string[match.end(slot.group) :])
        return self.subject is not None or slot.label in (PERSON, "field")

    def describe(self, subject: Subject, words: str, rest: str) -> bool:
        description = described(words, rest, self.grammar)
        if description.sort == UNREAL:
            subject.unreal = True
            return False
        if subject.sort not in (UNKNOWN, description.sort):
            return description.sort == UNKNOWN
        subject.sort = description.sort
        self.found += [(None, label, value) for label, value in description.facts]
        return True

    def settle(self, row: int, quote: str) -> None:
        """Keep what was found unless the sentence casts doubt on it, and say whom the next pronoun means."""
        subject, cast, grammar = self.subject, self.cast, self.grammar
        if subject is None:
            cast.focus = cast.focus if "field" in self.marks else None
            return
        words = PUNCTUATION.sub(" ", self.text[self.end :]).lower().split()
        subject.met, cast.opening = True, False
        if self.found and self.text[-1] != "?" and grammar.words["doubts"].isdisjoint(words):
            if PERSON in self.marks and subject.sort == UNKNOWN:
                subject.sort = PERSON
            if "life" in self.marks:
                subject.lives.append(row)
            for owner, label, value in self.found:
                (owner or subject).facts.append(Fact(label, value, row, quote))
        cast.focus = None if self.has_rival(subject, words) else subject

    def has_rival(self, subject: Subject, unread: list[str]) -> bool:
        """Whether it speaks of someone or something else that a pronoun could take up."""
        if "owner" in self.marks or not self.grammar.words["rivals"].isdisjoint(unread):
            return True
        if "description" in self.marks or "topic" in self.marks or subject.sort not in (PERSON, UNKNOWN):
            return False
        if "individual" in self.marks or "kin" in self.marks:
            return True
        return not subject.sex and self.grammar.pattern("someone").search(self.text, self.end) is not None


def read(document: Document, grammars: Sequence[Grammar]) -> list[Subject]:
    """Those of whom it says something, and its own subject."""
    cast, row, headword = Cast(document.title), 0, document.headword
    used: set[Grammar] = set()
    doubted = 0
    """The level of the heading that has put its section in doubt."""
    for passage in document.passages:
        used.add(grammar := grammar_of(passage.text, grammars))
        if passage.heading is not None:
            cast.enter(passage.heading, passage.depth, grammar_of_heading(passage.heading, grammars) or grammar)
            if not doubted or passage.depth <= doubted:
                doubted = passage.depth * casts_doubt(passage.heading, grammars)
        row = read_passage(passage, row, headword, cast, grammar, bool(doubted))
        headword = ""
    subjects = [each for each in cast.subjects.values() if each.facts or (each.met and each is cast.sections[0][1])]
    text = " ".join([passage.text for passage in document.passages])
    for subject in subjects:
        subject.facts = [] if subject.unreal else standing(subject, text, used)
    return subjects


def read_passage(passage: Passage, row: int, headword: str, cast: Cast, grammar: Grammar, doubted: bool) -> int:
    """The number of its last sentence."""
    in_quotes = False
    if passage.detached:
        cast.focus = None
    for quote in sentences_of(passage.text, grammar):
        row += 1
        sentence = Sentence(tidied(quote), cast, grammar)
        if not (passage.quoted or doubted or in_quotes or len(quote) > LONGEST):
            sentence.read(headword)
        sentence.settle(row, quote)
        in_quotes ^= sentence.text.count('"') % 2 == 1
        cast.before, headword = f"{cast.before[-400:]} {sentence.text}", ""
    return row


def grammar_of_heading(heading: str, grammars: Sequence[Grammar]) -> Grammar | None:
    return next((grammar for grammar in grammars if heading.lower() in grammar.words["own_sections"]), None)


def standing(subject: Subject, text: str, grammars: set[Grammar]) -> list[Fact]:
    """Its facts, less those that the whole document gives reason to leave out."""
    facts = subject.facts
    if subject.sort != PERSON and not has_lived(subject, grammars):
        facts = [fact for fact in facts if fact.label not in PERSONAL]
    for row in subject.lives:
        if not is_life([fact for fact in facts if fact.row == row], text, grammars):
            facts = [fact for fact in facts if fact.row != row or not fact.label.endswith((BIRTH, DEATH))]
    for grammar in grammars:
        for label, signs in grammar.data["undone"].items():
            if any(fact.label == label for fact in facts) and re.search(signs, text):
                facts = [*facts, Fact(label, "", 0, "")]
    return facts


def has_lived(subject: Subject, grammars: set[Grammar]) -> bool:
    """Nothing says what it is, but it has a person's name, and a day in the brackets after that."""
    dated = any(fact.label in (BIRTH, DEATH) and len(fact.value) == len("1801-01-01") for fact in subject.facts)
    return dated and subject.sort == UNKNOWN and any(is_personal(subject.name, each) for each in grammars)


def is_life(facts: list[Fact], text: str, grammars: set[Grammar]) -> bool:
    """Whether the dates in a bracket are those of a life, rather than of a reign or a term of office."""
    ends = [fact for fact in facts if fact.label.endswith((BIRTH, DEATH)) and fact.value]
    if len(ends) != 2:
        return True
    first, last = (int(fact.value[:4]) for fact in ends)
    if last - first not in LIFESPANS:
        return False
    years = [int(year) for year in YEAR.findall(text)]
    if any(first + 5 < year < last for year in years):
        return True
    if years.count(first) > 1:
        return False
    exact = len(ends[0].value) > 4
    ruler = any(grammar.pattern("ruler").search(ends[0].quote) for grammar in grammars)
    return not ruler or (exact and last - first >= 40)
