"""The player. It keeps nothing in mind: each plan comes from programs that are run on its own facts."""

from collections import deque

from veridic.facts.view import View
from veridic.maze.grid import NEIGHBOURS
from veridic.maze.learning import LIES
from veridic.vm.machine import run
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.results import Result


def known_around(cell: str, view: View) -> dict[str, str]:
    """What lies each way that was tried: a cell or a wall."""
    result = run(parse(f'thing("{cell}").facts()'), view, Manifest())
    assert isinstance(result, Result)
    around = {relation: found for found, relation, place in result.rows if place == cell}
    return {way: around[relation] for way, relation in LIES.items() if relation in around}


def plan(start: str, view: View) -> list[str]:
    """The shortest walk through known passages that ends in a way not yet tried. Empty where none is left."""
    walks: dict[str, list[str]] = {start: []}
    waiting = deque([start])
    while waiting:
        known = known_around(cell := waiting.popleft(), view)
        for way, beyond in NEIGHBOURS[cell].items():
            if way not in known:
                return [*walks[cell], way]
            if known[way] == beyond and beyond not in walks:
                walks[beyond] = [*walks[cell], way]
                waiting.append(beyond)
    return []
