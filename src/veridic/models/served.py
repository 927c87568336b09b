"""A model behind an OpenAI-compatible server. Redirects are not followed, so its key goes nowhere else."""

import os
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from math import exp
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeVar
from urllib import request
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from veridic.errors import ModelFailure
from veridic.models.adapter import (
    BLOT,
    LETTERS,
    LONGEST_OUTPUT,
    SHORTEST_SECRET,
    Prompt,
    as_cause,
    letter_in,
    lettered,
    picked,
)
from veridic.models.specs import Spec, Specified
from veridic.models.timing import in_time, too_slow

Shape = TypeVar("Shape")
LOOPBACK = ("localhost", "127.0.0.1", "::1")
BUSY, TRIES = (429, 503), 3


class Token(Struct):
    token: str
    logprob: float | None
    top_logprobs: list["Token"] = []


class Logprobs(Struct):
    content: list[Token] | None = None


class Message(Struct):
    content: str | None = None


class Choice(Struct):
    message: Message
    logprobs: Logprobs | None = None


class Completion(Struct):
    choices: list[Choice]


class Properties(Struct):
    model_path: str


class Served(Specified):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.is_local, self.opener = urlsplit(spec.url).hostname in LOOPBACK, request.OpenerDirector()
        for handler in (
            request.ProxyHandler({} if self.is_local else None),
            request.HTTPHandler(),
            request.HTTPSHandler(),
        ):
            self.opener.add_handler(handler)

    def generate(self, prompt: Prompt) -> str:
        reply = self.complete(prompt).message.content or ""
        return reply.replace(self.key, BLOT) if len(self.key) >= SHORTEST_SECRET else reply

    def score(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        """By the likelihood of each letter as the first token, where the server tells that."""
        choice = self.complete(lettered(prompt, options), logprobs=True, top_logprobs=len(LETTERS))
        if not (choice.logprobs and choice.logprobs.content):
            return picked(choice.message.content or "", options)
        likely = [each for each in choice.logprobs.content[0].top_logprobs if each.logprob is not None]
        weights = [
            sum(exp(min(0, each.logprob or 0)) for each in likely if letter_in(each.token) == letter)
            for letter in LETTERS[: len(options)]
        ]
        return [each / (sum(weights) or 1) for each in weights]

    def health(self) -> None:
        self.call(f"{self.spec.url}/models", dict)

    def file_served(self) -> Path | None:
        """llama.cpp says which file it has loaded. Other servers do not."""
        with suppress(ModelFailure):
            path = Path(self.call(f"{self.spec.url.removesuffix('/v1')}/props", Properties).model_path)
            return path if self.is_local and path.is_absolute() and path.is_file() else None
        return None

    def complete(self, prompt: Prompt, **more: object) -> Choice:
        said = {"system": prompt.instruction, "user": prompt.text}
        body: dict[str, Any] = {
            "model": self.spec.model,
            "messages": [{"role": role, "content": text} for role, text in said.items() if text],
            "temperature": 0,
            "max_completion_tokens": prompt.most_tokens,
        }
        if prompt.schema:
            shape = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        fields = {name: value for name, value in (body | more | self.spec.settings).items() if value is not None}
        for choice in self.call(f"{self.spec.url}/chat/completions", Completion, msgspec.json.encode(fields)).choices:
            return choice
        raise ModelFailure("its server sent a completion with no choices")

    @property
    def key(self) -> str:
        key = os.environ.get(self.spec.key_env, "").strip() if self.spec.key_env else ""
        if self.spec.key_env and not (key and key.isascii() and key.isprintable()):
            raise ModelFailure(f"the variable {self.spec.key_env} is not set to a key")
        return key

    def call(self, url: str, shape: type[Shape], body: bytes | None = None) -> Shape:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        asked, deadline = request.Request(url, body, headers), monotonic() + self.spec.timeout
        try:  # a socket's time-out starts afresh with each byte, and does not cover looking up a name
            status, content = in_time(lambda: self.exchange(asked, deadline), self.spec.timeout)
        except (OSError, HTTPException) as error:
            if isinstance(cause := getattr(error, "reason", error), TimeoutError):
                raise too_slow(self.spec.timeout) from None
            raise ModelFailure(f"{self.spec.url} could not be reached ({as_cause(str(cause), self.key)})") from None
        if status != 200:  # what a server says of a bad key may quote a part of it
            said = "check --key-env" if status in (401, 403) else as_cause(content.decode(errors="replace"), self.key)
            raise ModelFailure(f"its server answered {status}" + f" ({said})" * bool(said))
        try:
            return msgspec.json.decode(content, type=shape)
        except (ValueError, RecursionError):
            raise ModelFailure("its server's reply is not in OpenAI's form") from None

    def exchange(self, asked: request.Request, deadline: float, tries: int = TRIES) -> tuple[int, bytes]:
        """A busy server is asked again if it says when, and there is time."""
        with self.opener.open(asked, timeout=max(0.001, deadline - monotonic())) as response:
            content, wait = body_of(response, deadline), response.headers.get("Retry-After", "")
        if response.status in BUSY and tries > 1 and wait.isdecimal() and monotonic() + float(wait) < deadline:
            sleep(float(wait))
            return self.exchange(asked, deadline, tries - 1)
        return response.status, content


def body_of(response: HTTPResponse, deadline: float) -> bytes:
    content = bytearray()
    while piece := response.read1(LONGEST_OUTPUT):
        content += piece
        if monotonic() > deadline:
            raise TimeoutError
        if len(content) > LONGEST_OUTPUT:
            raise ModelFailure(f"it wrote more than {LONGEST_OUTPUT >> 20} MB")
    return bytes(content)
