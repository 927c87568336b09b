"""The game: what the player is told, what it keeps, and what it can be asked."""

from random import Random

import pytest

from mazes import repeated_walls
from veridic import Veridic
from veridic.errors import BadInput
from veridic.facts.store import Store
from veridic.maze import games, learning
from veridic.maze.grid import FLOOR, NEIGHBOURS, START
from veridic.maze.journals import Journal
from veridic.maze.mazes import generated, referee
from veridic.maze.planning import plan

SEED = 2
MAZE = generated(Random(SEED))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Veridic.open(tmp_path_factory.mktemp("maze") / "store") as opened:
        yield opened


@pytest.fixture(scope="module")
def game(store):
    """It follows another game, of which nothing may be left."""
    store.play(SEED + 1, ghosts=0)
    return store.play(SEED, ghosts=2)


def test_every_cell_can_be_reached():
    for seed in range(20):
        passages, reached = generated(Random(seed)).passages, [START]
        for cell in reached:
            reached += [each for each in passages[cell] if each not in reached]
        assert sorted(reached) == sorted(FLOOR)


def test_the_vm_refuses_exactly_the_moves_into_walls():
    judge = referee(MAZE)
    for cell, around in NEIGHBOURS.items():
        for way, beyond in around.items():
            reply = judge.run(f'thing("{cell}").{way}', games.MOVING)
            assert (reply.answers, reply.reason) == (
                ([beyond], None) if beyond in MAZE.passages[cell] else ([], "no_such_fact")
            )


@pytest.mark.parametrize("program", ['thing("A1").south.south', 'subjects("east")', 'thing("A1").facts()'])
def test_a_move_cannot_look_further(program):
    assert referee(MAZE).run(program, games.MOVING).reason in ("invalid_program", "over_budget")


def test_a_plan_follows_from_the_facts_alone():
    journal = Journal(Store(), "maze")
    for facts, walk in (
        (learning.of_cell("A1"), ["east"]),
        (learning.of_wall("B1", "A1"), ["south"]),
        (learning.of_passage("A1", "A2"), ["up"]),
        (learning.of_wall("A1", "H1"), ["south", "east"]),
    ):
        journal.write(0, "told", facts)
        assert plan("A1", journal.view()) == walk


def test_the_player_clears_the_maze_and_meets_no_wall_twice(game):
    assert game.cleared and game.walls > 100 and not repeated_walls(game)
    assert game.caught and all(move.cell == START for move in game.moves if move.caught)


def test_a_seed_gives_one_game(game):
    again = Veridic.open().play(SEED, ghosts=2)
    assert [(each.program, each.ghosts) for each in again.moves] == [(each.program, each.ghosts) for each in game.moves]


def test_each_refusal_has_its_receipt(store, game):
    summaries = {entry.receipt: entry.summary for entry in store.log(10_000)}
    for move in (each for each in game.moves if each.refusal):
        assert summaries[move.receipt] == f"move {move.number}: {move.program} was refused (no_such_fact)"
    assert store.check().ok


def test_plain_questions_get_what_happened(store, game):
    walked = [move for move in game.moves if not move.refusal]
    north, up = (next(move for move in walked if move.program.endswith(way)) for way in ("north", "up"))
    bump = next(move for move in game.moves if move.refusal and move.program.endswith("east"))
    expected = {
        "How many walls did you find?": [game.walls],
        "How many walls did you bump into?": [game.walls],
        "Which cells had pellets?": MAZE.pellets,
        "Where did you find pellets?": MAZE.pellets,
        "How many pellets did you eat?": [len(MAZE.pellets)],
        "How many pellets were on floor 2?": [sum(FLOOR[cell] == 2 for cell in MAZE.pellets)],
        f"What is north of {north.origin}?": [north.target],
        f"What is up from {up.origin}?": [up.target],
        f"What is east of {bump.origin}?": [f"wall {bump.origin}-{bump.target}"],
        f"Is there a wall east of {bump.origin}?": ["yes"],
        f"Is there a wall north of {north.origin}?": ["no"],
        "How many cells did you visit?": [len({START, *(move.target for move in walked)})],
        "Where did you meet ghosts?": {m.origin if m.refusal else m.target for m in game.moves if m.caught},
        "How many times were you caught?": [game.caught],
        "How many moves did you make?": [len(game.moves)],
        "Where are you?": [game.moves[-1].cell],
        "What is the seed of the maze?": [SEED],
    }
    for question, answers in expected.items():
        assert sorted(store.ask(question).answers) == sorted(map(str, answers)), question
    assert store.ask(f"What is east of {bump.origin}?").facts[0].source == f"maze/moves:{bump.number}"


def test_a_game_ends_at_the_limit_on_moves(monkeypatch):
    monkeypatch.setattr(games, "MOST_MOVES", 10)
    game = Veridic.open().play()
    assert (len(game.moves), game.cleared) == (10, False)


@pytest.mark.parametrize(("seed", "ghosts"), [(-1, 0), (10**30, 0), (1, -1), (1, 200)])
def test_bad_settings_change_nothing(empty, seed, ghosts):
    with pytest.raises(BadInput, match="up to 6 ghosts"):
        empty.play(seed, ghosts)
    assert not empty.worlds.list()


def test_a_store_with_other_facts_takes_no_game_unasked(kept):
    with pytest.raises(BadInput, match="facts of yours"):
        kept.play()
    assert [each.name for each in kept.worlds.list()] == ["main"]
