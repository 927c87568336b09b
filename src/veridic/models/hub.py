"""Models in the Llama layout, as the Hugging Face Hub has them."""

import json
from collections.abc import Iterator
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import deserialize

from veridic.errors import BadInput

CONFIG = "config.json"
TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8"}
SETTINGS = {
    "vocabulary": "vocab_size",
    "width": "hidden_size",
    "layers": "num_hidden_layers",
    "heads": "num_attention_heads",
    "kv_heads": "num_key_value_heads",
    "hidden": "intermediate_size",
    "context": "max_position_embeddings",
    "rope_base": "rope_theta",
    "epsilon": "rms_norm_eps",
    "tied": "tie_word_embeddings",
}
"""What a configuration calls each field of a shape."""


def folder_of(source: str) -> Path:
    if Path(source).is_dir():
        return Path(source)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(source, allow_patterns=["*.json", "*.jinja", "model*.safetensors"]))
    except Exception as error:  # the hub's and its HTTP client's errors share no other base
        raise BadInput(f"{source} is no folder, and could not be fetched ({type(error).__name__}).") from None


def llama_config(folder: Path) -> dict[str, Any]:
    config = json.loads((folder / CONFIG).read_bytes())
    usual = {"num_key_value_heads": config.get("num_attention_heads"), "rope_theta": 1e4, "tie_word_embeddings": False}
    config = usual | config | (config.get("rope_parameters") or {})
    layout = config.get("model_type"), config.get("rope_type", "default"), config.get("hidden_act", "silu")
    if layout != ("llama", "default", "silu") or config.get("rope_scaling"):
        raise BadInput("Only a model in the Llama layout, with no scaling of its rotary positions, can be used.")
    return dict(config)


def weight_files(folder: Path) -> list[Path]:
    if not (files := sorted(folder.glob("model*.safetensors"))):
        raise BadInput(f"{folder} has no model.safetensors.")
    return files


def tensors_in(folder: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    for file in weight_files(folder):
        for name, tensor in sorted(dict(deserialize(file.read_bytes())).items()):  # type: ignore[no-untyped-call]
            values = np.frombuffer(tensor["data"], TYPES[tensor["dtype"]]).reshape(tensor["shape"])
            yield name, (values.astype("<u4") << 16).view("<f4") if tensor["dtype"] == "BF16" else values


def hash_of(folder: Path) -> str:
    """The SHA-256 of its files of weights, end to end."""
    digest = sha256()
    for path in weight_files(folder):
        with path.open("rb") as file:
            file_digest(file, lambda: digest)
    return digest.hexdigest()
