"""A statement as one fact, for its speaker to confirm."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from veridic.conversation.context import full_names, names_in
from veridic.conversation.turns import Triple
from veridic.conversation.words import matching, words
from veridic.facts.relations import Relation
from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.language import sentences
from veridic.language.entries import Entry
from veridic.language.forms import AGENT, PATIENT, SUBJECT, Rank
from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Fit
from veridic.reasoning.learnt.topics import closest
from veridic.reasoning.pipeline import Pipeline

LONGEST_VALUE, LONGEST_NOUN = 12, 3
"""In words."""
DOUBTING = ("not", "no", "without", "except", "and", "or", "wh", "which", "how", "whether", "compare", "compare_time")


class Stated(Struct, frozen=True):
    """A thing that the store has goes by its key, but for a row, which triples know by its name."""

    subject: str
    relation: Relation | str
    """One that the store has, or the label of a new one."""
    value: str

    @property
    def triple(self) -> Triple:
        return self.subject, self.relation if isinstance(self.relation, str) else self.relation.key, self.value

    def shown(self, view: View) -> str:
        subject, value = (next(map(view.name, view.thing(each)), each) for each in (self.subject, self.value))
        return f"{subject} | {self.relation if isinstance(self.relation, str) else self.relation.name} | {value}"

    def new(self, view: View) -> list[str]:
        """The names and the relation that the store does not have, which is where a misreading would be."""
        names = [each for each in (self.subject, self.value) if any(map(str.isalpha, each)) and not view.thing(each)]
        return [*names, self.relation] if isinstance(self.relation, str) else names


class Statement:
    def __init__(self, text: str, pipeline: Pipeline) -> None:
        self.text, self.pipeline, self.view = sentences.tidied(text), pipeline, pipeline.view
        self.mark = lru_cache(pipeline.reader.marker.mark)
        self.has_namesakes = False
        """Whether a name that was tried as the subject or the value fits several things."""

    def fact(self) -> Stated | None:
        """The one that its closest wording gives. None where there is none, or there are several."""
        if self.is_hedged():
            return None
        found = sorted([*self.by_nouns(), *self.by_verbs()], key=lambda each: each[0])
        best = {each.triple: each for rank, each in found if rank == found[0][0]}
        return next(iter(best.values())) if len(best) == 1 else None

    def is_hedged(self) -> bool:
        """What may be so, or once was, is no fact. Such a word may be part of a name that the store has."""
        question, hedges = self.mark(self.text), words("statements", "hedges")
        named = {at for mark in names_in(question) for at in range(mark.start, mark.end)}
        return any(token.word in hedges for at, token in enumerate(question.tokens) if at not in named)

    def by_nouns(self) -> Iterator[tuple[float, Stated]]:
        for _, parts in matching(self.text, "statements"):
            noun = self.mark(parts["noun"])
            marks = [mark for mark in noun.marks[0].get("noun", ()) if mark.end == len(noun.tokens)]
            entries = [entry for mark in marks for entry in mark.value.entries if entry.rank < Rank.LOOSE]
            for entry in entries:
                yield from self.stated(entry, parts["subject"], parts["value"])
            subject, value = self.name(parts["subject"]), self.value(parts["value"], None)
            plain = 0 < len(noun.tokens) <= LONGEST_NOUN and not (noun.operator_words or noun.function_words)
            if subject and value and plain and not entries:
                yield Rank.GUESS, Stated(subject, parts["noun"].lower(), value)

    def by_verbs(self) -> Iterator[tuple[float, Stated]]:
        question, idle = self.mark(self.text), words("statements", "idle")
        for verb in question.all("verb"):
            start, size = verb.start, len(question.tokens)
            while start and question.tokens[start - 1].word in idle:
                start -= 1
            passive = verb.value.form == "past" and any("be" in each for each in question.marks[start : verb.start])
            for prep in (None, *question.marks[verb.end].get("prep", ())):
                if start and (end := (prep or verb).end) < size:
                    ends = question.words(0, start), question.words(end, size)
                    yield from self.by_slots(verb, passive, prep, *ends)

    def by_slots(
        self, verb: Mark, passive: bool, prep: Mark | None, first: str, second: str
    ) -> Iterator[tuple[float, Stated]]:
        other = AGENT if passive and prep and prep.value == "by" else prep.value if prep else PATIENT
        for entry in (each for each in verb.value.entries if each.form.frame == "verb" and not each.unsure):
            for own in (PATIENT if passive else AGENT, SUBJECT):
                if entry.form.slots == (own, other):
                    yield from self.stated(entry, first, second)
                elif entry.form.slots == (other, own):
                    yield from self.stated(entry, second, first)

    def stated(self, entry: Entry, start: str, end: str) -> Iterator[tuple[float, Stated]]:
        """The entry's path leads from `start` to `end`."""
        if len(entry.path) == 1 and not entry.only:
            name, inverse = entry.path[0]
            relation, (subject, value) = self.view.relations[name], (end, start) if inverse else (start, end)
            own, given = self.name(subject, relation.owner), self.value(value, relation)
            if own and given:
                things = self.things(subject)
                fits = any(
                    self.pipeline.sorts.any_fit(self.view.roles(each), (name, False)) is Fit.YES for each in things
                )
                yield entry.rank + (not fits) / 2, Stated(own, relation, given)

    def things(self, text: str) -> list[int]:
        phrase = self.mark(text)
        return [
            term for mark in phrase.marks[0].get("name", ()) if mark.end == len(phrase.tokens) for term in closest(mark)
        ]

    def name(self, text: str, table: str = "") -> str | None:
        """As it is stored; or in full, for part of one; or a new one, where its capitals show that it is a name."""
        things = [each for each in self.things(text) if not table or self.view.table_of(each) == table]
        if things or table:
            return self.written(things)
        parts = text.split()
        is_name = parts and parts[0][0].isupper() and not parts[-1][0].islower()
        if not (is_name and self.is_plain(text)):
            return None
        longer = [term for each in full_names(text, self.view) for term in self.things(each)]
        return self.written(longer) if longer else text

    def written(self, things: list[int]) -> str | None:
        """The one thing, as a stored fact would write it. None for namesakes."""
        own = {self.view.name(each) if self.view.table_of(each) else self.view.key(each) for each in things}
        is_shared = len(own) > 1 or sum(bool(self.view.table_of(each)) for each in things) > 1
        self.has_namesakes |= is_shared
        return own.pop() if own and not is_shared else None

    def is_plain(self, text: str) -> bool:
        phrase = self.mark(text)
        return (
            0 < len(phrase.tokens) <= LONGEST_VALUE
            and not phrase.all(*DOUBTING, "poss", "it", "its", "we", "someone", "blank")
            and "a" not in phrase.marks[0]
            and not any(runs_on(mark, phrase) for mark in names_in(phrase))
        )

    def is_meant(self, term: int, text: str, relation: Relation | None) -> bool:
        """ "German" finds Germany, which is no language: a thing found by another word must fit the relation."""
        if not relation or self.view.name(term).casefold() == text.casefold():
            return True
        return self.pipeline.sorts.any_fit(self.view.roles(term), (relation.name, True)) is Fit.YES

    def value(self, text: str, relation: Relation | None) -> str | None:
        phrase, kind = self.mark(text), relation.kind if relation else None
        amounts = [mark.value for mark in phrase.marks[0].get("quantity", ()) if mark.end == len(phrase.tokens)]
        if kind in (Kind.NUMBER, Kind.DATE) or (amounts and not relation):
            unit = relation.unit if relation else ""
            exact = (each for each in amounts if each.unit in ("", unit) and not each.until)
            return next(filter(None, (written_amount(each, kind) for each in exact)), None)
        if things := [each for each in self.things(text) if self.is_meant(each, text, relation)]:
            return self.written(things)
        text = text.strip('"“”')
        new = self.is_plain(text) and not amounts and not (relation and relation.target) and kind is not Kind.BOOLEAN
        return text if new and (len(text.split()) == 1 or not text[0].islower()) else None


def written_amount(amount: Quantity, kind: Kind | None) -> str:
    """As the relation's kind has it. A new relation has none yet, and takes a number before a date."""
    if kind is Kind.DATE:
        return amount.date
    return amount.number if kind else amount.number or amount.date


def runs_on(name: Mark, phrase: Question) -> bool:
    """ "Oslo for now", "Oslo, Norway" and "The Aurora" say more than a name. "Oslo Central" may be a new one."""
    if name.start and (name.end - name.start > 1 or phrase.function_words.issuperset(range(name.start))):
        return True
    after = phrase.tokens[name.end : name.end + 1]
    return any(token.text[0].islower() or token.gap.strip() for token in after)
