"""The store's own classes, which are its tables and the objects of its `type` facts, and the nouns for them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain

from veridic.facts.indexing import positions
from veridic.facts.spelling import label_words
from veridic.facts.values import Kind, Values, terms
from veridic.facts.view import Role, View
from veridic.language.grammar_words import Wording
from veridic.language.labels import LabelReader

SAMPLE = 192
MOST = 0.5
PLAIN_SIGNS = 3


class Classes:
    def __init__(self, view: View, labels: LabelReader, english: dict[str, str]) -> None:
        self.english = english
        self.view, self.labels, self.vocabulary = view, labels, labels.vocabulary
        self.under, self.likely_kinds = cache(self.find_under), cache(self.find_likely_kinds)
        self.roles, self.table_kinds = cache(self.find_roles), cache(self.find_table_kinds)
        self.of_one, self.kinds_of_class = lru_cache(1 << 16)(self.find_of_one), cache(self.find_kinds_of_class)
        self.nouns: dict[Wording, list[str]] = {}
        """The tables that each noun names: by their own name if it can, else by a synonym."""
        self.add_nouns(lambda noun: False, self.own_nouns, self.key_nouns, self.other_nouns)

    def words(self, table: str) -> list[str]:
        """Those of its name, in English."""
        return label_words(self.english.get(table, table))

    def add_nouns(self, is_taken: Callable[[Wording], bool], *tiers: Callable[[str], list[Wording]]) -> None:
        for wordings in tiers:
            taken = set(self.nouns)
            for table in self.view.tables:
                for noun in set(wordings(table)) - taken:
                    if not is_taken(noun):
                        self.nouns.setdefault(noun, []).append(table)

    def lend_nouns(self, is_column: Callable[[Wording], bool]) -> None:
        """Looser nouns for rows, once it is known which nouns are for columns."""
        self.add_nouns(is_column, self.likely_nouns, self.general_nouns)

    def nouns_for(self, kinds: Iterable[str]) -> list[Wording]:
        return [noun for kind in kinds for noun in self.vocabulary.nouns_of[kind]]

    def likely_nouns(self, table: str) -> list[Wording]:
        """By any word of its name, as `home_sales` are homes, or by its columns, as those with salaries are staff."""
        words = [noun.wording for word in self.telling_words(table) for noun in self.labels.nouns((word,))]
        last = [word for word in self.words(table) if word.isalpha()][-1:]
        return [
            *(word for word in words if word in self.vocabulary.kind_nouns),
            *((base,) for word in last for base in self.vocabulary.language.bases(word, "plural")),
            *self.nouns_for(self.likely_kinds(table)),
        ]

    def telling_words(self, table: str) -> list[str]:
        """Each sale of a home is a home, but a restaurant has many inspections."""
        kinds, words = self.table_kinds(table), self.words(table)
        events = [kind for kind in kinds if self.vocabulary.is_a(kind, "event")]
        once = any(
            "once" in self.vocabulary.kind_flags[each] for kind in events for each in self.vocabulary.ancestors(kind)
        )
        return words[-1:] if events and not once else words

    def goods(self, table: str) -> list[Wording]:
        return [(word,) for word in self.words(table)[:-1] if (word,) in self.vocabulary.kind_nouns]

    def general_nouns(self, table: str) -> list[Wording]:
        kinds = (*self.table_kinds(table), *self.likely_kinds(table))
        agents = any(self.vocabulary.is_a(kind, "agent") for kind in kinds) and self.has_personal_column(table)
        people = ["person"] * (agents or any(self.vocabulary.is_a(kind, "person") for kind in kinds))
        wider = {ancestor for kind in kinds for ancestor in self.vocabulary.ancestors(kind)}
        others = [noun for kind in sorted(wider) for noun in self.vocabulary.row_nouns[kind]]
        measured = {w for each in self.view.relations.values() if each.unit for w in label_words(each.label)}
        things = [noun for noun in self.nouns_for(["thing"]) if measured.isdisjoint(noun)]
        naming = (tuple(label_words(self.view.relations[name].label)) for name in self.view.tables[table].named_by)
        others += [noun for noun in naming if " ".join(noun) in self.vocabulary.language.sets["row_titles"]]
        return others + self.nouns_for(people) + things * (not self.view.tables[table].implied)

    def has_personal_column(self, table: str) -> bool:
        """Customers may be firms, but not those with a gender."""
        labels = (label_words(each.label) for each in self.view.relations.values() if each.owner == table)
        return not self.vocabulary.language.sets["personal_headers"].isdisjoint(chain(*labels))

    def find_likely_kinds(self, table: str) -> tuple[str, ...]:
        """Those that its columns show count where its name gives no kind or a wider one, or where they are plain."""
        vocabulary, named = self.vocabulary, self.table_kinds(table)
        words = (noun.wording for word in self.telling_words(table) for noun in self.labels.nouns((word,)))
        said = [kind for word in words for kind, some in vocabulary.kind_nouns.get(word, {}).items() if not some]
        labels = (label_words(each.label) for each in self.view.relations.values() if each.owner == table)
        forms = (self.labels.read(" ".join(vocabulary.written_out(words)), False, True) for words in labels)
        held = {
            c.name for label in forms for form in label.forms + label.heads for c in vocabulary.concepts.evoked(form)
        }
        alone = sum(not each.implied for each in self.view.tables.values()) == 1
        signs = {kind: len(own & held) for kind, own in vocabulary.kind_signs.items() if own & held}
        plain = {kind for kind, count in signs.items() if count >= PLAIN_SIGNS and alone}
        shown = [kind for kind in signs if kind in plain or all(vocabulary.is_a(kind, each) for each in named)]
        return tuple(kind for kind in (*said, *shown) if not vocabulary.is_a(kind, "value"))

    def is_of_kind(self, table: str, wider: str) -> bool:
        return any(self.vocabulary.is_a(kind, wider) for kind in self.table_kinds(table) or self.likely_kinds(table))

    def verbs(self, table: str) -> set[str]:
        """What is done to or by any of its rows."""
        kinds = self.table_kinds(table) + self.likely_kinds(table)
        wider = (ancestor for kind in kinds for ancestor in self.vocabulary.ancestors(kind))
        return {verb for kind in wider for verb in self.vocabulary.kind_verbs[kind]}

    def table_of(self, role: Role) -> str:
        relation = self.view.relations[role[0]]
        return relation.target if role[1] else relation.owner

    def own_nouns(self, table: str) -> list[Wording]:
        return [noun.wording for noun in self.labels.nouns(tuple(self.words(table)))]

    def key_nouns(self, table: str) -> list[Wording]:
        """What its own ids say that its rows are: `playerID`."""
        member = self.view.tables[table].members[0]
        own = (field.heading for field in member.sheet.fields if field.heading.unique and member.by is None)
        stems = [tuple(words[:-1]) for heading in own if (words := label_words(heading.label))[-1:] == ["id"]]
        return [
            noun.wording for stem in stems if stem in self.vocabulary.kind_nouns for noun in self.labels.nouns(stem)
        ]

    def name_nouns(self, table: str) -> list[Wording]:
        """What the header over its names says that its rows are: `Player`, `country_name`."""
        headers = [label_words(self.view.relations[name].label) for name in self.view.tables[table].named_by[:1]]
        naming = self.vocabulary.language.sets["naming"] | self.vocabulary.language.sets["identifying"]
        return [
            noun.wording for words in headers for noun in self.labels.nouns(tuple(w for w in words if w not in naming))
        ]

    def head_nouns(self, table: str) -> list[Wording]:
        """The last word of its name that says anything, if that is a kind of thing: `2024_online_orders_export`."""
        padding = self.vocabulary.language.sets["table_padding"]
        last = [word for word in self.words(table) if word.isalpha() and word not in padding][-1:]
        own = (each for each in self.view.relations.values() if each.owner == table and each.kind.is_term)
        texts = {tuple(label_words(each.label)) for each in own}  # `site_actions` are actions, whatever `action` holds
        nouns = (noun.wording for noun in self.labels.nouns(tuple(last)))
        return [noun for noun in nouns if noun in self.vocabulary.kind_nouns or (noun in texts and [*noun] != last)]

    def shared_fronts(self, table: str) -> list[Wording]:
        """With an `order_date` and an `order_status`, a sale is an order."""
        own = (each for each in self.view.relations.values() if each.owner == table)
        headers = [(self.vocabulary.written_out(label_words(each.label)), each.kind) for each in own]
        fronts = Counter(words[0] for words, _ in headers if len(words) > 1)
        dated = {words[0] for words, kind in headers if kind is Kind.DATE and len(words) > 1}
        events = ((word,) for word in sorted(dated) if fronts[word] > 1)
        return [noun for noun in events if any(self.vocabulary.is_a(k, "event") for k in self.labels.kinds_named(noun))]

    def other_nouns(self, table: str) -> list[Wording]:
        kinds = self.table_kinds(table) if self.is_plainly_named(table) else ()
        synonyms = self.nouns_for(kinds)
        return [*self.head_nouns(table), *self.name_nouns(table), *synonyms, *self.shared_fronts(table)]

    def is_plainly_named(self, table: str) -> bool:
        """Staff are all the employees there are, but nurses are not all the people."""
        named = [self.vocabulary.kind_nouns.get(noun, {}) for noun in self.kind_nouns(table)]
        return not all(next(filter(None, named), {"": True}).values())

    def kind_nouns(self, table: str) -> list[Wording]:
        words = tuple(self.words(table))
        endings = [noun.wording for start in range(len(words)) for noun in self.labels.nouns(words[start:])]
        return [*self.name_nouns(table), *endings]

    def find_table_kinds(self, table: str) -> tuple[str, ...]:
        kinds = next(filter(None, map(self.labels.kinds_named, self.kind_nouns(table))), [])
        kinds = [kind for kind in kinds if kind != "thing" and not self.vocabulary.is_a(kind, "value")]
        return tuple(kinds) or ("person",) * (len(self.view.tables[table].named_by) > 1)

    def of(self, things: Values) -> list[set[int]]:
        """Each thing's classes by its `type` facts."""
        found: list[set[int]] = [set() for _ in range(len(things))]
        for relation in self.view.types:
            matches = relation.follow(things)
            which = positions(matches.sources, len(things)).tolist()
            for at, term in zip(which, matches.values.data.tolist(), strict=True):
                found[at].add(term)
        return found

    def find_of_one(self, term: int) -> frozenset[int]:
        return frozenset(self.of(terms([term]))[0])

    def kinds(self, classes: Sequence[Collection[int]]) -> list[str]:
        """Given the classes of each of some things, the kinds that most of them have."""
        found = Counter[str]()
        for term, count in Counter(chain(*classes)).items():
            found.update(dict.fromkeys(self.kinds_of_class(term), count))
        return [kind for kind, _ in found.most_common()] if found.total() >= MOST * len(classes) else []

    def find_kinds_of_class(self, term: int) -> list[str]:
        """By the longest end of its name that is a noun for any."""
        words = tuple(label_words(self.view.name(term)))
        nouns = (noun.wording for start in range(len(words)) for noun in self.labels.nouns(words[start:]))
        return next(filter(None, map(self.labels.kinds_named, nouns)), [])

    def find_under(self, key: str) -> set[int]:
        return set(self.view.kin(terms(self.view.classes(key)).data, narrower=True).tolist())

    def holds(self, key: str, term: int) -> bool | None:
        """Whether the thing is in the class. None where the store does not say."""
        if key in self.view.tables or self.view.table_of(term):
            return self.view.table_of(term) == key
        own = self.of_one(term)
        if own & self.under(key):
            return True
        wider = any(self.view.classes(key)[0] in self.under(self.view.key(each)) for each in own)
        return False if own and not wider else None

    def find_roles(self, key: str) -> list[Role]:
        """The roles that things of the class have."""
        if key in self.view.tables:
            return [
                (name, side)
                for name in self.view.relations
                for side in (False, True)
                if self.table_of((name, side)) == key
            ]
        classes = terms(sorted(self.under(key))[:SAMPLE])
        members = [relation.some_subjects(classes.data, SAMPLE) for relation in self.view.types]
        typing = {relation.name for relation in self.view.types}
        return sorted({role for ids in members for _, role in self.view.roles_of(ids) if role[0] not in typing})
