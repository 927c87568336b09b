"""The lexicon: what each wording means in one view. It is made from the schema, its aliases and the vocabulary."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.relations import Relation
from veridic.facts.reserved import NAMING
from veridic.facts.spelling import is_iri, label_words, own_name
from veridic.facts.values import Kind
from veridic.facts.view import Role, View
from veridic.language.classes import Classes
from veridic.language.grammar_words import Language, Wording
from veridic.language.header_words import HeaderWords
from veridic.language.labels import Label, LabelReader
from veridic.language.vocabulary import Concept, Form, Rank, vocabulary

Path = tuple[Role, ...]
"""Hops, each a relation and whether it is followed backwards."""

VALUE_KINDS = {"time": (Kind.DATE, Kind.NUMBER), "number": (Kind.NUMBER,)}


def reverse(path: Path) -> Path:
    return tuple((relation, not inverse) for relation, inverse in reversed(path))


def end_of(path: Path) -> Role:
    relation, inverse = path[-1]
    return relation, not inverse


class Entry(Struct, frozen=True, cache_hash=True):
    """A wording means a path: from the thing that a noun is said of, or from a verb's first slot to its second."""

    form: Form
    path: Path
    rank: Rank
    kind: str = ""
    """What the end of the path must be, where the wording says: "birth city"."""
    only: tuple[str, str] | None = None
    """A relation and a value that the end of the path must have: a father is a parent who is male."""
    unsure: bool = False
    """It holds only if the types allow no other direction."""
    measured: bool = False
    """It needs its adjective: "wing" words `wing_length` in "the longest wing"."""


class Meaning(Struct, frozen=True):
    """What is known of one relation."""

    label: Label
    concepts: list[tuple[Concept, bool, Rank]]
    """Each concept that the label evokes, whether backwards, and how closely."""

    def has(self, flag: str) -> bool:
        return any(flag in concept.flags for concept, _, _ in self.concepts)

    def is_single(self, relation: Relation) -> bool:
        """Whether a thing has only one, as far as the words tell: a noun does unless the vocabulary says otherwise."""
        if not relation.kind.is_term or not self.concepts:
            return not relation.kind.is_term or not self.label.verbal and relation.key not in NAMING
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
    def unit(self) -> str:
        return next((concept.unit for concept, _, _ in self.concepts if concept.unit), "")


