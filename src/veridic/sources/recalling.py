"""A language model as a source. What it says is never trusted, so it only ever waits for another source to agree."""

from collections.abc import Collection, Mapping, Sequence
from time import monotonic

import msgspec
from msgspec import Struct

from veridic.errors import ModelFailure, SourceUnavailable
from veridic.facts.values import Kind
from veridic.models.adapter import Adapter, Prompt, json_object, unfenced
from veridic.sources.claims import Claim, Item, Property
from veridic.sources.common import common

INSTRUCTION = (
    'Give every value that you are sure of, as JSON: {"values": [...]}. Give none where you do not know. '
    "Write a name in full, a date as YYYY-MM-DD, YYYY-MM or YYYY, and a number in plain digits."
)
SCHEMA = json_object(values={"type": "array", "items": {"type": "string", "maxLength": 200}, "maxItems": 20})


class Recalled(Struct):
    values: list[str]


class Recalling:
    def __init__(self, model: Adapter) -> None:
        self.model = model

    def properties(self, deadline: float) -> Mapping[str, Property]:
        return common()

    def find(self, name: str, deadline: float) -> list[Item]:
        return [Item(name, name)]

    def claims(self, subjects: Sequence[Item], relations: Collection[str], deadline: float) -> list[Claim]:
        return [
            Claim(
                subject, label, Item(value, value) if common()[label].kind is Kind.THING else value, subject.name, row
            )
            for subject in subjects
            for label in sorted(relations)
            for row, value in enumerate(self.values(subject, label, deadline), 1)
        ]

    def values(self, subject: Item, label: str, deadline: float) -> list[str]:
        if monotonic() > deadline:
            raise SourceUnavailable("It took too long.")
        try:
            reply = self.model.generate(Prompt(f"Subject: {subject.name}\nProperty: {label}", INSTRUCTION, SCHEMA, 200))
            values = msgspec.json.decode(unfenced(reply), type=Recalled).values
        except ModelFailure as failure:
            raise SourceUnavailable(str(failure)) from None
        except ValueError:
            raise SourceUnavailable("Its reply is not the JSON that it was asked for.") from None
        return list(dict.fromkeys(filter(None, map(str.strip, values))))

    def claims_to(self, objects: Sequence[Item] | None, relation: str, deadline: float) -> None:
        return None
