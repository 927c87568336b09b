"""Why a question has no accepted reading, and what the asker may have meant. A suggestion is never an answer."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.entries import Entry, Path
from veridic.language.marks import Mark, Name, Question, Sense
from veridic.language.names import Closeness, near_names
from veridic.language.sorts import Fit
from veridic.language.vocabulary import AGENT, PATIENT, SUBJECT, Form, Rank
from veridic.reasoning.checks.cases import Objection
from veridic.reasoning.compiling.answers import compile_reading
from veridic.reasoning.preferences import cost
from veridic.reasoning.reader import Reader, Verdict
from veridic.reasoning.readings import Reading
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import Node

Span = tuple[int, int]
OPENINGS = ("wh", "which", "whose", "how", "how_many", "how_much", "opener", "be", "do", "have")
MOST_GUESSES = 12
LEEWAY = 3


class Diagnosis(Struct, frozen=True):
    reason: Reason
    text: str
    programs: list[Node] = []
    """Readings that may be what was meant."""


def is_order(question: Question, reader: Reader) -> bool:
    """Whether it opens with a verb that asks for something to be done."""
    at = 0
    while polite := [*question.marks[at].get("filler", ()), *question.marks[at].get("opener", ())]:
        at = max(mark.end for mark in polite)
    word = question.tokens[at].word if at < len(question.tokens) else ""
    return word in reader.lexicon.language.sets["commands"] and "aggregate" not in question.marks[at]


def diagnose(question: Question, reader: Reader, verdicts: list[Verdict]) -> Diagnosis:
    asks = (
        question.text.rstrip().endswith("?")
        or question.all("wh", "which", "how")
        or any(question.marks[0].get(tag) for tag in OPENINGS)
    )
    if not question.tokens or is_order(question, reader):
        return Diagnosis(
            Reason.NOT_A_QUESTION, "That is not a question. Veridic only answers questions, and changes nothing."
        )
    unknown = unknown_spans(question)
    names = [span for span in unknown if is_name(question, span)]
    if names:
        return unknown_name(question, reader, widened(question, names[0]))
    if unknown:
        return unknown_words(question, reader, unknown)
    if not verdicts:
        verdicts = list(
            reader.judge(question, reader.propose(question.narrowed(strictly=True), LEEWAY, sound_only=False))
        )
    absent = absent_wordings(question)
    objection = next((verdict.judged for verdict in verdicts if isinstance(verdict.judged, Objection)), None)
    if objection and (not absent or objection.reason is not Reason.TYPE_MISMATCH):
        rivals = [
            v for v in verdicts if isinstance(v.judged, Objection) and v.judged.reason is Reason.AMBIGUOUS_READING
        ]
        return Diagnosis(
            objection.reason, objection.text, list(programs(question, reader, [v.reading for v in rivals]))
        )
    if absent:
        text = f"The facts have no relation for '{question.words(*absent[0])}'. `veridic schema` lists them."
        return Diagnosis(Reason.UNKNOWN_RELATION, text, guessed_wordings(question, reader, absent[0]))
    if not asks and not question.all("noun"):
        return Diagnosis(Reason.NOT_A_QUESTION, "That is not a question. To state a fact, add it in a file.")
    return Diagnosis(
        Reason.UNEXPLAINED_WORDS, "I know those words, but not what they ask together. Try a plainer wording."
    )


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


def unknown_name(question: Question, reader: Reader, span: Span) -> Diagnosis:
    words, view = question.words(*span), reader.lexicon.view
    parts = [
        term
        for mark in question.all("name")
        if span[0] <= mark.start and mark.end <= span[1] and not mark.value.plain
        for term in mark.value.things
    ]
    near = list(dict.fromkeys(near_names(words, view, 3) + parts))[:3]
    found = [
        guess(question, reader, [Mark("name", *span, Name({term: Closeness.EXACT}, False, False))])[:1] for term in near
    ]
    hint = f" Did you mean {' or '.join(map(view.name, near))}?" if near else ""
    return Diagnosis(
        Reason.UNKNOWN_ENTITY,
        f"Nothing in the facts is called '{words}'.{hint}",
        [program for each in found for program in each],
    )


def unknown_words(question: Question, reader: Reader, spans: list[Span]) -> Diagnosis:
    words = " or ".join(f"'{question.words(*span)}'" for span in spans[:3])
    guesses = guessed_wordings(question, reader, spans[0]) if len(spans) == 1 else []
    return Diagnosis(Reason.UNEXPLAINED_WORDS, f"I don't know what {words} means here.", guesses)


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


def guessed_wordings(question: Question, reader: Reader, span: Span) -> list[Node]:
    """The question again, with the unknown word standing for each relation that its names have."""
    view = reader.lexicon.view
    things = (term for mark in question.all("name") if not mark.value.plain for term in mark.value.things)
    paths: list[Path] = [
        (role,) for role in sorted({role for term in things for role in view.roles(term)})[:MOST_GUESSES]
    ]
    wording = tuple(token.word for token in question.tokens[slice(*span)])
    slots = [(AGENT, PATIENT), *((SUBJECT, mark.value) for mark in question.all("prep")), (SUBJECT, "in")]
    nouns = tuple(Entry(Form("noun", wording), path, Rank.GUESS) for path in paths)
    verbs = tuple(
        Entry(Form("verb", wording, pair), ((relation, inverse != turned),), Rank.GUESS)
        for ((relation, inverse),) in paths
        for pair in dict.fromkeys(slots)
        for turned in (False, True)
    )
    past = "past" if reader.lexicon.language.bases(wording[0], "past") else ""
    return guess(
        question,
        reader,
        [Mark("noun", *span, Sense(nouns)), Mark("verb", *span, Sense(verbs, past, slots=frozenset(sum(slots, ()))))],
    )


def guess(question: Question, reader: Reader, marks: list[Mark]) -> list[Node]:
    supposed = question.narrowed(strictly=True).supposing(marks)
    try:
        readings = sorted(reader.propose(supposed, LEEWAY), key=cost)[: 2 * MOST_GUESSES]
    except Refused:
        return []
    return list(programs(supposed, reader, readings))


def programs(question: Question, reader: Reader, readings: list[Reading]) -> Iterator[Node]:
    for reading in readings:
        try:
            yield compile_reading(reading, question, reader.sorts).program
        except Refused:
            continue


def neighbours(program: Node, hop: Node, source: list[int], reader: Reader) -> Iterator[Node]:
    """The program with a missing hop replaced by each like it that the thing does have."""
    view, inverse = reader.lexicon.view, hop.op == "back"
    for relation, side in sorted({role for term in source for role in view.roles(term)}):
        if (
            side == inverse
            and relation != hop.word
            and reader.sorts.fit((relation, not side), (hop.word, not side)) is Fit.YES
        ):
            yield program.with_node(hop, replace(hop, word=relation))
