"""The routes. A plain function runs in a thread, and may wait for the store."""

from tempfile import TemporaryFile
from typing import Annotated, Any
from uuid import uuid4

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.responses import Response

from veridic.api.chatting import LONGEST_NAME, Chat
from veridic.api.details import Details
from veridic.api.reports import LogEntry
from veridic.api.schemas import Schema
from veridic.api.teaching import Learnt
from veridic.api.users import User
from veridic.certificates.checking import Verification
from veridic.conversation.turns import Turn
from veridic.errors import BadInput
from veridic.facts.adding import Added
from veridic.governance.gate import Decision
from veridic.governance.registry import Listed
from veridic.reasoning.replies import Reply
from veridic.server.calls import Call, Operation
from veridic.server.events import events
from veridic.server.settings import LARGEST_CERTIFICATE

Replied = Annotated[dict[str, Any], Reply]
"""The fields that its status has."""
Spoken = Annotated[dict[str, Any], Turn]
MOST_LISTED = 1000


class Worldly(Struct, kw_only=True, forbid_unknown_fields=True):
    world: str | None = None


class Showing(Worldly, kw_only=True):
    explain: bool = False
    table: bool = False


class Ask(Showing):
    question: str
    as_of: str | None = None


class Run(Showing):
    program: str
    question: str | None = None
    choices: list[int] = msgspec.field(default_factory=list)
    as_of: str | None = None


class Say(Showing):
    text: str
    conversation: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)] | None = None


class Teach(Worldly):
    sentence: str


class Confirm(Struct, forbid_unknown_fields=True):
    receipt: int


class Feedback(Worldly):
    """The question's right `answers`, which are null where only a refusal is right; or a `program` that gives them."""

    question: str
    answers: list[str | int | float | bool] | msgspec.UnsetType | None = msgspec.UNSET
    program: str | msgspec.UnsetType = msgspec.UNSET
    id: str | msgspec.UnsetType = msgspec.UNSET


class Rollback(Worldly):
    brain: str | None = None


class Queued(Struct):
    queued: bool


class Line(Struct):
    said: str
    text: str
    receipts: tuple[int, ...]


class Brains(Struct):
    brains: list[Listed]
    decisions: list[Decision]


def with_details(reply: Reply, details: Details | None) -> dict[str, Any]:
    return reply.fields() | (asdict(details.table) | {"things": details.things} if details else {})


def shown(call: Call, reply: Reply, how: Showing) -> dict[str, Any]:
    call.site.metrics.replied(reply)
    return with_details(reply, call.desk.details(reply) if how.table else None)


async def ask(call: Call, body: Ask) -> Replied:
    """Answer a question, or refuse it: both are a 200. `table` adds `columns`, `kinds`, `rows` and `things`."""
    reply = await call.site.batcher.ask(body.question, (call.desk.user, call.desk.world, body.as_of, body.explain))
    return await run_in_threadpool(shown, call, reply, body) if body.table else shown(call, reply, body)


def run(call: Call, body: Run) -> Replied:
    """Run a program. To choose a suggestion, give its program with the question that was refused."""
    options = {"question": body.question, "choices": body.choices, "as_of": body.as_of, "explain": body.explain}
    return shown(call, call.desk.run(body.program, **options), body)


async def chat(call: Call, body: Say) -> Spoken:
    """One turn of a conversation. With no `conversation`, a new one begins."""
    call.site.guard.check_conversation(call.desk.user, name := body.conversation or uuid4().hex)

    def said() -> dict[str, Any]:
        turn = call.desk.chat(body.text, name, body.explain)
        return asdict(turn) | {"reply": turn.reply and shown(call, turn.reply, body)}

    return await run_in_threadpool(said)


def conversation(call: Call) -> list[Line]:
    """The last `limit` turns of one of your conversations."""
    turns = Chat(call.desk).history(call.request.path_params["name"], min(call.count("limit", 100), MOST_LISTED))
    return [Line(each.said, each.text, each.receipts) for each in turns if each]


def me(call: Call) -> User:
    """Who the token is for, and what it grants."""
    return call.desk.user


def worlds(call: Call) -> list[str]:
    """The worlds that you may ask. Any route takes one as `world`, and then keeps to it."""
    return call.desk.worlds()


def schema(call: Call) -> Schema:
    """The sources, tables and relations that you may read."""
    return call.desk.schema()


def examples(call: Call) -> list[str]:
    """A few questions that the facts answer."""
    return call.desk.examples()


