"""Where a small word may stand by itself, and not as a part of a name, a column or a limit."""

from collections.abc import Callable

from veridic.language.forms import Rank
from veridic.language.marks import PAUSES, Mark, Question
from veridic.language.names import Closeness

Marks = dict[str, list[Mark]]


def opens(mark: Mark, question: Question) -> bool:
    return question.function_words.issuperset(range(mark.start))


def opener(mark: Mark, question: Question) -> bool:
    own, following = over(question.marks[mark.start], mark, "noun", "column"), question.marks[mark.end]
    if any(map(names_something, own)) and following.keys().isdisjoint(
        ("the", "all", "a", "wh", "how_many", "quantity")
    ):
        return False  # "state with the most sales"
    begun = any("wh" in marks for marks in question.marks[: mark.start])
    return (opens(mark, question) and not begun) or not (PAUSES | {"?", "."}).isdisjoint(
        question.tokens[mark.start].gap
    )


def relative(mark: Mark, question: Question) -> bool:
    return not (opens(mark, question) and "wh" in question.marks[mark.start])


def pronoun(mark: Mark, question: Question) -> bool:
    """Before a name, "which" is none."""
    return mark.value != "thing" or "name" not in question.marks[mark.end] or mark.end in question.function_words


def most(mark: Mark, question: Question) -> bool:
    """In "at least 5" it is part of a limit."""
    return all(each.end != mark.end or each.start == mark.start for each in question.all("compare"))


def name_of(mark: Mark, question: Question) -> bool:
    """Not in "the name of the currency", where a column is `currency_name`."""
    names = {name for each in question.marks[mark.start].get("column", ()) for name in each.value.header_words}
    later = (each for each in question.all("column") if mark.end <= each.start <= mark.end + 1)
    return not any(names & each.value.header_words.keys() and not each.value.classes for each in later)


def proportion(mark: Mark, question: Question) -> bool:
    """A rate is of a flag or a value beside it. A percentage after a column is that column's."""
    before, after = {each.tag for each in question.ending(mark.start)}, question.marks[mark.end]
    if mark.value == "rate":
        return bool({"name", "column"} & {*before, *after})
    own = over(question.marks[mark.start], mark, "column")
    of_a_flag = any(each.tag == "noun" and each.value.flag for each in question.ending(mark.start))
    return not (any(map(names_something, own)) or ("column" in before and mark.end - mark.start == 1 and not of_a_flag))


def only(mark: Mark, question: Question) -> bool:
    """The only one; in Oslo only; only 5; who only bought tea."""
    ends = mark.end == len(question.tokens) or "," in question.tokens[mark.end].gap
    named = any("name" in marks for marks in question.marks[mark.end : mark.end + 3])
    after_the = any(each.tag == "the" for each in question.ending(mark.start))
    return ends or after_the or named or "quantity" in question.marks[mark.end]


def preposition(mark: Mark, question: Question) -> bool:
    """In "under 5" it is part of a limit."""
    following = question.marks[mark.end]
    before_name = (
        mark.value in ("to", "by", "as") or "the_whole" in following or "name" in following or "the" in following
    )
    if mark.value in ("after", "behind"):
        return False
    dated = mark.value == "over" and any(each.value.month for each in following.get("quantity", ()))
    return mark.value in ("of", "in", "for", "from", "with") or dated or (before_name and "quantity" not in following)


def before_column(mark: Mark, question: Question) -> bool:
    following = question.marks[mark.end]
    return "column" in following or any("column" in question.marks[each.end] for each in following.get("the", ()))


def may_be_passed_over(mark: Mark, question: Question) -> bool:
    """A table, a column or a cell with that word for its name comes first. After "in" or "the", a verb is no verb.

    An empty noun goes with a column: "income bracket", "type of heating".
    """
    here, before = question.marks[mark.start], {each.tag for each in question.ending(mark.start)}
    if any(name.value.closeness < Closeness.SYNONYM for name in over(here, mark, "name")):
        return False
    if is_rate_of_flag(mark, question) or is_in_header(mark, question):
        return False
    if (
        over(here, mark, "aggregate", "in_time")
        and question.marks[mark.end].keys() & {"column", "and"}
        and mark.tag == "neutral"
    ):
        return False
    if any(map(names_something, over(here, mark, "noun", "column"))):
        return mark.tag == "empty" and "column" in before
    if mark.tag == "neutral":
        return is_a_verb_here(mark, question)
    if any(each.value != "rate" and each.end > mark.end for each in here.get("proportion", ())) and question.all("per"):
        return False  # the percentage of sales by region
    after = [question.marks[prep.end] for prep in question.marks[mark.end].get("prep", ()) if prep.value == "of"]
    of_column = any(not noun.value.classes for marks in after for noun in marks.get("column", ()))
    return of_column or bool(before & {"column", "noun", "name", "spelling"})


