"""A pretrained BERT encoder, cut down to what a proposer needs."""

import json
from collections import Counter
from collections.abc import Sequence

import numpy as np

from veridic.errors import BadInput
from veridic.models import hub
from veridic.models.native.files import TOKENIZER, Weights, reading
from veridic.models.native.tokens import parsed
from veridic.models.solver.files import Origin
from veridic.models.solver.network import PLACES, TOKENS, own_tensors
from veridic.models.solver.proposers import LONGEST

VOCABULARY, TYPES = 8000, "embeddings.token_type_embeddings.weight"


def tokenizer_of(source: str) -> str:
    with reading(source):
        return (hub.folder_of(source) / TOKENIZER).read_text("utf-8")


def pruned(tokenizer: str, texts: Sequence[str]) -> tuple[str, list[int]]:
    """A tokenizer with fewer tokens, and the old id of each. WordPiece spells other words from those that are left."""
    whole, settings = parsed(tokenizer), json.loads(tokenizer)
    if settings["model"]["type"] != "WordPiece":
        raise BadInput("A proposer starts from a BERT encoder with a WordPiece tokenizer.")
    whole.no_truncation()
    whole.no_padding()
    counts, ids = Counter(at for each in whole.encode_batch_fast(texts) for at in each.ids), settings["model"]["vocab"]
    special = {each["content"] for each in settings["added_tokens"]}

    def need(token: str) -> tuple[bool, bool, bool, int]:
        letters = token.removeprefix("##")
        is_basic = token in special or (letters.isascii() and len(letters) == 1)
        return not is_basic, counts[ids[token]] < 2, not (letters.isascii() and letters.isalpha()), ids[token]

    kept = sorted(sorted(ids, key=need)[:VOCABULARY], key=ids.get)
    settings["model"]["vocab"] = new = {token: at for at, token in enumerate(kept)}
    for each in settings["added_tokens"]:
        each["id"] = new[each["content"]]
    ends = {"type": "BertProcessing", "cls": ["[CLS]", new["[CLS]"]], "sep": ["[SEP]", new["[SEP]"]]}
    settings |= {"post_processor": ends, "truncation": None, "padding": None}
    return json.dumps(settings, separators=(",", ":")), [ids[token] for token in kept]


def first_weights(source: str, layers: int | None, tokens: list[int], seed: int) -> tuple[Weights, Origin]:
    """The encoder's first layers and these of its tokens, with a new decoder."""
    folder, random = hub.folder_of(source), np.random.default_rng(seed)
    with reading(source):
        config = json.loads((folder / hub.CONFIG).read_bytes())
        found = {name.removeprefix("bert."): np.asarray(each, np.float32) for name, each in hub.tensors_in(folder)}
        if config["model_type"] != "bert":
            raise BadInput(f"{source} is no BERT encoder, which is what a proposer starts from.")
        wanted = ("embeddings.LayerNorm.", *(f"encoder.layer.{at}." for at in range(layers or len(found))))
        weights = {name: each for name, each in found.items() if name.startswith(wanted)}
        weights |= {TOKENS: found[TOKENS][tokens], PLACES: found[PLACES][:LONGEST] + found[TYPES][0]}
    for name, sizes in own_tensors(config["hidden_size"]).items():
        drawn = random.standard_normal(sizes, np.float32) * (1 if name == "constants" else sizes[-1] ** -0.5)
        weights[f"{name}.weight"] = drawn if sizes[1:] else np.ones(sizes, np.float32)
        if name not in ("constants", "signs", "turns", "used"):
            weights[f"{name}.bias"] = np.zeros(sizes[0], np.float32)
    return weights, Origin(source, config["hidden_size"] // config["num_attention_heads"])
