"""Which world new data belongs to: the one that has its names, or a table that it points at."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product

from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.drafts import Draft
from veridic.facts.layouts import Layout
from veridic.facts.spelling import label_words, own_name
from veridic.facts.view import View
from veridic.language.grammar_words import Wording

SAMPLE = 200
FLOOR, MARGIN = 0.3, 0.1
ALIKE = 0.6
"""With this share of its relations, or of a table's headers, it may be another client's, and needs more names."""
Pointing = Callable[[Sequence[Layout], Sequence[Layout]], bool]
"""Whether the first tables have a key of one of the second, which is none of their own."""


class Likeness(Struct, frozen=True):
    names: float
    relations: float
    points: bool
    """It has the key of one of the world's tables, or is a table whose key the world has."""

    @property
    def fit(self) -> float:
        if self.relations >= ALIKE:
            return self.names if self.names >= ALIKE else 0
        return max(self.names, self.points)


def headers_of(layout: Layout) -> set[Wording]:
    return {tuple(label_words(each.header)) for each in layout.headings}


def share(found: Iterable[object]) -> float:
    truths = list(map(bool, found))
    return sum(truths) / max(1, len(truths))


def likeness(drafts: Sequence[Draft], view: View, points: Pointing) -> Likeness:
    new, old = [sheet.layout for each in drafts for sheet in each.sheets], [sheet.layout for sheet in view.sheets]
    pairs = product(map(headers_of, new), map(headers_of, old))
    known = {tuple(label_words(each.label)) for each in view.by_key.values() if not each.owner}
    relations = {tuple(label_words(own_name(c.shape.relation))) for each in drafts for c in each.columns}
    alike = max([share(each in known for each in relations), *(len(a & b) / len(a | b) for a, b in pairs)])
    names = [name for each in drafts for name in each.terms[:: len(each.terms) // SAMPLE + 1].to_pylist()]
    return Likeness(share(map(view.thing, names)), alike, points(new, old) or points(old, new))


def world_of_data(drafts: Sequence[Draft], worlds: Mapping[str, View], points: Pointing) -> str | None:
    """None where it fits no world. Raises `BadInput` where that is in doubt."""
    found = {name: likeness(drafts, view, points) for name, view in worlds.items()}
    best = max((each.fit for each in found.values()), default=0)
    fitting = [name for name, each in found.items() if best >= FLOOR and each.fit > best - MARGIN]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise BadInput(f"It fits the worlds {' and '.join(fitting)} alike. Name one with --world. Nothing was added.")
    if alike := [name for name, each in found.items() if each.relations >= ALIKE]:
        raise BadInput(
            f"It has the relations of the world {alike[0]}, but few of its names. "
            "Name that world or a new one with --world. Nothing was added."
        )
    return None
