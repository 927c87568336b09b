"""Writing a model in the Llama layout as GGUF, for llama.cpp. Only this file needs the extra `gguf`.

It covers byte-level BPE tokenizers that split text as GPT-2 or SmolLM does, and plain rotary positions.
"""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError

from veridic.errors import BadInput
from veridic.ledger.disk import using
from veridic.models import hub

try:
    import gguf
except ImportError as error:
    raise BadInput(f'Writing GGUF needs {error.name}. In a clone of Veridic, run: pip install ".[gguf]"') from None

Tensors = Iterable[tuple[str, NDArray[Any]]]
Settings = dict[str, Any]
ARCHITECTURE = gguf.MODEL_ARCH.LLAMA
SPLITTERS = {("ByteLevel",): "gpt-2", ("Digits", "ByteLevel"): "smollm"}
ROTATED = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}


def convert(source: str, path: Path) -> None:
    """`source` is a folder, or a model on the Hugging Face Hub."""
    check_new(path)
    folder = hub.folder_of(source)
    try:
        tokenizer, chat = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("tokenizer", "tokenizer_config")
        )
        template = "".join(each.read_text("utf-8") for each in folder.glob("chat_template.jinja"))
        notes = {"tokenizer.chat_template": template or chat.get("chat_template", "")}
        write_gguf(path, hub.llama_config(folder), tokenizer, hub.tensors_in(folder), notes, half=True)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise BadInput(f"{source} could not be converted ({type(error).__name__}: {error}).") from None


def check_new(path: Path) -> None:
    if path.exists():
        raise BadInput(f"{path} exists. Name another file.")


def write_gguf(
    path: Path, config: Settings, tokenizer: Settings, tensors: Tensors, notes: Mapping[str, str], half: bool
) -> None:
    """The settings and the tensors' names are as Hugging Face has them. The file appears whole or not at all."""
    check_new(path)
    writer = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[ARCHITECTURE], use_temp_file=True)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16 if half else gguf.LlamaFileType.ALL_F32)
    add_shape(writer, config)
    add_tokenizer(writer, config, tokenizer)
    for key, text in notes.items():
        writer.add_string(key, text)
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    for name, values in tensors:
        if not (known := names.get_name(name, try_suffixes=(".weight", ".bias"))):
            raise BadInput(f"The Llama layout has no tensor {name}.")
        if rotated := re.search("|".join(ROTATED), name):
            values = interleaved(values, config[ROTATED[rotated[0]]])
        writer.add_tensor(known, values.astype(np.float16 if half and values.ndim > 1 else np.float32))
    with using(path), TemporaryDirectory(dir=path.parent, prefix=f".{path.name}-") as drafts:
        writer.write_header_to_file(draft := Path(drafts, path.name))
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        draft.replace(path)


def interleaved(values: NDArray[Any], heads: int) -> NDArray[Any]:
    """Hugging Face rotates the two halves of each head against one another, and llama.cpp rotates neighbours."""
    return values.reshape(heads, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)


def add_shape(writer: gguf.GGUFWriter, config: Settings) -> None:
    head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer: gguf.GGUFWriter, config: Settings, tokenizer: Settings) -> None:
    model, splitter = tokenizer["model"], tokenizer["pre_tokenizer"] or {"type": ""}
    steps = tuple(each["type"] for each in splitter.get("pretokenizers", [splitter]))
    if steps not in SPLITTERS or "merges" not in model:
        raise BadInput("Only a byte-level BPE tokenizer that splits text as GPT-2 or SmolLM does can be converted.")
    kinds = gguf.TokenType
    known = {at: (text, kinds.NORMAL) for text, at in model["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        known[added["id"]] = added["content"], kinds.CONTROL if added["special"] else kinds.USER_DEFINED
    tokens = [known.get(at, (f"[unused {at}]", kinds.UNUSED)) for at in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(SPLITTERS[steps])
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in model["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
