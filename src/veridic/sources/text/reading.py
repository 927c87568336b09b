"""A document's facts.

A sentence is read from its start, frame after frame, and no word is passed over. Reading stops at the first words
that no frame fits, so whatever is said after them, of someone else or with a hedge, is never reached.
"""

import re
from collections.abc import Sequence

from veridic.sources.text.descriptions import ORIGINS, PERSON, UNREAL, described
from veridic.sources.text.grammar import Grammar, Slot
from veridic.sources.text.prose import (
    LONGEST,
    Document,
    bare_words,
    casts_doubt,
    grammar_of,
    sentences_of,
    tidied,
)
from veridic.sources.text.slots import SHARED, UNKNOWN
from veridic.sources.text.subjects import Cast, Fact, Subject, is_personal, sex_of
from veridic.sources.text.values import READERS, in_full

PERSONAL = frozenset(SHARED["properties"]["personal"])
PEERS = frozenset(SHARED["properties"]["peers"])
BIRTH, DEATH = "date of birth", "date of death"
LIFESPANS = range(18, 116)
"""Years between two dates in brackets that can be taken for a life."""
CITIZENSHIP, STATES_SINCE = ORIGINS[PERSON], "1850"
"""An Italian who died before this year was no citizen of today's Italy."""
NEAR = 10
"""A hedge counts within so many words of what was read, or of the sentence's end."""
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
        if name and name in self.text[: len(name) + 6] and (opening := self.opening(name)):
            self.subject = topic
            self.end = self.follow(self.text, opening, "verb subject")
        else:
            self.end = self.follow(self.text, 0, "start")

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
                if (words := match[slot.group]) is None:
                    continue
                if not (self.fill_value(slot, words) if slot.shape in READERS else self.fill(slot, words, match)):
                    return at
            at, states = match.end(), frame.then
        return at

    def fill(self, slot: Slot, words: str, match: re.Match[str]) -> bool:
        """False where reading cannot go on."""
        self.marks.add(slot.label)
        if slot.label in ("subject", "owner"):
            self.subject = self.cast.meant(words.strip('" '), self.text, self.grammar)
        elif slot.label == "topic":
            self.subject = self.cast.focus
        elif slot.label == "aside" and "life" not in self.marks:
            self.read_aside(words.strip("() "))
        elif slot.label == "description" and self.subject:
            return self.describe(self.subject, words, match.string[match.end(slot.group) :])
        return self.subject is not None or slot.label in (PERSON, "field")

    def fill_value(self, slot: Slot, words: str) -> bool:
        """A slot that matched no words withholds its property."""
        values = READERS[slot.shape][1](words, self.grammar) if words else [""]
        if slot.shape == "people" and self.subject:
            earlier = [value for _, _, value in self.found] + [fact.value for fact in self.subject.facts[-NEAR:]]
            values = in_full(values, earlier) or [""]
        if not slot.inverse:
            self.found += [(None, slot.label, value) for value in values]
        elif self.subject and any(values) and (owner := self.cast.meant(values[0], "", self.grammar)):
            owner.sort = PERSON if slot.label in PERSONAL and owner.sort == UNKNOWN else owner.sort
            self.found.append((owner, slot.label, self.subject.key))
        return any(values)

    def read_aside(self, text: str) -> None:
        before = len(self.found)
        end = self.follow(text, 0, "aside")
        if end < len(text) and self.grammar.pattern("retraction").match(text, end):
            del self.found[before:]

    def describe(self, subject: Subject, words: str, rest: str) -> bool:
        description = described(words, rest, self.grammar)
        if description.sort == UNREAL:
            subject.unreal = True
            return False
        if description.sort == UNKNOWN and not self.grammar.words["rivals"].isdisjoint(words.split()):
            self.marks.add("owner")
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
        words = bare_words(self.text[self.end :]) if self.end < len(self.text) - 1 else []
        if not subject.met and subject is cast.topic and "description" not in self.marks and self.defines(words):
            self.marks.add("topic")
        subject.met, cast.opening, cast.latest = True, False, subject
        if self.found and self.text[-1] != "?" and grammar.words["doubts"].isdisjoint(words[:NEAR] + words[-NEAR:]):
            if PERSON in self.marks and subject.sort == UNKNOWN:
                subject.sort = PERSON
            if "life" in self.marks:
                subject.lives.append(row)
            for owner, label, value in self.found:
                (owner or subject).facts.append(Fact(label, value, row, quote))
        cast.focus = None if self.has_rival(subject, words) else subject

    def defines(self, unread: list[str]) -> bool:
        return not self.grammar.words["copulas"].isdisjoint(self.text[: self.end].split()[-1:] + unread[:1])

    def has_rival(self, subject: Subject, unread: list[str]) -> bool:
        """Whether it speaks of someone or something else that a pronoun could take up."""
        if "owner" in self.marks or not self.grammar.words["rivals"].isdisjoint(unread):
            return True
        if subject is not self.cast.topic and (self.cast.only_topic or self.text.rstrip(".").endswith(")")):
            return True
        if "description" in self.marks or "topic" in self.marks or subject.sort not in (PERSON, UNKNOWN):
            return False
        if any(label in PEERS for _, label, _ in self.found):
            return True
        return not subject.sex and self.grammar.pattern("someone").search(self.text, self.end) is not None