def is_a_verb_here(mark: Mark, question: Question) -> bool:
    """Rather than a noun ("how many runs", "acceptance rate"), an adjective, or a preposition (", including 2020")."""
    before, following = {each.tag for each in question.ending(mark.start)}, question.marks[mark.end]
    token, language = question.tokens[mark.start], question.language
    asked = before & {"how_many", "which", "opener"} or not mark.start or {"do", "be"} & following.keys()
    counted = asked and language.bases(token.word, "plural")
    rate = "column" in before and over(question.marks[mark.start], mark, "proportion")
    aside = language.bases(token.word, "ing") and "," in token.gap
    attributive = before & {"how_many", "which", "all"} and is_bare_before_rows(mark, question)
    governed = "prep" in before and question.tokens[mark.start - 1].word not in language.sets["infinitive"]
    nominal = governed or before & {"a", "the", "most_common", "superlative", "per", "each"}
    return not (counted or rate or aside or attributive) and (not nominal or "verb" in before)


def is_bare_before_rows(verb: Mark, question: Question) -> bool:
    """The "live" of "how many live orders are there" picks some out."""
    bare = any(not each.value.form for each in over(question.marks[verb.start], verb, "verb"))
    rows = [noun for noun in question.marks[verb.end].get("noun", ()) if noun.value.classes]
    return bare and "have" not in question.marks[verb.start] and any(noun.end < len(question.tokens) for noun in rows)


def is_in_header(mark: Mark, question: Question) -> bool:
    """The "type" of "plot type", or the "store" of "store id", where a column is called so."""
    around = (each for each in question.all("column") if each.start <= mark.start and mark.end <= each.end)
    longer = (each for each in around if each.end - each.start > mark.end - mark.start)
    return any(entry.rank is Rank.LABEL for each in longer for entry in each.value.entries)


def names_something(mark: Mark) -> bool:
    return bool(mark.value.classes) or any(entry.rank is Rank.LABEL for entry in mark.value.entries)


def is_rate_of_flag(mark: Mark, question: Question) -> bool:
    rate = any(each.value == "rate" for each in over(question.marks[mark.start], mark, "proportion"))
    before = question.ending(mark.start)
    numeric = "column" in question.marks[mark.start]
    state = not numeric and any(each.tag == "name" and each.value.classifies for each in before)
    return rate and (state or any(each.tag == "noun" and each.value.flag for each in before))


def over(marks: Marks, mark: Mark, *wanted: str) -> list[Mark]:
    """The other marks on the same words."""
    return [other for tag in wanted for other in marks.get(tag, ()) if other.end == mark.end]


RULES: dict[str, Callable[[Mark, Question], bool]] = {
    "opener": opener,
    "whether": opener,
    "that": relative,
    "wh": pronoun,
    "most": most,
    "name_of": name_of,
    "proportion": proportion,
    "ratio": lambda _, question: len({mark.start for mark in question.all("column")}) > 1,
    "comes": lambda mark, question: not {"in_order", "next_to"}.isdisjoint(question.marks[mark.end]),
    "compare": before_column,
    "next_to": lambda mark, question: (
        not any(each.end == mark.end for each in question.marks[mark.start].get("compare", ()))
        or not question.all("quantity")
    ),
    "the_whole": lambda mark, question: (
        bool(mark.value) or any(each.tag == "prep" for each in question.ending(mark.start))
    ),
    "only": only,
    "neutral": may_be_passed_over,
    "empty": may_be_passed_over,
    "prep": preposition,
}


def may_stand(mark: Mark, question: Question) -> bool:
    return mark.tag not in RULES or RULES[mark.tag](mark, question)
