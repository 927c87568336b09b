"""`veridic play`: where it keeps a game, and what it shows. These games are cut short."""

import shlex
from pathlib import Path

import pytest

from veridic import Veridic
from veridic.cli.playing import screen
from veridic.maze import games


@pytest.fixture(autouse=True)
def short(monkeypatch):
    monkeypatch.setattr(games, "MOST_MOVES", 40)


def test_the_default_store_is_left_for_the_users_data(cli_json, monkeypatch):
    monkeypatch.delenv("VERIDIC_STORE")
    assert cli_json("play")["store"] == ".veridic-maze"
    assert not Path(".veridic").exists()


def test_a_new_store_that_is_named_takes_game_after_game(cli_json):
    for seed in (4, 5):
        game = cli_json("play", "--seed", seed)
        assert cli_json("ask", "How many walls did you find?")["answers"] == [str(game["walls"])]
        assert cli_json("ask", "What is the seed of the maze?")["answers"] == [str(seed)]


def test_a_store_with_data_is_not_touched_and_the_commands_shown_work(cli, folder):
    before = cli("log").stdout
    asks = [shlex.split(line)[1:] for line in cli("play").stdout.splitlines() if line.startswith("  veridic")]
    assert len(asks) == 3 and all("store-maze" in each for each in asks)
    for arguments in asks:
        cli(*arguments)
    assert cli("log").stdout == before


def test_a_world_that_is_named_stands_beside_the_users(cli, cli_json, folder):
    assert "'main' has facts of yours" in cli("play", "--world", "main", status=2).stderr
    assert "--store store --world game" in cli("play", "--world", "game").stdout
    assert cli_json("ask", "How many moves did you make?", "--world", "game")["answers"] == ["40"]
    assert cli_json("ask", "What is the city of Acme?")["answers"] == ["Oslo"]


def test_an_interrupted_game_leaves_a_sound_store(cli, cli_json):
    def interrupt(game):
        if game.walls == 3:
            raise KeyboardInterrupt

    with Veridic.open("store") as store, pytest.raises(KeyboardInterrupt):
        store.play(watch=interrupt)
    assert cli_json("ask", "How many walls did you find?")["answers"] == ["3"]
    cli("check")


def test_the_drawing_has_the_walls_that_were_found(capsys, monkeypatch):
    monkeypatch.setattr(games, "MOST_MOVES", 2)
    with screen(0, True) as watch:
        Veridic.open().play(1, 0, watch)
    lines = capsys.readouterr().out.splitlines()
    assert [line[:8] for line in lines[:5]] == ["   A  B ", "  ┌──┬──", "1 │  │· ", "  │  ╵  ", "2 │@  · "]
    assert 'Move 2    thing("A1").south  A2' in lines
