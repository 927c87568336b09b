"""`play`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from veridic.cli.edge import json_option, opened, picked_world, say, store_option
from veridic.cli.text import counted, inert
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.maze.games import Game, Watch

QUESTIONS = ("How many walls did you find?", "Which cells had pellets?", "What is east of A1?")


@click.command()
@click.option("--seed", type=click.IntRange(0, 10**9), default=1, show_default=True, help="Picks the maze.")
@click.option("--ghosts", type=click.IntRange(0, 6), default=2, show_default=True, help="How many wander in it.")
@click.option(
    "--speed", type=click.IntRange(0, 1000), default=30, show_default=True, help="Moves drawn a second. 0 never waits."
)
@json_option
@store_option
def play(seed: int, ghosts: int, speed: int, as_json: bool, store: Place) -> None:
    """Watch a player learn a maze from the VM's refusals, and then ask it about the maze.

    The game is kept in a store of its own, ./.veridic-maze. A store that you name is used if it has no facts of
    yours, or if you give --world; else DIR-maze is.
    """
    from veridic.api.playing import home_of
    from veridic.maze.journals import WORLD

    named = click.get_current_context().get_parameter_source("store") is not ParameterSource.DEFAULT
    world = picked_world() or WORLD
    home = store if picked_world() else home_of(store, named)
    with opened(home, create=True) as veridic, screen(speed, sys.stdout.isatty() and not as_json) as watch:
        game = veridic.play(seed, ghosts, watch)
        is_alone = len(veridic.worlds.list()) == 1
    where = inert(shlex.join(["--store", str(home), *(() if is_alone else ("--world", world))]))
    asks = (f'  veridic ask {where} "{question}"' for question in QUESTIONS)
    text = "\n".join([outcome(game), "", "Ask the player what it learnt:", *asks])
    say({"store": str(home), "world": world} | game.fields(), text, as_json)


def outcome(game: "Game") -> str:
    ending = "Cleared maze {} in {}" if game.cleared else "Gave up on maze {} after {}"
    return (
        f"{ending.format(game.seed, counted(len(game.moves), 'move'))}: {game.eaten} of {len(game.pellets)} pellets "
        f"eaten, {counted(game.walls, 'wall')} found, caught {counted(game.caught, 'time')}."
    )


@contextmanager
def screen(speed: int, is_shown: bool) -> Iterator["Watch | None"]:
    if not is_shown:
        yield None
        return
    from rich.live import Live

    from veridic.cli.drawing import drawing

    def watch(game: "Game") -> None:
        live.update(drawing(game))
        sleep(speed and 1 / speed)

    with Live(refresh_per_second=30) as live:
        yield watch
