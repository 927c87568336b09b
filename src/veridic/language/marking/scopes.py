"""Words over tables that seem to say more than they do."""

from msgspec.structs import replace

from veridic.facts.values import terms
from veridic.facts.view import View
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Mark, Question


def widen(question: Question, lexicon: Lexicon) -> None:
    everywhere(question, lexicon.view)
    said_again(question)
    rows_before_texts(question, lexicon)


def everywhere(question: Question, view: View) -> None:
    """Where every row of every table is in one country, the largest in that country is the largest."""
    for prep in (mark for mark in question.all("prep") if mark.value == "in" and question.all("superlative", "most")):
        start = max((mark.end for mark in question.marks[prep.end].get("the", ())), default=prep.end)
        for name in question.marks[start].get("name", ()):
            if len(view.tables) > 1 and any(
                tables_filled_by(term, view) == view.tables.keys() for term in name.value.things
            ):
                question.pass_over(prep.start, name.end)


def tables_filled_by(term: int, view: View) -> set[str]:
    columns = [view.relations[name] for name, side in view.roles(term) if side and view.relations[name].owner]
    if len(columns) < len(view.tables):
        return set()
    holding = ((each.owner, set(each.follow(terms([term]), True).values.data.tolist())) for each in columns)
    return {owner for owner, rows in holding if len(rows) == view.tables[owner].size}


def said_again(question: Question) -> None:
    """A region that has roads running through it has roads."""
    for pronoun in (mark for mark in question.ending(len(question.tokens)) if mark.tag == "it"):
        verbs = (
            verb
            for prep in question.ending(pronoun.start)
            if prep.tag == "prep"
            for verb in question.ending(prep.start)
        )
        for verb in (each for each in verbs if each.tag == "verb" and each.value.form == "ing"):
            if "neutral" in question.marks[verb.start] and any(each.end <= verb.start for each in question.all("have")):
                question.pass_over(verb.start, pronoun.end)


def rows_before_texts(question: Question, lexicon: Lexicon) -> None:
    """The Tay river is the row of rivers called Tay, and not a cell that says so, unless its column is named."""
    view = lexicon.view
    named = {entry.path[0][0] for mark in question.all("column") for entry in mark.value.entries}

    def stays(term: int) -> bool:
        return bool(view.table_of(term)) or not named.isdisjoint(column for column, _ in view.roles(term))

    for name in question.all("name"):
        here, things = question.marks[name.start]["name"], name.value.things
        if lexicon.bearers(things).has_rows and any(
            is_row_and_noun(part, name.end, question, lexicon) for part in here
        ):
            kept = {term: closeness for term, closeness in things.items() if stays(term)}
            here[here.index(name)] = replace(name, value=replace(name.value, things=kept))


def is_row_and_noun(name: Mark, end: int, question: Question, lexicon: Lexicon) -> bool:
    classes = {
        key for noun in question.marks[name.end].get("noun", ()) if noun.end == end for key in noun.value.classes
    }
    return bool(classes) and not classes.isdisjoint(lexicon.bearers(name.value.things).tables)
