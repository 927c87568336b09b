"""The gate's thresholds, and what each capability weighs. A TOML file may set any of them."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from veridic.errors import BadInput
from veridic.ingest.decoding import text_of

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1)]


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    least_questions: Count = 20
    held_out: Annotated[float, Meta(gt=0, le=0.5)] = 0.2
    most_wrong: Share = 0.02
    most_failures: Share = 0.05
    time_out_seconds: Annotated[float, Meta(gt=0)] = 10
    floor: Share = 0.95
    ceiling: Share = 0.03
    guarded_from: Count = 30
    least_losses: Count = 3
    significance: Share = 0.05
    right_suggestion: Share = 0.25
    quantised_keeps: Share = 0.95
    weights: dict[str, Annotated[float, Meta(ge=0, le=1000)]] = {}

    def weight(self, kind: str) -> float:
        return self.weights.get(kind, 1)


def read_policy(path: Path) -> Policy:
    try:
        return msgspec.toml.decode(text_of(path)[0], type=Policy)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path.name}: {error}. A policy may set {', '.join(Policy.__struct_fields__)}.") from None
