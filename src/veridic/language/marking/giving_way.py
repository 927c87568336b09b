"""Loose wordings of columns that give way, where the same word has a closer meaning in these tables."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.entries import Entry
from veridic.language.forms import SUBJECT, Rank
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Mark, Question
from veridic.language.names import Closeness


def give_way(question: Question, lexicon: Lexicon) -> None:
    for mark in question.all("noun", "column", "verb"):
        entries = mark.value.entries
        kept = tuple(each for each in entries if not any(rule(each, mark, question, lexicon) for rule in RULES))
        if kept != entries:
            marks = question.marks[mark.start][mark.tag]
            marks[marks.index(mark)] = replace(mark, value=replace(mark.value, entries=kept))


def state_named(verb: Mark, question: Question) -> Mark | None:
    """The value that some cells hold, if it is this very word."""
    names = (name for name in question.marks[verb.start].get("name", ()) if name.end == verb.end)
    return next((n for n in names if n.value.classifies and n.value.closeness < Closeness.SYNONYM), None)


def to_a_cell(entry: Entry, mark: Mark, question: Question, lexicon: Lexicon) -> bool:
    """Where cells say Open, the open ones are those. "Opened in May" still words a date."""
    if mark.tag != "verb" or not (entry.rank is Rank.LOOSE or entry.form.frame == "carrier"):
        return False
    stored = state_named(mark, question) is not None
    dated = lexicon.view.relations[entry.path[0][0]].kind is Kind.DATE and mark.value.form == "past"
    describes = any(noun.value.classes for noun in question.marks[mark.end].get("noun", ()))
    return stored and (describes or not (dated and asks_a_time(mark, question)))


def asks_a_time(verb: Mark, question: Question) -> bool:
    following = (each.value for each in question.all("quantity") if each.start >= verb.end)
    return any(each.date or each.recurs for each in following) or any(
        each.value == "time" for each in question.all("wh")
    )


def to_a_label(entry: Entry, mark: Mark, question: Question, lexicon: Lexicon) -> bool:
    """Where a column is called `quantity`, the quantity is not the stock."""
    relations = lexicon.view.relations
    labelled = {relations[each.path[0][0]].kind for each in mark.value.entries if each.rank is Rank.LABEL}
    farther = entry.rank is Rank.LOOSE or (entry.rank is Rank.SYNONYM and mark.end - mark.start > 1)
    numbers = Kind.NUMBER in labelled and relations[entry.path[0][0]].kind is Kind.NUMBER
    own = set(entry.form.wording) <= set(lexicon.columns.header(entry.path[0][0]))
    return mark.tag != "verb" and farther and numbers and not own


def without_its_preposition(entry: Entry, mark: Mark, question: Question, lexicon: Lexicon) -> bool:
    """To sell for the most is a matter of price. To sell the most, or to be sold in 2024, is not."""
    name = entry.path[0][0]
    if mark.tag != "verb" or entry.rank is not Rank.LOOSE or entry.form.slots[0] != SUBJECT:
        return False
    preps = (prep for prep in question.all("prep") if prep.value == entry.form.slots[1])
    timed = {each.start for each in question.all("quantity") if each.value.date or each.value.recurs}
    said = any(prep.start in (0, mark.end) and not (prep.value == "in" and prep.end in timed) for prep in preps)
    return lexicon.meanings[name].has("money") and not said


RULES = (to_a_cell, to_a_label, without_its_preposition)
