"""The headers of a table, or the relations of a graph, in English, where they are plainly in another language."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.spelling import HUMPS, folded, label_words
from veridic.facts.view import View
from veridic.language.glossing.glossary import Glossary, Sense, cues, glossary
from veridic.language.glossing.pieces import Piece, pieces_of, rows_of
from veridic.language.glossing.rules import rewritten
from veridic.language.names import things_called
from veridic.language.vocabulary import Vocabulary

PHRASE = re.compile(r"[^\W_]+(?:(?:[\s_'’.\-]|°)+[^\W_]+)*")
LOOKED_AT, FEW_VALUES, LONGEST_VALUE = 500, 60, 80
FOREIGN_SHARE = 0.2
"""With fewer words than this that English lacks, no glossary is even loaded."""


def spaced(label: str) -> str:
    return HUMPS.sub(" ", label).replace("_", " ").replace("’", "'")


def glossary_for(labels: Iterable[str], vocabulary: Vocabulary, name: str = "") -> Glossary | None:
    """Of the language that far more of their words belong to than to English. `name` is their table's."""
    return glossary_of(frozenset(labels), vocabulary, name)


@lru_cache(1 << 8)
def glossary_of(labels: frozenset[str], vocabulary: Vocabulary, name: str) -> Glossary | None:
    words = {word for label in labels for word in label_words(label) if word.isalpha() and len(word) > 1}
    english = set(filter(vocabulary.is_plain_word, words))
    others = (words - english) | {word for word in label_words(name) if word.isalpha() and not vocabulary.is_word(word)}
    others = {word for word in others if len(word) > 2}
    if not others or len(others) < FOREIGN_SHARE * len(words):
        return None
    for each in map(glossary, cues()):
        if sum(map(each.knows, others)) > 2 * sum(not each.knows(word) for word in english):
            return each
    return None


def in_english(labels: Sequence[str], glossary: Glossary) -> list[str]:
    """A word may mean more beside another label: next to a first name, a name is the last."""
    english = [PHRASE.sub(lambda phrase: translated(phrase[0], glossary), spaced(label)) for label in labels]
    for word, (other, meant) in glossary.grammar["beside"].items():
        paired = {label.replace(other, word) for label in english if other in label}
        english = [label.replace(word, meant) if label in paired else label for label in english]
    return english


@lru_cache(1 << 12)
def translated(phrase: str, glossary: Glossary) -> str:
    rows = rows_of([as_header(piece, glossary) for piece in pieces_of(phrase, glossary)], ())
    return next((text for _, text in rewritten(rows, glossary.label_rules) if text), phrase)


def as_header(piece: Piece, glossary: Glossary) -> Piece:
    """Word classes have an order of their own in a header, where a noun is likelier than a verb."""
    order = glossary.grammar["in headers"]

    def rank(sense: Sense) -> int:
        place = next((at for at, tag in enumerate(order) if sense.item.has(tag)), len(order))
        return place + 2 * sense.rank - sense.item.needs_more

    return replace(piece, senses=[replace(sense, rank=rank(sense)) for sense in piece.senses])


class StoreLabels(Struct, frozen=True):
    vocabulary: Vocabulary
    """The general one, in which English words also reach the values that the store holds in its own language."""
    tables: dict[str, str] = {}
    relations: dict[str, str] = {}
    """The English for the labels of triples. That for headers is stored with their table."""


def labels_in(view: View, vocabulary: Vocabulary) -> StoreLabels:
    tables, relations, used = {}, {}, {}
    for name, table in view.tables.items():
        headers = (heading.header for heading in table.members[0].sheet.layout.headings)
        if not table.implied and (found := glossary_for(headers, vocabulary, name)):
            tables[name], used[found] = in_english([name], found)[0], True
    labels = [view.relation_names(each)[0] for each in view.relations.values() if not each.owner]
    if found := glossary_for(labels[:LOOKED_AT], vocabulary):
        relations, used[found] = dict(zip(labels, in_english(labels, found), strict=True)), True
    pairs = frozenset(pair for each in used for pair in (*stored_names(view, each), *stored_values(view, each, tables)))
    return StoreLabels(with_synonyms(vocabulary, pairs) if pairs else vocabulary, tables, relations)


def stored_names(view: View, glossary: Glossary) -> Iterable[tuple[str, str]]:
    """The glossary's places and languages that the store holds, each after its English."""
    entries = list(glossary.of_classes("proper", "origin"))
    stored = {folded(view.name(term)) for term in things_called([entry.spelt for entry in entries], view)}
    return ((entry.english, folded(entry.spelt)) for entry in entries if folded(entry.spelt) in stored)


def stored_values(view: View, glossary: Glossary, tables: Container[str]) -> Iterator[tuple[str, str]]:
    """The same for values that are few, such as a status or a genre. Mr Baker is no baker."""
    personal = {name for table in view.tables.values() if len(table.named_by) > 1 for name in table.named_by}
    for name, relation in view.relations.items():
        if relation.kind.is_term and name not in personal and (relation.owner in tables or not relation.owner):
            values = relation.sample(True, LOOKED_AT).tolist()
            for value in map(view.name, values if len(values) <= FEW_VALUES else ()):
                pieces = pieces_of(value[:LONGEST_VALUE], glossary)
                senses = (each for piece in pieces if len(pieces) == 1 for each in piece.senses if not each.rank)
                yield from ((each.item.text, folded(value)) for each in senses if each.may_be_value)


@lru_cache(8)
def with_synonyms(vocabulary: Vocabulary, pairs: frozenset[tuple[str, str]]) -> Vocabulary:
    """Whatever reaches the English name reaches the stored one: its adjective, and its other names."""
    wider = copy(vocabulary)
    wider.synonyms = dict(vocabulary.synonyms)
    for english, stored in sorted(pairs):
        for word in {english, *(word for word, names in vocabulary.synonyms.items() if english in names)} - {stored}:
            wider.synonyms[word] = [*wider.synonyms.get(word, [word]), stored]
    return wider