class Lexicon:
    def __init__(self, view: View, language: Language) -> None:
        self.view, self.language, self.vocabulary = view, language, vocabulary(language)
        self.labels = LabelReader(self.vocabulary)
        self.classes = Classes(view, self.labels)
        self.entries: dict[Wording, dict[tuple[Form, Path], Entry]] = {}
        self.meanings: dict[str, Meaning] = {}
        self.header_words = HeaderWords(self.vocabulary)
        self.columns: dict[str, Entry] = {}
        """For each column of a table, the entry that any word of its header cites."""
        for relation in view.relations.values():
            self.learn(relation)
        self.compose()
        self.prefixes = {
            wording[:cut] for wording in (*self.entries, *self.classes.nouns) for cut in range(1, len(wording))
        }

    def add(self, form: Form, path: Path, rank: Rank, **details: object) -> None:
        if form.inverse:
            form, path = form.turned(), reverse(path)
        if form.frame != "prep" and all(map(self.language.is_function_word, form.wording)):
            return
        known = self.entries.setdefault(form.wording, {})
        if (form, path) not in known or rank < known[form, path].rank:
            known[form, path] = Entry(form, path, rank, **details)  # type: ignore[arg-type]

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
        """A header as it stands, with its short words written out, and without the name of its own table."""
        words = label_words(name)
        written_out = self.vocabulary.written_out(words)
        texts = [name] + [" ".join(written_out)] * (written_out != words)
        if relation.kind is Kind.NUMBER and written_out[-1:] == ["id"] and self.labels.is_setting(self.labels.kinds_named(tuple(written_out[:-1]))):
            texts.insert(0, " ".join(written_out[:-1])) if holds_years(relation) else None
        if relation.target in self.classes.nouns.get(tuple(written_out[1:]), ()):
            texts.append(written_out[0])  # `lead_staff_id` is the lead
        if relation.joins and relation.owner != relation.target:
            return [*texts, relation.target]
        for cut in range(1, len(written_out)) if relation.owner else ():
            if relation.owner in self.classes.nouns.get(tuple(written_out[:cut]), ()):
                texts.append(" ".join(written_out[cut:]))
        return texts

    def learn(self, relation: Relation) -> None:
        path, things = ((relation.name, False),), relation.kind.is_term
        name, *aliases = self.view.relation_names(relation)
        labels = [self.labels.read(text, things, bool(relation.owner)) for text in self.labels_of(relation, name)]
        evoked = [self.concepts_for(label, relation) for label in labels]
        concepts = min(filter(None, evoked), key=lambda found: found[0][2], default=[])
        if relation.unit and not any(form.frame == "more" for concept, _, _ in concepts for form in concept.forms):
            concepts += [
                (c, False, Rank.LOOSE) for c in self.vocabulary.concepts.values() if relation.unit in c.measures
            ]
        shown = replace(labels[0], kinds=next(filter(None, (label.kinds for label in labels)), []))
        self.meanings[relation.name] = Meaning(shown, concepts)
        if relation.owner not in ("", relation.target):
            self.add_column(relation, name)
        for label in labels:
            self.add_label(label, path, concepts)
        for concept, backwards, closeness in concepts:
            self.add_concept(concept, reverse(path) if backwards else path, closeness)
        for alias in aliases + [own_name(relation.key)] * (is_iri(relation.key) and name != own_name(relation.key)):
            self.add_alias(self.labels.read(alias, things), path, concepts)

    def add_column(self, relation: Relation, label: str) -> None:
        entry = self.columns[relation.name] = Entry(Form("header", ()), ((relation.name, False),), Rank.LOOSE)
        self.entries.setdefault((), {})[entry.form, entry.path] = entry
        own = self.header_words.add(relation.name, label)
        if relation.kind is Kind.BOOLEAN:
            self.header_words.flags.add(relation.name)
        if own[-1:] and own[-1] in self.language.sets["identifying"] and own[:-1] in self.classes.nouns:
            self.header_words.whole_only.add(relation.name)  # a product is the row, and not its number
        nouns = [(word,) for word in self.language.lists["key_nouns"]] * (relation.name == self.view.tables[relation.owner].key)
        nouns += [words for words, tags in self.language.phrases.items() if ("unit", relation.unit) in tags and len(words[0]) > 3]
        for noun in nouns:
            self.add(Form("noun", noun), entry.path, Rank.LOOSE)

    def words_a_cell(self, entry: Entry) -> bool:
        """Whether the types alone say which way it runs: not so for a link from a table to itself, or for triples."""
        name, inverse = entry.path[0]
        plain = len(entry.path) == 1 and not entry.only and not (inverse and entry.form.frame == "noun")
        return plain and name in self.columns

    def naming_columns(self, table: str) -> list[str]:
        found = self.view.tables.get(table)
        fields = (field for member in (found.members if found else ()) for field in (member.shown, member.key))
        own = (self.view.cells[field][0] for field in fields if field in self.view.cells)
        return [relation.name for relation in own if relation.owner == table]

    def summary_in(self, name: str) -> str:
        """How a header says that its values sum up others: `max_temp` is a `max`, and so is what several come to."""
        for word in self.header_words.headers.get(name, ())[:1] + self.header_words.headers.get(name, ())[-1:]:
            if way := self.language.meaning((word,), "superlative"):
                return "max" if way == "high" else "min"
            if self.language.meaning((word,), "aggregate") == "average":
                return "average"
        return ""

    def identifies(self, name: str) -> bool:
        words = self.header_words.headers.get(name, ())
        return bool(words) and words[-1] in self.language.sets["identifying"] and not self.meanings[name].has("adds")

    def unit_of(self, relation: Relation, asked: str) -> str:
        """Its stated unit, or the one asked for if its header has a word for that: `years_of_service`."""
        words = self.header_words.headers.get(relation.name, ())
        said = "per" not in words and any(self.language.meaning((word,), "unit") == asked for word in words)
        return relation.unit or self.meanings[relation.name].unit or (asked if said else "")

    @cached_property
    def neutral_verbs(self) -> dict[Wording, frozenset[str]]:
        """Those that say nothing here beyond what the tables are about. Some do so only beside certain columns."""
        vocabulary, carriers = self.vocabulary, defaultdict(set)
        kinds = {a for table in self.view.tables for k in self.classes.table_kinds(table) for a in vocabulary.ancestors(k)}
        verbs = [*self.language.lists["neutral_verbs"], *(verb for kind in kinds for verb in vocabulary.kind_verbs[kind])]
        for entry in (entry for known in self.entries.values() for entry in known.values()):
            if entry.form.frame in ("carrier", "verb") and self.words_a_cell(entry):
                carriers[entry.form.wording].add(entry.path[0][0])
        anywhere = [*(tuple(verb.split()) for verb in verbs), *(form.wording for form in vocabulary.light)]
        return {verb: frozenset(names) for verb, names in carriers.items()} | dict.fromkeys(anywhere, frozenset())

    def add_label(self, label: Label, path: Path, concepts: list[tuple[Concept, bool, Rank]]) -> None:
        for form in label.forms:
            self.add(form, path, Rank.LABEL)
        for form in label.derived:
            if not self.goes_against(form, concepts):
                self.add(form, path, Rank.SYNONYM)
        known = any(rank is Rank.SYNONYM for _, _, rank in concepts)
        relation = self.view.relations[path[0][0]]
        for form in label.heads if (not known or relation.owner) and relation.kind is not Kind.BOOLEAN else ():
            if self.language.meaning((*form.wording, "of"), "aggregate") != "count":  # "the number of" is no order number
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

    def add_alias(self, alias: Label, path: Path, concepts: list[tuple[Concept, bool, Rank]]) -> None:
        """An alias that is only a part of the relation ("daughter" for child) does not stand for all of it."""
        names = {concept.name for concept, _, _ in concepts}
        if any(end_of(path) in self.view.roles(term) for term in self.view.thing(" ".join(alias.words))):
            return  # nor does one of its values: "female" for gender
        for form in alias.forms:
            evoked = self.vocabulary.evoked.get(form, []) + self.vocabulary.evoked.get(form.turned(), [])
            if any(names & {step.lstrip("^") for step in concept.definition} for concept in evoked):
                return
        for form in alias.forms + [
            form for form in alias.derived if form.frame != "prep" and (len(alias.words) == 1 or not concepts)
        ]:
            if not self.goes_against(form, concepts):
                self.add(form, path, Rank.ALIAS)

    def goes_against(self, form: Form, concepts: list[tuple[Concept, bool, Rank]]) -> bool:
        """Whether the vocabulary knows this wording for the relation, and only in the other direction."""
        stated = [(form.turned() if backwards else form, concept) for concept, backwards, _ in concepts]
        return any(own.turned() in concept.forms and own not in concept.forms for own, concept in stated)

    def concepts_for(self, label: Label, relation: Relation) -> list[tuple[Concept, bool, Rank]]:
        """The concepts that the whole label names; failing those, the ones that its parts do."""
        widened = [Form("noun", wording) for form in label.forms for wording in self.vocabulary.widened(form.wording)]
        closely = (label.forms, widened, label.heads * label.verbal, label.derived)
        heads = [form for form in label.heads if not (relation.owner and label.words[1:2] == ("of",) and relation.kind.is_term)]
        for forms, rank in (*((forms, Rank.SYNONYM) for forms in closely), (heads, Rank.LOOSE)):
            found: dict[Concept, bool] = {}
            for concept, backwards in self.evoked(forms, relation):
                found[concept] = backwards and found.get(concept, True)
            if found:
                return [(concept, backwards, rank) for concept, backwards in found.items()]
        loosely = [c for form in label.forms for c in self.vocabulary.loosely_evoked.get(form, ()) if relation.owner]
        loosely = [concept for concept in dict.fromkeys(loosely) if self.could_hold(concept, relation, False)]
        return [(concept, False, Rank.LOOSE) for concept in loosely if len(loosely) == 1 and not relation.kind.is_term]

    def evoked(self, forms: list[Form], relation: Relation) -> Iterator[tuple[Concept, bool]]:
        for form, backwards in product(forms, (False, True)):
            for concept in self.vocabulary.evoked.get(form.turned() if backwards else form, ()):
                if self.could_hold(concept, relation, backwards):
                    yield concept, backwards

    def could_hold(self, concept: Concept, relation: Relation, backwards: bool) -> bool:
        """`born_in` is a birthplace if it holds things, and a birth date if it holds dates or years."""
        if backwards and not relation.kind.is_term:
            return False
        wanted, holders = concept.sides[1], concept.sides[0]
        if "only" in concept.flags and not (relation.owner and set(holders) & set(self.classes.table_kinds(relation.owner))):
            return False
        for kind in wanted:
            root = next((root for root in VALUE_KINDS if self.vocabulary.is_a(kind, root)), None)
            if kind == "..." or (
                relation.kind in VALUE_KINDS[root] and not backwards if root else relation.kind.is_term
            ):
                return root != "time" or relation.kind is Kind.DATE or holds_years(relation)
        return not wanted

    def paths_for(self, name: str) -> list[Path]:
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
        for concept in self.vocabulary.concepts.values():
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


def holds_years(relation: Relation) -> bool:
    part = relation.parts[0]
    sample = part.objects(slice(0, 64))
    return sample.denominator == 1 and not relation.unit and bool(((sample.data > 100) & (sample.data < 2500)).all())
