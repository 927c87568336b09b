"""A game, drawn for a terminal: the walls that the player knows, and the pellets and ghosts that only you can see."""

from itertools import product

from rich.text import Text

from veridic.maze.games import Game
from veridic.maze.grid import CELLS, FLOOR, FLOORS, SIDE, START

JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
"""By the lines that meet there: 1 from the north, 2 east, 4 south and 8 west."""
PLAYER, GHOST, PELLET, UNSEEN = ("@", "bold cyan"), ("G", "bold magenta"), ("•", "yellow"), ("·", "dim")
LADDERS = {1: ("↑", "green"), -1: ("↓", "green")}
BLANK, WALL, BUMP = (" ", ""), "blue", "bold red"
KEY = ((PLAYER, "player"), (GHOST, "ghost"), (PELLET, "pellet"), (LADDERS[1], "ladder"), (UNSEEN, "not visited"))
EDGE = 2 * SIDE
"""Cells lie at odd places of a floor, and walls between them."""

Mark = tuple[str, str]
Spot = tuple[int, int, int]
SPOTS = {cell: (floor, 2 * row + 1, 2 * column + 1) for (floor, row, column), cell in CELLS.items()}
LINES = list(product(range(FLOORS), range(EDGE + 1), range(EDGE + 1)))


def drawing(game: Game) -> Text:
    last, marks = game.moves[-1], {**wall_marks(game), **cell_marks(game)}
    text = Text("  ", no_wrap=True, overflow="crop")
    for floor in range(FLOORS):
        text.append("".join(f" {CELLS[floor, 0, column][0]} " for column in range(SIDE)) + "   ", "dim")
    for y in range(EDGE + 1):
        text.append(f"\n{y // 2 + 1 if y % 2 else ' '} ", "dim")
        for floor, x in product(range(FLOORS), range(EDGE + 1)):
            text.append(*marks.get((floor, y, x), ("  " if x % 2 else " ", "")))
            text.append("  " * (x == EDGE))
    text.append("\n  ")
    for mark, name in KEY:
        text.append(*mark).append(f" {name}   ", "dim")
    said = (f"refused ({last.refusal})", BUMP) if last.refusal else (last.target, "green")
    text.append(f"\n\nMove {last.number:<5}{last.program:<19}").append(*said)
    text.append(", and a ghost sends it back" * last.caught, GHOST[1])
    return text.append(f"\nPellets {game.eaten}/{len(game.pellets)}   Walls {game.walls}   Caught {game.caught}\n")


def wall_marks(game: Game) -> dict[Spot, Mark]:
    styles = {(floor, y, x): WALL for floor, y, x in LINES if {y, x} & {0, EDGE} and (y + x) % 2}
    for move in game.moves:
        (floor, y, x), (other, v, u) = SPOTS[move.origin], SPOTS[move.target]
        if move.refusal and floor == other:
            styles[floor, (y + v) // 2, (x + u) // 2] = BUMP if move is game.moves[-1] else WALL
    marks = {spot: ("│" if spot[1] % 2 else "──", style) for spot, style in styles.items()}
    for floor, y, x in (spot for spot in LINES if not (spot[1] % 2 or spot[2] % 2)):
        around = (floor, y - 1, x), (floor, y, x + 1), (floor, y + 1, x), (floor, y, x - 1)
        marks[floor, y, x] = JOINTS[sum(1 << at for at, spot in enumerate(around) if spot in styles)], WALL
    return marks


def cell_marks(game: Game) -> dict[Spot, Mark]:
    last, walked = game.moves[-1], [move for move in game.moves if not move.refusal]
    marks = dict.fromkeys(SPOTS, UNSEEN) | dict.fromkeys(game.pellets, PELLET)
    marks |= dict.fromkeys([START, *(move.target for move in walked)], BLANK)
    for move in walked:
        if rise := FLOOR[move.target] - FLOOR[move.origin]:
            marks |= {move.origin: LADDERS[rise], move.target: LADDERS[-rise]}
    marks |= dict.fromkeys(last.ghosts, GHOST) | {last.cell: PLAYER}
    return {SPOTS[cell]: (f"{sign} ", style) for cell, (sign, style) in marks.items()}
