"""From a plain sentence to its lessons. One that cannot be read is `BadInput`, with an example that would work."""

import unicodedata
from collections.abc import Iterator

from veridic.errors import BadInput
from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.values import Kind
from veridic.language import sentences
from veridic.language.fragments import is_fragment
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.teaching import defining, phrasal, targets
from veridic.vm.manifest import Manifest
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.verifier import verify

LONGEST_SENTENCE = 500
MOST_NAMED = 5
BOTH_WAYS = ("alias", "either")
QUOTES = "\"'“”«» "


class Teacher:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.view, self.lexicon = pipeline, pipeline.view, pipeline.lexicon
        self.language, self.mark = pipeline.lexicon.language, pipeline.reader.marker.mark

    def lessons(self, sentence: str) -> list[Lesson]:
        if len(sentence) > LONGEST_SENTENCE:
            raise self.unread(f"The sentence has {len(sentence):,} characters, and the limit is {LONGEST_SENTENCE}.")
        if any(unicodedata.category(each) == "Cc" and not each.isspace() for each in sentence):
            raise self.unread("The sentence has a control character in it.")
        sentence = sentences.without(sentence.strip(), "teaching", "opening", self.language)
        for form, parts in sentences.matching(sentences.restated(sentence, self.language), "teaching", self.language):
            if form == "statement" and self.is_about_a_name(parts["new"]):
                raise self.unread("That states a fact. To store one, add it in a file.")
            new, rest = parts.pop("new"), {name: self.bare(text) for name, text in parts.items()}
            wordings = sentences.items(new, self.language) if form == "synonyms" else [new]
            return [lesson for each in wordings for lesson in self.read(form, self.bare(each), **rest)]
        raise self.unread("That is not a sentence that `teach` can read.")

    def is_about_a_name(self, subject: str) -> bool:
        """ "A classic" is about a sort of thing, whatever else is called that."""
        phrase = self.mark(subject)
        names = [mark for mark in phrase.all("name") if not mark.value.plain]
        return any(not (mark.start and "a" in phrase.marks[0]) for mark in names)

    def bare(self, text: str) -> str:
        """Without its quotation marks or its article, unless that is part of a name."""
        text = text.strip(QUOTES) if text[0] in QUOTES and text[-1] in QUOTES else text
        return text if self.view.thing(text) else sentences.without(text, "teaching", "lead", self.language)

    def read(self, form: str, new: str, old: str = "", other: str = "") -> Iterator[Lesson]:
        if form in BOTH_WAYS and self.meant_by(new) and not self.is_understood(old):
            new, old = old, new
        if form == "filler":
            if self.meant_by(new):
                raise self.unread(f"'{new}' names something in the facts, so it cannot be passed over.")
            yield Lesson("filler", self.wording(new), "nothing", Trust.DEFINITION)
        if old:
            yield self.positive(new, old, Trust.CORRECTION if other else Trust.DEFINITION, form)
        if other:
            if self.lexicon.taught.words(new) == self.lexicon.taught.words(other):
                raise self.unread(f"'{new}' cannot be denied to mean itself.")
            yield Lesson("denial", self.wording(new), other, Trust.CORRECTION, self.as_said(new, self.known(other)))

    def meant_by(self, text: str) -> tuple[Target, ...]:
        phrase = self.mark(text)
        if not phrase.tokens:
            return ()
        return phrasal.of_phrase(phrase, self.lexicon) or targets.of_phrase(phrase, self.pipeline.sorts)

    def as_said(self, new: str, found: tuple[Target, ...]) -> tuple[Target, ...]:
        return phrasal.for_wording(self.lexicon.taught.words(new), found, self.language)

    def is_understood(self, text: str) -> bool:
        try:
            return bool(self.meant_by(text) or defining.picked_out_by(text, self.pipeline))
        except Refused:
            return False

    def known(self, text: str) -> tuple[Target, ...]:
        if found := self.meant_by(text):
            return found
        raise self.unread(f"Nothing in the facts is called '{text}'.")

    def wording(self, text: str) -> str:
        if is_fragment(self.lexicon.taught.words(text), self.language):
            raise self.unread(f"'{text}' is a fragment, or a word of the grammar, so it cannot be given a meaning.")
        return text

    def positive(self, new: str, old: str, trust: Trust, form: str) -> Lesson:
        """What `new` is to mean: a relation or a class, one thing, or the things that a definition picks out."""
        found, used = self.meant_by(old), [lesson for _, lesson in self.mark(old).lessons]
        uses = tuple(dict.fromkeys(each.number for each in used))
        if form == "alias" and not found:
            return Lesson("name", self.wording(new), old, Trust.ALIAS, self.things_described(old))
        self.check_not_circular(new, old, uses)
        if not found or any(each.program for each in used):
            return self.definition(self.wording(new), old, trust, uses, form == "statement")
        if found[0].frame != "name":
            return Lesson("wording", self.wording(new), old, trust, self.as_said(new, found))
        if len(found) > 1:
            things = [self.view.thing(each.key)[0] for each in found[:MOST_NAMED]]
            names = "; ".join(self.pipeline.phrasing.distinguished(things).values())
            advice = "Give its full name, or put the noun for its table before its name or its id."
            raise self.unread(f"More than one thing is called '{old}': {names}. {advice}")
        return Lesson("name", self.wording(new), old, Trust.ALIAS if form in BOTH_WAYS else trust, found)

    def things_described(self, text: str) -> tuple[Target, ...]:
        """Another name is for one thing."""
        things = defining.values(self.picked_out_by(text, False).program, self.pipeline).values
        if not things.kind.is_term or len(terms := set(things.data.tolist())) != 1:
            raise self.unread(f"'{text}' is not just one thing, so it cannot have another name.", True)
        return targets.of_things(terms, self.view)

    def check_not_circular(self, new: str, old: str, uses: tuple[int, ...]) -> None:
        taught, lessons = self.lexicon.taught, {each.number: each for each in self.pipeline.lessons}
        words, behind = taught.words(new), list(uses)
        for number in behind:
            behind += [each for each in lessons[number].uses if each in lessons and each not in behind]
        own = {words, *taught.uninflected(words, "plural")}

        def is_in(text: str) -> bool:
            body = taught.words(text)
            parts = (body[at : at + len(words)] for at in range(len(body)))
            return any(own & {part, *taught.uninflected(part, "plural")} for part in parts)

        direct = is_in(old) and (len(taught.words(old)) == len(words) or not self.meant_by(old))
        built_on = (lessons[each] for each in behind)
        if direct or any(own & taught.wordings(each) or (each.program and is_in(each.meaning)) for each in built_on):
            raise self.unread(f"That is circular: it needs '{new}' to say what '{new}' means.", " " in old)

    def definition(self, new: str, body: str, trust: Trust, uses: tuple[int, ...], stated: bool) -> Lesson:
        picked, words = self.picked_out_by(body, stated), self.pipeline.phrasing.words
        of = verify(picked.program, self.view, Manifest()).type
        if not of.kind.is_term or of.columns:
            raise self.unread(f"'{body}' works something out, and a definition must pick some things out.", True)
        meaning = words(picked.program, several=True)
        if idle := next(defining.idle_tests(picked.program, self.pipeline), None):
            cause = f"'{body}' is read as {meaning}, but the facts do not record {words(idle)}."
            raise self.unread(f"{cause} Name another sort of thing, or say 'someone' or 'something'.", True)
        inflection = "plural" * any(mark.value.form == "plural" for mark in picked.nouns)
        heads = (
            [Target("class", of.table, inflection=inflection)]
            if of.table
            else list(targets.of_marks(picked.nouns, self.view))
        )
        anything = [Target("kind", "thing")] * (not heads and of.kind is Kind.THING)
        found = tuple(dict.fromkeys(heads + anything))
        return Lesson("definition", new, meaning, trust, found, show(picked.program), uses)

    def picked_out_by(self, body: str, stated: bool) -> defining.Picked:
        """`stated` says that the sentence has the form of a definition."""
        try:
            return defining.picked_out_by(body, self.pipeline)
        except Refused as refused:
            raise self.unread(f"'{body}' cannot be read. {refused.text}", stated and " " in body) from None

    def unread(self, cause: str, definition: bool = False) -> BadInput:
        """With an example in the store's own words."""
        examples = sentences.patterns(self.language)["teaching"]["examples"]
        relations = (each for each in self.view.relations.values() if each not in self.view.naming)
        for relation in (each for each in relations if not (each.owner and self.lexicon.columns.identifies(each.name))):
            noun = self.pipeline.phrasing.noun(relation.name, False)
            if noun and self.meant_by(noun) and not (definition and relation.kind is not Kind.NUMBER):
                owner = self.lexicon.classes.own_nouns(relation.owner)[-1] if relation.owner else ("thing",)
                example = examples[definition].format(noun=noun, thing=" ".join(owner))
                return BadInput(f'{cause} Nothing was stored. This would work: veridic teach "{example}"')
        return self.unread(cause) if definition else BadInput(f"{cause} Nothing was stored. Add some facts first.")
