"""What the asker may have meant. Each guess supposes something of the question's words, and reads it again."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, product

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Target, Trust
from veridic.language import sentences
from veridic.language.marks import Mark, Name, Question, Sense
from veridic.language.names import Closeness
from veridic.language.sorts import Fit
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.effort import CUTTING, SUGGESTING, WORD, Effort
from veridic.reasoning.reader import Reader
from veridic.reasoning.readings import Reading
from veridic.reasoning.refusing.likeness import Likeness
from veridic.reasoning.replies import Guess
from veridic.reasoning.teaching import targets
from veridic.vm.refusals import Refused
from veridic.vm.syntax import Node

Span = tuple[int, int]
MOST_CHOICES = 12
MOST_SPANS, MOST_RELATIONS = 3, 3
NEVER_DROPPED = ("not", "no", "without", "except", "compare", "compare_time", "superlative", "most", "quantity", "or")
CLOSE = 0.5


class Supposition(Struct, frozen=True):
    marks: list[Mark]
    doubt: float
    lasting: bool = True
    """It is about the words, and not only about this question."""


class Suggester:
    def __init__(
        self, question: Question, reader: Reader, likeness: Callable[[], Likeness], whole: Effort | None = None
    ) -> None:
        self.question, self.reader, self.likeness = question, reader, likeness
        self.lexicon, self.view = reader.lexicon, reader.lexicon.view
        self.whole, self.effort = whole, Effort(SUGGESTING, whole)

    def as_names(self, span: Span, things: list[int]) -> Iterator[Guess]:
        for term in things:
            name = Mark("name", *span, Name({term: Closeness.EXACT}, False, False))
            yield from islice(self.reread([Supposition([name], 0)]), 1)

    def as_wordings(self, spans: list[Span], meant: Sequence[str] = ()) -> Iterator[Guess]:
        """Each unknown stretch as a relation that it is like or is `meant` for, as the rows, or as nothing."""
        choices = product(*(self.suppositions(span, meant) for span in spans)) if 0 < len(spans) <= MOST_SPANS else ()
        for chosen in sorted(choices, key=lambda each: sum(one.doubt for one in each))[:MOST_CHOICES]:
            yield from self.reread(list(chosen))

    def with_less(self, unknown: list[Span]) -> Iterator[Guess]:
        """Without a clause, or a word, that may be beside the point."""
        passed = [Supposition([Mark("filler", *span)], 0, lasting=False) for span in unknown]
        for start, end in chain(self.asides(), self.spare_words()):
            rest = [each for each in passed if not (start < each.marks[0].end and each.marks[0].start < end)]
            if len(rest) == len(passed) or end - start > 1:
                yield from self.reread([*rest, Supposition([Mark("filler", start, end)], 0, lasting=False)])

    def without(self, span: Span) -> Iterator[Guess]:
        return self.reread([Supposition([Mark("filler", *span)], 0, lasting=False)])

    def asides(self) -> Iterator[Span]:
        size = len(self.question.tokens)
        for at in (at for at in range(1, size) if set(self.question.tokens[at].gap) & set(",:;?.(")):
            yield (at, size) if 2 * at >= size else (0, at)

    def spare_words(self) -> list[Span]:
        """Those that name least come first."""
        question = self.question
        kept = [*question.all(*NEVER_DROPPED), *(mark for mark in question.all("name") if not mark.value.plain)]
        kept += [mark for mark in question.all("adjective") if mark.value.form]
        fixed = {at for mark in kept for at in range(mark.start, mark.end)} | question.function_words

        def weight(at: int) -> tuple[bool, bool]:
            senses = [mark.value for tag in ("noun", "column") for mark in question.marks[at].get(tag, ())]
            asking = not question.marks[at].keys().isdisjoint(("wh", "how", "aggregate", "how_many"))
            return asking or any(each.names_relation for each in senses), any(each.classes for each in senses)

        return [(at, at + 1) for at in sorted(set(range(len(question.tokens))) - fixed, key=weight)]

    def as_relation(self, span: Span, relation: str) -> Iterator[Guess]:
        return self.reread([Supposition(list(self.borrowed(span, relation, self.form(span))), 0)])

    def form(self, span: Span) -> str:
        word, bases = self.question.tokens[span[1] - 1].word, self.lexicon.language.bases
        return next((form for form in ("past", "ing", "plural", "superlative", "comparative") if bases(word, form)), "")

    def may_select(self, span: Span) -> bool:
        """A word before a noun, or after "are", may pick some things out. To pass over it once is no rule."""
        nouns = [noun.value for noun in self.question.marks[span[1]].get("noun", ()) if not noun.value.unknown]
        before_noun = bool(nouns) and self.form(span) != "plural"
        return before_noun or any(mark.tag in ("be", "not") for mark in self.question.ending(span[0]))

    def suppositions(self, span: Span, meant: Sequence[str] = ()) -> list[Supposition]:
        form, near = self.form(span), dict.fromkeys(meant, 1.0) or self.likeness().of(self.question.words(*span))
        own = {name for mark in self.question.all("name") for name, _ in self.lexicon.bearers(mark.value.things).roles}
        ranked = sorted(
            {*near, *own}, key=lambda name: (-near.get(name, 0) - CLOSE * (name in own and not self.view.tables), name)
        )
        relations = (
            Supposition(list(self.borrowed(span, name, form)), 1 - near.get(name, 0))
            for name in ranked[:MOST_RELATIONS]
        )
        nominal = any(
            mark.tag in ("the", "a", "how_many", "which", "most", "name", "prep")
            for mark in self.question.ending(span[0])
        )
        selects = self.may_select(span)
        tables = sorted((each for each in self.view.tables.values() if not each.implied), key=lambda each: -each.size)
        rows = (
            Supposition(
                [Mark("noun", *span, Sense(form="plural" * (form == "plural"), classes=(table.name,)))],
                CLOSE + at / 10,
                lasting=not selects,
            )
            for at, table in enumerate(tables[:MOST_RELATIONS] if form in ("", "plural") else ())
        )
        return [*relations, *rows, Supposition([Mark("filler", *span)], CLOSE + nominal / 4 - 0.1, lasting=not selects)]

    def borrowed(self, span: Span, relation: str, form: str) -> Iterator[Mark]:
        """The senses that the relation's own wordings have."""
        entries = {
            (e.form.frame, e.form.slots, e.path): e
            for e in sorted(self.lexicon.entries_for(relation), key=lambda e: -e.rank)
            if not (e.only or e.measured or e.kind or e.form.frame == "header")
        }
        nouns, verbs = (tuple(e for e in entries.values() if e.form.frame == frame) for frame in ("noun", "verb"))
        yield Mark("noun", *span, Sense(nouns, "plural" * (form == "plural")))
        yield Mark(
            "verb", *span, Sense(verbs, form, slots=frozenset(slot for each in verbs for slot in each.form.slots))
        )
        if cells := tuple(filter(self.lexicon.columns.words_a_cell, nouns)):
            yield Mark("column", *span, Sense(cells, form))

    def reread(self, supposed: list[Supposition]) -> Iterator[Guess]:
        try:
            self.effort.spend(CUTTING + WORD * len(self.question.tokens))
            verdicts = self.reader.read(
                self.question.supposing([mark for each in supposed for mark in each.marks]), self.effort, plainly=True
            )
        except Refused:
            return
        for verdict in verdicts:
            if isinstance(verdict.judged, Compiled):
                made = [(each, self.lesson(each.marks, verdict.reading)) for each in supposed]
                lessons = tuple(lesson for each, lesson in made if lesson and each.lasting)
                yield Guess(verdict.judged.program, lessons, tuple(self.told(*each) for each in made))

    def told(self, supposition: Supposition, lesson: Lesson | None) -> str:
        """In words, for whoever is to choose."""
        first, patterns = supposition.marks[0], sentences.patterns(self.question.language)["suggestions"]
        key = "guessing" if not lesson else "ignoring" if lesson.kind == "filler" else "taking"
        return str(patterns[key].format(self.question.words(first.start, first.end), lesson and lesson.meaning))

    def lesson(self, marks: list[Mark], reading: Reading) -> Lesson | None:
        """What the reading made of the words."""
        first = marks[0]
        lesson = Lesson(
            "filler", self.question.words(first.start, first.end), "nothing", Trust.CORRECTION, source="choice"
        )
        if first.tag == "filler":
            return lesson
        if first.tag == "name":
            (term,) = first.value.things
            return replace(
                lesson, kind="name", meaning=self.view.name(term), targets=targets.of_things([term], self.view)
            )
        if first.value.classes:
            rows = Target("class", first.value.classes[0], inflection=first.value.form)
            return replace(lesson, kind="wording", meaning=rows.key, targets=(rows,))
        cites = [
            cite
            for part in reading.root.walk()
            for branch in part.branches
            for step in branch.steps
            for cite in step.cites
        ]
        found = tuple(
            dict.fromkeys(
                targets.of_entry(entry, self.view, targets.inflection_of(mark))
                for mark, entry in cites
                if mark in marks
            )
        )
        if not found:
            return None
        meaning = next(
            " ".join(self.lexicon.meanings[entry.path[0][0]].label.words) for mark, entry in cites if mark in marks
        )
        return replace(lesson, kind="wording", meaning=meaning, targets=found)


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
