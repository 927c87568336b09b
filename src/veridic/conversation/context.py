"""What a follow-up has to go on: the question before it, its answer, and the reader's word on each whole question."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec import Struct

from veridic.conversation.turns import Focus, State
from veridic.facts.view import View
from veridic.language.marks import Mark, Question
from veridic.language.names import near_names
from veridic.language.tokens import normal
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.reasoning.requests import Request
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result
from veridic.vm.syntax import Node

MOST_NEAR = 8
MOST_WORDS, MOST_CHARACTERS = 50, 400
UNDERSTOOD = (None, Reason.NO_SUCH_FACT, Reason.AMBIGUOUS_ENTITY, Reason.CONFLICTING_FACTS)
UNFETCHED = (Reason.UNKNOWN_RELATION, Reason.UNEXPLAINED_WORDS, Reason.FALSE_PREMISE)
"""Of a fetched thing, only what was asked before is in view. Its source may have the rest."""


class Whole(Struct, frozen=True):
    """A question with nothing left to the context."""

    text: str
    program: str = ""
    """Given where the words alone would not tell which of several namesakes is meant."""
    reading: Node | None = None
    sure: bool = True
    """An unsure question is offered to the user before it is answered."""


class Context:
    def __init__(self, state: State, pipeline: Pipeline, manifest: Manifest) -> None:
        self.state, self.pipeline, self.manifest, self.view = state, pipeline, manifest, pipeline.view
        self.focus = state.focus or Focus("", "", None)
        self.mark = lru_cache(pipeline.reader.marker.mark)
        self.read = lru_cache(self._read)

    @cached_property
    def before(self) -> Question:
        return self.mark(self.focus.question * is_short(self.focus.question))

    @cached_property
    def program(self) -> Node | None:
        return parse(self.focus.program) if self.focus.program else None

    def result(self, program: Node | None) -> Result | None:
        return Request(self.pipeline, self.manifest, None, False).yielded(program) if program else None

    def _read(self, text: str) -> tuple[Reply, Node | None]:
        """A trial reply, with its program even where that found nothing. It leaves no receipt, and is not spoken."""
        request = Request(self.pipeline, self.manifest, text, False, suggesting=False)
        reply = self.pipeline.planned(request) or self.pipeline.read(request)
        return reply, parse(reply.program) if reply.program else next(iter(request.programs), None)

    def answers(self, text: str) -> list[str]:
        return self.read(text)[0].answers

    def understood(self, text: str, meant: Iterable[Node] = ()) -> Whole | None:
        """None unless the reader can read it, and as being about the things that were `meant`, not their namesakes."""
        (reply, program), wanted = self.read(text), set(meant)
        if reply.reason not in UNDERSTOOD:
            return Whole(text) if self.manifest.fetched and reply.reason in UNFETCHED else None
        if reply.reason is Reason.AMBIGUOUS_ENTITY:
            offered = (parse(each.program) for each in reply.suggestions)
            own = [each for each in offered if wanted and wanted <= set(each.walk())]
            return Whole(text, show(own[0]), own[0]) if len(own) == 1 else Whole(text)
        if program and program.op != "facts" and not wanted <= set(program.walk()):
            return None
        return Whole(text, reading=program)

    def things_in(self, program: Node) -> list[int]:
        try:
            return [term for node in program.walk() if node.op == "thing" for term in self.view.thing(node.word)]
        except Refused:
            return []


def is_short(text: str) -> bool:
    """Only such a turn is read in several ways. A longer one is a question that stands alone, and is read once."""
    return len(text) <= MOST_CHARACTERS and len(text.split()) <= MOST_WORDS


def full_names(part: str, view: View) -> list[str]:
    """The stored names that have these very words in them."""
    names = map(view.name, near_names(part, view, MOST_NEAR))
    return list(dict.fromkeys(each for each in names if has_words(each, part)))


def has_words(text: str, part: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text, re.IGNORECASE))


def distinct(wholes: Iterable[Whole | None]) -> list[Whole]:
    """The first of each reading."""
    first: dict[object, Whole] = {}
    for whole in filter(None, wholes):
        first.setdefault(whole.reading or whole.text, whole)
    return list(first.values())


def has(question: Question, at: int, *tags: str) -> bool:
    """Whether a mark of one of these tags starts here."""
    return not question.marks[at].keys().isdisjoint(tags)


def names_in(question: Question) -> list[Mark]:
    """The outermost names, leaving out any that may be ordinary words."""
    return outermost([mark for mark in question.all("name") if not mark.value.plain])


def outermost(marks: list[Mark]) -> list[Mark]:
    spans = {(mark.start, mark.end) for mark in marks}
    return [a for a in marks if not any(s <= a.start and a.end <= e and (s, e) != (a.start, a.end) for s, e in spans)]


def replaced(question: Question, start: int, end: int, text: str) -> str:
    return question.text[: question.tokens[start].start] + normal(text) + question.text[question.tokens[end - 1].end :]
