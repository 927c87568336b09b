"""The store: where segments are kept, and the one way in which facts change.

A change is made in two steps. Its segments are written first, where nothing refers to them; then one ledger entry,
in one commit, makes them live. Writers take turns, and readers never wait.
"""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from veridic.errors import Damaged, StoreUnavailable
from veridic.facts.history import FETCHED, KINDS, OWN_FILE, RESTATEMENT, Change, History, Origin, Record, Snapshot, Step
from veridic.facts.segments import Segment
from veridic.facts.shelves import kept_bundles
from veridic.facts.view import Scope, View
from veridic.facts.worlds import MAIN
from veridic.ledger.database import PATIENCE_SECONDS
from veridic.ledger.homes import HIDDEN_KEY, KEY, UNSCRUBBED
from veridic.ledger.log import Ledger
from veridic.ledger.places import Place

SCHEMA = ("CREATE TABLE tail (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",)
INTO_TAIL = "INSERT INTO tail VALUES (?, ?) ON CONFLICT (digest) DO UPDATE SET content = excluded.content"
TAIL_BYTES = 1 << 16
"""A segment under this size lies in the database, where it costs no file and no sync of its own."""
KEPT_VIEWS = 32
WHOLE = Scope()
DRAFTS = "drafts-"
"""A folder whose name begins so lasts for one turn of writing."""
SEGMENTS, BUNDLES = "segments", "bundles"


