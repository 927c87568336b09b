"""Which of a subject's facts stand, once its whole document has been read."""

import re

from veridic.sources.text.descriptions import ORIGINS, PERSON
from veridic.sources.text.grammar import Grammar, Sign
from veridic.sources.text.prose import bare_words
from veridic.sources.text.slots import SHARED, UNKNOWN
from veridic.sources.text.subjects import Fact, Subject, is_personal, sex_of

PERSONAL = frozenset(SHARED["properties"]["personal"])
BIRTH, DEATH, SEAT = "date of birth", "date of death", "headquarters location"
LIFESPANS = range(18, 116)
"""Years between two dates in brackets that can be taken for a life."""
CITIZENSHIP, STATES_SINCE = ORIGINS[PERSON], "1850"
"""An Italian who died before this year was no citizen of today's Italy."""
YEAR = re.compile(r"\b\d{3,4}\b")


def standing(subject: Subject, grammars: set[Grammar]) -> list[Fact]:
    """Its facts, less those that the rest of its story gives reason to leave out."""
    facts, text = subject.facts, " ".join(subject.context)
    if subject.sort != PERSON and not has_lived(subject, grammars):
        facts = [fact for fact in facts if fact.label not in PERSONAL]
    if subject.credits:
        facts = without_credits(subject, facts)
    for row in subject.lives:
        if not is_life([fact for fact in facts if fact.row == row], text, grammars):
            facts = [fact for fact in facts if fact.row != row or not fact.label.endswith((BIRTH, DEATH))]
    labels = {fact.label for fact in facts}
    if CITIZENSHIP in labels and any(fact.label.endswith(DEATH) and fact.value < STATES_SINCE for fact in facts):
        facts = [fact for fact in facts if fact.label != CITIZENSHIP]
    if SEAT in labels and subject.sort == UNKNOWN and any(sex_of(subject.name, each) for each in grammars):
        facts = [fact for fact in facts if fact.label != SEAT]
    withheld: set[str] = set()
    for grammar in grammars:
        for label, signs in grammar.data["undone"].items():
            if label in labels and grammar.compiled(signs).search(text.lower()):
                withheld.add(label)
    labels.update(SHARED["changing"].get(subject.sort, ()))
    for sign, words, grammar in subject.unread:
        if sign.label in labels and shows(sign, words, facts, grammar):
            withheld.add(sign.label)
    return facts + [Fact(label, "", 0, "") for label in sorted(withheld)] if withheld else facts


def shows(sign: Sign, unread: str, facts: list[Fact], grammar: Grammar) -> bool:
    """A known value, or one end of its name, is put as "_", so that words which only repeat it are no sign."""
    if "_" not in sign.rest and not holds(sign, unread, grammar):
        return False
    for name in [fact.value.partition(", ")[0] for fact in facts if fact.label == sign.label and fact.value]:
        for part in (name, name.rpartition(" ")[2], name.partition(" ")[0]):
            unread = unread.replace(f" {part}", " _")
    return holds(sign, unread, grammar)


def holds(sign: Sign, unread: str, grammar: Grammar) -> bool:
    rest, end = grammar.compiled(sign.rest), 0
    for before in unread.lower().split(sign.word)[:-1]:
        end += len(before) + len(sign.word)
        if not before[-1:].isalpha() and rest.match(unread, end):
            return True
    return False


def without_credits(subject: Subject, facts: list[Fact]) -> list[Fact]:
    """The "author:" of a page on a town wrote the page. So, perhaps, did that of a page whose prose names an author."""
    said = {fact.label for fact in facts if fact.row not in subject.credits}
    written = subject.sort in ("book", UNKNOWN) and said.isdisjoint(PERSONAL)
    return [fact for fact in facts if fact.row not in subject.credits or (written and fact.label not in said)]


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
