"""A user's own frames, from the `frames.toml` in their folder."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from veridic.ingest.faults import quoted, unreadable
from veridic.sources.claims import Property
from veridic.sources.text.documents import decoded
from veridic.sources.text.grammar import Frames
from veridic.sources.text.properties import property_of
from veridic.sources.text.slots import SHARED
from veridic.sources.text.values import READERS

SHAPES = {"thing": "body", "people": "people", "place": "place", "date": "date", "number": "number", "text": "text"}
SLOTS = re.compile(r"(\{subject\}|\{object\})")


class Wording(Struct, frozen=True, forbid_unknown_fields=True):
    says: str
    property: Annotated[str, Meta(pattern=r"^[^\W\d][\w ,'/-]*$")]
    kind: Literal["thing", "people", "place", "date", "number", "text"] = "thing"
    single: bool = False
    aliases: tuple[str, ...] = ()


class Wordings(Struct, frozen=True, forbid_unknown_fields=True):
    frame: tuple[Wording, ...] = ()


def own_frames(path: Path | None) -> tuple[Frames, dict[str, Property]]:
    """And their properties, by label."""
    if path is None:
        return {}, {}
    try:
        wordings = msgspec.convert(tomllib.loads(decoded(path, []).decode()), Wordings).frame
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise unreadable(path.name, f"{error}. Each [[frame]] has `says` and `property`.") from None
    frames: dict[str, dict[str, str]] = {"start": {}, "verb": {}}
    properties: dict[str, Property] = {}
    for wording in wordings:
        label, shape = " ".join(wording.property.lower().split()), SHAPES[wording.kind]
        own = Property(label, READERS[shape][0], wording.aliases, wording.single)
        known = properties.setdefault(label, property_of(label) or own)
        if known.kind != own.kind:
            raise unreadable(path.name, f"the values of {quoted(label)} are of the kind {known.kind}. Set `kind`.")
        parts = SLOTS.split(" ".join(wording.says.replace("’", "'").split()).removesuffix("."))
        if sorted(parts[1::2]) != ["{object}", "{subject}"] or not parts[2].strip():
            cause = f"{quoted(wording.says)} must hold {{subject}} and {{object}} once each, with words between."
            raise unreadable(path.name, cause)
        slots = {"{subject}": "{owner}", "{object}": f"{{{label}:{shape}}}"}
        pieces = [slots.get(part) or (f"(?i:{literal(part)})" if part else "") for part in parts]
        pieces[3] += "{person}" * (label in SHARED["properties"]["personal"])
        if parts[:2] == ["", "{subject}"] and parts[2][0] == " ":
            frames["verb"]["".join([f"(?i:{literal(parts[2][1:])})", *pieces[3:]])] = "and"
        else:
            frames["start"]["".join(pieces) + "<done>"] = ""
    return {state: found for state, found in frames.items() if found}, properties


def literal(words: str) -> str:
    return "".join(letter if letter.isalnum() else f"\\U{ord(letter):08x}" for letter in words)
