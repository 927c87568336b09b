"""Where a game is kept. A second world changes how questions are routed, so one is never added unasked."""

from contextlib import closing
from pathlib import Path

from veridic.api.picking import worlds_with_sources
from veridic.errors import BadInput
from veridic.facts.store import Store
from veridic.ledger.homes import home_at
from veridic.ledger.places import Place
from veridic.maze.games import Game, Watch, play
from veridic.maze.journals import WORLD, Journal, is_game


def worlds_in_use(store: Store) -> set[str]:
    """Those that have anything but a game."""
    batches = store.snapshot().batches.values()
    return {each.world for each in batches if not is_game(store, each)} | worlds_with_sources(store)


def home_of(path: Place, named: bool) -> Place:
    """The store for a game: this one if it has only a game, or is empty and was `named` for it; else one beside it."""
    is_free, folder = named, path
    if home_at(path).exists():
        with closing(Store.open(path, read_only=True)) as store:
            is_free = not worlds_in_use(store) and (named or WORLD in store.snapshot().worlds)
            folder = store.folder or path
    return path if is_free else Path(f"{folder}-{WORLD}")


def play_in(store: Store, seed: int, ghosts: int, watch: Watch | None) -> Game:
    """The writers' turn lasts for the whole game, so that no two games mix."""
    with store.writing():
        taken = worlds_in_use(store)
        if store.world in taken:
            raise BadInput(f"The world '{store.world}' has facts of yours. Name a new one for the game.")
        if taken and not store.world:
            raise BadInput("This store has facts of yours. Play in another, or name a new world for the game.")
        return play(Journal(store, store.world or WORLD), seed, ghosts, watch)
