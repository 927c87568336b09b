"""The conversation in the form of OpenAI's chat completions.

A client sends all its messages each time. So a conversation goes by the hash of what the user has said in it, and to
edit a message branches it. Of the assistant's messages, only the number of the last offer is read.
"""

import re
from collections.abc import Iterator
from hashlib import sha256
from time import time
from typing import Any
from uuid import uuid4

import msgspec
from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from veridic.api.chatting import READ_ONLY, Chat
from veridic.api.desks import Desk
from veridic.conversation.transcripts import text_of
from veridic.conversation.turns import State, Turn
from veridic.conversation.words import housekeeping
from veridic.errors import BadInput, NotFound
from veridic.governance.cards import plain
from veridic.language.phrasing import MOST_SPOKEN
from veridic.reasoning.replies import Reply
from veridic.server.calls import Call, Operation, as_json

MODEL = {"id": "veridic", "object": "model", "created": 0, "owned_by": "veridic"}
CAUGHT_UP, SHOWN_FACTS = 3, 8
OFFER = re.compile(r"Offer ([0-9]{1,18})\.\s*$")
NO_TOKENS = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


class Message(Struct):
    role: str
    content: str | list[Any] | None = None


class StreamOptions(Struct):
    include_usage: bool | None = None


class Completing(Struct):
    """Other fields are ignored."""

    messages: list[Message]
    world: str | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None


def name_of(said: list[str]) -> str:
    return "messages:" + sha256(msgspec.json.encode(said)).hexdigest()


def turn_after(chat: Chat, said: list[str], last_reply: str) -> Turn:
    """A client may have dropped early messages. Then an offer is found by the number that it was sent with."""
    *earlier, last = said
    numbered = OFFER.search(last_reply)
    offer = chat.offer(int(numbered[1]), earlier[-1]) if numbered and earlier else None
    return chat.say(last, name_of(said), offer or chat.state_of(name_of(earlier)) or caught_up(chat.desk, earlier))


def caught_up(desk: Desk, said: list[str]) -> State:
    """The last few turns of a history that this store never had are gone through, as questions alone."""
    chat, first = Chat(desk, handlers=READ_ONLY), max(0, len(said) - CAUGHT_UP)
    state = chat.state_of(name_of(said[:first])) or State()
    for end in range(first + 1, len(said) + 1):
        chat.say(said[end - 1], name := name_of(said[:end]), state)
        state = chat.state_of(name) or State()
    return state


def markdown(turn: Turn) -> str:
    """What came from the data stays text."""
    reply = turn.reply
    paragraphs = [f"Refused ({reply.reason}). {plain(turn.text)}" if reply and reply.reason else plain(turn.text)]
    if turn.options:
        paragraphs.append("\n".join(f"{at}. {plain(each)}" for at, each in enumerate(turn.options, 1)))
    if reply and reply.answers:
        paragraphs += evidence(reply)
    if turn.awaits_yes:
        paragraphs.append(f"Say yes or no. Offer {turn.receipt}.")
    return "\n\n".join(paragraphs)


def evidence(reply: Reply) -> Iterator[str]:
    if len(reply.answers) > MOST_SPOKEN:
        yield "\n".join(f"- {plain(each)}" for each in reply.answers)
    if reply.unchecked:
        yield f"The facts could not confirm: {plain(', '.join(reply.unchecked))}."
    yield from (f"Taken to be, in {plain(each)}" for each in reply.taken_as)
    if reply.world:
        yield f"In the world {plain(reply.world)}."
    sources = ", ".join(dict.fromkeys(each.source for each in reply.facts[:SHOWN_FACTS]))
    more = f" and {reply.fact_count - SHOWN_FACTS:,} more" if reply.fact_count > SHOWN_FACTS else ""
    yield f"Sources: {plain(sources) or 'none'}{more}. Receipt {reply.receipt}."


async def completions(call: Call, body: Completing) -> Response:
    """A turn of conversation, streamed or not. A refusal is a 200, with its reason in the content."""
    said = [text_of(each.content).strip() for each in body.messages if each.role == "user"]
    if not said or not said[-1]:
        raise BadInput("`messages` needs a last message from the user, with some text.")
    ends = body.messages[0], body.messages[-1]
    system = (text_of(each.content).strip() for each in ends if each.role in ("system", "developer"))
    content, extra = next(filter(None, map(housekeeping, (said[-1], *system))), None), {}
    if content is None:
        said = [each for each in said if each and not housekeeping(each)]
        call.site.guard.check_conversation(call.desk.user, name_of(said), name_of(said[:-1]))
        replies = (text_of(each.content) for each in reversed(body.messages) if each.role == "assistant")
        turn = await run_in_threadpool(turn_after, Chat(call.desk), said, next(replies, ""))
        content, extra = markdown(turn), {"veridic": turn.fields()}
        if turn.reply:
            call.site.metrics.replied(turn.reply)
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time()), "model": MODEL["id"]}
    if body.stream:
        return streamed(head, content, bool(body.stream_options and body.stream_options.include_usage))
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
    return as_json(head | {"object": "chat.completion", "choices": [choice], "usage": NO_TOKENS} | extra)


def streamed(head: dict[str, Any], content: str, usage: bool) -> Response:
    events = [msgspec.json.encode(head | {"object": "chat.completion.chunk"} | each) for each in chunks(content, usage)]
    return Response(b"".join(b"data: %b\n\n" % each for each in (*events, b"[DONE]")), media_type="text/event-stream")


def chunks(content: str, usage: bool) -> Iterator[dict[str, Any]]:
    """Nothing is sent before the whole reply is durable, so the stream is there at once."""
    deltas = [{"role": "assistant", "content": ""}, *({"content": each} for each in content.splitlines(keepends=True))]
    yield from ({"choices": [{"index": 0, "delta": each, "finish_reason": None}]} for each in deltas)
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
    if usage:
        yield {"choices": [], "usage": NO_TOKENS}


async def models(call: Call) -> dict[str, Any]:
    """The one model, `veridic`."""
    return {"object": "list", "data": [MODEL]}


async def model(call: Call) -> dict[str, Any]:
    """The one model, by its id."""
    if call.request.path_params["id"] != MODEL["id"]:
        raise NotFound(f"The only model is {MODEL['id']}.")
    return MODEL


OPERATIONS = (
    Operation("POST", "/v1/chat/completions", completions, Completing),
    Operation("GET", "/v1/models", models),
    Operation("GET", "/v1/models/{id}", model),
)
