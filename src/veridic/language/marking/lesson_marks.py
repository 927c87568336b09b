"""What lessons do to a marked question: they add names and definitions, and strike out what they overrule."""

from collections.abc import Callable

from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Trust
from veridic.language.entries import Entry
from veridic.language.grammar_words import Wording
from veridic.language.marking.name_marks import NameMarker
from veridic.language.marking.table_marks import spans_up_to
from veridic.language.marks import WORDINGS, Mark, Question, Sense
from veridic.language.names import Closeness
from veridic.language.taught import meanings
from veridic.vm.parser import parse

SENSES = (*WORDINGS, "column")
KEPT = (*SENSES, "name", "directed")


def mark_lessons(question: Question, words: Wording, names: NameMarker) -> None:
    taught = names.lexicon.taught
    for start, end in spans_up_to(len(words), taught.longest):
        for lesson in taught.holding(taught.called_up(words[start:end])):
            if applied(question, start, end, lesson, names):
                question.lessons.append((range(start, end), lesson))
    mark_modifiers(question, words, names)


def applied(question: Question, start: int, end: int, lesson: Lesson, names: NameMarker) -> bool:
    """Says whether it made a difference."""
    if lesson.kind == "name":
        return add_name(question, start, end, lesson, names)
    if lesson.kind == "denial":
        deny(question, start, end, lesson, names)
    elif lesson.kind == "filler":
        question.pass_over(start, end)
    elif lesson.trust > Trust.OBSERVATION:
        overrule(question, start, end, lesson)
    else:
        return lesson.number in names.lexicon.observed
    return True


def add_name(question: Question, start: int, end: int, lesson: Lesson, names: NameMarker) -> bool:
    """A stored name holds against a mere alias."""
    marks = question.marks[start].get("name", [])
    if lesson.trust < Trust.CANONICAL and any(m.end == end and m.value.closeness < Closeness.SYNONYM for m in marks):
        return False
    rewrite(question, start, end, lambda mark: None)
    things = (term for target in lesson.targets for term in names.view.thing(target.key))
    question.known.difference_update(range(start, end))
    names.add_name(question, start, end, dict.fromkeys(things, Closeness.EXACT))
    return True


def sifted(sense: Sense, stays: Callable[[object], bool]) -> Sense:
    def meaning(entry: Entry) -> object:
        return frozenset(name for name, _ in entry.path)

    entries = tuple(entry for entry in sense.entries if stays(meaning(entry)))
    return replace(
        sense, entries=entries, classes=tuple(filter(stays, sense.classes)), kinds=tuple(filter(stays, sense.kinds))
    )


def rewrite(question: Question, start: int, end: int, change: Callable[[Mark], Mark | None]) -> None:
    """Each mark that lies within the stretch."""
    for here in question.marks[start:end]:
        for tag, marks in list(here.items()):
            here[tag] = list(filter(None, (change(mark) if mark.end <= end else mark for mark in marks)))
            if not here[tag]:
                del here[tag]


def deny(question: Question, start: int, end: int, lesson: Lesson, names: NameMarker) -> None:
    denied = meanings(lesson)

    def change(mark: Mark) -> Mark | None:
        if mark.tag == "name":
            things = {term: close for term, close in mark.value.things.items() if names.view.name(term) not in denied}
            return replace(mark, value=replace(mark.value, things=things)) if things else None
        if mark.tag in SENSES:
            sense = sifted(mark.value, lambda meaning: meaning not in denied)
            return None if mark.tag == "column" and not sense.entries else replace(mark, value=sense)
        return None if mark.tag == "neutral" else mark

    rewrite(question, start, end, change)


def overrule(question: Question, start: int, end: int, lesson: Lesson) -> None:
    """The words then mean what was taught and nothing else, and cannot be read apart."""
    meant, defined = meanings(lesson), parse(lesson.program) if lesson.program else None

    def change(mark: Mark) -> Mark | None:
        if (mark.start, mark.end) != (start, end) or mark.tag not in KEPT:
            return None
        if mark.tag not in SENSES:
            return mark
        sense = replace(sifted(mark.value, meant.__contains__), light=(), narrow=False, defined=defined)
        return None if sense.unknown else replace(mark, value=sense)

    rewrite(question, start, end, change)
    question.function_words.difference_update(range(start, end))


def mark_modifiers(question: Question, words: Wording, names: NameMarker) -> None:
    """Once a major city is defined, cities can be major."""
    taught = names.lexicon.taught
    spoken_of = {table for noun in question.all("noun") for table in noun.value.classes}
    spoken_of |= {table for name in question.all("name") for table in names.lexicon.bearers(name.value.things).tables}
    for lesson in taught.holding([each for each in taught.lessons if each.program]):
        modifier, tables = taught.words(lesson.wording)[:-1], {t.key for t in lesson.targets if t.frame == "class"}
        if not modifier or tables.isdisjoint(spoken_of):
            continue
        for start in (at for at in range(len(words)) if words[at : at + len(modifier)] == modifier):
            end = start + len(modifier)
            heads = [noun.value for noun in question.marks[end].get("noun", ()) if not noun.value.unknown]
            taken = any(start in span for span, _ in question.lessons) or is_compared(question, start, end)
            if not taken and (not heads or any(tables.intersection(head.classes) for head in heads)):
                form = "plural" * (not heads and any(noun.value.form == "plural" for noun in question.all("noun")))
                sense = Sense(form=form, classes=tuple(tables), defined=parse(lesson.program))
                rewrite(question, start, end, lambda mark: mark if mark.tag == "name" else None)
                question.add_known(Mark("noun", start, end, sense))
                question.lessons.append((range(start, end), lesson))


def is_compared(question: Question, start: int, end: int) -> bool:
    """To be senior to someone, or the most senior, is not to be senior."""
    graded = any(
        mark.tag in ("most", "comparative", "compare") and mark.end - mark.start == 1 for mark in question.ending(start)
    )
    following = question.marks[end]
    against = "than" in following or any(mark.value in ("to", "as") for mark in following.get("prep", ()))
    return against or (graded and "noun" not in following)
