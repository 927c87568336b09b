"""Why a question has no accepted reading."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, product
from typing import TYPE_CHECKING

from msgspec import Struct

from veridic.facts.lessons import Lesson
from veridic.language import sentences
from veridic.language.marking.table_marks import spans_up_to
from veridic.language.marks import Question
from veridic.language.names import near_names
from veridic.reasoning.checks.cases import ONE_KEY, Objection
from veridic.reasoning.compiling.answers import compile_reading
from veridic.reasoning.effort import SUGGESTING, Effort
from veridic.reasoning.reader import Reader, Verdict
from veridic.reasoning.readings import Reading
from veridic.reasoning.refusing.suggesting import Suggester
from veridic.reasoning.replies import Guess
from veridic.vm.refusals import Reason, Refused

if TYPE_CHECKING:
    from veridic.reasoning.pipeline import Pipeline

Span = tuple[int, int]
OPENINGS = ("wh", "which", "whose", "how", "how_many", "how_much", "opener", "be", "do", "have")
LEEWAY = 3
MOST_REJECTED = 6
ACRONYM = 4


class Diagnosis(Struct, frozen=True):
    reason: Reason
    text: str
    guesses: Iterable[Guess] = ()
    """Readings that may be what was meant, the likeliest first. Each is worked out only when it is wanted."""


def is_order(question: Question, reader: Reader) -> bool:
    """Whether it opens with a verb that asks for something to be done."""
    at = 0
    while polite := [*question.marks[at].get("filler", ()), *question.marks[at].get("opener", ())]:
        at = max(mark.end for mark in polite)
    word = question.tokens[at].word if at < len(question.tokens) else ""
    return word in reader.lexicon.language.sets["commands"] and "aggregate" not in question.marks[at]


def diagnose(question: Question, verdicts: list[Verdict], suggester: Suggester) -> Diagnosis:
    reader = suggester.reader
    if not question.tokens or is_order(question, reader):
        return Diagnosis(
            Reason.NOT_A_QUESTION, "That is not a question. Veridic only answers questions, and changes nothing."
        )
    unknown, absent = unknown_spans(question), absent_wordings(question)
    troubled = troubled_spans(question)
    guesses = chain(suggester.as_wordings(troubled), suggester.with_less(troubled))
    if len(question.tokens) == 1 and unknown and not question.language.bases(question.tokens[0].word, "plural"):
        guesses = chain()  # "undo" alone stands for no table or column
    if cause := withheld_meaning(question, troubled, reader):
        return Diagnosis(Reason.UNEXPLAINED_WORDS, cause, guesses)
    if name := next((span for span in unknown if is_name(question, span)), None):
        return unknown_name(question, suggester, widened(question, name), guesses)
    if unknown:
        words = " or ".join(f"'{question.words(*span)}'" for span in unknown[:3])
        return Diagnosis(Reason.UNEXPLAINED_WORDS, f"I don't know what {words} means here.", guesses)
    if keys := two_keys(question):
        without = (suggester.without(span) for span in keys[::-1])
        return Diagnosis(Reason.UNEXPLAINED_WORDS, ONE_KEY, chain.from_iterable(without))
    with suppress(Refused):  # even ill-typed readings say what is wrong, unless there are too many
        strict, effort = question.narrowed(strictly=True), Effort(SUGGESTING, suggester.whole)
        verdicts = verdicts or list(reader.judge(question, reader.propose(strict, LEEWAY, effort, sound_only=False)))
    objection = next((verdict.judged for verdict in verdicts if isinstance(verdict.judged, Objection)), None)
    if objection and (not absent or objection.reason is not Reason.TYPE_MISMATCH):
        rivals = [
            v.reading
            for v in verdicts
            if isinstance(v.judged, Objection) and v.judged.reason is Reason.AMBIGUOUS_READING
        ]
        rejected = programs(question, reader, [verdict.reading for verdict in verdicts[:MOST_REJECTED]])
        return Diagnosis(objection.reason, objection.text, chain(programs(question, reader, rivals), guesses, rejected))
    if absent:
        text = f"The facts have no relation for '{question.words(*absent[0])}'. `veridic schema` lists them."
        return Diagnosis(Reason.UNKNOWN_RELATION, text, guesses)
    if not asks(question) and not question.all("noun"):
        return Diagnosis(Reason.NOT_A_QUESTION, "That is not a question. To state a fact, add it in a file.")
    return Diagnosis(
        Reason.UNEXPLAINED_WORDS, "I know those words, but not what they ask together. Try a plainer wording.", guesses
    )


def two_keys(question: Question) -> list[Span]:
    """In "by category and year": the words to leave out for the second key alone, and those for the first."""
    size = len(question.tokens)
    for per, joiner in product(question.all("per"), question.all("and", "per")):
        spans = ((per.end, joiner.start), (joiner.end, size))
        if all(any(each.end == end for each in question.marks[start].get("column", ())) for start, end in spans):
            return [(per.end, joiner.end), (joiner.start, size)]
    return []


def troubled_spans(question: Question) -> list[Span]:
    """The words that mean nothing here."""
    unknown, absent = unknown_spans(question), apart(absent_wordings(question))
    return unknown + [span for span in absent if not any(a < span[1] and span[0] < b for a, b in unknown)]


def withheld_meaning(question: Question, troubled: list[Span], reader: Reader) -> str | None:
    """Where it is down to a denial or a stale definition that some words mean nothing."""
    taught, words = reader.lexicon.taught, tuple(token.word for token in question.tokens)
    for start, end in spans_up_to(len(words), taught.longest):
        for lesson in taught.called_up(words[start:end]):
            entry = f"Entry {lesson.number}"
            if lesson.kind == "denial" and any(a < end and start < b for a, b in troubled):
                return f"{entry} says that '{lesson.wording}' does not mean {lesson.meaning}. It has no other meaning."
            if taught.is_stale(lesson) and not taught.overruling(lesson):
                return f"{entry} defined '{lesson.wording}' with a meaning that has since changed. Teach it again."
    return None


def guessed_at(question: Question) -> tuple[str, ...]:
    """What a guess that was made without the words that mean nothing must own up to."""
    pattern = sentences.patterns(question.language)["suggestions"]["guessing"]
    return tuple(pattern.format(question.words(*span)) for span in troubled_spans(question))


def lessons_behind(guess: Guess, question: Question, pipeline: "Pipeline") -> tuple[Lesson, ...]:
    """Its own; or else the meaning of the one unknown wording by which the question comes to the same program."""
    spans, suggester = troubled_spans(question), Suggester(question, pipeline.reader, lambda: pipeline.likeness)
    if guess.lessons or len(spans) != 1 or guess.supposed != guessed_at(question):
        return guess.lessons
    relations = dict.fromkeys(node.word for node in guess.program.walk() if node.op in ("hop", "back"))
    others = (each for relation in relations for each in suggester.as_relation(spans[0], relation))
    return next((each.lessons for each in others if each.program == guess.program), ())


def asks(question: Question) -> bool:
    opens = any(question.marks[0].get(tag) for tag in OPENINGS)
    return question.text.rstrip().endswith("?") or bool(question.all("wh", "which", "how")) or opens


def apart(spans: list[Span]) -> list[Span]:
    """Without those that overlap an earlier one."""
    found: list[Span] = []
    for start, end in spans:
        found += [(start, end)] * all(end <= a or b <= start for a, b in found)
    return found


def named_positions(question: Question) -> set[int]:
    marks = [
        mark for mark in question.all("name", "quantity", "spelling") if mark.tag != "name" or not mark.value.plain
    ]
    return {at for mark in marks for at in range(mark.start, mark.end)}


def unknown_spans(question: Question) -> list[Span]:
    """Runs of words that nothing covers. A capital in mid-sentence on a word that names nothing here counts too."""
    meaningful = {
        at
        for mark in question.all("noun", "column")
        if mark.value.entries or mark.value.classes
        for at in range(mark.start, mark.end)
    }
    known = named_positions(question) | (question.known - (question.stressed - meaningful - question.function_words))
    runs = [list(run) for inside, run in groupby(range(len(question.tokens)), known.__contains__) if not inside]
    return [(run[0], run[-1] + 1) for run in runs]


def is_name(question: Question, span: Span) -> bool:
    """It is singled out, or it stands where only a name could: in a question that has none."""
    first = question.tokens[span[0]].text
    if first.lower() in question.language.sets["never_names"] and span[1] - span[0] == 1:
        return False
    beside_name = any(at in question.stressed or first[0].isupper() for at in (span[1],) if span[0] == 0)
    return (
        bool(question.stressed.intersection(range(*span)))
        or beside_name
        or (has_relation(question) and not named_positions(question))
    )


def has_relation(question: Question) -> bool:
    return any(mark.value.entries for mark in question.all("noun", "verb", "adjective")) and not any(
        mark.value.classes for mark in question.all("noun")
    )


def widened(question: Question, span: Span) -> Span:
    """Acme Logistics is one unknown name, though Acme is a known one."""
    start, end = span
    inside = (named_positions(question) | question.stressed) - question.function_words
    if singled := sorted(question.stressed.intersection(range(start, end))):
        start, end = singled[0] if start else 0, singled[-1] + 1
    while start - 1 in inside and not question.tokens[start].gap.strip():
        start -= 1
    while end in inside and not question.tokens[end].gap.strip():
        end += 1
    return start, end


def unknown_name(question: Question, suggester: Suggester, span: Span, others: Iterable[Guess]) -> Diagnosis:
    """Where nothing singles the words out, they may be no name after all."""
    words, view = question.words(*span), suggester.view
    inside = (mark for mark in question.all("name") if span[0] <= mark.start and mark.end <= span[1])
    parts = [term for mark in inside if not mark.value.plain for term in mark.value.things]
    near = list(dict.fromkeys(near_names(words, view, 3) + parts))[:3]
    hint = f" Did you mean {' or '.join(map(view.name, near))}?" if near else ""
    doubtful = question.stressed.isdisjoint(range(*span)) or len(words) <= ACRONYM
    guesses = chain(suggester.as_names(span, near), others if doubtful else ())
    return Diagnosis(Reason.UNKNOWN_ENTITY, f"Nothing in the facts is called '{words}'.{hint}", guesses)


def absent_wordings(question: Question) -> list[Span]:
    """Words for a relation that the vocabulary knows and these facts lack."""
    marks = question.all("noun", "verb", "adjective", "column")
    used = {
        at
        for mark in marks
        if mark.value.entries or mark.value.classes or mark.value.light
        for at in range(mark.start, mark.end)
    }
    used |= {at for mark in question.all("neutral", "name", "spelling") for at in range(mark.start, mark.end)}
    used |= named_positions(question) | question.function_words | question.operator_words
    spans = {
        (mark.start, mark.end): bool(mark.value.kinds) for mark in marks if used.isdisjoint(range(mark.start, mark.end))
    }
    owned = {
        span
        for span in spans
        if (span[0] and "poss" in question.marks[span[0] - 1])
        or any(m.value == "of" for m in question.marks[span[1]].get("prep", ()))
    }
    return sorted(
        (span for span, kind in spans.items() if not kind or span in owned), key=lambda span: span[0] - span[1]
    )


def programs(question: Question, reader: Reader, readings: list[Reading]) -> Iterator[Guess]:
    for reading in readings:
        try:
            yield Guess(compile_reading(reading, question, reader.sorts).program)
        except Refused:
            continue
