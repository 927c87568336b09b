"""The entries that one relation gives the lexicon. They follow from its outline alone, so they outlast any one view."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from veridic.facts.values import Kind
from veridic.language.concepts import Concept
from veridic.language.entries import Entry, Path, reverse
from veridic.language.forms import Form, Rank
from veridic.language.labels import REMEMBERED, Label, LabelReader
from veridic.language.meanings import Outline, meaning_of
from veridic.language.vocabulary import Vocabulary


def concept_entries(concept: Concept, path: Path, closeness: Rank, vocabulary: Vocabulary) -> Iterator[Entry]:
    for form, rank in concept.forms.items():
        if rank is closeness is Rank.LOOSE and form.frame == "noun" and len(form.wording) > 1:
            continue  # a `rental_duration` is some duration, and some durations are running times
        yield Entry(form, path, max(rank, closeness))
        if form.frame == "noun" and len(form.wording) > 1:
            for variant, kind in vocabulary.narrowed(form.wording):
                yield Entry(Form("noun", variant, inverse=form.inverse), path, max(rank, closeness), kind)


def by_first_word(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for entry in entries:
        for word in entry.form.wording[:1]:
            found.setdefault(word, []).append(entry)
    return found


class RelationWords:
    def __init__(self, outline: Outline, reader: LabelReader) -> None:
        self.outline, self.reader, self.vocabulary = outline, reader, reader.vocabulary
        self.path = ((outline.name, False),)
        self.labels = [reader.read(text, outline.kind.is_term, outline.is_column) for text in outline.labels]
        self.meaning = meaning_of(self.labels, outline, self.vocabulary)
        self.concepts = self.meaning.concepts

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """Those of its labels and of the concepts that they evoke, by their first word."""
        found = [entry for label in self.labels for entry in self.label_entries(label)]
        for concept, backwards, closeness in self.concepts:
            found += concept_entries(
                concept, reverse(self.path) if backwards else self.path, closeness, self.vocabulary
            )
        return by_first_word(found)

    def label_entries(self, label: Label) -> Iterator[Entry]:
        path, known = self.path, any(rank is Rank.SYNONYM for _, _, rank in self.concepts)
        yield from (Entry(form, path, Rank.LABEL) for form in label.forms)
        yield from (Entry(form, path, Rank.SYNONYM) for form in label.derived if not self.goes_against(form))
        if (not known or self.outline.is_column) and self.outline.kind is not Kind.BOOLEAN:
            yield from (Entry(form, path, Rank.LOOSE) for form in label.heads if not self.asks_for_a_count(form))
        for form in () if known else label.unsure:
            yield from (Entry(each, path, Rank.LOOSE, unsure=True) for each in (form, form.turned()))
        if len(label.words) == 3 and self.reader.preposition(label.words[1]) not in (None, "of"):
            yield Entry(Form("noun", label.words[1:]), path, Rank.SYNONYM)  # "how many units of it are in stock"
        if len(label.words) == 2 and any(form.frame == "more" for each, _, _ in self.concepts for form in each.forms):
            yield Entry(Form("noun", label.words[:1]), path, Rank.LOOSE, measured=True)

    def alias_entries(self, alias: Label) -> list[Entry]:
        """An alias that is only a part of the relation ("daughter" for child) does not stand for all of it."""
        names, evoked = {concept.name for concept, _, _ in self.concepts}, self.vocabulary.concepts.evoked
        named = (concept for form in alias.forms for concept in evoked(form) + evoked(form.turned()))
        if any(step.lstrip("^") in names for concept in named for step in concept.definition):
            return []
        derived = alias.derived if len(alias.words) == 1 or not self.concepts else []
        forms = alias.forms + [form for form in derived if form.frame != "prep"]
        return [Entry(form, self.path, Rank.ALIAS) for form in forms if not self.goes_against(form)]

    def asks_for_a_count(self, form: Form) -> bool:
        """ "The number of" is no order number."""
        return self.vocabulary.language.meaning((*form.wording, "of"), "aggregate") == "count"

    def goes_against(self, form: Form) -> bool:
        """Whether the vocabulary knows this wording for the relation, and only in the other direction."""
        stated = [(form.turned() if backwards else form, concept) for concept, backwards, _ in self.concepts]
        return any(own.turned() in concept.forms and own not in concept.forms for own, concept in stated)


relation_words = lru_cache(REMEMBERED)(RelationWords)
