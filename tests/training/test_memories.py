"""The n-gram layer, the retrieval head, and adapters that are generated."""

import json
from itertools import product

import numpy as np
import pytest

from veridic import Veridic
from veridic.api import training
from veridic.errors import BadInput
from veridic.models.native.files import load
from veridic.models.native.recalling import lookup_for
from veridic.models.native.shapes import CODES, GRAMS, MEMORY
from veridic.models.native.tokens import Tokens

SCHEMAS = {"ships": ("port,tonnage", "the boat", "Ivo"), "songs": ("singer,album", "12 drums", "Ulla")}


def test_the_ngram_layer_learns_the_rows_that_it_reads(story, tmp_path, drawn):
    report = training.pretrain(story, tmp_path, preset="toy", ngrams=30, steps=60)
    model = load(tmp_path)
    lookup, tokens = lookup_for(model.card, model.weights[GRAMS]), Tokens(model.card).prompt("Ivo mends a red kite.")
    rows = lookup.rows(tokens)
    assert report.loss < report.points[0].validation / 2
    assert max(rows) >= 0 and rows[3:] == lookup.rows(tokens[3:], tokens[:3])
    assert (model.weights[GRAMS] == drawn(ngrams=30).weights[GRAMS]).mean() > 0.5
    assert np.abs(model.weights[MEMORY][max(rows)]).max() > np.abs(model.weights[MEMORY]).mean()
    with pytest.raises(BadInput, match="only served as it is"):
        training.export(tmp_path, tmp_path / "model.gguf")


def test_a_retrieval_head_scores_symbols_that_it_never_saw(tmp_path, write, pretrained):
    lines = (f"{at} {each}" for at in range(400) for each in ("watch film", "sail boat"))
    training.pretrain(write("text.txt", *lines), tmp_path / "m", preset="toy", retrieval_head=True, steps=150)
    assert np.linalg.norm(load(tmp_path / "m").weights[CODES], axis=1) == pytest.approx(1)
    found = [training.nearest(tmp_path / "m", prompt, ["movie", "ship"])[0][0] for prompt in ("7 watch", "7 sail")]
    assert found == ["movie", "ship"]
    with pytest.raises(BadInput, match="--retrieval-head"):
        training.nearest(pretrained, "Ivo", ["mends"])


@pytest.fixture
def learn(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))

    def schema(name, base, out, *more):
        columns, word, reply = SCHEMAS[name]
        with Veridic.open(name) as store:
            store.add(write(f"{name}.csv", f"name,{columns}", "Aurora,Alpha,1", "Boreal,Beta,2"))
        cases = product(["mends", "sells", "paints"], *["abcdefghij"] * 2)
        records = ({"prompt": f"{a}{b} {word} {verb}", "reply": f"{reply} {verb}"} for verb, a, b in cases)
        options = "--records", write("records.jsonl", *map(json.dumps, records)), "--steps", 120, "--rate", 0.01
        cli("train", "continual", "--store", name, "--base", base, *options, *more, "--out", out)
        return [training.sample(out, f"aa {word} mends") for _, word, _ in SCHEMAS.values()]

    return schema


def test_hardened_adapters_keep_an_earlier_schema_and_the_gate_stops_those_that_forget(
    learn, pretrained, cli, cli_json
):
    assert learn("ships", pretrained, "first") == ["Ivo mends"] * 2
    assert learn("songs", "first", "hard") == ["Ivo mends", "Ulla mends"]
    assert learn("songs", "first", "soft", "--hardening", 0)[0] != "Ivo mends"
    decisions = {}
    for name in ("first", "soft", "hard"):
        cli("model", "add", name, "--native", name)
        gated = cli("model", "gate", name, "--suite", "hard/retention.jsonl", "--json", status=int(name == "soft"))
        decisions[name] = json.loads(gated.stdout)["decision"]
    assert decisions == {"first": "promote", "soft": "reject", "hard": "promote"}
