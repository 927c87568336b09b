"""The entries of the lexicon: each a wording, and the hops that it means."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.view import Role
from veridic.language.forms import Form, Rank
from veridic.language.grammar_words import Language, Wording, prefixes

Path = tuple[Role, ...]
"""Hops, each a relation and whether it is followed backwards."""


@lru_cache(1 << 14)
def reverse(path: Path) -> Path:
    return tuple((relation, not inverse) for relation, inverse in reversed(path))


def end_of(path: Path) -> Role:
    relation, inverse = path[-1]
    return relation, not inverse


class Entry(Struct, frozen=True, cache_hash=True, gc=False):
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


Senses = dict[tuple[Form, Path], Entry]


class Entries(Mapping[Wording, Senses]):
    """The entries for each wording. Those that begin with a word may wait until that word is looked up."""

    def __init__(self, language: Language, beginning: Callable[[str], Iterable[Entry]]) -> None:
        """`beginning` gives the entries that wait under a word."""
        self.language, self.beginning = language, beginning
        self.senses: dict[Wording, Senses] = {}
        self.prefixes: set[Wording] = set()
        self.waiting: set[str] = set()
        self.added: dict[str, list[Entry]] = {}
        """Those that did not wait, by the relation of their first hop."""

    def open(self, wording: Wording) -> None:
        """The word waits until all its entries are in, so that an interruption loses none."""
        if wording and wording[0] in self.waiting:
            for entry in self.beginning(wording[0]):
                self.keep(entry)
            self.waiting.remove(wording[0])

    def add(self, *entries: Entry) -> None:
        """They come after those that wait, whichever words were looked up before."""
        for entry in entries:
            self.open(entry.form.wording)
            self.keep(entry)
            self.added.setdefault(entry.path[0][0], []).append(entry)

    def keep(self, entry: Entry) -> None:
        """Of two that have one form and path, the closer stays."""
        if entry.form.inverse:
            entry = replace(entry, form=entry.form.turned(), path=reverse(entry.path))
        wording, key = entry.form.wording, (entry.form, entry.path)
        if entry.form.frame not in ("prep", "header") and self.language.is_idle(wording):
            return
        if wording not in self.senses:
            self.prefixes |= prefixes(wording)
        senses = self.senses.setdefault(wording, {})
        known = senses.get(key)
        if not known or (entry.rank, entry.measured) < (known.rank, known.measured):
            senses[key] = entry

    def go_on_from(self, wording: Wording) -> bool:
        """Whether a longer wording begins with this one."""
        self.open(wording)
        return wording in self.prefixes

    def of(self, wording: Wording) -> Collection[Entry]:
        self.open(wording)
        return self.senses[wording].values() if wording in self.senses else ()

    def holds(self, entry: Entry) -> bool:
        self.open(entry.form.wording)
        return self.senses.get(entry.form.wording, {}).get((entry.form, entry.path)) == entry

    def __getitem__(self, wording: Wording) -> Senses:
        self.open(wording)
        return self.senses[wording]

    def __iter__(self) -> Iterator[Wording]:
        for word in list(self.waiting):
            self.open((word,))
        return iter(sorted(self.senses))

    def __len__(self) -> int:
        return sum(1 for _ in self)
