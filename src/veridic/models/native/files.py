"""A model's file: safetensors, with its shape, tokenizer and lineage in the header. No pickle is ever read."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from veridic.errors import BadInput
from veridic.ledger.disk import write_by_draft
from veridic.models import hub
from veridic.models.native.shapes import DOWN, HEAD, UP, Shape

FORMAT = 1
FILE, TOKENIZER = "model.safetensors", "tokenizer.json"
GENERATOR = "generator."
Array = NDArray[np.float32]
Weights = dict[str, Array]
Role = Literal["text", "chat", "emitter", "talk"]
"""It continues a text; replies to an instruction; or was tuned for one seat, and needs no instruction."""


class Stage(Struct, frozen=True, omit_defaults=True):
    """One step of a model's making."""

    verb: str
    parent: str = ""
    """The SHA-256 of the model that it started from."""
    data: str = ""
    """That of what it was trained on."""
    steps: int = 0
    loss: float | None = None


class Base(Struct, frozen=True):
    path: str
    sha256: str


class Card(Struct, frozen=True, omit_defaults=True, tag_field="format", tag=FORMAT):
    shape: Shape
    tokenizer: str
    role: Role = "text"
    lineage: tuple[Stage, ...] = ()
    base: Base | None = None
    """Where the file holds only an adapter, the model that it adapts."""
    seen: tuple[str, ...] = ()
    """The keys of the questions that it was trained on, so that the gate can tell a leak."""
    worlds: tuple[str, ...] = ()
    """Those for which it generates an adapter."""


class Model(Struct, frozen=True):
    card: Card
    weights: Weights
    """An adapter has its base's too."""
    sha256: str = ""
    path: str = ""


def is_factor(name: str) -> bool:
    """It belongs to an adapter, or to what generates adapters."""
    return name.endswith((DOWN, UP)) or name.startswith(GENERATOR)


def packed(card: Struct, tensors: dict[str, NDArray[np.generic]]) -> bytes:
    return safetensors.save(tensors, {"veridic": msgspec.json.encode(card).decode()})


def card_in(content: bytes) -> str:
    """The library gives a header's notes only for a file on disk."""
    header = msgspec.json.decode(content[8 : 8 + int.from_bytes(content[:8], "little")])
    return str(header["__metadata__"]["veridic"])


def content_of(model: Model, kind: type[np.floating] = np.float32) -> bytes:
    own = (name for name in model.weights if is_factor(name) or not model.card.base)
    return packed(model.card, {name: np.ascontiguousarray(model.weights[name], kind) for name in own})


@contextmanager
def reading(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{error.filename or name}: {error.strerror}. `veridic train` writes a model.") from None
    except (ValueError, KeyError, TypeError, RecursionError, SafetensorError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"{name} is damaged, or was not written by this version of Veridic ({cause}).") from None


def model_in(content: bytes, name: str = FILE) -> Model:
    with reading(name):
        weights = {key: np.asarray(each, np.float32) for key, each in safetensors.load(content).items()}
        card = msgspec.json.decode(card_in(content), type=Card)
    if card.base:
        weights = base_of(card.base).weights | weights
    return checked(Model(card, weights, sha256(content).hexdigest()), name)


def checked(model: Model, name: str) -> Model:
    found = {key: each.shape for key, each in model.weights.items() if not is_factor(key)}
    if differing := sorted(dict(found.items() ^ model.card.shape.tensors().items())):
        raise BadInput(f"{name} is not in the layout that it states: see its tensor {differing[0]}.")
    return model


@lru_cache(2)
def base_of(base: Base) -> Model:
    """Adapters of one base share it."""
    if not Path(base.path).exists() or (model := load(base.path)).sha256 != base.sha256:
        raise BadInput(f"This adapter's base, {base.path}, is gone or has changed. Put it back, or train anew.")
    return model


def load(source: str | Path) -> Model:
    """From a file or a folder of Veridic's, or else from a folder or a name of Hugging Face's."""
    path = Path(source) if isinstance(source, Path) or Path(source).exists() else hub.folder_of(source)
    if (path / hub.CONFIG).exists():
        return foreign(path.absolute())
    file, beside = path / FILE if path.is_dir() else path, path / TOKENIZER
    with reading(file):
        model = model_in(file.read_bytes(), str(file))
        if beside.exists() and beside.read_bytes() != model.card.tokenizer.encode():
            raise BadInput(f"{beside} is not the model's own tokenizer, which is inside {FILE}. Delete it.")
    return replace(model, path=str(file.absolute()))


def foreign(folder: Path) -> Model:
    with reading(folder):
        config, tokenizer = hub.llama_config(folder), (folder / TOKENIZER).read_text("utf-8")
        settings = {ours: config[theirs] for ours, theirs in hub.SETTINGS.items()}
        shape = msgspec.convert(settings, Shape)
        tensors = (each for each in hub.tensors_in(folder) if not (shape.tied and each[0] == HEAD))
        weights = {name: np.asarray(values, np.float32) for name, values in tensors}
        digest = hub.hash_of(folder)
    card = Card(shape, tokenizer, "chat", (Stage("import", data=digest),))
    return checked(Model(card, weights, digest, str(folder)), str(folder))


def merged(model: Model) -> Model:
    """With its adapter added into its weights."""
    if model.card.worlds or model.card.shape.ngrams or model.card.shape.retrieves:
        raise BadInput("A model with generated adapters, an n-gram layer or a retrieval head is only served as it is.")
    weights = {name: each for name, each in model.weights.items() if not is_factor(name)}
    for name in (name for name in weights if name + UP in model.weights):
        weights[name] = weights[name] + model.weights[name + UP] @ model.weights[name + DOWN]
    return replace(model, card=replace(model.card, base=None), weights=weights)


def write_whole(path: Path, content: bytes) -> None:
    write_by_draft(path, path.with_name(f".{path.name}.draft"), content)


def save(model: Model, folder: Path) -> None:
    write_whole(folder / FILE, content_of(model))
    write_whole(folder / TOKENIZER, model.card.tokenizer.encode())
