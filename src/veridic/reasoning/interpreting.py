"""Questions in other languages: glossed into English for the pipeline, and answered in the language of the asker."""

import re
from collections import OrderedDict
from collections.abc import Callable
from datetime import date
from functools import cache
from itertools import groupby, islice
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.glossing.glossary import cues, glossary
from veridic.language.glossing.pieces import NAME, UNKNOWN, UNREAD
from veridic.language.glossing.questions import Glossed, Glosser
from veridic.language.glossing.retelling import Retelling
from veridic.language.marks import Question
from veridic.reasoning.effort import Effort
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply, Suggestion
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Reason
from veridic.vm.verifier import verify

if TYPE_CHECKING:
    from veridic.models.guarding import Guarded
    from veridic.reasoning.talking import Talker

WORD = re.compile(r"[^\W\d_]+")
BLAMED = re.compile(r"(?<!\w)'(.+?)'(?!\w)")
MOST_GLOSSES, MOST_WORDS = 24, 80
KEPT_REPLIES, LARGEST_KEPT = 2048, 8000
WORDLESS = (Reason.UNEXPLAINED_WORDS, Reason.UNKNOWN_RELATION, Reason.UNKNOWN_ENTITY, Reason.NOT_A_QUESTION)
"""The pipeline made nothing of the words."""
MISREAD = (*WORDLESS, Reason.TYPE_MISMATCH)
EMPTY = (Reason.NO_SUCH_FACT, Reason.FALSE_PREMISE)
DRAFTABLE = (Reason.UNEXPLAINED_WORDS, Reason.UNKNOWN_RELATION, Reason.TYPE_MISMATCH, Reason.AMBIGUOUS_READING)
RECONSIDERED = (*DRAFTABLE, Reason.NO_SUCH_FACT, Reason.UNKNOWN_ENTITY)


class Seats(Struct, frozen=True):
    """Each model is looked for only when it is wanted."""

    emitter: Callable[[], "Guarded | None"]
    talker: Callable[[], "Talker | None"] = lambda: None
    solver: Callable[[], "Guarded | None"] = lambda: None


class Interpreter:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.glosser = cache(lambda code: Glosser(glossary(code), pipeline.reader.marker))
        self.retelling = cache(lambda code: Retelling(pipeline.sorts, glossary(code)))
        self.recent: OrderedDict[tuple[str, Manifest, date], Reply] = OrderedDict()

    def ask_again(self, text: str, manifest: Manifest) -> Reply:
        """On one view and brain, and on one day, the same words always get the same reply. Small ones are kept."""
        reply = self.recent.pop(key := (text, manifest, date.today()), None) or self.ask(text, manifest)
        if len(text) + sum(map(len, reply.answers)) + sum(len(each.object) for each in reply.facts) <= LARGEST_KEPT:
            self.recent[key] = reply
            if len(self.recent) > KEPT_REPLIES:
                self.recent.popitem(last=False)
        return reply

    def ask(self, text: str, manifest: Manifest, explain: bool = False, suggesting: bool = True) -> Reply:
        """A glossary is loaded only for a question that has one of its cues, or that English cannot read."""
        cued = self.cued(text)
        if reply := self.interpreted(text, cued, manifest, explain):
            return reply
        reply = self.pipeline.ask(text, manifest, explain, suggesting)
        others = [code for code in cues() if code not in cued and reply.reason in WORDLESS and WORD.search(text)]
        if foreign := self.interpreted(text, others, manifest, explain):
            return foreign
        if suggesting and (own := self.pipeline.brain.emitter) and reply.reason in RECONSIDERED:
            from veridic.reasoning.emitting.own import reconsidered

            return reconsidered(reply, self.pipeline, manifest, own.longest)
        return reply

    def cued(self, text: str) -> list[str]:
        words = WORD.findall(text.lower()) if len(text) <= LONGEST_QUESTION else []
        return [code for code, own in cues().items() if not own.isdisjoint(words)]

    def marked(self, text: str) -> Question:
        """The question with its marks or, where it is in another language, its first gloss with them."""
        cued = (self.glosser(code).gloss(text) for code in self.cued(text))
        glosses = (gloss for each in cued if each.is_foreign for _, gloss in each.glosses())
        return self.pipeline.reader.marker.mark(next(glosses, text))

    def seated(self, reply: Reply, manifest: Manifest, seats: Seats) -> Reply:
        """The reply once the models have had their turns. They take part only in English."""
        if reply.reason is Reason.NO_AGREEMENT:
            from veridic.reasoning.problems.solving import solved

            if not self.hearing(reply.question or "", self.cued(reply.question or ""), manifest, False):
                return solved(reply, self.pipeline, manifest, seats.solver())
        emitter = seats.emitter() if reply.reason in DRAFTABLE else None
        talker = seats.talker() if reply.answers or emitter else None
        if not (emitter or talker) or self.hearing(reply.question or "", list(cues()), manifest, False):
            return reply
        if emitter:
            from veridic.reasoning.emitting.emitter import emitted

            reply = emitted(reply, self.pipeline, manifest, emitter)
        return talker.worded(reply, self.pipeline, manifest) if talker and reply.answers else reply

    def interpreted(self, text: str, codes: list[str], manifest: Manifest, explain: bool) -> Reply | None:
        hearing = self.hearing(text, codes, manifest, explain)
        if not hearing:
            return None
        reply = hearing.reply()
        if reply.reason and (confirmed := self.pipeline.confirmed(text, manifest)):
            reply = hearing.answered(confirmed)
        return replace(reply, question=text)

    def retold(self, reply: Reply, manifest: Manifest) -> Reply:
        """An answer, in the language of its question."""
        hearing = reply.answers and reply.question and self.hearing(reply.question, list(cues()), manifest, False)
        return hearing.answered(reply) if hearing else reply

    def hearing(self, text: str, codes: list[str], manifest: Manifest, explain: bool) -> "Hearing | None":
        for code in codes:
            if (glossed := self.glosser(code).gloss(text)).is_foreign:
                return Hearing(self.pipeline, glossed, self.retelling(code), manifest, explain)
        return None


