"""A document's facts.

A sentence is read from its start, frame after frame, and no word is passed over. Reading stops at the first words
that no frame fits, so whatever is said after them, of someone else or with a hedge, gives no fact. It can only
withhold one.
"""

import re
from collections.abc import Sequence

from veridic.sources.text.descriptions import OCCUPATION, PERSON, UNREAL, described, goes_on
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
from veridic.sources.text.standing import PERSONAL, standing
from veridic.sources.text.subjects import Cast, Fact, Subject, is_personal, sex_of
from veridic.sources.text.values import READERS, in_full

PEERS = frozenset(SHARED["properties"]["peers"])
NEAR = 10
"""A hedge counts within so many words of what was read, or of the sentence's end."""


class Sentence:
    __slots__ = ("before", "cast", "end", "found", "grammar", "marks", "subject", "text")

    def __init__(self, text: str, cast: Cast, grammar: Grammar) -> None:
        self.text, self.cast, self.grammar = text, cast, grammar
        self.before = cast.latest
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
        fits = rest and (not before or self.grammar.pattern("before_title").fullmatch(before))
        return len(before) + len(name) + rest.end() if rest and fits else 0

    def follow(self, text: str, at: int, states: str) -> int:
        """How far the frames lead."""
        last = len(text) - 1
        while states and at < last:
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
        elif slot.label == "opener":
            return self.read_opener(words[0].lower() + words[1:])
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

    def read_opener(self, text: str) -> bool:
        """Such as "designed by Ida Roth", before the subject. It is read whole or not at all."""
        whole = self.follow(text, 0, "participle") == len(text)
        self.found = self.found if whole else []
        return whole

    def describe(self, subject: Subject, words: str, rest: str) -> bool:
        description = described(words, self.grammar)
        if description.trade and self.is_firm(subject, rest):
            description = described(words, self.grammar, of_firm=True)
        if ("also" in self.marks and description.sort == UNKNOWN) or (description.job and goes_on(rest, self.grammar)):
            self.found.append((None, OCCUPATION, ""))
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

    def is_firm(self, subject: Subject, rest: str) -> bool:
        if subject.sort != UNKNOWN:
            return subject.sort != PERSON
        if PERSON in self.marks or "life" in self.marks or sex_of(subject.name, self.grammar):
            return False
        return not is_personal(subject.name, self.grammar) or bool(self.grammar.pattern("of_a_firm").match(rest))

    def settle(self, row: int, quote: str) -> None:
        """Keep what was found unless the sentence casts doubt on it, and say whom the next pronoun means."""
        subject, cast, grammar = self.subject, self.cast, self.grammar
        if subject is None:
            cast.focus = cast.focus if "field" in self.marks else None
            self.leave(self.text, bare_words(self.text))
            return
        rest = self.text[self.end :]
        words = bare_words(rest) if len(rest) > 1 else []
        if not subject.met and subject is cast.topic and "description" not in self.marks and self.defines(words):
            self.marks.add("topic")
        subject.met, cast.opening, cast.latest = True, False, subject
        if self.found and self.text[-1] != "?" and grammar.words["doubts"].isdisjoint(words[:NEAR] + words[-NEAR:]):
            self.keep(subject, row, quote)
            self.leave(rest, words)
        elif self.found or words:
            self.leave(self.text, bare_words(self.text) if self.found else words)
        cast.focus = None if self.has_rival(subject, words) else subject

    def keep(self, subject: Subject, row: int, quote: str) -> None:
        if PERSON in self.marks and subject.sort == UNKNOWN:
            subject.sort = PERSON
        if "life" in self.marks:
            subject.lives.append(row)
        if "credit" in self.marks:
            subject.credits.append(row)
        if "now" in self.marks:
            renewed = [label for _, label, _ in self.found]
            subject.facts = [fact for fact in subject.facts if fact.label not in renewed]
            subject.renewed += renewed
        for owner, label, value in self.found:
            (owner or subject).facts.append(Fact(label, value, row, quote))

    def leave(self, text: str, words: list[str]) -> None:
        """Note the properties that unread words touch, for everyone of whom they may speak."""
        grammar, cast = self.grammar, self.cast
        if grammar.signals.isdisjoint(words):
            return
        signs = [sign for word in grammar.signals.intersection(words) for sign in grammar.signs[word]]
        concerned = {cast.latest}
        if not self.found and not grammar.words["pronouns"].isdisjoint(words):
            concerned |= {self.before, cast.topic}
        elif cast.topic.sort not in (PERSON, UNKNOWN):
            concerned.add(cast.topic)
        for subject in concerned:
            subject.unread += [(sign, text, grammar) for sign in signs]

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
        for _, label, value in self.found:
            if label in PEERS and self.is_alike(subject, label, value):
                return True
        return not subject.sex and self.grammar.pattern("someone").search(self.text, self.end) is not None

    def is_alike(self, subject: Subject, label: str, name: str) -> bool:
        """Whether one pronoun could do for both. In "He married Kim Roth. He died", it has not changed hands."""
        own, other = subject.sex or sex_of(subject.name, self.grammar), sex_of(name, self.grammar)
        return own in ("", other) if other or label != "spouse" else not subject.sex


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
    for subject in cast.subjects.values():
        if subject.facts or subject.unread:
            subject.facts = [] if subject.unreal else standing(subject, used)
    return [each for each in cast.subjects.values() if each.facts or (each.met and each is cast.sections[0][1])]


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
