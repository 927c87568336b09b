"""Lessons on verbs that end in a preposition, on either side: "toils for means works for"."""

from collections.abc import Iterator

from msgspec.structs import replace

from veridic.facts.lessons import Target
from veridic.language.entries import reverse
from veridic.language.forms import AGENT, PATIENT, SUBJECT
from veridic.language.grammar_words import Language, Wording
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Question
from veridic.reasoning.teaching import targets

TENSES = ("past", "ing", "plural")


def last_preposition(words: Wording, language: Language) -> str:
    return (language.meaning(words[-1:], "prep") or "") if len(words) > 1 else ""


def of_phrase(phrase: Question, lexicon: Lexicon) -> tuple[Target, ...]:
    """A verb and its preposition, as a noun for what follows them and as a plain verb."""
    words = tuple(token.word for token in phrase.tokens)
    prep, found = last_preposition(words, phrase.language), list[Target]()
    verbs = (mark for mark in phrase.marks[0].get("verb", ()) if prep and mark.end == len(words) - 1)
    entries = [(mark, each) for mark in verbs for each in mark.value.entries if each.form.frame == "verb"]
    own = [(mark, each) for mark, each in entries if each.form.slots[1] == prep]
    passive = [(mark, each) for mark, each in entries if prep == "by" and each.form.slots[0] == AGENT]
    for mark, entry in passive or own:
        if entry.rank == min(each.rank for _, each in passive or own):
            target = targets.of_entry(entry, lexicon.view, targets.inflection_of(mark))
            noun = Target("noun", path=reverse(target.path) if passive else target.path, only=target.only)
            found += [noun, replace(target, slots=(AGENT, PATIENT))]
    return tuple(dict.fromkeys(found))


def for_wording(words: Wording, found: tuple[Target, ...], language: Language) -> tuple[Target, ...]:
    """A new verb with a preposition leads to what the noun names. Other wordings take the targets as they are."""
    prep = last_preposition(words, language)
    tense = next((each for each in TENSES if language.bases(words[0], each)), "")
    if not prep or prep == "of":
        return found
    return tuple(replace(each, inflection=tense) for each in as_verbs(found, prep)) or found


def as_verbs(found: tuple[Target, ...], prep: str) -> Iterator[Target]:
    for noun in (each for each in found if each.frame == "noun"):
        if prep == "by":
            yield replace(noun, frame="verb", slots=(AGENT, PATIENT), path=reverse(noun.path))
        else:
            yield replace(noun, frame="verb", slots=(SUBJECT, prep))
