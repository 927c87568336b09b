"""From a plain sentence to its lessons. One that cannot be read is `BadInput`, with an example that would work."""

from collections.abc import Iterator

from veridic.errors import BadInput
from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.values import Kind
from veridic.language import sentences
from veridic.language.fragments import is_fragment
from veridic.reasoning import targets
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.manifest import Manifest
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.syntax import Node
from veridic.vm.verifier import verify

LONGEST_SENTENCE = 500
QUOTES = "\"'“”«» "


class Teacher:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.view, self.lexicon = pipeline, pipeline.view, pipeline.lexicon
        self.language, self.mark = pipeline.lexicon.language, pipeline.reader.marker.mark

    def lessons(self, sentence: str) -> list[Lesson]:
        if len(sentence) > LONGEST_SENTENCE:
            raise self.unread(f"The sentence has {len(sentence):,} characters, and the limit is {LONGEST_SENTENCE}.")
        sentence = sentences.without(sentence.strip(), "teaching", "opening", self.language)
        for form, parts in sentences.matching(sentence, "teaching", self.language):
            return list(self.read(form, **{name: self.bare(text) for name, text in parts.items()}))
        raise self.unread("That is not a sentence that `teach` can read.")

    def bare(self, text: str) -> str:
        """Without its quotation marks or its article, unless that is part of a name."""
        text = text.strip(QUOTES) if text[0] in QUOTES and text[-1] in QUOTES else text
        return text if self.view.thing(text) else sentences.without(text, "teaching", "lead", self.language)

    def read(self, form: str, new: str, old: str = "", other: str = "") -> Iterator[Lesson]:
        if form == "either" and self.meant_by(new) and not self.meant_by(old):
            new, old = old, new
        if form == "statement" and any(not mark.value.plain for mark in self.mark(new).all("name")):
            raise self.unread("That states a fact. To store one, add it in a file.")
        if form == "filler":
            if self.meant_by(new):
                raise self.unread(f"'{new}' names something in the facts, so it cannot be passed over.")
            yield Lesson("filler", self.wording(new), "nothing", Trust.DEFINITION)
        if old:
            yield self.positive(new, old, Trust.CORRECTION if other else Trust.DEFINITION, form)
        if other:
            yield Lesson("denial", self.wording(new), other, Trust.CORRECTION, self.known(other))

    def meant_by(self, text: str) -> tuple[Target, ...]:
        phrase = self.mark(text)
        return targets.of_phrase(phrase, self.pipeline.sorts) if phrase.tokens else ()

    def known(self, text: str) -> tuple[Target, ...]:
        if found := self.meant_by(text):
            return found
        raise self.unread(f"Nothing in the facts is called '{text}'.")

    def wording(self, text: str) -> str:
        if is_fragment(self.lexicon.taught.words(text), self.language):
            raise self.unread(f"'{text}' is a fragment, or a word of the grammar, so it cannot be given a meaning.")
        return text

    def positive(self, new: str, old: str, trust: Trust, form: str) -> Lesson:
        found, uses = self.meant_by(old), tuple(lesson.number for _, lesson in self.mark(old).lessons)
        self.check_not_circular(new, old, uses)
        if not found or any(each.program for _, each in self.mark(old).lessons):
            return self.definition(self.wording(new), old, trust, uses)
        if found[0].frame != "name":
            return Lesson("wording", self.wording(new), old, trust, found)
        if len(found) > 1:
            names = "; ".join(
                self.pipeline.phrasing.distinguished([self.view.thing(each.key)[0] for each in found[:5]]).values()
            )
            raise self.unread(f"More than one thing is called '{old}': {names}. Give its full name.")
        return Lesson("name", self.wording(new), old, Trust.ALIAS if form == "either" else trust, found)

    def check_not_circular(self, new: str, old: str, uses: tuple[int, ...]) -> None:
        taught, lessons = self.lexicon.taught, {each.number: each for each in self.view.lessons}
        words, body, behind = taught.words(new), taught.words(old), list(uses)
        for number in behind:
            behind += [each for each in lessons[number].uses if each in lessons and each not in behind]
        own = {words, *taught.uninflected(words, "plural")}
        parts = (body[at : at + len(words)] for at in range(len(body)))
        again = any(own & {part, *taught.uninflected(part, "plural")} for part in parts)
        if (again and (len(body) == len(words) or not self.meant_by(old))) or any(
            own & taught.wordings(lessons[each]) for each in behind
        ):
            raise self.unread(f"That is circular: it needs '{new}' to say what '{new}' means.", " " in old)

    def definition(self, new: str, body: str, trust: Trust, uses: tuple[int, ...]) -> Lesson:
        outcome, program = self.picked_out_by(body)
        of = verify(program, self.view, Manifest()).type
        if not of.kind.is_term or of.columns or not outcome.reading:
            raise self.unread(f"'{body}' works something out, and a definition must pick some things out.", True)
        nouns = [mark for mark in outcome.reading.root.phrase.nouns if mark.end]
        inflection = "plural" * any(mark.value.form == "plural" for mark in nouns)
        heads = (
            [Target("class", of.table, inflection=inflection)] if of.table else list(targets.of_marks(nouns, self.view))
        )
        anything = [Target("kind", "thing")] * (not heads and of.kind is Kind.THING)
        meaning = self.pipeline.phrasing.words(program, several=True)
        return Lesson("definition", new, meaning, trust, tuple(dict.fromkeys(heads + anything)), show(program), uses)

    def picked_out_by(self, body: str) -> tuple[Outcome, Node]:
        """Counted first, since rows without names can be counted though they cannot be listed."""
        try:
            outcome = self.pipeline.outcome(sentences.patterns(self.language)["teaching"]["counting"].format(body))
            if outcome.program.op == "count":
                return outcome, outcome.program.args[0]
        except Refused:
            pass
        try:
            outcome = self.pipeline.outcome(body)
        except Refused as refused:
            raise self.unread(f"'{body}' cannot be read. {refused.text}", " " in body) from None
        return outcome, outcome.program

    def unread(self, cause: str, defining: bool = False) -> BadInput:
        """With an example in the store's own words."""
        examples = sentences.patterns(self.language)["teaching"]["examples"]
        relations = (each for each in self.view.relations.values() if each not in self.view.naming)
        for relation in (each for each in relations if not (each.owner and self.lexicon.columns.identifies(each.name))):
            noun = self.pipeline.phrasing.noun(relation.name, False)
            if noun and self.meant_by(noun) and not (defining and relation.kind is not Kind.NUMBER):
                owner = self.lexicon.classes.own_nouns(relation.owner)[-1] if relation.owner else ("thing",)
                example = examples[defining].format(noun=noun, thing=" ".join(owner))
                return BadInput(f'{cause} Nothing was stored. This would work: veridic teach "{example}"')
        return self.unread(cause) if defining else BadInput(f"{cause} Nothing was stored. Add some facts first.")
