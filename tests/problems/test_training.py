import json
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel

from veridic.governance import solvers
from veridic.learning.school.stories import stories
from veridic.models.solver import files
from veridic.models.solver.network import Network, laid_out
from veridic.models.solver.proposers import Marker, Numpy
from veridic.models.solver.steps import CONSTANTS, Step
from veridic.reasoning.problems import solving
from veridic.training.encoders import first_weights
from veridic.training.proposing import Torch

PROBLEM = "Kim has 20 maps. Kim loses 6. How many maps does Kim have now?"
WITHOUT_TORCH = f"""
import sys
from veridic import Veridic
assert Veridic.open("store").ask({PROBLEM!r}).answers and "torch" not in sys.modules
"""


@pytest.fixture
def encoder(tmp_path, tokenizer):
    """A BERT that is small enough to train here."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64, "num_hidden_layers": 1}
    BertModel(BertConfig(vocab_size=200, **sizes)).save_pretrained(folder := tmp_path / "encoder")
    (folder / "tokenizer.json").write_text(tokenizer, "utf-8")
    return folder


def test_numpy_ranks_as_the_trained_network_does(encoder, tokenizer):
    (weights, origin), first = first_weights(str(encoder), None, list(range(200)), 0), len(CONSTANTS)
    marked = Marker(tokenizer).marked(["Ada has # pens and # bags of # . How many ?", "Ben has # and loses # ."])
    paths = [(Step.of("*", first + 1, first + 2), Step.of("+", first, first + 3)), (Step.of("-", first, first + 1),)]
    head, found = origin.head, []
    tensors = {name: torch.tensor(each) for name, each in weights.items()}
    for network in (Network(weights, head, Numpy()), Network(tensors, head, Torch(torch.device("cpu")))):
        with torch.no_grad():
            read = network.read(marked)
            found.append(torch.softmax(torch.as_tensor(network.scores(read, laid_out(paths, read))), -1).numpy())
    assert np.allclose(*found, atol=1e-3)


def test_a_solver_is_trained_gated_seated_and_rolled_back(cli, cli_json, worked, encoder, monkeypatch, people, start):
    monkeypatch.setattr(solvers, "stories", list)
    monkeypatch.setattr(solvers, "WORKSHEET", worked)
    monkeypatch.setattr(solvers, "HELD_OUT", 4)
    monkeypatch.setenv("VERIDIC_HOME", str(Path("home").absolute()))
    monkeypatch.setattr(solving, "built_in", lambda: None)
    options = "--encoder", encoder, "--encoder", encoder, "--problems", 0, "--steps", 120, "--batch", 16, "--rate", 2e-3
    cli("train", "solver", worked, "--out", "mine", *options)
    cli("add", people)
    cli("model", "add", "mine", "--native", "mine")
    assert "must pass the gate" in cli("model", "seat", "solver", "mine", status=2).stderr
    assert "only that seat" in cli("model", "seat", "emitter", "mine", status=2).stderr
    assert "no_leak" in cli("model", "gate", "mine", "--suite", worked / "examples.jsonl", status=1).stdout
    cli("model", "gate", "mine", "--suite", "mine/held-out.jsonl")
    cli("model", "seat", "solver", "mine")
    Path("mine", files.FILE).unlink()  # the store has its own copy
    reply = cli_json("ask", PROBLEM)
    assert (reply["answers"], reply["emitter"][:5]) == (["14"], "mine@")
    assert start("-c", WITHOUT_TORCH).wait() == 0
    cli("model", "rollback", "--suite", "mine/held-out.jsonl")
    assert "no solver is seated" in cli("ask", PROBLEM, status=1).stdout


def test_a_solver_learns_in_the_school(cli, worked, encoder, monkeypatch):
    monkeypatch.setattr(solvers, "stories", lambda: stories()[::60])
    monkeypatch.setattr(solvers, "WORKSHEET", worked)
    options = "--encoder", encoder, "--encoder", encoder, "--problems", 300, "--steps", 45, "--batch", 8
    assert "only suggests" in cli("train", "solver", worked, "--out", "mine", *options).stderr
    assert "300 problems" in Path("mine", solvers.CARD).read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [({"question": "Why?"}, "examples.jsonl:1"), ({"question": "Ada has 3.", "answers": ["7"]}, "no problem whose")],
)
def test_examples_that_teach_nothing_are_refused_with_the_cause(cli, write, line, cause):
    write("bad/examples.jsonl", json.dumps(line))
    assert cause in cli("train", "solver", "bad", "--out", "mine", status=2).stderr
