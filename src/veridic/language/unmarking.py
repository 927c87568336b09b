"""Marks that give way to others, over tables."""

from msgspec.structs import replace

from veridic.language.lexicon import Lexicon
from veridic.language.marks import Mark, Question
from veridic.language.names import Closeness
from veridic.language.vocabulary import Rank

PASSED_OVER = ("filler", "single", "the_whole")


def unmark(question: Question, lexicon: Lexicon) -> None:
    for limit in question.all("compare"):  # "under 5" is never "with 5"
        if any(each.value.number for each in question.marks[limit.end].get("quantity", ())):
            here = question.marks[limit.start]
            here["prep"] = [mark for mark in here.get("prep", ()) if mark.end != limit.end]
    for header in (mark for mark in question.all("noun") if mark.end - mark.start > 1):  # `Sweet Sixteen`
        if any(entry.rank is Rank.LABEL for entry in header.value.entries):
            for here in question.marks[header.start : header.end]:
                here["quantity"] = [mark for mark in here.get("quantity", ()) if mark.end > header.end]
    for last in question.ending(len(question.tokens)):  # from 2010 on
        years = (each for each in question.ending(last.start) if each.tag == "quantity")
        if last.tag == "prep" and any(k.value == "from" for each in years for k in question.ending(each.start)):
            question.marks[last.start] = {"or_so": [replace(last, tag="or_so", value=">=")]}
    spelt = [mark for mark in question.all("spelling") if not mark.value.column or mark.value.column[0].end]
    for name in question.all("name"):
        if any(mark.start <= name.start and name.end <= mark.end for mark in spelt):
            question.marks[name.start]["name"].remove(name)  # what a text is to contain is no name
        elif name.value.classifies and min(name.value.things.values()) < Closeness.PART:
            keep_from_being_passed_over(name, question, lexicon)
            keep_from_naming_all_rows(name, question, lexicon)


def keep_from_being_passed_over(value: Mark, question: Question, lexicon: Lexicon) -> None:
    """Where a cell says Single, or US, that word is no filler."""
    typed = " ".join(token.word for token in question.tokens[value.start : value.end])
    if min(value.value.things.values()) < Closeness.SYNONYM or typed in lexicon.vocabulary.synonyms:
        for mark in (each for each in question.all(*PASSED_OVER) if not each.value):
            if (
                value.start <= mark.start and mark.end <= value.end
            ) or mark.start < value.start < value.end == mark.end:
                question.marks[mark.start][mark.tag].remove(mark)


def keep_from_naming_all_rows(value: Mark, question: Question, lexicon: Lexicon) -> None:
    """Municipalities may be called towns, but not where a column says which of them are."""
    view, nouns = lexicon.view, question.marks[value.start].get("noun", [])
    holding = {view.relations[name].owner for term in value.value.things for name, side in view.roles(term) if side}
    words = tuple(token.word for token in question.tokens[value.start : value.end])
    own = {noun.wording for noun in lexicon.labels.nouns(words)}
    rivals = {
        table
        for table in holding - {""}
        if own.isdisjoint(lexicon.classes.own_nouns(table) + lexicon.classes.name_nouns(table))
    }
    for at, noun in enumerate(nouns):
        if noun.end == value.end and rivals.intersection(noun.value.classes):
            classes = tuple(table for table in noun.value.classes if table not in rivals)
            nouns[at] = replace(noun, value=replace(noun.value, classes=classes, kinds=()))
