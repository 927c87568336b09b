"""Which world new data belongs to: the one that has its names, or a table that it points at."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.drafts import Draft
from veridic.facts.spelling import label_words, own_name
from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Lexicon

SAMPLE = 200
FLOOR, MARGIN = 0.3, 0.1
ALIKE = 0.5
"""With this share of its relations in a world, it may be another client's, and needs more of the world's names."""


class Likeness(Struct, frozen=True):
    names: float
    relations: float
    points: bool
    """One of its headers is the key of one of the world's tables."""

    @property
    def fit(self) -> float:
        if self.relations >= ALIKE:
            return self.names if self.names > ALIKE else 0
        return max(self.names, self.points)


def labels_of(draft: Draft) -> set[Wording]:
    headers = (heading.header for sheet in draft.sheets for heading in sheet.layout.headings)
    return {tuple(label_words(each)) for each in (*headers, *(own_name(c.shape.relation) for c in draft.columns))}


def share(found: Iterable[object]) -> float:
    truths = list(map(bool, found))
    return sum(truths) / max(1, len(truths))


def likeness(drafts: Sequence[Draft], lexicon: Lexicon) -> Likeness:
    view, labels = lexicon.view, set[Wording]().union(*map(labels_of, drafts))
    known = {
        tuple(label_words(each.key.rpartition(".")[2] if each.owner else each.label)) for each in view.by_key.values()
    }
    names = [name for each in drafts for name in each.terms[:: len(each.terms) // SAMPLE + 1].to_pylist()]
    points = any(each[-1:] == ("id",) and each[:-1] in lexicon.classes.nouns for each in labels)
    return Likeness(share(map(view.thing, names)), share(each in known for each in labels), points)


def world_of_data(drafts: Sequence[Draft], worlds: Mapping[str, Lexicon]) -> str | None:
    """None where it fits no world. Raises `BadInput` where that is in doubt."""
    found = {name: likeness(drafts, lexicon) for name, lexicon in worlds.items()}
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
