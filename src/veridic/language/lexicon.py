"""The lexicon: what each wording means in one view. It is made from the schema, its aliases and the vocabulary.

A graph may have thousands of relations, so each gives its entries only when a word that could begin one is looked up.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, product

from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Trust
from veridic.facts.relations import Relation
from veridic.facts.reserved import LABELS
from veridic.facts.spelling import is_iri, label_words
from veridic.facts.values import Kind
from veridic.facts.view import Role, View
from veridic.language.bearers import Bearers
from veridic.language.classes import Classes
from veridic.language.columns import Columns
from veridic.language.entries import Entries, Entry, Path
from veridic.language.evoking import Evoking
from veridic.language.forms import Form, Rank
from veridic.language.glossing.labels import labels_in
from veridic.language.grammar_words import Language, Wording, prefixes
from veridic.language.labels import label_reader
from veridic.language.marking.short_names import ShortNames
from veridic.language.meanings import Meanings, Outline, holds_years
from veridic.language.relation_words import RelationWords, by_first_word, concept_entries, relation_words
from veridic.language.taught import TaughtWords
from veridic.language.vocabulary import vocabulary


class Lexicon:
    def __init__(self, view: View, language: Language, lessons: Sequence[Lesson] = ()) -> None:
        self.english = labels_in(view, vocabulary(language))
        self.view, self.language, self.vocabulary = view, language, self.english.vocabulary
        self.labels = label_reader(self.vocabulary)
        self.classes = Classes(view, self.labels, self.english.tables)
        self.names = {name: self.names_of(relation) for name, relation in view.relations.items()}
        """Each relation's label in English, then its aliases."""
        self.words_of, self.alias_entries = cache(self.find_words_of), cache(self.find_alias_entries)
        self.entries = Entries(language, self.entries_beginning)
        self.meanings = Meanings(view.relations, lambda name: self.words_of(name).meaning)
        self.evoking = Evoking(self.vocabulary, self.meanings)
        self.waiting: dict[str, list[str]] = {}
        """The relations of graphs, under each word that a wording made of their own names could begin with."""
        self.strange: set[str] = set()
        """The relations whose labels have no word of the vocabulary, and so evoke no concept and name no kind."""
        self.columns = Columns(self.classes, self.meanings)
        self.bearers_of = lru_cache(1 << 10)(lambda things: Bearers(things, self.classes))
        self.short_names, self.paths_for = ShortNames(self.columns), cache(self.find_paths_for)
        for relation in view.relations.values():
            (self.add_column if relation.owner else self.defer)(relation)
        if self.waiting:
            self.entries.waiting.update(self.waiting, self.vocabulary.openings)
        self.compose()
        for name in self.columns.sole_amounts():
            amount = self.vocabulary.concepts.named("sole amount")
            self.entries.add(*concept_entries(amount, ((name, False),), Rank.LOOSE, self.vocabulary))
        self.classes.lend_nouns(lambda noun: self.columns.claim(noun, self.lookup(noun, "noun")))
        for name, noun in self.columns.counted_goods():
            self.add_noun(noun, name, Rank.LOOSE)
        self.taught, self.taught_kinds = TaughtWords(view, language, lessons), dict[Wording, dict[str, bool]]()
        holding = self.taught.holding(self.taught.lessons)
        self.observed = {each.number for each in holding if each.trust <= Trust.OBSERVATION and self.is_new(each)}
        """What was only observed elsewhere gives way to any meaning that the words already have."""
        for lesson in holding:
            if lesson.kind != "denial" and (lesson.trust > Trust.OBSERVATION or lesson.number in self.observed):
                self.add_lesson(lesson)
        self.noun_prefixes = prefixes(*self.classes.nouns, *self.taught_kinds)

    def bearers(self, things: Iterable[int]) -> Bearers:
        return self.bearers_of(tuple(things))

    def is_prefix(self, words: Wording) -> bool:
        return words in self.noun_prefixes or self.entries.go_on_from(words)

    def has(self, wording: Wording) -> bool:
        return bool(self.entries.of(wording)) or wording in self.classes.nouns or wording in self.taught_kinds

    def add_noun(self, noun: Wording, relation: str, rank: Rank) -> None:
        self.entries.add(Entry(Form("noun", noun), ((relation, False),), rank))

    def is_new(self, lesson: Lesson) -> bool:
        """Whether its words mean nothing yet."""
        return not any(map(self.has, self.taught.wordings(lesson)))

    def add_lesson(self, lesson: Lesson) -> None:
        for wording, target in product(self.taught.wordings(lesson), lesson.targets):
            if target.frame == "class":
                self.classes.nouns.setdefault(wording, []).append(target.key)
            elif target.frame == "kind":
                self.taught_kinds.setdefault(wording, {})[target.key] = False
            elif target.path:
                rank = Rank.LOOSE if lesson.number in self.observed else Rank.LABEL
                self.entries.add(Entry(Form(target.frame, wording, target.slots), target.path, rank, only=target.only))

    def kinds_named(self, wording: Wording) -> dict[str, bool]:
        return self.taught_kinds.get(wording) or self.vocabulary.kind_nouns.get(wording, {})

    def lookup(self, wording: Wording, *frames: str) -> list[Entry]:
        return [entry for entry in self.entries.of(wording) if entry.form.frame in frames]

    def proposed_for(self, relation: str) -> list[Entry]:
        """All that was put forward as a wording of this one hop, though `entries` may keep a closer one instead."""
        own = (*self.words_of(relation).entries.values(), *self.alias_entries(relation).values())
        return [entry for entry in chain(*own, self.entries.added.get(relation, ())) if len(entry.path) == 1]

    def entries_for(self, relation: str) -> list[Entry]:
        """Those that mean this one hop, either way."""
        wordings = dict.fromkeys(entry.form.wording for entry in self.proposed_for(relation))
        found = (entry for wording in wordings for entry in self.entries.of(wording))
        return [entry for entry in found if len(entry.path) == 1 and entry.path[0][0] == relation]

    def wordings(self) -> dict[str, list[str]]:
        """For each relation, its label's words and the vocabulary's nouns and adjectives for it."""
        found = {}
        for name, meaning in self.meanings.items():
            general = (
                form
                for concept, _, _ in meaning.concepts
                for form in concept.forms
                if form.frame in ("noun", "more", "less")
            )
            found[name] = list(
                dict.fromkeys(" ".join(words) for words in (meaning.label.words, *(form.wording for form in general)))
            )
        return found

    def classifies(self, role: Role) -> bool:
        """Whether its values can act as nouns: "a midfielder", "the foreman"."""
        relation = self.view.relations[role[0]]
        cell = (
            bool(relation.owner)
            and relation.kind is Kind.TEXT
            and relation.name not in self.view.tables[relation.owner].named_by
        )
        return role[1] and (cell or self.meanings[role[0]].has("classifies") or relation in self.view.types)

    def is_named_for_target(self, name: str) -> bool:
        """A link called `album` is named for what it leads to, and one called `support_rep` for a role."""
        relation = self.view.relations[name]
        meaning = self.meanings[name]
        role = any(concept.sides[1][:1] == ("person",) for concept, _, _ in meaning.concepts)
        return not relation.target or relation.target in self.classes.nouns.get(meaning.label.words, ()) or not role

    def labels_of(self, relation: Relation, years: bool) -> tuple[str, ...]:
        """Its label in each variant, and a header without the name of a table too."""
        words, texts = self.labels.variants(self.label_of(relation))
        if words == ("year", "id") and years:
            return words[0], *texts
        if not relation.owner:
            return texts
        nouns = self.classes.nouns
        if relation.target in nouns.get(words[1:], ()):
            texts += words[:1]  # `lead_staff_id` is the lead
        if relation.joins and relation.owner != relation.target:
            return *texts, relation.target
        cuts = (cut for cut in range(1, len(words)) if relation.owner in nouns.get(words[:cut], ()))
        return texts + tuple(" ".join(words[cut:]) for cut in cuts)

    def names_of(self, relation: Relation) -> list[str]:
        if relation.key in LABELS and relation.label.lower().endswith("label"):
            return self.language.lists["titling"][:1]  # `rdfs:label` holds names, and no record labels
        label, *aliases = self.view.relation_names(relation)
        label, own = self.english.relations.get(label, label), relation.label
        return [label, *aliases, own] if label != own and is_iri(relation.key) else [label, *aliases]

    def label_of(self, relation: Relation) -> str:
        return self.columns.unmistakable(relation, self.names[relation.name][0])

    def find_words_of(self, name: str) -> RelationWords:
        relation = self.view.relations[name]
        years = relation.kind is Kind.NUMBER and holds_years(relation)
        outline = Outline(name, self.labels_of(relation, years), relation.kind, relation.unit, years)
        if table := relation.owner:
            kinds = self.classes.table_kinds(table) + self.classes.likely_kinds(table)
            outline = replace(outline, is_column=True, is_key=name == self.view.tables[table].key, row_kinds=kinds)
        return relation_words(outline, self.labels)

    def find_alias_entries(self, name: str) -> dict[str, list[Entry]]:
        """One of a relation's values is no alias for it: "female" for gender."""
        words = self.words_of(name)
        aliases = (self.labels.read(text, words.outline.kind.is_term) for text in self.names[name][1:])
        kept = (alias for alias in aliases if not self.is_value(" ".join(alias.words), name))
        return by_first_word(entry for alias in kept for entry in words.alias_entries(alias))

    def is_value(self, text: str, relation: str) -> bool:
        return any((relation, True) in self.view.roles(term) for term in self.view.thing(text))

    def entries_beginning(self, word: str) -> Iterator[Entry]:
        for name in sorted(
            self.evoking.worded_by(word).union(self.waiting.get(word, ())), key=self.evoking.order.__getitem__
        ):
            if not self.view.relations[name].owner:
                yield from self.words_of(name).entries.get(word, ())
                yield from self.alias_entries(name).get(word, ())

    def defer(self, relation: Relation) -> None:
        """Note the words that could call it up, without reading its label."""
        name = relation.name
        label, *aliases = map(self.labels.roots, self.names[name])
        for word in label.union(*aliases):
            self.waiting.setdefault(word, []).append(name)
        if relation.unit:
            self.evoking.add_read(name)
        elif self.vocabulary.words.isdisjoint(label):
            self.strange.add(name)
        else:
            self.evoking.add_unread(name, label)

    def add_column(self, relation: Relation) -> None:
        name, label = relation.name, self.label_of(relation)
        self.evoking.add_read(name)
        if relation.owner != relation.target:
            self.entries.add(self.columns.add(relation, label))
            for header in self.columns.written(relation):
                self.add_noun(tuple(label_words(header)), name, Rank.SYNONYM)
            if label.isalpha() and len(label_words(label)) > 1:  # `unitPrice`, typed as it stands
                self.add_noun((label.lower(),), name, Rank.LABEL)
            for noun in self.columns.other_nouns(relation):
                self.add_noun(noun, name, Rank.LOOSE)
        for entries in (*self.words_of(name).entries.values(), *self.alias_entries(name).values()):
            self.entries.add(*entries)

    def find_paths_for(self, name: str) -> list[Path]:
        """The relations that mean a concept, as hops. `^` before its name turns them round."""
        hops = self.evoking.of(name.lstrip("^"))
        return [((relation, back != name.startswith("^")),) for relation, back, rank in hops if rank is Rank.SYNONYM]

    def compose(self) -> None:
        """Concepts that are defined by others, where the schema has no relation of its own for them."""
        for concept in self.vocabulary.concepts.having("is"):
            steps = [step for step in concept.definition if ":" not in step]
            if (
                not steps
                or self.evoking.of(concept.name)
                or not all(self.evoking.of(step.lstrip("^")) for step in steps)
            ):
                continue
            tests = [self.tests(*step.split(":")) for step in concept.definition if ":" in step] or [[None]]
            for hops, only in product(product(*map(self.paths_for, steps)), tests[0]):
                path = sum(hops, ())
                self.entries.add(*(Entry(form, path, rank, only=only) for form, rank in concept.forms.items()))

    def tests(self, concept: str, value: str) -> list[tuple[str, str] | None]:
        """Each relation for the concept, with the name under which it holds the value."""
        spellings = [
            case(name) for name in self.vocabulary.synonyms[value] for case in (str.lower, str.title, str.upper)
        ]
        return [
            (relation, self.view.key(term))
            for ((relation, _),) in self.paths_for(concept)
            for term in dict.fromkeys(term for name in spellings for term in self.view.thing(name))
            if (relation, True) in self.view.roles(term)
        ]
