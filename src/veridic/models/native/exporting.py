"""A native model as GGUF, with its lineage."""

import json
from hashlib import sha256
from pathlib import Path

import msgspec

from veridic.errors import BadInput
from veridic.models import hub
from veridic.models.converting import write_gguf
from veridic.models.native.files import Model, merged
from veridic.models.native.tokens import CHAT_TEMPLATE, Tokens


def export(model: Model, path: Path, half: bool = False) -> None:
    """An adapter is added into its base."""
    card, tokens = model.card, Tokens(model.card)
    if card.shape.kind != "attention":
        raise BadInput("llama.cpp has no layout for the hybrid. `veridic model add NAME --native DIR` serves it.")
    config = {theirs: getattr(card.shape, ours) for ours, theirs in hub.SETTINGS.items()}
    notes = {
        "veridic.sha256": model.sha256,
        "veridic.tokenizer.sha256": sha256(card.tokenizer.encode()).hexdigest(),
        "veridic.lineage": msgspec.json.encode(card.lineage).decode(),
        "veridic.role": card.role,
    }
    write_gguf(
        path,
        config | {"bos_token_id": tokens.end, "eos_token_id": tokens.stop},
        json.loads(card.tokenizer),
        merged(model).weights.items(),
        notes | ({"tokenizer.chat_template": CHAT_TEMPLATE} if tokens.chats else {}),
        half,
    )
