"""One game: the player moves, the VM allows or refuses it, the ghosts wander, and the player learns."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from veridic.errors import BadInput
from veridic.facts.drafts import Statement
from veridic.maze import learning
from veridic.maze.grid import FLOOR, NEIGHBOURS, START
from veridic.maze.journals import Journal
from veridic.maze.mazes import Maze, generated, referee
from veridic.maze.planning import plan
from veridic.vm.manifest import Manifest
from veridic.vm.refusals import Reason

LARGEST_SEED, MOST_GHOSTS, MOST_MOVES = 10**9, 6, 3000
MOVING = Manifest(operations=frozenset({"thing", "hop"}), steps=2)
"""A move may name a cell and take one step from it."""
LAIRS = [cell for cell in FLOOR if cell != START]


class Move(Struct, frozen=True):
    number: int
    program: str
    origin: str
    target: str
    refusal: Reason | None
    ate: bool
    caught: bool
    cell: str
    """Where the player is afterwards. A ghost sends it back to the start."""
    ghosts: list[str]
    receipt: int | None
    """Of what the player learnt. None where that was nothing, or no store is kept."""


class Game(Struct, frozen=True):
    seed: int
    pellets: list[str]
    moves: list[Move]

    @property
    def walls(self) -> int:
        return sum(bool(move.refusal) for move in self.moves)

    @property
    def eaten(self) -> int:
        return sum(move.ate for move in self.moves)

    @property
    def caught(self) -> int:
        return sum(move.caught for move in self.moves)

    @property
    def cleared(self) -> bool:
        return self.eaten == len(self.pellets)

    def fields(self) -> dict[str, Any]:
        """The JSON form."""
        return {name: getattr(self, name) for name in ("cleared", "walls", "eaten", "caught")} | asdict(self)


Watch = Callable[[Game], object]
"""It is shown the game so far, after each move."""


def play(journal: Journal, seed: int, ghosts: int, watch: Watch | None = None) -> Game:
    """Until every pellet is eaten, or for `MOST_MOVES`. The same seed and ghosts give the same game."""
    if not (0 <= seed <= LARGEST_SEED and 0 <= ghosts <= MOST_GHOSTS):
        raise BadInput(f"A seed is from 0 to {LARGEST_SEED:,}, and a maze has up to {MOST_GHOSTS} ghosts.")
    random = Random(seed)
    maze = generated(random)
    game = Game(seed, maze.pellets, [])
    journal.write(0, f"maze {seed} begins", learning.of_start(seed), afresh=True)
    for move in islice(moves(maze, journal, random.sample(LAIRS, ghosts), random), MOST_MOVES):
        game.moves.append(move)
        if watch:
            watch(game)
    last = game.moves[-1]
    facts = learning.of_end(last.cell, last.number, game.caught)
    journal.write(last.number, f"maze {seed} ends after {last.number:,} moves", facts, afresh=True)
    return game


def moves(maze: Maze, journal: Journal, ghosts: list[str], random: Random) -> Iterator[Move]:
    judge, left, cell, walk, number = referee(maze), set(maze.pellets), START, list[str](), 0
    while left:
        way, *walk = walk or plan(cell, journal.view())
        number, origin, target, program = number + 1, cell, NEIGHBOURS[cell][way], f'thing("{cell}").{way}'
        reply = judge.run(program, MOVING)
        if reply.reason:
            facts = learning.of_wall(origin, target)
        else:
            (cell,) = reply.answers
            facts = [*learning.of_cell(cell), *learning.of_passage(origin, cell)]
        if ate := cell in left:
            left.remove(cell)
            facts += learning.of_pellet(cell)
        ghosts, met = haunted(maze, ghosts, cell, random)
        if met:
            cell, walk = START, []
        outcome = f"was refused ({reply.reason})" if reply.reason else f"led to {target}"
        receipt = journal.write(number, f"move {number}: {program} {outcome}", facts + met)
        yield Move(number, program, origin, target, reply.reason, ate, bool(met), cell, ghosts, receipt)


def haunted(maze: Maze, ghosts: list[str], cell: str, random: Random) -> tuple[list[str], list[Statement]]:
    """Where the ghosts go, and what the player learns of those that it meets in this cell. They vanish elsewhere."""
    after, met = [], []
    for number, ghost in enumerate(ghosts, 1):
        onward = random.choice([ghost, *maze.passages[ghost]])
        if cell in (ghost, onward):
            met += learning.of_ghost(number, cell)
            onward = random.choice(LAIRS)
        after.append(onward)
    return after, met
