"""Plays seeded mazes, and counts those that are cleared and the walls that are walked into twice."""

import sys
from statistics import median
from time import process_time

import click

from veridic import Veridic
from veridic.maze.games import Game


def repeated_walls(game: Game) -> int:
    """A wall is the same one from either side."""
    return game.walls - len({frozenset((move.origin, move.target)) for move in game.moves if move.refusal})


def played(seed: int, ghosts: int) -> tuple[Game, float]:
    started = process_time()
    with Veridic.open() as store:
        return store.play(seed, ghosts), process_time() - started


@click.command(help=__doc__)
@click.option("--mazes", type=click.IntRange(1), default=100, show_default=True, help="The seeds from 1.")
@click.option("--ghosts", default=0, show_default=True)
def main(mazes: int, ghosts: int) -> None:
    games, seconds = zip(*(played(seed, ghosts) for seed in range(1, mazes + 1)), strict=True)
    cleared, twice = sum(game.cleared for game in games), sum(map(repeated_walls, games))
    moves = [len(game.moves) for game in games]
    click.echo(f"Cleared: {cleared} of {mazes}")
    click.echo(f"Walls walked into: {sum(game.walls for game in games):,}, and {twice} of them again")
    click.echo(f"Moves: median {median(moves):g}, most {max(moves):,}")
    click.echo(f"CPU seconds a game: median {median(seconds):.1f}")
    sys.exit(bool(twice or (cleared < mazes and not ghosts)))


if __name__ == "__main__":
    main()
