"""The true maze. Its passages are facts in a store of their own, which the player reaches only by moving."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from msgspec import Struct

from veridic.facts.adding import Source, add
from veridic.facts.drafts import Statement, draft_of
from veridic.facts.store import Store
from veridic.facts.values import Kind
from veridic.maze.grid import FLOOR, FLOORS, NEIGHBOURS, START, way_between
from veridic.reasoning.pipeline import Pipeline

PELLETS = 24
LOOPS, LADDERS = 4, 2
"""On each floor, and between two floors."""


class Maze(Struct, frozen=True):
    passages: dict[str, list[str]]
    """The cells that each cell is open to. Every cell can be reached."""
    pellets: list[str]


def generated(random: Random) -> Maze:
    floors = [[cell for cell in FLOOR if FLOOR[cell] == floor + 1] for floor in range(FLOORS)]
    openings = [pair for cells in floors for pair in corridors(cells, random)]
    for lower, upper in pairwise(floors):
        openings += random.sample(list(zip(lower, upper, strict=True)), LADDERS)
    passages: dict[str, list[str]] = {cell: [] for cell in FLOOR}
    for one, other in openings:
        passages[one].append(other)
        passages[other].append(one)
    return Maze(passages, random.sample([cell for cell in FLOOR if cell != START], PELLETS))


def corridors(cells: list[str], random: Random) -> Iterator[tuple[str, str]]:
    """Kruskal's spanning tree of one floor, and a few more openings that make loops."""
    pairs = [(cell, each) for cell in cells for each in NEIGHBOURS[cell].values() if each in cells and cell < each]
    random.shuffle(pairs)
    regions, spare = {cell: {cell} for cell in cells}, []
    for one, other in pairs:
        if other in regions[one]:
            spare.append((one, other))
        else:
            joined = regions[one] | regions[other]
            regions |= dict.fromkeys(joined, joined)
            yield one, other
    yield from spare[:LOOPS]


def referee(maze: Maze) -> Pipeline:
    """It runs a move such as `thing("A1").east`. A wall is a fact that is not there, so the move is refused."""
    facts = [
        Statement(cell, way_between(cell, each), Kind.THING, each)
        for cell, open_to in maze.passages.items()
        for each in open_to
    ]
    store = Store()
    add(store, [Source("maze", None, "", lambda: draft_of(facts))])
    return Pipeline(store.view())