class Store:
    def __init__(self, place: Place | None = None, ledger: Ledger | None = None, read_only: bool = False) -> None:
        """With no place and no ledger, everything stays in memory."""
        self.place, self.ledger, self.read_only = place, ledger, read_only
        self.folder = ledger.home.folder if ledger else None
        self.blobs = ledger.home.blobs(SEGMENTS) if ledger else None
        self.bundles = ledger.home.blobs(BUNDLES) if ledger else None
        self.history, self.has_erased = History(), False
        self.world: str | None = None
        """The one that it was opened in, if the user picked one."""
        self.opened: dict[str, Segment] = {}
        self.views: dict[tuple[str, Scope], View] = {}

    @classmethod
    def open(cls, place: Place, create: bool = True, read_only: bool = False, passphrase: str | None = None) -> "Store":
        """The passphrase falls back to VERIDIC_PASSPHRASE. It is tried only once something needs it."""
        if create and not read_only:
            ledger = Ledger.create(place, SCHEMA, passphrase)
        else:
            ledger = Ledger.open(place, read_only, passphrase)
        store = cls(place, ledger, read_only)
        if not read_only and store.is_unscrubbed:
            with store.turn():
                pass  # leaving the turn finishes what a killed process began
        return store

    def close(self) -> None:
        self.opened, self.views = {}, {}
        if self.ledger:
            self.ledger.close()

    @property
    def is_unscrubbed(self) -> bool:
        return bool(self.ledger and self.ledger.home.read(UNSCRUBBED) is not None)

    def catch_up(self) -> bool:
        """Take in what other processes have committed. Says whether there was anything."""
        if not self.ledger:
            return False
        seen = self.history.receipt
        if all(entry.number == seen for entry in self.ledger.entries(KINDS, newest_first=True, limit=1)):
            return False
        unseen = []
        with self.ledger.database.reading():
            for entry in takewhile(lambda entry: entry.number > seen, self.ledger.entries(KINDS, newest_first=True)):
                unseen.append(entry)
                if entry.kind == RESTATEMENT:
                    self.views = {}
                    break
        self.history.read(unseen[::-1])
        if self.blobs and self.bundles:
            self.blobs.evict(lambda: self.history.segments)
            self.bundles.evict(lambda: kept_bundles(self.ledger))
        return True

    def segments(self) -> list[Segment]:
        """The live segments. One that has vanished was merged meanwhile, unless the ledger says nothing new."""
        self.catch_up()
        while tuple(self.opened) != self.history.segments:
            try:
                self.opened = {each: self.opened.get(each) or self.load(each) for each in self.history.segments}
                self.views = {}
            except FileNotFoundError as missing:
                if not self.catch_up():
                    name = Path(missing.filename or "").name[:12]
                    raise Damaged(f"Segment {name} is missing. Restore the store from a copy.") from None
        return list(self.opened.values())

    def verify(self) -> None:
        for segment in self.segments():
            segment.verify()

    def load(self, digest: str) -> Segment:
        assert self.ledger and self.blobs
        rows = self.ledger.database.execute("SELECT CAST(content AS BLOB) FROM tail WHERE digest = ?", (digest,))
        segment = Segment(digest, (rows[0][0] or b"") if rows else self.blobs.map(digest))
        if rows:
            segment.verify()
        return segment

    def snapshot(self, as_of: str | None = None) -> Snapshot:
        self.catch_up()
        return self.history.latest if as_of is None else self.history.as_of(as_of)

    def usual_world(self, snapshot: Snapshot) -> str:
        """The one that it was opened in, else the only one, else the main one."""
        return self.world or (worlds[0] if len(worlds := snapshot.worlds) == 1 else MAIN)

    def view(self, as_of: str | None = None, scope: Scope = WHOLE) -> View:
        segments = self.segments()
        snapshot = self.history.latest if as_of is None else self.history.as_of(as_of)
        world = scope.world or self.usual_world(snapshot)
        key = (snapshot.hash, replace(scope, world=world))
        view = self.views.pop(key, None)
        view = view or View(segments, snapshot.within(world, FETCHED if scope.fetched else OWN_FILE), key[1])
        self.views[key] = view
        if len(self.views) > KEPT_VIEWS:
            del self.views[next(iter(self.views))]
        return view

    def check_writable(self) -> None:
        if self.read_only:
            raise StoreUnavailable(f"The store at {self.place} was opened read-only. Nothing was changed.")
        if self.ledger:
            self.ledger.keys()  # a missing or wrong passphrase shows before any work is done

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.check_writable()
        with self.turn():
            yield

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The writers' turn. On leaving it, whatever no ledger entry refers to is cleared away."""
        turn: AbstractContextManager[object] = self.ledger.home.turn() if self.ledger else nullcontext()
        try:
            with turn:
                self.segments()
                try:
                    yield
                finally:
                    self.clear_away()
        except OSError as error:
            raise StoreUnavailable(f"Cannot write to the store at {self.place}: {error.strerror}.") from None

    def clear_away(self) -> None:
        if self.folder and self.ledger and self.blobs and self.bundles:
            self.catch_up()
            is_unscrubbed, home = self.is_unscrubbed, self.ledger.home
            self.blobs.sweep(self.history.segments, durably=is_unscrubbed)
            self.bundles.sweep(kept_bundles(self.ledger), durably=is_unscrubbed)
            for drafts in self.folder.glob(f"{DRAFTS}*"):
                shutil.rmtree(drafts)
            if is_unscrubbed:
                if self.ledger.fingerprint:
                    home.write(KEY, HIDDEN_KEY)
                is_own, self.has_erased = self.has_erased, False
                with nullcontext() if is_own else suppress(StoreUnavailable):  # another's must not stop all writing
                    self.ledger.database.scrub(PATIENCE_SECONDS if is_own else 1)
                    home.write(UNSCRUBBED, None)

    @contextmanager
    def erasing(self) -> Iterator[None]:
        """One transaction within a writer's turn, of whose deletions no byte outlasts that turn."""
        assert self.ledger
        self.ledger.home.write(UNSCRUBBED, b"")
        self.has_erased = True
        self.ledger.database.execute("PRAGMA secure_delete = ON")
        try:
            with self.ledger.database.transaction():
                yield
        except BaseException:
            self.history, self.opened, self.views = History(), {}, {}  # they may have run ahead of the commit
            raise

    def stage(self, chunks: Iterable[bytes | memoryview]) -> Segment:
        """Make a segment durable, or hold a small one for the commit that will refer to it."""
        pieces = list(chunks)
        if self.blobs and sum(map(len, pieces)) >= TAIL_BYTES:
            digest = self.blobs.put(pieces)
            return Segment(digest, self.blobs.map(digest))
        content = b"".join(pieces)
        return Segment(sha256(content).hexdigest(), content)

    def commit(
        self,
        kind: str,
        summary: str,
        segments: Sequence[Segment],
        change: Change | None = None,
        origins: dict[int, Origin] | None = None,
        restated: tuple[Step, ...] = (),
    ) -> int | None:
        """Make these the live segments, and record the change. Returns the receipt."""
        latest, live = self.history.latest, {segment.digest: segment for segment in segments}
        record = Record(
            summary, latest.following(change) if change else latest.hash, tuple(live), change, origins or {}, restated
        )
        receipt = None
        if self.ledger:
            database = self.ledger.database
            small = [(d, s.content) for d, s in live.items() if d not in self.opened and isinstance(s.content, bytes)]
            with database.transaction():
                database.executemany("DELETE FROM tail WHERE digest = ?", [(d,) for d in self.opened if d not in live])
                database.executemany(INTO_TAIL, small)
                receipt = self.ledger.append(kind, [msgspec.json.encode(record)])[0]
            self.catch_up()
        else:
            self.history.apply(record, 0, datetime.now(UTC).isoformat())
        self.opened, self.views = live, {}
        return receipt
