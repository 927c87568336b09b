"""`Veridic`: one store, and all that can be done with it. The command line has the same verbs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.api.verbs.asking import AskingVerbs
from veridic.api.verbs.keeping import KeepingVerbs
from veridic.api.verbs.learning import LearningVerbs
from veridic.api.verbs.proving import ProvingVerbs
from veridic.facts.worlds import AUTO, world_name
from veridic.ledger.homes import home_at
from veridic.ledger.keys import PublicKey
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.desks import Desk
    from veridic.api.governing import Brains
    from veridic.api.models import Models
    from veridic.api.reviewing import Review
    from veridic.api.sources import Sources
    from veridic.api.tuning import Tuning
    from veridic.api.users import User, Users
    from veridic.api.vault import Vault
    from veridic.api.worlds import Worlds
    from veridic.certificates.checking import Verification
    from veridic.conversation.turns import Turn
    from veridic.facts.adding import Added
    from veridic.maze.games import Game, Watch


class Veridic(AskingVerbs, KeepingVerbs, LearningVerbs, ProvingVerbs):
    """Safe to share between threads, which take turns. Several processes may each open the same store."""

    @property
    def brains(self) -> "Brains":
        from veridic.api.governing import Brains

        return Brains(self._turn)

    @property
    def models(self) -> "Models":
        from veridic.api.models import Models

        return Models(self._turn, self._answering.seating)

    @property
    def tuning(self) -> "Tuning":
        from veridic.api.tuning import Tuning

        return Tuning(self._turn, self._answering.seating)

    @property
    def sources(self) -> "Sources":
        from veridic.api.sources import Sources

        return Sources(self._turn, self._answering.seating)

    @property
    def worlds(self) -> "Worlds":
        from veridic.api.worlds import Worlds

        return Worlds(self._turn, self._pipeline_in)

    @property
    def users(self) -> "Users":
        from veridic.api.users import Users

        return Users(self._turn)

    def desk(self, user: "User | None" = None, world: str | None = None) -> "Desk":
        """The store as one user may have it; or as its owner does."""
        from veridic.api.desks import Desk
        from veridic.api.users import OWNER

        return Desk(self, self._turn, lambda: self._answering, user or OWNER, self._store.world).within(world)

    def chat(self, text: str, conversation: str = "default") -> "Turn":
        """One turn of a conversation, which goes on where it left off."""
        return self.desk().chat(text, conversation)

    def play(self, seed: int = 1, ghosts: int = 2, watch: "Watch | None" = None) -> "Game":
        """A game in the maze. What the player learns takes the place of the last game's facts."""
        from veridic.api.playing import play_in

        with self._turn() as store:
            return play_in(store, seed, ghosts, watch)

    @property
    def review(self) -> "Review":
        from veridic.api.reviewing import Review

        return Review(self._turn, self._school)

    @property
    def vault(self) -> "Vault":
        from veridic.api.vault import Vault

        return Vault(self._turn)


def add_to(
    path: Place,
    *items: object,
    world: str | None = None,
    skip_bad_rows: bool = False,
    readmit: bool = False,
    progress: Callable[[str, float], None] | None = None,
) -> "Added":
    """`add` to the store at this path. Where there is none, it is made only once every item has been read."""
    from veridic.schema.sources import sources

    world = world if world in (None, AUTO) else world_name(str(world))
    found, notes = sources(items, progress, skip_bad_rows)
    if not home_at(path).exists():
        found = [replace(source, read=[source.read()].pop) for source in found]
    with Veridic.open(path) as veridic:
        return veridic._add(items, found, notes, world, readmit)


def verify(certificate: str, key: str) -> "Verification":
    """Check a certificate with a public key that you trust, and no store."""
    from veridic.certificates.checking import verify

    return verify(certificate, PublicKey.parse(key))
