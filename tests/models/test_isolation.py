"""Two stores differ only in what a user is not granted. A seated model is told the same by both, and so is the user."""

import json
import re

import pytest

from veridic import Veridic

TRIPLES = "subject,relation,object"
OPEN = {
    "people.csv": [TRIPLES, "Ada Park,employer,Acme", "Bob Hale,employer,Brio", "Ada Park,born_in,Oslo"],
    "rooms.csv": ["room,seats", "Attic,4", "Cellar,9"],
}
SECRET = {
    "canarypay.csv": ["name,canarybonus", "Ada Park,777001", "Bob Hale,777002"],
    "canaryspies.csv": [
        TRIPLES,
        "Ada Park,canaryvice,Canarydice\nAda Park,alias,Canaryjay\nCanarymal,canaryden,Oslo\nAcme,canaryowner,Bob Hale",
    ],
}
GRANTS = {"sources": list(OPEN), "relations": ["employer", "born_in", "room", "seats"]}
QUESTIONS = [
    "Where born, Ada Park?",
    "Who is Ada Park's employer?",
    "Tell me about Ada Park",
    "What is the foible of Ada Park?",
    "What is the vice of Ada Park?",
    "Bonus, Bob Hale, how much?",
    "Who zorbs Acme?",
    "Seats, Attic, how many?",
]
DRAFTS = ["name1.born_in", "name1.canarivice", 'all("canarypay").canarybonus']
OF_THE_STORE = re.compile(r"(snapshot|receipt)=[^,)]+")


def filled(name, files, write, server):
    store = Veridic.open(name)
    store.add(*(write(f"{name}-files/{file}", *lines) for file, lines in files.items()))
    store.models.add("far", url=server.url, model="m")
    for seat in ("emitter", "talk"):
        store.models.seat(seat, "far")
    return store


def share_secrets(store):
    """Through the same seated model, so that whatever is kept between requests has them."""
    store.teach("foible means canaryvice")
    store.confirm(store.ask("What is the foible of Canaryjay?"))
    assert "Canarydice" in str(list(store.ask_many(QUESTIONS, reuse=True)))


def seen_by_a_user(store, grant, server):
    """The replies, and the requests that the model got."""
    store.users.add("ana", **{grant: GRANTS[grant]})
    desk = store.desk(store.users.named("ana"))
    server.asked.clear()
    replies = [*desk.ask_many(QUESTIONS, explain=True), *desk.ask_many(QUESTIONS)]
    replies += [desk.chat(each, "c", explain=True) for each in (*QUESTIONS, "And Bob Hale?")]
    return OF_THE_STORE.sub("", repr(replies)), [json.dumps(body) for _, _, body in server.asked]


@pytest.mark.parametrize("draft", DRAFTS)
@pytest.mark.parametrize("grant", GRANTS)
def test_nothing_hidden_reaches_the_model_or_the_reply(server, write, grant, draft):
    server.turns = [draft]
    with filled("plain", OPEN, write, server) as plain, filled("secret", OPEN | SECRET, write, server) as secret:
        share_secrets(secret)
        assert "canary" in str(server.asked)
        (without, told_without), (within, told) = (seen_by_a_user(each, grant, server) for each in (plain, secret))
    assert told and set(told) <= set(told_without)
    assert within == without
    assert not re.search("canar|77700", within, re.IGNORECASE)
    assert all(each in draft for each in re.findall(r"canar[a-z]*|77700", " ".join(told).lower()))
