"""Why a question has no accepted reading."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby

from msgspec import Struct

from veridic.language.marks import Question
from veridic.language.names import near_names
from veridic.reasoning.checks.cases import Objection
from veridic.reasoning.compiling.answers import compile_reading
from veridic.reasoning.effort import SUGGESTING, Effort
from veridic.reasoning.reader import Reader, Verdict
from veridic.reasoning.readings import Reading
from veridic.reasoning.replies import Guess
from veridic.reasoning.suggesting import Suggester
from veridic.vm.refusals import Reason, Refused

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
    troubled = troubled_spans(unknown, absent)
    guesses = chain(suggester.as_wordings(troubled), suggester.with_less(troubled))
    if names := [span for span in unknown if is_name(question, span)]:
        return unknown_name(question, suggester, widened(question, names[0]), guesses)
    if unknown:
        words = " or ".join(f"'{question.words(*span)}'" for span in unknown[:3])
        return Diagnosis(Reason.UNEXPLAINED_WORDS, f"I don't know what {words} means here.", guesses)
    with suppress(Refused):  # even ill-typed readings say what is wrong, unless there are too many
        verdicts = verdicts or list(
            reader.judge(
                question, reader.propose(question.narrowed(strictly=True), LEEWAY, Effort(SUGGESTING), sound_only=False)
            )
        )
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


def troubled_spans(unknown: list[Span], absent: list[Span]) -> list[Span]:
    return unknown + [span for span in apart(absent) if not any(a < span[1] and span[0] < b for a, b in unknown)]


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
        or (not named_positions(question) and has_relation(question))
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
