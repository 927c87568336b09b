"""Words that ask how a cell's text is spelt: what it contains, or what it starts or ends with."""

from veridic.language.marks import Mark, Question, Spelling


def mark_spellings(question: Question) -> None:
    for rule in (in_its_name, in_a_column, after_a_test):
        rule(question)


def in_its_name(question: Question) -> None:
    """with Blue in the name; with Blue in it."""
    in_it = [mark for mark in question.all("in_it") if mark.start - 1 in question.stressed]
    for mark in question.all("in_name") + in_it:
        if found := question.literal(mark.start - 1):
            start, _, text = found
            question.add_known(Mark("spelling", start, mark.end, Spelling("contains", text)))


def in_a_column(question: Question) -> None:
    """with "tea" in the description; with Tea in its description."""
    for column in question.all("column"):
        at = next((at for at in (column.start - 3, column.start - 2) if is_sought(question, at)), None)
        if at is None or question.language.meaning((question.tokens[at + 1].word,), "prep") != "in":
            continue
        if found := question.literal(at):
            start, _, text = found
            question.add_known(Mark("spelling", start, column.end, Spelling("contains", text, (column,))))


def is_sought(question: Question, at: int) -> bool:
    """Whether this word ends a text to look for: it is quoted, or is one capitalised word before "in its"."""
    alone = at in question.stressed and at - 1 not in question.stressed
    return question.is_quoted(at) or (alone and "its" in question.marks[at + 2])


def after_a_test(question: Question) -> None:
    """starts with B; contains "tea"."""
    for mark in question.all("spelt"):
        ordinary = mark.end not in question.stressed and "only" in question.marks[mark.end]
        if not ordinary and (found := question.literal(mark.end)):
            _, end, text = found
            question.add_known(Mark("spelling", mark.start, end, Spelling(mark.value, text)))
