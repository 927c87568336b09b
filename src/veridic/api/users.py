"""Who may use a store through its server, and for what. The newest ledger entry about users says it all."""

import re
import secrets
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256

import msgspec
from msgspec import Struct

from veridic.api.access import Access, ledger_of
from veridic.errors import BadInput
from veridic.facts.spelling import own_name
from veridic.facts.store import Store
from veridic.facts.view import Scope
from veridic.ledger.log import Entry

KIND = "user"
NAME = re.compile(r"\w[\w.@+-]{0,63}")


class User(Struct, frozen=True):
    name: str
    id: str | None = None
    """Never given twice, so that a newcomer with an old name gets nothing of the earlier user's."""
    sources: tuple[str, ...] | None = None
    relations: tuple[str, ...] | None = None
    """None grants all that there are."""
    may_teach: bool = False
    may_add: bool = False
    admin: bool = False


OWNER = User("owner", may_teach=True, may_add=True, admin=True)
"""Whoever has the store's folder, or its server's `VERIDIC_TOKEN`."""


class Register(Struct, frozen=True):
    summary: str = ""
    users: dict[str, User] = {}
    """By the hashes of their tokens."""


def hash_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


@lru_cache(1)
def register_in(entry: Entry) -> Register:
    return entry.read(Register)


class Users:
    def __init__(self, turn: Access) -> None:
        self._turn = turn

    def by_hash(self) -> dict[str, User] | None:
        """The users, by their tokens' hashes. None only if there never was one: removing the last opens nothing."""
        with self._turn() as store:
            entries = ledger_of(store).entries([KIND], newest_first=True, limit=1)
            return next((register_in(each).users for each in entries), None)

    def list(self) -> "list[User]":
        return sorted((self.by_hash() or {}).values(), key=lambda each: each.name)

    def named(self, name: str) -> User:
        for user in self.list():
            if user.name == name:
                return user
        raise BadInput(f"No user is called '{name}'. `veridic user list` lists them.")

    def add(
        self,
        name: str,
        *,
        sources: Iterable[str] | None = None,
        relations: Iterable[str] | None = None,
        may_teach: bool = False,
        may_add: bool = False,
        admin: bool = False,
    ) -> str:
        """Returns the token, which is not kept. To add a user again changes their grants, and ends their old token."""
        if not NAME.fullmatch(name) or name == OWNER.name:
            raise BadInput(f"A user's name has up to 64 letters, digits and any of . @ + - _, and is not {OWNER.name}.")
        own_sources, own_relations = (
            None if each is None else tuple(sorted(set(each))) for each in (sources, relations)
        )
        if admin and (own_sources, own_relations) != (None, None):
            raise BadInput("An administrator reads the whole store. Leave out --source and --relation, or --admin.")
        token = f"veridic_{secrets.token_urlsafe(32)}"
        with self._turn() as store, store.writing():
            check_grants(store, own_sources or (), own_relations or ())
            users, ledger = self.by_hash() or {}, ledger_of(store)
            id = next((each.id for each in users.values() if each.name == name), f"{name}.{ledger.size}")
            user = User(name, id, own_sources, own_relations, may_teach or admin, may_add or admin, admin)
            others = {key: each for key, each in users.items() if each.name != name}
            ledger.append(
                KIND, [msgspec.json.encode(Register(f"{name} has a new token", others | {hash_of(token): user}))]
            )
        return token

    def remove(self, name: str) -> None:
        with self._turn() as store, store.writing():
            gone = self.named(name)
            others = {key: each for key, each in (self.by_hash() or {}).items() if each != gone}
            ledger_of(store).append(KIND, [msgspec.json.encode(Register(f"{name} was removed", others))])


def check_grants(store: Store, sources: Iterable[str], relations: Iterable[str]) -> None:
    """A misspelt grant would silently grant nothing."""
    snapshot = store.snapshot()
    known = {
        name
        for world in (snapshot.worlds if relations else ())
        for each in store.view(scope=Scope(world=world)).relations.values()
        for name in (each.name, each.key, own_name(each.key), each.key.partition(".")[2])
    }
    unknown = sorted({*sources} - {each.source for each in snapshot.batches.values()}) + sorted({*relations} - known)
    if unknown:
        raise BadInput(f"The store has no source or relation '{unknown[0]}'. `veridic schema` lists them.")
