"""Which of the vocabulary's concepts a relation's label means."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from itertools import product

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.dates import Precision
from veridic.facts.relations import Relation
from veridic.facts.reserved import NAMING
from veridic.facts.values import Kind, Values
from veridic.language.concepts import Concept
from veridic.language.forms import Form, Rank
from veridic.language.labels import Label
from veridic.language.vocabulary import Vocabulary

Evoked = list[tuple[Concept, bool, Rank]]
VALUE_KINDS = {"time": (Kind.DATE, Kind.NUMBER), "number": (Kind.NUMBER,), "boolean": (Kind.BOOLEAN,)}


class Outline(Struct, frozen=True, cache_hash=True):
    """All that the meaning of a relation depends on. It seldom changes when facts do."""

    name: str
    labels: tuple[str, ...]
    kind: Kind
    unit: str
    holds_years: bool
    is_column: bool = False
    is_key: bool = False
    row_kinds: tuple[str, ...] = ()
    """What the rows of its table may be."""


class Meaning(Struct, frozen=True):
    """What is known of one relation."""

    label: Label
    concepts: Evoked
    """Each concept that the label evokes, whether backwards, and how closely."""

    def has(self, flag: str) -> bool:
        return any(flag in concept.flags for concept, _, _ in self.concepts)

    def is_single(self, relation: Relation) -> bool:
        """Whether a thing has only one, as far as the words tell: a noun does unless the vocabulary says otherwise."""
        if not relation.kind.is_term or not self.concepts:
            return not relation.kind.is_term or (not self.label.verbal and relation.key not in NAMING)
        if self.has("split") and not relation.owner:
            return not any(backwards for _, backwards, _ in self.concepts)
        nouns = any(
            form.frame == "noun" and form.inverse == backwards for c, backwards, _ in self.concepts for form in c.forms
        )
        return nouns and not any(backwards or c.flags & {"many", "symmetric"} for c, backwards, _ in self.concepts)

    def is_special_date(self, relation: Relation) -> bool:
        """A hire date is not simply when its row is, as an order date is."""
        forms = [form for concept, _, rank in self.concepts if rank is Rank.SYNONYM for form in concept.forms]
        dated = any(concept.sides[1] == ("date",) for concept, _, _ in self.concepts) and not relation.kind.is_term
        return dated and bool(forms) and not any(form.frame == "prep" for form in forms)

    @property
    def plurals(self) -> set[str]:
        """The last words of its nouns, some of which are plural as they stand: "sales"."""
        return {form.wording[-1] for concept, _, _ in self.concepts for form in concept.forms if form.frame == "noun"}

    @property
    def unit(self) -> str:
        return next((concept.unit for concept, _, _ in self.concepts if concept.unit), "")


class Meanings(Mapping[str, Meaning]):
    """Of each relation, worked out when it is first wanted."""

    def __init__(self, names: Collection[str], meaning: Callable[[str], Meaning]) -> None:
        self.names, self.meaning = names, cache(meaning)

    def __getitem__(self, name: str) -> Meaning:
        return self.meaning(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def some_values(relation: Relation) -> Values:
    part = relation.parts[0]
    at = np.arange(0, part.length, part.length // 256 + 1)
    return part.objects(at if part.whole else at[part.live(at)])


def holds_days(relation: Relation) -> bool:
    return relation.kind is Kind.DATE and bool((some_values(relation).data & 7 == Precision.DAY).all())


def largest(relation: Relation) -> float:
    sample = some_values(relation)
    return float(abs(sample.data).max(initial=0) / sample.denominator)


def smallest(relation: Relation) -> float:
    return min(float(part.objects(part.everything()).data.min(initial=0)) for part in relation.parts)


def has_zeros(relation: Relation) -> bool:
    return any((part.objects(part.everything()).data == 0).any() for part in relation.parts)


def may_be_none(relation: Relation) -> bool:
    return not all(part.whole for part in relation.parts) or has_zeros(relation)


def holds_years(relation: Relation) -> bool:
    sample = some_values(relation)
    return (
        sample.denominator == 1
        and not relation.unit
        and bool(
            10 * ((sample.data <= 100) | (sample.data >= 2500)).sum() < max(1, len(sample))
            and sample.data.max(initial=0) < 2500
        )
    )


def meaning_of(labels: list[Label], relation: Outline, vocabulary: Vocabulary) -> Meaning:
    """From all the forms of its label. Where those give no adjective, its unit may: `Milliseconds` are long."""
    evoked = [concepts_for(label, relation, vocabulary) for label in labels]
    concepts = min(filter(None, evoked), key=lambda found: found[0][2], default=[])
    if relation.unit and not any(form.frame == "more" for concept, _, _ in concepts for form in concept.forms):
        concepts += [
            (c, False, Rank.LOOSE) for c in vocabulary.concepts.having("measures") if relation.unit in c.measures
        ]
    split = [(c, back) for c, back, rank in concepts if "split" in c.flags and rank is Rank.SYNONYM]
    if not relation.is_column:  # a father is a parent too
        concepts += [(vocabulary.concepts.named(c.definition[0]), back, Rank.SYNONYM) for c, back in split]
    return Meaning(replace(labels[0], kinds=next(filter(None, (label.kinds for label in labels)), [])), concepts)


def concepts_for(label: Label, relation: Outline, vocabulary: Vocabulary) -> Evoked:
    """The concepts that the whole label names; failing those, the ones that its parts do."""
    widened = [Form("noun", wording) for form in label.forms for wording in vocabulary.widened(form.wording)]
    verbatim = [Form("noun", label.words)] * label.ends_in_preposition  # `works_on` is not `works_at`
    closely = (verbatim, label.forms, widened, label.heads * label.verbal, label.derived)
    # A title of courtesy is no job title.
    qualified = relation.is_column and relation.kind.is_term and label.words[1:2] == ("of",)
    for forms, rank in (*((forms, Rank.SYNONYM) for forms in closely), (label.heads * (not qualified), Rank.LOOSE)):
        found: dict[Concept, bool] = {}
        for form, backwards in product(forms, (False, True)):
            for concept in vocabulary.concepts.evoked(form.turned() if backwards else form):
                if could_hold(concept, relation, backwards, vocabulary):
                    found[concept] = backwards and found.get(concept, True)
        if found:
            return [(concept, backwards, rank) for concept, backwards in found.items()]
    loosely = {concept for form in label.forms for concept in vocabulary.concepts.evoked(form, Rank.LOOSE)}
    loosely = {
        concept for concept in loosely if relation.is_column and could_hold(concept, relation, False, vocabulary)
    }
    return [(concept, False, Rank.LOOSE) for concept in loosely if len(loosely) == 1 and not relation.kind.is_term]


def could_hold(concept: Concept, relation: Outline, backwards: bool, vocabulary: Vocabulary) -> bool:
    """`born_in` is a birthplace if it holds things, and a birth date if it holds dates or years."""
    holders, wanted = concept.sides
    if relation.is_key and "adds" in concept.flags:
        return False  # a key counts nothing
    if backwards and not relation.kind.is_term:
        return False
    if "only" in concept.flags and not any(
        vocabulary.is_a(own, kind) for own in relation.row_kinds for kind in holders
    ):
        return False
    for kind in wanted:
        root = next((root for root in VALUE_KINDS if vocabulary.is_a(kind, root)), None)
        if kind == "..." or (relation.kind in VALUE_KINDS[root] and not backwards if root else relation.kind.is_term):
            return root != "time" or relation.kind is Kind.DATE or relation.holds_years
    return not wanted
