"""The cells and how they lie, which is all that the player knows at the start.

The floors stand side by side, as they are drawn: columns A to G are the first, H to N the second and O to U the third.
"""

from itertools import product
from string import ascii_uppercase

SIDE, FLOORS = 7, 3
WAYS = {
    "north": (0, -1, 0),
    "east": (0, 0, 1),
    "south": (0, 1, 0),
    "west": (0, 0, -1),
    "up": (1, 0, 0),
    "down": (-1, 0, 0),
}
CELLS = {
    (floor, row, column): f"{ascii_uppercase[floor * SIDE + column]}{row + 1}"
    for floor, row, column in product(range(FLOORS), range(SIDE), range(SIDE))
}
START = CELLS[0, 0, 0]
FLOOR = {cell: floor + 1 for (floor, _, _), cell in CELLS.items()}
NEIGHBOURS = {
    cell: {
        way: CELLS[place]
        for way, (up, south, east) in WAYS.items()
        if (place := (floor + up, row + south, column + east)) in CELLS
    }
    for (floor, row, column), cell in CELLS.items()
}


def way_between(cell: str, neighbour: str) -> str:
    return next(way for way, each in NEIGHBOURS[cell].items() if each == neighbour)
