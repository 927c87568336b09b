"""From what a user says of a model to its spec."""

import os
import re
from collections.abc import Mapping, Sequence
from math import isfinite
from os import PathLike
from pathlib import Path
from shutil import which
from urllib.parse import urlsplit

import msgspec

from veridic.api.zips import as_bad_input
from veridic.errors import BadInput
from veridic.governance.archives import is_pickle
from veridic.models.adapter import SHORTEST_SECRET, without_secrets
from veridic.models.running import hash_of
from veridic.models.specs import BASELINES, FILE, File, Spec

NAME = re.compile(r"\w[\w.:+-]{0,63}")
WEIGHTS = (".gguf", ".safetensors")
MOST_CALLS, LONGEST_WAIT = 32, 86_400
SECRET = "A key is never stored. Put it in an environment variable"


def hashed(given: str | PathLike[str]) -> File:
    path = Path(given).absolute()
    with as_bad_input(path), path.open("rb") as content:
        if is_pickle(path.name, content):
            raise BadInput(f"{path.name} is a pickle, which could run code as it is loaded. Use GGUF or safetensors.")
        return File(str(path), hash_of(path))


def native(name: str, given: str | PathLike[str]) -> Spec:
    from veridic.models.native.files import load
    from veridic.models.native.tokens import Tokens
    from veridic.models.solver import files as solvers

    if (
        file := Path(given, solvers.FILE) if Path(given).is_dir() else Path(given)
    ).name == solvers.FILE and file.exists():
        return Spec(name, "solver", file=File(str(file.absolute()), solvers.load(file).sha256))
    Tokens((model := load(Path(given))).card)
    if Path(model.path).is_dir():
        raise BadInput(f"{given} was not written by `veridic train`. `model convert` makes a file of it for llama.cpp.")
    return Spec(name, "native", file=File(model.path, model.sha256))


def server(name: str, url: str, model: str | None, key_env: str | None, settings: Mapping[str, object]) -> Spec:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and re.fullmatch("[!-~]+", url)
    except ValueError:
        sound = False
    if not sound:
        raise BadInput("That is no server's URL. One looks like http://127.0.0.1:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise BadInput(f"The URL has a password or a query in it. {SECRET}, and name that with --key-env.")
    if not model:
        raise BadInput("Say which of the server's models is meant, with --model ID.")
    if key_env and key_env not in os.environ:
        raise BadInput("--key-env takes the name of an environment variable that is set, and never the key itself.")
    base = url.rstrip("/").removesuffix("/chat/completions") + "/v1" * (not parts.path.strip("/"))
    return Spec(name, "server", base, model, key_env or "", dict(settings))


def command(name: str, arguments: Sequence[str], file: File | None) -> Spec:
    """The model's file, or else the one file of weights among the arguments, stands for any copy with its hash."""
    if isinstance(arguments, str):
        raise BadInput("A command is a list of arguments, since no shell runs it.")
    if not all(isinstance(each, str) and "\0" not in each for each in arguments):
        raise BadInput("Each of a command's arguments is a text, with no NUL in it.")
    if not which(arguments[0]):
        raise BadInput(f"There is no program '{arguments[0]}' that can be run. Give it and its arguments apart.")
    weights = [each for each in arguments[1:] if each.endswith(WEIGHTS) and os.path.isfile(each)]  # noqa: PTH113
    file = file or (hashed(weights[0]) if len(weights) == 1 else None)
    own = [FILE if file and str(Path(each).absolute()) == file.path else each for each in arguments[1:]]
    return Spec(name, "command", command=(arguments[0], *own), folder=str(Path.cwd()), file=file)


def calls(spec: Spec) -> int:
    return (1 + 2 * spec.revisions) * calls(spec.inner) if spec.inner else 1


def checked(spec: Spec) -> Spec:
    if not NAME.fullmatch(spec.name) or spec.name in (*BASELINES, "none"):
        taken = f"It may not be {', '.join(BASELINES)} or none."
        raise BadInput(f"A model's name has up to 64 letters, digits and any of . : + - _. {taken}")
    if not all(isfinite(each) and 0 < each <= LONGEST_WAIT for each in (spec.timeout, spec.silence)):
        raise BadInput(f"A limit on time is above 0 and at most {LONGEST_WAIT:,} seconds.")
    if spec.inner and not (spec.revisions > 0 and calls(spec) <= MOST_CALLS):
        raise BadInput(
            f"There must be a revision, and at most {MOST_CALLS} calls for one reply: two for each, and a draft."
        )
    try:
        said = msgspec.json.encode((spec.url, spec.model, spec.settings, spec.command)).decode()
    except (TypeError, ValueError) as error:
        raise BadInput(f"The model's settings and arguments must be JSON's values ({error}).") from None
    key = os.environ.get(spec.key_env, "").strip()
    if without_secrets(said, key * (len(key) >= SHORTEST_SECRET)) != said:
        raise BadInput(f"That has the value of a secret variable in it. {SECRET}, which a command inherits.")
    return spec