def read(document: Document, grammars: Sequence[Grammar]) -> list[Subject]:
    """Those of whom it says something, and its own subject."""
    cast, row, headword = Cast(document.title, only_topic=bool(document.headword)), 0, document.headword
    used: set[Grammar] = set()
    doubted = 0
    """The level of the heading that has put its section in doubt."""
    for passage in document.passages:
        used.add(grammar := grammar_of(passage.text, grammars))
        if passage.heading is not None:
            cast.enter(passage.heading, passage.depth, grammar_of_heading(passage.heading, grammars) or grammar)
            if not doubted or passage.depth <= doubted:
                doubted = passage.depth * casts_doubt(passage.heading, grammars)
        quotes = sentences_of(passage.text, grammar)
        cast.focus = None if passage.detached else cast.focus
        read_sentences(quotes, row, headword, cast, grammar, muted=passage.quoted or bool(doubted))
        row, headword = row + len(quotes), ""
    subjects = [each for each in cast.subjects.values() if each.facts or (each.met and each is cast.sections[0][1])]
    for subject in subjects:
        subject.facts = [] if subject.unreal else standing(subject, used)
    return subjects


def read_sentences(quotes: list[str], before: int, headword: str, cast: Cast, grammar: Grammar, muted: bool) -> None:
    in_quotes = False
    for row, quote in enumerate(quotes, before + 1):
        sentence = Sentence(tidied(quote), cast, grammar)
        if not (muted or in_quotes or len(quote) > LONGEST):
            sentence.read(headword)
        sentence.settle(row, quote)
        in_quotes ^= '"' in sentence.text and sentence.text.count('"') % 2 == 1
        headword = ""
        cast.recent.append(sentence.text)
        cast.latest.context.append(quote)


def grammar_of_heading(heading: str, grammars: Sequence[Grammar]) -> Grammar | None:
    return next((grammar for grammar in grammars if heading.lower() in grammar.words["own_sections"]), None)


def standing(subject: Subject, grammars: set[Grammar]) -> list[Fact]:
    """Its facts, less those that the rest of its story gives reason to leave out."""
    facts, text = subject.facts, " ".join(subject.context)
    if subject.sort != PERSON and not has_lived(subject, grammars):
        facts = [fact for fact in facts if fact.label not in PERSONAL]
    for row in subject.lives:
        if not is_life([fact for fact in facts if fact.row == row], text, grammars):
            facts = [fact for fact in facts if fact.row != row or not fact.label.endswith((BIRTH, DEATH))]
    labels = {fact.label for fact in facts}
    if CITIZENSHIP in labels and any(fact.label.endswith(DEATH) and fact.value < STATES_SINCE for fact in facts):
        facts = [fact for fact in facts if fact.label != CITIZENSHIP]
    for grammar in grammars:
        for label, signs in grammar.data["undone"].items():
            if label in labels and re.search(signs, text.lower()):
                facts.append(Fact(label, "", 0, ""))
    return facts


def has_lived(subject: Subject, grammars: set[Grammar]) -> bool:
    """Nothing says what it is, but it has a person's name: with a known given name, or with a day in its brackets."""
    if subject.sort != UNKNOWN or not subject.lives:
        return False
    dated = any(fact.label in (BIRTH, DEATH) and len(fact.value) == len("1801-01-01") for fact in subject.facts)
    return any((dated or sex_of(subject.name, each)) and is_personal(subject.name, each) for each in grammars)


def is_life(facts: list[Fact], text: str, grammars: set[Grammar]) -> bool:
    """Whether the dates in a bracket are those of a life, rather than of a reign or a term of office."""
    ends = [fact for fact in facts if fact.label.endswith((BIRTH, DEATH)) and fact.value]
    if len(ends) != 2:
        return True
    first, last = (int(fact.value[:4]) for fact in ends)
    if last - first not in LIFESPANS:
        return False
    if text.count(str(first)) > 1 and any(str(first) in each.pattern("since").findall(text) for each in grammars):
        return False
    said = bare_words(ends[0].quote.partition(")")[2])
    if all(grammar.words["rulers"].isdisjoint(said) for grammar in grammars):
        return True
    exact = len(ends[0].value) > len("1801")
    return (exact and last - first >= 40) or any(first + 5 < int(year) < last for year in YEAR.findall(text))
