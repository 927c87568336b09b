"""Marks that give way to others, over tables."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.entries import Entry
from veridic.language.forms import Rank
from veridic.language.lexicon import Lexicon
from veridic.language.marking.giving_way import give_way
from veridic.language.marking.quantities import Quantity
from veridic.language.marking.scopes import widen
from veridic.language.marks import Mark, Question, Sense
from veridic.language.names import Closeness

HALF_A_DAY = 12 * 60
PASSED_OVER = ("filler", "single", "the_whole")


def unmark(question: Question, lexicon: Lexicon) -> None:
    for rule in RULES:
        rule(question)
    give_way(question, lexicon)
    widen(question, lexicon)
    ages_from_birth(question, lexicon)
    spelt = [mark for mark in question.all("spelling") if not mark.value.column or mark.value.column[0].end]
    for name in question.all("name"):
        if any(mark.start <= name.start and name.end <= mark.end for mark in spelt):
            question.marks[name.start]["name"].remove(name)  # what a text is to contain is no name
        elif name.value.classifies and name.value.closeness < Closeness.PART:
            keep_from_being_passed_over(name, question, lexicon)
            keep_from_naming_all_rows(name, question, lexicon)


def within_an_amount(question: Question) -> None:
    """ "Within 30 minutes" is at most that long."""
    for at, token in enumerate(question.tokens):
        amounts = question.marks[at + 1].get("quantity", ())
        if token.word in question.language.sets["within"] and any(each.value.unit for each in amounts):
            question.add(Mark("compare", at, at + 1, "<="))


def nouns_before_of(question: Question) -> None:
    """ "The biggest budget of any film" is a budget, though "the biggest budget film" is a film."""
    for mark in question.all("adjective"):
        ends_in_a_column = any(each.tag == "column" and each.start > mark.start for each in question.ending(mark.end))
        if ends_in_a_column and any(prep.value == "of" for prep in question.marks[mark.end].get("prep", ())):
            question.marks[mark.start]["adjective"].remove(mark)


def limits_before_superlatives(question: Question) -> None:
    """The "least" of "at least" ranks nothing."""
    for limit in (mark for mark in question.all("compare") if mark.end - mark.start > 1):
        question.marks[limit.end - 1].pop("most", None)


def limits_before_prepositions(question: Question) -> None:
    """ "Under 5" is never "with 5"."""
    for limit in question.all("compare"):
        if any(each.value.number for each in question.marks[limit.end].get("quantity", ())):
            here = question.marks[limit.start]
            here["prep"] = [mark for mark in here.get("prep", ()) if mark.end != limit.end]


def headers_before_numbers(question: Question) -> None:
    """A column may be called Sweet Sixteen."""
    for header in (mark for mark in question.all("noun") if mark.end - mark.start > 1):
        if any(entry.rank is Rank.LABEL for entry in header.value.entries):
            for here in question.marks[header.start : header.end]:
                here["quantity"] = [mark for mark in here.get("quantity", ()) if mark.end > header.end]


def headers_before_general_nouns(question: Question) -> None:
    """Any row may be called a response, but not where a header has that word."""
    for column in question.all("column"):
        nouns = question.marks[column.start].get("noun", [])
        general = [each for each in nouns if each.end == column.end and each.value.kinds == ("thing",)]
        nouns[:] = [each for each in nouns if each not in general or each.value.classes or each.value.entries]


def capitals_before_fillers(question: Question) -> None:
    """Beside a column `US Sales`, "the US" is not "us"."""
    for column in (mark for mark in question.all("column") if mark.start in question.stressed):
        fillers = [each for each in question.all("filler") if each.end == column.end and each.start <= column.start]
        for filler in fillers:
            question.marks[filler.start]["filler"].remove(filler)
        question.function_words.difference_update([column.start] * bool(fillers))


def open_ranges(question: Question) -> None:
    """From 2010 on."""
    for last in (mark for mark in question.ending(len(question.tokens)) if mark.tag == "prep"):
        starts = (each for each in question.ending(last.start) if each.tag == "quantity")
        if any(mark.value == "from" for each in starts for mark in question.ending(each.start)):
            question.marks[last.start] = {}
            question.add(replace(last, tag="or_so", value=">="))


def times_of_day(question: Question) -> None:
    """The "am" of "11 am" is no verb. In "between 9 and 11 am" it is said of both."""
    for time in (mark for mark in question.all("quantity") if mark.value.minutes is not None):
        for here in question.marks[time.start : time.end]:
            here["quantity"] = [mark for mark in here.get("quantity", ()) if mark.end >= time.end > mark.start]
            here.pop("be", None)
        joiners = (mark for mark in question.ending(time.start) if mark.tag in ("and", "prep"))
        for hour in [mark for joiner in joiners for mark in question.ending(joiner.start) if mark.tag == "quantity"]:
            minutes = 60 * ((hour.value.whole or 0) % 12 + 12 * (time.value.minutes // HALF_A_DAY))
            if "half_day" in question.marks[time.end - 1] and 0 < (hour.value.whole or 0) <= 12:
                question.marks[hour.start]["quantity"] = [replace(hour, value=Quantity(minutes=minutes))]


def days_of_the_week(question: Question) -> None:
    """They are those of a date, unless a column has them."""
    for day in question.all("weekdays"):
        if not any(
            mark.end == day.end for tag in ("name", "column") for mark in question.marks[day.start].get(tag, ())
        ):
            question.add(Mark("quantity", day.start, day.end, Quantity(weekdays=day.value)))


def ages_from_birth(question: Question, lexicon: Lexicon) -> None:
    """Where no column holds ages, "age" is how old one is by the date of birth."""
    for at, token in enumerate(question.tokens):
        following = (question.marks[prep.end] for prep in question.marks[at + 1].get("prep", ()) if prep.value != "of")
        then = any(names_a_date(marks, lexicon) for marks in following) or "wh" in question.marks[at + 1]  # age at hire
        if token.word in question.language.sets["age_nouns"] and not (then or "column" in question.marks[at]):
            for entry in lexicon.columns.ageing(lexicon.lookup(tuple(question.language.lists["aged"]), "less")):
                if "directed" not in question.marks[at] or names_table(question, entry, lexicon):
                    question.add_known(Mark("column", at, at + 1, Sense((entry,))))


def names_table(question: Question, entry: Entry, lexicon: Lexicon) -> bool:
    """By a row, a cell, or a noun of its own. Where triples give ages, "people" are not just the staff."""
    table = lexicon.view.relations[entry.path[0][0]].owner
    nouns = (noun for noun in question.all("noun") if table in noun.value.classes)
    bearers = [lexicon.bearers(name.value.things) for name in question.all("name") if not name.value.plain]
    cells = {lexicon.view.relations[name].owner for each in bearers for name in each.holders}
    named = table in cells.union(*(each.tables for each in bearers))
    return named or any("person" not in noun.value.kinds for noun in nouns)


def names_a_date(marks: dict[str, list[Mark]], lexicon: Lexicon) -> bool:
    entries = (entry for tag in ("column", "verb") for mark in marks.get(tag, ()) for entry in mark.value.entries)
    dated = any(lexicon.view.relations[entry.path[0][0]].kind is Kind.DATE for entry in entries)
    return dated or any(mark.value.date for mark in marks.get("quantity", ()))


def keep_from_being_passed_over(value: Mark, question: Question, lexicon: Lexicon) -> None:
    """Where a cell says Single, or US, that word is no filler."""
    typed = " ".join(token.word for token in question.tokens[value.start : value.end])
    if value.value.closeness < Closeness.SYNONYM or typed in lexicon.vocabulary.synonyms:
        for mark in (each for each in question.all(*PASSED_OVER) if not each.value):
            if (
                value.start <= mark.start and mark.end <= value.end
            ) or mark.start < value.start < value.end == mark.end:
                question.marks[mark.start][mark.tag].remove(mark)


def keep_from_naming_all_rows(value: Mark, question: Question, lexicon: Lexicon) -> None:
    """Municipalities may be called towns, or stops traffic stops, but not where a column says which are."""
    view, nouns = lexicon.view, question.marks[value.start].get("noun", [])
    holding = {view.relations[name].owner for name in lexicon.bearers(value.value.things).holders}
    spans = (question.tokens[value.start : noun.end] for noun in nouns if noun.value.classes)
    own = {noun.wording for span in spans for noun in lexicon.labels.nouns(tuple(token.word for token in span))}
    rivals = {
        table
        for table in holding - {""}
        if own.isdisjoint(lexicon.classes.own_nouns(table) + lexicon.classes.name_nouns(table))
    }
    for at, noun in enumerate(nouns):
        if noun.end >= value.end and rivals.intersection(noun.value.classes):
            classes = tuple(table for table in noun.value.classes if table not in rivals)
            nouns[at] = replace(noun, value=replace(noun.value, classes=classes, kinds=()))


RULES = (
    within_an_amount,
    nouns_before_of,
    limits_before_prepositions,
    limits_before_superlatives,
    headers_before_numbers,
    headers_before_general_nouns,
    capitals_before_fillers,
    open_ranges,
    days_of_the_week,
    times_of_day,
)
