"""The sentence encoder that a word table is distilled from. Only this file needs the extra `distil`.

It covers ONNX exports whose sentence vector is the mean of their token vectors.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from veridic.errors import BadInput
from veridic.vectors.ranking import Floats

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or onnxruntime reports to its maker as soon as it loads

try:
    from onnxruntime import InferenceSession
except ImportError as error:
    raise BadInput(f'Distilling needs {error.name}. In a clone of Veridic, run: pip install ".[distil]"') from None

FILES = ("tokenizer.json", "onnx/model.onnx")
PIECE_MARKS = "#▁"
"""WordPiece and SentencePiece put these before a token, to say whether it starts a word."""


class TeacherUnavailable(BadInput):
    """The model is not in a folder, in the hub's cache or on the hub."""


class Teacher:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a model on the Hugging Face Hub."""
        try:
            paths = [Path(name, file) if Path(name).is_dir() else hf_hub_download(name, file) for file in FILES]
        except Exception as error:  # the hub's and its HTTP client's errors share no other base
            raise TeacherUnavailable(
                f"The teacher {name} could not be fetched ({type(error).__name__}). "
                f"Check its name and the network, or give a folder that holds {' and '.join(FILES)}."
            ) from error
        try:
            tokenizer = Tokenizer.from_file(str(paths[0]))
            tokenizer.no_padding()
            self.tokenizer, self.session = tokenizer, InferenceSession(paths[1])
        except Exception as error:  # nor do onnxruntime's
            raise BadInput(f"The teacher {name} needs a sound {' and '.join(FILES)}: {error}") from error
        self.inputs = {each.name for each in self.session.get_inputs()}

    def ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def pieces(self, word: str) -> list[tuple[str, list[int]]]:
        """How the teacher spells a word: each piece's letters, and the input that shows it that piece alone."""
        first, *ids, last = self.ids(word)
        tokens = self.tokenizer.encode(word).tokens[1:-1]
        return [(token.lstrip(PIECE_MARKS), [first, id_, last]) for token, id_ in zip(tokens, ids, strict=True)]

    def encode(self, inputs: Sequence[list[int]]) -> Floats:
        """One vector for each list of token ids, in one batch."""
        width = max(map(len, inputs))
        ids = np.array([row + [0] * (width - len(row)) for row in inputs], np.int64)
        mask = (np.arange(width) < np.array([[len(row)] for row in inputs])).astype(np.int64)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self.session.run(None, {name: feed[name] for name in self.inputs})[0]
        means: Floats = np.einsum("btd,bt->bd", tokens, (mask / mask.sum(1, keepdims=True)).astype(np.float32))
        return means
