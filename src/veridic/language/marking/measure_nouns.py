"""A header that leaves out what its numbers are, which the question then supplies: "base salary" for `base`."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.forms import Form
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Mark, Question
from veridic.language.meanings import holds_years, largest, some_values

CENTS, LEAST_PRICE = 100, 10


def mark_measure_nouns(question: Question, lexicon: Lexicon) -> None:
    """The noun must mean nothing else in the store. It is listed as unchecked."""
    for column in question.all("column"):
        if column.end == len(question.tokens) or question.pause(column.end) or has_a_meaning(question, column.end):
            continue
        words = tuple(token.word for token in question.tokens[column.start : column.end + 1])
        fitting = tuple(each for each in column.value.entries if could_be(words, each.path[0][0], lexicon))
        if fitting and not column.value.classes:
            form = "plural" * bool(lexicon.language.bases(words[-1], "plural"))
            sense = replace(column.value, entries=fitting, form=form)
            question.add_known(Mark("column", column.start, column.end + 1, sense))
            question.unchecked.append(question.tokens[column.end].text)


def has_a_meaning(question: Question, at: int) -> bool:
    """By itself, or as the end of a longer wording."""
    marks = (mark for mark in question.ending(at + 1) if mark.tag in ("noun", "column"))
    return any(mark.value.entries or mark.value.classes for mark in marks) or "name" in question.marks[at]


def could_be(words: tuple[str, ...], name: str, lexicon: Lexicon) -> bool:
    """Whether a column of numbers that are nothing known, and count nothing, could hold what the last word says."""
    language, column, header = lexicon.language, lexicon.view.relations[name], lexicon.columns.header(name)
    nouns = {words[-1], *language.bases(words[-1], "plural")}
    money, time = nouns & language.sets["money_nouns"], nouns & language.sets["duration_nouns"]
    if not (money or time) or column.kind is not Kind.NUMBER or column.unit or lexicon.meanings[name].concepts:
        return False
    if lexicon.columns.identifies(name) or holds_years(column) or language.bases(header[-1], "plural"):
        return False
    has_cents = some_values(column).denominator == CENTS and largest(column) >= LEAST_PRICE
    compounds = (Form("noun", (*words[:-1], noun)) for noun in money)
    is_a_term = any("money" in each.flags for form in compounds for each in lexicon.vocabulary.concepts.evoked(form))
    return (has_cents or is_a_term) if money else not has_cents
