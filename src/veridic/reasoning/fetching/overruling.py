"""Fetched facts give way to those that the user has added since."""

from collections.abc import Iterator

import numpy as np

from veridic.facts.fetched import Places, fetched_at, has_fetched
from veridic.facts.indexing import positions
from veridic.facts.parts import Part
from veridic.facts.values import Array
from veridic.facts.view import View
from veridic.reasoning.fetching.homes import Home, Homes


def overruled(view: View, own: View, homes: Homes) -> Places:
    """Those of whose subject the user now speaks, and those whose relation the user now has under another name."""
    return [(part, at) for part, at in places(view, own, homes) if len(at)]


def places(view: View, own: View, homes: Homes) -> Iterator[tuple[Part, Array]]:
    for relation in filter(has_fetched, view.by_key.values()):
        home = homes[homes.labels[relation.key]] if relation.key in homes.labels else None
        moved = relation.key in homes.vacated
        for part in relation.parts if moved or (home and home.own) else ():
            at = fetched_at(part, positions(part.everything(), part.length))
            yield part, at[spoken_of(part, at, home, own)] if home else at


def spoken_of(part: Part, at: Array, home: Home, own: View) -> Array:
    subjects, found = part.objects(at) if home.turned else part.subjects(at), np.zeros(len(at), bool)
    for name, turned in home.own:
        found[own.relations[name].follow(subjects, turned).sources] = True
    return found