class Hearing:
    """One question in another language."""

    def __init__(
        self, pipeline: Pipeline, glossed: Glossed, retelling: Retelling, manifest: Manifest, explain: bool
    ) -> None:
        self.pipeline, self.glossed, self.retelling = pipeline, glossed, retelling
        self.manifest, self.explain = manifest, explain

    def reply(self) -> Reply:
        """As with readings, only glosses that tie count, and an empty one never falls through to a worse."""
        if self.glossed.is_order():
            return self.refusal(Reason.NOT_A_QUESTION)
        if unknown := self.glossed.having(UNKNOWN, UNREAD):
            return self.refusal(Reason.UNEXPLAINED_WORDS, unknown)
        if len(self.glossed.pieces) > MOST_WORDS:
            return self.refusal(Reason.OVER_BUDGET)
        first, effort = None, Effort()
        for _, tied in groupby(islice(self.glossed.glosses(), MOST_GLOSSES), lambda gloss: gloss[0]):
            replies = [self.pipeline.ask(text, self.manifest, self.explain, False, effort) for _, text in tied]
            if read := [reply for reply in replies if reply.reason not in MISREAD]:
                return self.settled(read)
            first = first or replies[0]
        return self.refused(first) if first else self.refusal(Reason.UNEXPLAINED_WORDS)

    def settled(self, replies: list[Reply]) -> Reply:
        spoken = [reply for reply in replies if reply.answers]
        grave = [reply for reply in replies if reply.reason and reply.reason not in EMPTY]
        if grave or not spoken:
            return self.refused((grave or replies)[0])
        if len({frozenset(reply.answers) for reply in spoken}) == 1:
            return self.answered(spoken[0])
        offered = [self.suggestion(program) for program in dict.fromkeys(reply.program or "" for reply in spoken)]
        return replace(self.refusal(Reason.AMBIGUOUS_READING), suggestions=offered)

    def answered(self, reply: Reply) -> Reply:
        program = parse(reply.program or "")
        reading = self.retelling.reading(program, several=len(reply.answers) > 1)
        answer_type = verify(program, self.pipeline.view, self.manifest).type
        unchecked = [" ".join(self.glossed.sources(words)) or words for words in reply.unchecked]
        text = self.retelling.telling(program, reading, reply.answers, answer_type)
        return replace(reply, text=text, reading=reading, unchecked=unchecked)

    def refused(self, reply: Reply) -> Reply:
        """It blames the words that were typed for those that the English refusal quotes, or else the names."""
        reply = self.pipeline.ask(reply.question or "", self.manifest, self.explain)  # this time with suggestions
        assert reply.reason
        blamed = [" ".join(self.glossed.sources(words)) for words in BLAMED.findall(reply.text)]
        if reply.reason not in MISREAD and not any(blamed):
            blamed = self.glossed.having(NAME)
        text = self.retelling.refusal(reply.reason, list(filter(None, blamed)))
        programs = [parse(each.program) for each in reply.suggestions]
        names = self.retelling.namesakes(programs) if reply.reason is Reason.AMBIGUOUS_ENTITY else {}
        offered = [
            replace(each, reading=self.retelling.supposing(self.retelling.reading(program, names), self.supposed(each)))
            for each, program in zip(reply.suggestions, programs, strict=True)
        ]
        return replace(reply, text=text, suggestions=offered)

    def supposed(self, suggestion: Suggestion) -> list[str]:
        """The typed words that the English suggestion passes over, or takes for something else."""
        note = suggestion.reading.removeprefix(self.pipeline.phrasing.words(parse(suggestion.program)))
        typed = (" ".join(self.glossed.sources(words)) or words for words in BLAMED.findall(note))
        return [self.retelling.say("supposed", self.retelling.say("quoted", words)) for words in typed]

    def suggestion(self, program: str) -> Suggestion:
        return Suggestion(self.retelling.reading(parse(program)), program)

    def refusal(self, reason: Reason, words: list[str] | None = None) -> Reply:
        text = self.retelling.refusal(reason, words or ())
        snapshot, brain = self.pipeline.view.snapshot, self.pipeline.brain.id
        return Reply(status="refused", question=None, reason=reason, text=text, snapshot=snapshot, brain=brain)
