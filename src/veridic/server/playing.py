"""The routes of the maze. Its games are kept in a store beside the one that is served."""

from typing import Annotated, Any

from msgspec import Struct

from veridic.api.playing import home_of
from veridic.api.veridic import Veridic
from veridic.errors import NotFound
from veridic.ledger.homes import home_at
from veridic.ledger.places import Place, place_of
from veridic.maze.games import Game
from veridic.reasoning.replies import Reply
from veridic.server.calls import Call, Operation


class Play(Struct, forbid_unknown_fields=True):
    seed: int = 1
    ghosts: int = 2


class AskPlayer(Struct, forbid_unknown_fields=True):
    question: str


def home(call: Call) -> Place:
    call.desk.require(call.desk.user.admin, "That is for administrators.")
    return home_of(place_of(call.site.settings.store), named=False)


def play(call: Call, body: Play) -> Annotated[dict[str, Any], Game]:
    """For administrators: play one game in the maze, and give its moves."""
    with Veridic.open(home(call)) as veridic:
        return veridic.play(body.seed, body.ghosts).fields()


def ask_player(call: Call, body: AskPlayer) -> Annotated[dict[str, Any], Reply]:
    """For administrators: ask the player about its last game. The receipt is one of the game's store."""
    if not home_at(path := home(call)).exists():
        raise NotFound("No game has been played yet. POST /play plays one.")
    with Veridic.open(path, create=False) as veridic:
        return veridic.ask(body.question).fields()


OPERATIONS = (Operation("POST", "/play", play, Play), Operation("POST", "/play/ask", ask_player, AskPlayer))
