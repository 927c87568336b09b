"""The lexicon: what each wording means in one view. It is made from the schema, its aliases and the vocabulary."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product

from veridic.facts.lessons import Lesson, Trust
from veridic.facts.relations import Relation
from veridic.facts.spelling import is_iri, label_words, own_name
from veridic.facts.values import Kind
from veridic.facts.view import Role, View
from veridic.language.classes import Classes
from veridic.language.columns import Columns
from veridic.language.concepts import Concept
from veridic.language.entries import Entry, Path, end_of, reverse
from veridic.language.forms import Form, Rank
from veridic.language.glossing.labels import labels_in
from veridic.language.grammar_words import Language, Wording
from veridic.language.labels import Label, LabelReader
from veridic.language.marking.quantities import YEAR
from veridic.language.marking.short_names import ShortNames
from veridic.language.meanings import Evoked, Meaning, holds_years, meaning_of
from veridic.language.taught import TaughtWords
from veridic.language.vocabulary import vocabulary


class Lexicon:
    def __init__(self, view: View, language: Language, lessons: Sequence[Lesson] = ()) -> None:
        self.english = labels_in(view, vocabulary(language))
        self.view, self.language, self.vocabulary = view, language, self.english.vocabulary
        self.labels = LabelReader(self.vocabulary)
        self.classes = Classes(view, self.labels, self.english.tables)
        self.entries: dict[Wording, dict[tuple[Form, Path], Entry]] = {}
        self.meanings: dict[str, Meaning] = {}
        self.columns = Columns(self.classes, self.meanings)
        self.short_names, self.paths_for = ShortNames(self.columns), cache(self.find_paths_for)
        for relation in view.relations.values():
            self.learn(relation)
        self.compose()
        for name in self.columns.sole_amounts():
            self.add_concept(self.vocabulary.concepts.named("sole amount"), ((name, False),), Rank.LOOSE)
        self.classes.lend_nouns(lambda noun: self.columns.claim(noun, self.lookup(noun, "noun")))
        for name, noun in self.columns.counted_goods():
            self.add(Form("noun", noun), ((name, False),), Rank.LOOSE)
        self.taught, self.taught_kinds = TaughtWords(view, language, lessons), dict[Wording, dict[str, bool]]()
        holding = self.taught.holding(self.taught.lessons)
        self.observed = {each.number for each in holding if each.trust <= Trust.OBSERVATION and self.is_new(each)}
        """What was only observed elsewhere gives way to any meaning that the words already have."""
        for lesson in holding:
            if lesson.kind != "denial" and (lesson.trust > Trust.OBSERVATION or lesson.number in self.observed):
                self.add_lesson(lesson)
        wordings = (*self.entries, *self.classes.nouns, *self.taught_kinds)
        self.prefixes = {wording[:cut] for wording in wordings for cut in range(1, len(wording))}

    def add(self, form: Form, path: Path, rank: Rank, **details: object) -> None:
        if form.inverse:
            form, path = form.turned(), reverse(path)
        if form.frame != "prep" and all(map(self.language.is_function_word, form.wording)):
            return
        known = self.entries.setdefault(form.wording, {})
        if (form, path) not in known or (rank, "measured" in details) < (
            known[form, path].rank,
            known[form, path].measured,
        ):
            known[form, path] = Entry(form, path, rank, **details)  # type: ignore[arg-type]

    def is_new(self, lesson: Lesson) -> bool:
        return not any(each in self.entries or each in self.classes.nouns for each in self.taught.wordings(lesson))

    def add_lesson(self, lesson: Lesson) -> None:
        for wording, target in product(self.taught.wordings(lesson), lesson.targets):
            if target.frame == "class":
                self.classes.nouns.setdefault(wording, []).append(target.key)
            elif target.frame == "kind":
                self.taught_kinds.setdefault(wording, {})[target.key] = False
            elif target.path:
                rank = Rank.LOOSE if lesson.number in self.observed else Rank.LABEL
                self.add(Form(target.frame, wording, target.slots), target.path, rank, only=target.only)

    def kinds_named(self, wording: Wording) -> dict[str, bool]:
        return self.taught_kinds.get(wording) or self.vocabulary.kind_nouns.get(wording, {})

    def lookup(self, wording: Wording, *frames: str) -> list[Entry]:
        return [entry for entry in self.entries.get(wording, {}).values() if entry.form.frame in frames]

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
        relation = self.view.relations[name]
        meaning = self.meanings[name]
        role = any(concept.sides[1][:1] == ("person",) for concept, _, _ in meaning.concepts)
        return not relation.target or relation.target in self.classes.nouns.get(meaning.label.words, ()) or not role

    def labels_of(self, relation: Relation, name: str) -> list[str]:
        """A header as it stands, with its short words written out, and without the name of a table."""
        words = self.vocabulary.written_out(label_words(name))
        texts, nouns = [name] + [" ".join(words)] * (words != label_words(name)), self.classes.nouns
        if words == ["year", "id"] and relation.kind is Kind.NUMBER and holds_years(relation):
            return [words[0], *texts]
        if spanless := next((words[:at] for at in range(1, len(words)) if self.is_a_measure(words[at:])), None):
            texts.append(" ".join(spanless))
        if len(words) > 1 and YEAR.fullmatch(words[0]):
            texts.append(" ".join(words[1:]))
        if relation.target in nouns.get(tuple(words[1:]), ()):
            texts.append(words[0])  # `lead_staff_id` is the lead
        if relation.joins and relation.owner != relation.target:
            return [*texts, relation.target]
        cuts = (cut for cut in range(1, len(words)) if relation.owner in nouns.get(tuple(words[:cut]), ()))
        return texts + [" ".join(words[cut:]) for cut in cuts]

    def is_a_measure(self, words: list[str]) -> bool:
        """The end of `viewers_7day`, `sales_2020` or `latitude_deg`."""
        text = " ".join(words)
        span = re.fullmatch(r"\d+ ?([a-z]+)", text)
        return (
            bool(YEAR.fullmatch(text) or (span and self.language.meaning((span[1],), "unit")))
            or text in self.language.sets["idle_units"]
        )

    def learn(self, relation: Relation) -> None:
        path, things = ((relation.name, False),), relation.kind.is_term
        name, *aliases = self.view.relation_names(relation)
        name = self.columns.unmistakable(relation, self.english.relations.get(name, name))
        labels = [self.labels.read(text, things, bool(relation.owner)) for text in self.labels_of(relation, name)]
        self.meanings[relation.name] = meaning_of(labels, relation, self.classes)
        concepts = self.meanings[relation.name].concepts
        if relation.owner not in ("", relation.target):
            entry = self.columns.add(relation, name)
            self.entries.setdefault((), {})[entry.form, entry.path] = entry
            for header in self.columns.written(relation):
                self.add(Form("noun", tuple(label_words(header))), path, Rank.SYNONYM)
            if name.isalpha() and len(label_words(name)) > 1:  # `unitPrice`, typed as it stands
                self.add(Form("noun", (name.lower(),)), path, Rank.LABEL)
            for noun in self.columns.other_nouns(relation):
                self.add(Form("noun", noun), path, Rank.LOOSE)
        for label in labels:
            self.add_label(label, path, concepts)
        for concept, backwards, closeness in concepts:
            self.add_concept(concept, reverse(path) if backwards else path, closeness)
        for alias in aliases + [own_name(relation.key)] * (is_iri(relation.key) and name != own_name(relation.key)):
            self.add_alias(self.labels.read(alias, things), path, concepts)

    def add_label(self, label: Label, path: Path, concepts: Evoked) -> None:
        for form in label.forms:
            self.add(form, path, Rank.LABEL)
        for form in label.derived:
            if not self.goes_against(form, concepts):
                self.add(form, path, Rank.SYNONYM)
        known = any(rank is Rank.SYNONYM for _, _, rank in concepts)
        relation = self.view.relations[path[0][0]]
        for form in label.heads if (not known or relation.owner) and relation.kind is not Kind.BOOLEAN else ():
            counting = self.language.meaning((*form.wording, "of"), "aggregate") == "count"
            if not counting:  # "the number of" is no order number
                self.add(form, path, Rank.LOOSE)
        if not known:
            for form in label.unsure:
                self.add(form, path, Rank.LOOSE, unsure=True)
                self.add(form.turned(), path, Rank.LOOSE, unsure=True)
        if len(label.words) == 3 and self.labels.preposition(label.words[1]) not in (None, "of"):
            self.add(Form("noun", label.words[1:]), path, Rank.SYNONYM)  # "how many units of it are in stock"
        if len(label.words) == 2 and any(form.frame == "more" for concept, _, _ in concepts for form in concept.forms):
            self.add(Form("noun", label.words[:1]), path, Rank.LOOSE, measured=True)

    def add_concept(self, concept: Concept, path: Path, closeness: Rank, **details: object) -> None:
        for form, rank in concept.forms.items():
            rank = max(rank, closeness)
            self.add(form, path, rank, **details)
            if form.frame == "noun" and len(form.wording) > 1 and not details:
                for variant, kind in self.vocabulary.narrowed(form.wording):
                    self.add(Form("noun", variant, inverse=form.inverse), path, rank, kind=kind)

    def add_alias(self, alias: Label, path: Path, concepts: Evoked) -> None:
        """An alias that is only a part of the relation ("daughter" for child) does not stand for all of it."""
        names = {concept.name for concept, _, _ in concepts}
        if any(end_of(path) in self.view.roles(term) for term in self.view.thing(" ".join(alias.words))):
            return  # nor does one of its values: "female" for gender
        for form in alias.forms:
            evoked = self.vocabulary.concepts.evoked(form) + self.vocabulary.concepts.evoked(form.turned())
            if any(names & {step.lstrip("^") for step in concept.definition} for concept in evoked):
                return
        for form in alias.forms + [
            form for form in alias.derived if form.frame != "prep" and (len(alias.words) == 1 or not concepts)
        ]:
            if not self.goes_against(form, concepts):
                self.add(form, path, Rank.ALIAS)

    def goes_against(self, form: Form, concepts: Evoked) -> bool:
        """Whether the vocabulary knows this wording for the relation, and only in the other direction."""
        stated = [(form.turned() if backwards else form, concept) for concept, backwards, _ in concepts]
        return any(own.turned() in concept.forms and own not in concept.forms for own, concept in stated)

    def find_paths_for(self, name: str) -> list[Path]:
        """The relations that mean a concept, as hops. `^` before its name turns them round."""
        return [
            ((relation, backwards != name.startswith("^")),)
            for relation, meaning in self.meanings.items()
            for concept, backwards, rank in meaning.concepts
            if concept.name == name.lstrip("^") and rank is Rank.SYNONYM
        ]

    def compose(self) -> None:
        """Concepts that are defined by others, where the schema has no relation of its own for them."""
        held = {concept.name for meaning in self.meanings.values() for concept, _, _ in meaning.concepts}
        for concept in self.vocabulary.concepts.having("is"):
            steps = [step for step in concept.definition if ":" not in step]
            if not steps or concept.name in held or not all(step.lstrip("^") in held for step in steps):
                continue
            tests = [self.tests(*step.split(":")) for step in concept.definition if ":" in step] or [[None]]
            for hops, only in product(product(*map(self.paths_for, steps)), tests[0]):
                self.add_concept(concept, sum(hops, ()), Rank.SYNONYM, only=only)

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
