"""An entry that is signed, and yet is not the record that its kind calls for, is damage."""

from contextlib import closing

import pytest

from veridic import Veridic
from veridic.conversation.turns import kind_of
from veridic.errors import Damaged
from veridic.ledger.log import Ledger

TURN = kind_of(None, "default")
USES = {
    "log": lambda store: store.log(),
    "erase": lambda store: store.erase("Ada Park", confirm=True),
    "chat": lambda store: store.chat("Hello"),
    "ask": lambda store: store.ask("Who works at Acme?"),
    "consolidate": lambda store: store.consolidate(),
    "users": lambda store: store.users.list(),
    "queue": lambda store: store.review.queue(),
    "wordings": lambda store: store.review.wordings(),
    "refusals": lambda store: store.review.refusals(),
    "decisions": lambda store: store.brains.decisions(),
}
CASES = [
    *((kind, "log") for kind in (TURN, "reply", "user", "feedback", "proposal", "review", "brain", "model")),
    *((kind, "erase") for kind in (TURN, "reply", "brain", "model", "feedback", "proposal", "review")),
    (TURN, "chat"),
    ("brain", "ask"),
    ("reply", "consolidate"),
    ("user", "users"),
    ("feedback", "queue"),
    ("proposal", "wordings"),
    ("reply", "refusals"),
    ("brain", "decisions"),
]


@pytest.mark.parametrize("payload", [b"not JSON", b"[]"])
@pytest.mark.parametrize(("kind", "use"), CASES)
def test_an_unreadable_payload_is_damage_and_loses_nothing(folder, kind, use, payload):
    with closing(Ledger.open(folder)) as ledger:
        (number,) = ledger.append(kind, [payload])
    with Veridic.open(folder) as store:
        before = store.checkpoint()
        with pytest.raises(Damaged, match=f"entry {number} cannot be read"):
            USES[use](store)
        assert store.checkpoint() == before
