"""Where each property's facts go in a world: under the user's own relation for it, or else under one of its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from msgspec import Struct

from veridic.facts.reserved import SUBCLASSES
from veridic.facts.spelling import label_words
from veridic.facts.values import Kind
from veridic.facts.view import Role
from veridic.language.forms import Rank
from veridic.language.lexicon import Lexicon
from veridic.sources.claims import TYPE, Property

MINTED = "<urn:veridic:"
CLASSING = {TYPE, *SUBCLASSES}
"""The store knows these by their plain labels."""
SAME_LABEL, AN_ALIAS = -2, -1
"""Closer than any rank of the lexicon."""


def minted(name: str) -> str:
    """A key that nothing of the user's has."""
    return f"{MINTED}{quote(name, safe='').replace('_', '%5F').replace('%20', '_')}>"


class Home(Struct, frozen=True):
    key: str
    turned: bool = False
    """The relation runs from the property's objects to its subjects."""
    own: tuple[Role, ...] = ()
    """All the user's relations that may say the same, by name. Columns are among them, but take no new facts."""


class Homes:
    def __init__(self, properties: Mapping[str, Property], lexicon: Lexicon) -> None:
        self.properties, view = properties, lexicon.view
        own, same = defaultdict[str, list[Role]](list), dict[str, Role]()
        for distance, role, label, is_sole in matches(properties, lexicon):
            symmetric = lexicon.meanings[role[0]].has("symmetric")
            own[label] += [role, *[(role[0], not role[1])] * symmetric]
            if is_sole and distance <= Rank.SYNONYM and not view.relations[role[0]].owner:
                same.setdefault(label, role)
        self.homes = {
            label: Home(label if label in CLASSING else minted(label), False, tuple(own[label])) for label in properties
        }
        self.homes |= {
            label: Home(view.relations[name].key, turned, tuple(own[label])) for label, (name, turned) in same.items()
        }
        self.labels = {home.key: label for label, home in self.homes.items()}
        """By the key of its home."""
        self.vacated = {minted(label) for label, home in self.homes.items() if home.key != minted(label)}

    def __getitem__(self, label: str) -> Home:
        return self.homes[label]


def matches(properties: Mapping[str, Property], lexicon: Lexicon) -> list[tuple[int, Role, str, bool]]:
    """Each own relation with the properties that are closest to it, and whether that is only one. Closest first."""
    by_words = defaultdict(list)
    for relation in lexicon.view.relations.values():
        by_words[tuple(label_words(lexicon.view.relation_names(relation)[0]))].append(relation.name)
    found: dict[str, dict[tuple[Role, str], int]] = defaultdict(dict)
    for known in properties.values():
        for distance, role in sorted(ways_to(known, by_words, lexicon), reverse=True):
            found[role[0]][role, known.label] = distance
    closest = [[(far, *pair) for pair, far in each.items() if far == min(each.values())] for each in found.values()]
    return sorted((*one, len(each) == 1) for each in closest for one in each)


def ways_to(
    known: Property, by_words: Mapping[tuple[str, ...], list[str]], lexicon: Lexicon
) -> Iterator[tuple[int, Role]]:
    """Each with how far it is. One half of a label such as `director / manager` is no more than an alias."""
    for distance, text in ((SAME_LABEL, known.label), *((AN_ALIAS, each) for each in known.aliases)):
        for name in by_words.get(tuple(label_words(text)), ()):
            if distance == SAME_LABEL or lexicon.view.relations[name].kind.is_term == known.kind.is_term:
                yield distance, (name, False)
    for form in lexicon.labels.read(known.label, known.kind.is_term).forms:
        for entry in lexicon.lookup(form.wording, form.frame):
            (name, inverse), plain = entry.path[0], len(entry.path) == 1 and not (entry.only or entry.kind)
            kind, turned = lexicon.view.relations[name].kind, inverse != form.inverse
            typed = kind is known.kind is Kind.THING if turned else kind.is_term == known.kind.is_term
            if plain and typed and entry.form.slots == form.slots:
                yield max(entry.rank, Rank.ALIAS if "/" in known.label else Rank.LABEL), (name, turned)