def receipt(call: Call) -> Replied:
    """One of your replies again, with its steps and its table."""
    return with_details(*call.desk.replayed(call.request.path_params["number"]))


def certificate(call: Call) -> Response:
    """The signed certificate of one of your replies."""
    return Response(call.desk.certificate(call.request.path_params["number"]), media_type="application/json")


async def verify(call: Call) -> Verification:
    """Check the certificate that is the body."""
    return await run_in_threadpool(call.desk.verify, (await call.request.body()).decode(errors="replace"))


def key(call: Call) -> Response:
    """The store's public key."""
    return Response(call.desk.key() + "\n", media_type="text/plain")


def teach(call: Call, body: Teach) -> Learnt:
    """Teach a wording, a name or a definition: to everyone if you are an administrator, and else for yourself."""
    return call.desk.teach(body.sentence)


def confirm(call: Call, body: Confirm) -> Learnt:
    """Remember that one of your replies is right, with any wording that its choice supposed."""
    return call.desk.confirm(body.receipt)


def feedback(call: Call, body: Feedback) -> Queued:
    """Say what a question's answer should be. It waits for an administrator's review."""
    if body.answers is msgspec.UNSET and body.program is msgspec.UNSET:
        raise BadInput("Give the right `answers`, null where only a refusal is right, or a `program`.")
    return Queued(call.desk.feedback({key: each for key, each in msgspec.to_builtins(body).items() if key != "world"}))


async def add(call: Call) -> Added:
    """Add a file: the body, with `?name=staff.csv`, or the `file` of a form. It replaces the source of that name."""
    call.desk.require_adding()
    name = call.request.query_params.get("name")
    if call.request.headers.get("content-type", "").startswith("multipart/form-data"):
        async with call.request.form(max_files=1, max_fields=8) as form:
            if not (file := next((each for each in form.values() if isinstance(each, UploadFile)), None)):
                raise BadInput("The form has no file in it.")
            return await run_in_threadpool(call.desk.upload, name or file.filename or "", file.file)
    if not name:
        raise BadInput(
            "Send the file's bytes as the body, and its name as in /add?name=staff.csv. No path is ever read."
        )
    with TemporaryFile() as content:
        async for piece in call.request.stream():
            content.write(piece)
        content.seek(0)
        return await run_in_threadpool(call.desk.upload, name, content)


def log(call: Call) -> list[LogEntry]:
    """For administrators: the ledger's last `limit` entries. `changes=1` leaves out replies and turns."""
    limit = max(1, min(call.count("limit", 100), MOST_LISTED))
    return call.desk.whole_store.log(limit, changes=bool(call.count("changes", 0)))


def brains(call: Call) -> Brains:
    """For administrators: the brains that are kept, and every decision of the gate."""
    registry = call.desk.brains
    return Brains(registry.list(), [*registry.decisions()])


def rollback(call: Call, body: Rollback) -> Listed:
    """For administrators: make the brain before live again, or any that was promoted."""
    return call.desk.brains.rollback(body.brain)


async def metrics(call: Call) -> Response:
    """For administrators: Prometheus metrics."""
    call.desk.require(call.desk.user.admin, "That is for administrators.")
    return Response(call.site.metrics.text(), media_type=CONTENT_TYPE_LATEST)


OPERATIONS = (
    Operation("POST", "/ask", ask, Ask),
    Operation("POST", "/run", run, Run),
    Operation("POST", "/chat", chat, Say),
    Operation("GET", "/conversations/{name:path}", conversation, query=("limit",)),
    Operation("GET", "/me", me),
    Operation("GET", "/worlds", worlds),
    Operation("GET", "/schema", schema),
    Operation("GET", "/examples", examples),
    Operation("GET", "/receipts/{number:whole}", receipt),
    Operation("GET", "/certificates/{number:whole}", certificate),
    Operation("POST", "/verify", verify, largest=LARGEST_CERTIFICATE),
    Operation("GET", "/key", key),
    Operation("POST", "/teach", teach, Teach),
    Operation("POST", "/confirm", confirm, Confirm),
    Operation("POST", "/feedback", feedback, Feedback),
    Operation("POST", "/add", add, largest=None, query=("name",)),
    Operation("GET", "/events", events, query=("after",)),
    Operation("GET", "/log", log, query=("limit", "changes")),
    Operation("GET", "/brains", brains),
    Operation("POST", "/brains/rollback", rollback, Rollback),
    Operation("GET", "/metrics", metrics),
)
