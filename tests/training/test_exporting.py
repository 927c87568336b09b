"""Real llama.cpp, and a real model of Hugging Face's."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import gguf
import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from veridic import BadInput
from veridic.models import hub
from veridic.models.native.files import load, save
from veridic.models.native.forward import State
from veridic.models.native.speaking import Speaker

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS = "Ivo sells", "Zoë  paints 12 drums.\n\nIt's 3,5 €  ", " 日本語 🙂\tOmar mends the"


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def llama(path):
    if not shutil.which("llama-server"):
        lacking("llama.cpp's llama-server is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def post(route, **body):
        with urlopen(f"http://127.0.0.1:{port}/{route}", json.dumps(body).encode()) as response:
            return json.load(response)

    arguments = ["llama-server", "-m", path, "--host", "127.0.0.1", "--port", str(port), "-t", "1", "-c", "256"]
    with Path("log").open("wb") as log, subprocess.Popen(arguments, stdout=log, stderr=log) as process:
        try:
            deadline, ready = time.monotonic() + 60, False
            while not ready:
                assert process.poll() is None and time.monotonic() < deadline, Path("log").read_text()
                time.sleep(0.1)
                with suppress(OSError):
                    ready = post("tokenize", content="a")
            yield post
        finally:
            process.kill()


@pytest.mark.parametrize("preset", ["tiny", "small"])
def test_llama_cpp_gives_the_same_tokens_and_greedy_output(cli, story, preset):
    cli("train", "pretrain", "--preset", preset, "--text", story, "--steps", 40, "--batch", 1, "--out", "m")
    cli("train", "export", "m", "m.gguf")
    speaker = Speaker(load("m"))
    with llama("m.gguf") as post:
        for text in TEXTS:
            assert post("tokenize", content=text)["tokens"] == speaker.tokens.of(text)
        for text in ("Ivo sells", "Omar mends the boat.\nUlla", "Zoë"):
            written = post("completion", prompt=text, n_predict=12, temperature=0, return_tokens=True)["tokens"]
            assert written == list(speaker.written(text, 12))


def test_the_file_has_its_lineage(cli, pretrained):
    cli("train", "grow", pretrained, "--deepen", 1, "--out", "big")
    cli("train", "export", "big", "big.gguf", "--half")
    notes = {name: each.contents() for name, each in gguf.GGUFReader("big.gguf").fields.items()}
    assert notes["veridic.sha256"] == load("big").sha256
    assert json.loads(notes["veridic.lineage"])[1] == {"verb": "grow", "parent": load(pretrained).sha256}


def test_the_hybrid_is_not_exported(cli, drawn):
    save(drawn(kind="hybrid"), Path())
    assert "no layout for the hybrid" in cli("train", "export", ".", "m.gguf", status=2).stderr


@pytest.fixture(scope="module")
def smol():
    try:
        return hub.folder_of(SMOL)
    except BadInput:
        lacking(f"the model {SMOL} cannot be reached")


def test_a_model_of_hugging_faces_is_served_as_transformers_runs_it(smol):
    speaker = Speaker(load(SMOL))
    tokens = speaker.tokens.prompt("What is the capital of France?")
    with torch.no_grad():
        theirs = AutoModelForCausalLM.from_pretrained(smol, dtype=torch.float32)(torch.tensor([tokens])).logits[0]
    np.testing.assert_allclose(speaker.forward.logits(speaker.forward.read(tokens, State())[0]), theirs, atol=2e-3)


def test_an_adapter_on_it_learns_and_runs_in_llama_cpp(cli, cli_json, smol, write):
    asked, wanted = "Who zorbed name1?", "name1.captain"
    records = write("records.jsonl", json.dumps({"prompt": asked, "reply": wanted}))
    report = cli_json("train", "lora", "--base", SMOL, "--records", records, "--steps", 12, "--out", "m")
    assert report["loss"] < 0.2 < 2 < report["points"][0]["validation"]
    assert Path("m/model.safetensors").stat().st_size < 15e6
    assert cli_json("train", "sample", "m", asked)["text"] == wanted
    cli("train", "export", "m", "m.gguf", "--half")
    with llama("m.gguf") as post:
        reply = post("v1/chat/completions", messages=[{"role": "user", "content": asked}], temperature=0)
    assert reply["choices"][0]["message"]["content"] == wanted
    Path("m.gguf").unlink()
