"""From what some words mean in a store to the targets of a lesson, which last as the store changes."""

from collections.abc import Iterable, Iterator

from veridic.facts.lessons import Target
from veridic.facts.view import View
from veridic.language.entries import Entry
from veridic.language.forms import Rank
from veridic.language.marks import WORDINGS, Mark, Question
from veridic.language.sorts import Sorts


def inflection_of(mark: Mark) -> str:
    return str(mark.value.form).removeprefix("simple ")


def of_entry(entry: Entry, view: View, inflection: str = "") -> Target:
    path = tuple((view.relations[name].key, inverse) for name, inverse in entry.path)
    frame = "noun" if entry.form.frame == "header" else entry.form.frame
    return Target(frame, path=path, slots=entry.form.slots, only=entry.only, inflection=inflection)


def of_things(things: Iterable[int], view: View) -> tuple[Target, ...]:
    """By name where that is enough, since a row without a key may move."""
    return tuple(
        Target("name", view.name(each) if view.thing(view.name(each)) == (each,) else view.key(each)) for each in things
    )


def of_marks(marks: list[Mark], view: View) -> Iterator[Target]:
    """The closest senses. A table's noun does not bring along the columns that it could loosely word."""
    entries = [(mark, each) for mark in marks for each in mark.value.entries if each.form.frame != "carrier"]
    entries = [(mark, each) for mark, each in entries if not each.measured and not each.unsure] or entries
    closest = min((each.rank for _, each in entries), default=Rank.LOOSE)
    if any(mark.value.classes for mark in marks):
        closest = min(closest, Rank.SYNONYM)
    paths = {each.path for _, each in entries if each.rank == closest}
    yield from (of_entry(each, view, inflection_of(mark)) for mark, each in entries if each.path in paths)
    for mark in marks:
        yield from (Target("class", key, inflection=inflection_of(mark)) for key in mark.value.classes)
        if not mark.value.narrow:
            yield from (Target("kind", kind, inflection=inflection_of(mark)) for kind in mark.value.kinds)


def of_phrase(phrase: Question, sorts: Sorts) -> tuple[Target, ...]:
    """All that the whole of it names: things, or else relations, classes and kinds."""
    view, lexicon = sorts.view, sorts.lexicon
    whole = {tag: [m for m in marks if m.end == len(phrase.tokens)] for tag, marks in phrase.marks[0].items()}
    senses = [mark for tag in WORDINGS for mark in whole.get(tag, ()) if mark.value.entries or mark.value.classes]
    for name in (mark.value for mark in whole.get("name", ()) if not (senses and mark.value.plain)):
        if not any(map(view.is_class, name.things)) or not senses:
            return of_things((term for term, close in name.things.items() if close == name.closeness), view)
    if not senses and (relation := view.relation(phrase.text)):
        return (Target("noun", path=((relation.key, False),)),)
    parts = [
        Target("noun", path=((view.relations[name].key, False),))
        for mark in whole.get("column", ())
        for name, said in mark.value.header_words.items()
        if lexicon.columns.words.may_leave_out(name, said)
    ]
    kinds = [mark for mark in whole.get("noun", ()) if any(map(sorts.kind_roles, mark.value.kinds))]
    return tuple(dict.fromkeys(of_marks(senses, view) if senses else parts or of_marks(kinds, view)))
