"""What the player makes of what happens, as facts. They are worded so that plain questions read well on them."""

from importlib.resources import files
from itertools import permutations

from veridic.facts.drafts import Statement
from veridic.facts.reserved import ALIAS
from veridic.facts.values import Kind
from veridic.maze.grid import FLOOR, FLOORS, START, WAYS, way_between

PLAYER = "you"
LIES = {way: f"{way} from" if up else f"{way} of" for way, (up, _, _) in WAYS.items()}
"""The relation that says what lies each way, as in `A1 north of A2`."""


def fact(subject: str, relation: str, value: str | int) -> Statement:
    if isinstance(value, int):
        return Statement(subject, relation, Kind.NUMBER, (value, 0))
    return Statement(subject, relation, Kind.TEXT if relation == ALIAS else Kind.THING, value)


def of_start(seed: int) -> list[Statement]:
    words = files(__package__).joinpath("words.tsv").read_text("utf-8").splitlines()
    known = [fact("maze", "seed", seed), fact("maze", "floors", FLOORS), fact(PLAYER, "started at", START)]
    return [*known, *of_cell(START), *(fact(*line.split("\t")) for line in words)]


def of_cell(cell: str) -> list[Statement]:
    return [fact(cell, "type", "cell"), fact(cell, "on floor", FLOOR[cell]), fact(PLAYER, "visited", cell)]


def of_passage(cell: str, beyond: str) -> list[Statement]:
    return [fact(far, LIES[way_between(near, far)], near) for near, far in permutations((cell, beyond))]


def of_wall(cell: str, beyond: str) -> list[Statement]:
    """It is known from both sides."""
    wall = "wall " + "-".join(sorted((cell, beyond)))
    facts = [fact(wall, "type", "wall"), fact(PLAYER, "found", wall), fact(PLAYER, "hit", wall)]
    facts += [fact(wall, "on floor", floor) for floor in sorted({FLOOR[cell], FLOOR[beyond]})]
    for near, far in permutations((cell, beyond)):
        facts += [fact(wall, LIES[way_between(near, far)], near), fact(wall, "borders", near)]
    return facts


def of_pellet(cell: str) -> list[Statement]:
    pellet = f"pellet at {cell}"
    return [*placed(pellet, "pellet", cell), fact(PLAYER, "found", pellet), fact(PLAYER, "ate", pellet)]


def of_ghost(number: int, cell: str) -> list[Statement]:
    ghost = f"ghost {number}"
    return [*placed(ghost, "ghost", cell), fact(PLAYER, "met", ghost)]


def of_end(cell: str, moves: int, caught: int) -> list[Statement]:
    return [fact(PLAYER, "location", cell), fact(PLAYER, "moves made", moves), fact(PLAYER, "times caught", caught)]


def placed(thing: str, kind: str, cell: str) -> list[Statement]:
    return [
        fact(thing, "type", kind),
        fact(thing, "location", cell),
        fact(thing, "on floor", FLOOR[cell]),
        fact(cell, kind, thing),
    ]
