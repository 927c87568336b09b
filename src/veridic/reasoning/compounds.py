"""Two questions in one. The second may speak of the first one's answer or of its topic, and their programs compose."""

from collections.abc import Callable, Iterator

from veridic.facts.values import Kind
from veridic.language import sentences
from veridic.language.grammar_words import listed
from veridic.language.marks import Mark, Name, Question
from veridic.language.names import Closeness
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.outcomes import Outcome
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import BINDERS, IT, Node, thing

Understand = Callable[[Question], Outcome]
APART = "Those two questions cannot be joined. Ask them one at a time."


def answering_all(question: Question, outcome: Outcome) -> Outcome:
    """Raises `Refused` where two questions were asked, and were read as one."""
    forms = (form for form, _ in sentences.matching(question.text, "compounds", question.language))
    if not outcome.result.type.columns and "two" in forms:
        raise Refused(Reason.UNEXPLAINED_WORDS, APART)
    return outcome


def compounds(
    question: Question, mark: Callable[[str], Question], understand: Understand, sorts: Sorts
) -> Iterator[tuple[Node, list[Outcome]]]:
    """Each way to read it as two, with what each part came to. Its answer is a row of both."""
    for _, parts in sentences.matching(question.text, "compounds", question.language):
        try:
            first = understand(mark(parts["first"] + parts.get("shared", "")))
        except Refused:
            continue
        if first.result.answers and not first.result.type.columns:
            for program, both in Sequel(first, mark(parts["second"]), understand, sorts).programs():
                if "shared" not in parts or are_of_one_thing(both):
                    yield program, both
            return


def are_of_one_thing(outcomes: list[Outcome]) -> bool:
    """Each is one hop from it, so that no word of the one could bear on the other."""
    sources = {each.program.args[0] if each.program.op == "hop" else IT for each in outcomes}
    return len(sources) == 1 and sources.pop().op == "thing"


class Sequel:
    def __init__(self, first: Outcome, second: Question, understand: Understand, sorts: Sorts) -> None:
        self.first, self.second, self.understand, self.sorts, self.view = first, second, understand, sorts, sorts.view

    def programs(self) -> Iterator[tuple[Node, list[Outcome]]]:
        first, pronouns = self.first, self.second.all("it", "its")
        names = (mark.value for mark in self.second.all("name"))
        own_topic = any(not (name.plain or name.classifies) for name in names)
        nothing_to_lean_on = first.program.op == "count" and first.program.args[0].op == "all"
        supposed: list[tuple[Question, Node | None]] = [(self.second, None)] * (own_topic or nothing_to_lean_on)
        if pronouns:
            supposed = [
                (self.naming(pronouns[0], term), bound)
                for term, bound in self.antecedents()
                if self.may_stand_for(pronouns[0], term)
            ]
        for question, bound in supposed:
            try:
                second = self.understand(question)
            except Refused:
                continue
            if second.result.answers and not second.result.type.columns and self.pairs_up(second, bound):
                cell = second.program if bound is None else in_place_of(second.program, bound)
                yield first.program.then("rows", IT, cell), [first, second]

    def pairs_up(self, second: Outcome, bound: Node | None) -> bool:
        """Rows of two unrelated lists would pair answers that have nothing to do with each other."""
        if bound is None:
            return 1 in (len(self.first.result.answers), len(second.result.answers))
        return bound in second.program.walk()

    def antecedents(self) -> Iterator[tuple[int, Node | None]]:
        """One of the answers, which then stands for each of them; and each thing that the first question names."""
        values = self.first.result.values
        if values.kind is Kind.THING:
            yield int(values.data[0]), thing(self.view.key(int(values.data[0])))
        for node in dict.fromkeys(node for node in self.first.program.walk() if node.op == "thing"):
            yield self.view.thing(node.word)[0], None

    def may_stand_for(self, pronoun: Mark, term: int) -> bool:
        word, patterns = self.second.tokens[pronoun.start].word, sentences.patterns(self.second.language)["compounds"]
        fit = self.sorts.thing_of_kind(term, "person")
        return fit is not (
            Fit.NO if word in listed(patterns["people"]) else Fit.YES if word in listed(patterns["things"]) else None
        )

    def naming(self, pronoun: Mark, term: int) -> Question:
        return self.second.supposing(
            [Mark("name", pronoun.start, pronoun.end, Name({term: Closeness.EXACT}, False, False))]
        )


def in_place_of(program: Node, answer: Node) -> Node:
    """Raises `Refused` where the answer is used inside an operation that has an `it` of its own."""
    if any(answer in argument.walk() for node in program.walk() if node.op in BINDERS for argument in node.args[1:]):
        raise Refused(Reason.UNEXPLAINED_WORDS, APART)
    return program.with_node(answer, IT)
