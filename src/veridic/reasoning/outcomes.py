"""Running an accepted reading: its premises first, then its program, then the words that describe its answer."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from veridic.facts.lessons import Lesson
from veridic.facts.values import Kind
from veridic.language.classes import SAMPLE
from veridic.language.marks import Question
from veridic.language.names import Closeness
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.compiling.answers import Compiled, compile_reading
from veridic.reasoning.grounding import describing, fitting
from veridic.reasoning.readings import Part, Reading, Use
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result
from veridic.vm.syntax import Node

Runner = Callable[[Node], Result]
MOST_NAMESAKES, MOST_CANDIDATES = 50, 10
MOST_CHECKED = 200
UNMET = {
    Reason.AMBIGUOUS_READING: "That has several values. Say which rows you mean, or ask for their total or average.",
    Reason.TYPE_MISMATCH: "The facts give one cell of text for that, and not how many there are.",
}


class Outcome(Struct, frozen=True):
    program: Node
    result: Result
    unchecked: list[str] = []
    reading: Reading | None = None
    lessons: list[Lesson] = []
    """Those that it rests on."""
    basis: str = "unique"
    induced: list[str] = []
    """What else it rests on, of all that a brain has learnt."""
    confidence: float | None = None


class Namesakes(Refused):
    def __init__(self, name: str, programs: dict[int, Node]) -> None:
        super().__init__(Reason.AMBIGUOUS_ENTITY, name)
        self.programs = programs


class Trial:
    def __init__(self, question: Question, reading: Reading, sorts: Sorts, run: Runner) -> None:
        self.question, self.reading, self.sorts, self.run = question, reading, sorts, run
        self.parts = list(reading.root.walk())

    def compiled(self, chosen: dict[Part, int]) -> Compiled:
        return compile_reading(self.reading, self.question, self.sorts, chosen)

    def words(self, start: int, end: int) -> str:
        return self.question.words(start, end)

    def outcome(self, compiled: Compiled) -> Outcome:
        """Raises `Refused`."""
        chosen: dict[Part, int] = {}
        for part in self.parts:
            if len(part.things) > 1 and not self.means_all(part):
                chosen[part] = self.only_namesake(part, chosen)
            elif part.things and not self.premise_holds(part, compiled):
                raise self.false_premise(part)
        compiled = self.compiled(chosen) if chosen else compiled
        for program, reason in compiled.presumed:
            if not (result := self.run(program)).answers:
                if reason is Reason.FALSE_PREMISE and self.run(compiled.program).answers:
                    raise Refused(reason, "By the facts, it is the other way round.")
                if reason in UNMET:
                    raise Refused(reason, UNMET[reason])
                return Outcome(program, result)
        result = self.run(compiled.program)
        if not result.answers:
            return Outcome(compiled.program, result, reading=self.reading)
        if result.answers in (["0"], ["no"]) and not result.values.kind.is_term:
            self.could_have_been_otherwise()
        unchecked = [word for part in self.parts for word in self.unchecked(part, compiled, result)]
        unchecked += [self.words(mark.start, mark.end) for mark in compiled.unchecked] + self.question.unchecked
        return Outcome(compiled.program, result, list(dict.fromkeys(unchecked)), self.reading, self.lessons(compiled))

    def lessons(self, compiled: Compiled) -> list[Lesson]:
        """Those whose words were not read as part of some other name."""
        names = [range(mark.start, mark.end) for mark in compiled.spent if mark.tag == "name"]
        inside = (
            (lesson, [name for name in names if span.start in name and (name != span or lesson.kind != "name")])
            for span, lesson in self.question.lessons
        )
        return list({lesson.number: lesson for lesson, others in inside if not others}.values())

    def means_all(self, part: Part) -> bool:
        """Cities called Paris; shops that have a Club Sandwich."""
        table = self.sorts.view.table_of(part.things[0])
        any_one = part.phrase.word("a") and table and not self.sorts.classes.is_of_kind(table, "agent")
        return bool(part.phrase.word("called") or any_one)

    def premise_holds(self, part: Part, compiled: Compiled) -> bool:
        """Ada of Sales must be in Sales. At the root it is what the question asks."""
        node = compiled.sets.get(part)
        asked = part is self.reading.root and not self.reading.whether
        return node is None or node.op == "thing" or asked or bool(self.run(node).answers)

    def false_premise(self, part: Part) -> Refused:
        name = part.phrase.name
        assert name
        return Refused(
            Reason.FALSE_PREMISE,
            f"The facts do not bear out what the question says of {self.words(name.start, name.end)}.",
        )

    def only_namesake(self, part: Part, chosen: dict[Part, int]) -> int:
        each = ((term, self.compiled(chosen | {part: term})) for term in part.things[:MOST_NAMESAKES])
        holding = ((term, compiled.program) for term, compiled in each if self.premise_holds(part, compiled))
        too_many = len(part.things) > MOST_NAMESAKES
        fitting = dict(islice(holding, MOST_CANDIDATES if too_many else None))
        if not (fitting or too_many):
            raise self.false_premise(part)
        if len(fitting) > 1 or too_many:
            assert part.phrase.name
            raise Namesakes(self.words(part.phrase.name.start, part.phrase.name.end), fitting)
        return next(iter(fitting))

    def could_have_been_otherwise(self) -> None:
        """ "No" and "none" are said only of a reading that could have come out otherwise."""
        root = self.reading.root
        unsaid = root.phrase.word("how_many") and root.phrase.nouns and not any(noun.end for noun in root.phrase.nouns)
        guessed = unsaid and any(self.is_rare_likeness(branch.part) for branch in root.branches)
        if guessed or not all(fitting.is_sure(part, self.sorts) for part in self.parts):
            raise Refused(Reason.NO_SUCH_FACT, "The facts say nothing of that sort about such things.")

    def is_rare_likeness(self, part: Part) -> bool:
        """Some cell among many says TERMINAL. That does not make the column one that counts terminals."""
        name = part.phrase.name
        alike = name and part.things and name.value.things[part.things[0]] >= Closeness.SYNONYM
        columns = (self.sorts.view.relations[name] for name, _ in filter(self.sorts.is_text_column, part.roles))
        return bool(alike) and any(len(set(each.sample(True, SAMPLE).tolist())) > SAMPLE // 8 for each in columns)

    def unchecked(self, part: Part, compiled: Compiled, result: Result) -> list[str]:
        uses, marks = describing.open_words(part, self.sorts)
        selective = [use.noun for use in uses if use.narrow] + [mark for mark in marks if mark.tag == "vague"]
        doubtful = [use for use in uses if self.sorts.view.types or not self.is_usual(use, part)]
        if not part.things and (selective or doubtful):
            node = compiled.sets.get(part)
            found = None if node is None else result if node == compiled.program else self.run(node)
            if selective and (found is None or len(found.answers) > 1):
                words = self.words(selective[0].start, selective[0].end)
                raise Refused(
                    Reason.UNEXPLAINED_WORDS,
                    f"Several things fit, and the facts cannot tell which of them are '{words}'.",
                )
            if found and found.values.kind is Kind.THING:
                uses = [use for use in uses if use not in doubtful or not self.is_confirmed(use, found)]
        return [self.words(mark.start, mark.end) for mark in (*(use.noun for use in uses), *marks)]

    def is_usual(self, use: Use, part: Part) -> bool:
        return any(self.sorts.usually(role, kind) for role in part.roles for kind in use.kinds)

    def is_confirmed(self, use: Use, found: Result) -> bool:
        things = found.values.data[:MOST_CHECKED].tolist()
        fits = [fitting.thing_use_fit(term, use, self.sorts) for term in things]
        if Fit.NO in fits:
            name, words = found.answers[fits.index(Fit.NO)], self.words(use.noun.start, use.noun.end)
            raise Refused(Reason.TYPE_MISMATCH, f"The facts lead to {name}, and do not describe that as '{words}'.")
        return Fit.OPEN not in fits and len(things) == len(found.answers) and not use.narrow
