import gzip
import json
import pickle
import shutil
import time
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic import BadInput
from veridic.api import training
from veridic.models.native.files import load
from veridic.models.native.tokens import Tokens
from veridic.training import checkpoints, corpora

LONG = "The harbour master wrote down the name of every boat that came in after dark."


@pytest.mark.parametrize(
    "more", [[], ["--kind", "hybrid"], ["--optimizer", "adamw", "--precision", "float32"]], ids=str
)
def test_a_model_learns_its_text(cli, cli_json, story, more):
    report = cli_json("train", "pretrain", "--preset", "toy", "--text", story, "--steps", 80, "--out", "m", *more)
    assert report["points"][0]["validation"] > 5 and report["loss"] < 1 and report["bits_per_byte"] < 0.6
    assert Path("m/loss.png").read_bytes().startswith(b"\x89PNG")
    assert cli("train", "sample", "m", "Ivo sells a", "--tokens", 3).stdout.startswith(" red kite.")
    assert not Path("store").exists()


@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_a_stopped_run_goes_on_exactly(story, tmp_path, optimizer):
    def stop(stage, share):
        if share > 0.52:
            raise KeyboardInterrupt

    def run(out, progress=None):
        return training.pretrain(story, tmp_path / out, preset="toy", steps=60, optimizer=optimizer, progress=progress)

    with pytest.raises(KeyboardInterrupt):
        run("stopped", stop)
    shares = []
    assert run("stopped", lambda _, share: shares.append(share)).sha256 == run("whole").sha256
    assert shares[1] == 0.5


def test_a_killed_run_goes_on_exactly(cli_json, start, story):
    command = "train", "pretrain", "--text", story, "--steps", 20, "--batch", 1, "--out"
    child = start("-m", "veridic", *command, "killed")
    while not Path("killed/model.safetensors").exists():
        assert child.poll() is None
        time.sleep(0.01)
    child.kill()
    assert child.wait() < 0
    assert cli_json(*command, "killed")["sha256"] == cli_json(*command, "whole")["sha256"]


def test_a_loss_that_diverges_leaves_the_last_good_checkpoint(cli, cli_json, story):
    command = "train", "pretrain", "--preset", "toy", "--text", story, "--out", "m", "--steps"
    good, kept = cli_json(*command, 20), Path("m", checkpoints.CHECKPOINT).read_bytes()
    said = cli(*command, 400, "--rate", 1000, status=1).stderr
    assert "diverged at step 22" in said and "step 20 stays" in said and "--rate" in said
    assert (load("m").sha256, Path("m", checkpoints.CHECKPOINT).read_bytes()) == (good["sha256"], kept)
    assert cli_json(*command, 60)["loss"] < good["loss"]


def test_a_grown_model_trains_on_and_keeps_its_lineage(cli, cli_json, story, pretrained):
    grown = cli_json("train", "grow", pretrained, "--widen", 2, "--deepen", 1, "--out", "big")
    report = cli_json("train", "pretrain", "--base", "big", "--text", story, "--steps", 20, "--out", "bigger")
    assert report["points"][0]["validation"] == pytest.approx(load(pretrained).card.lineage[0].loss, abs=0.02)
    stages = [(each.verb, each.parent) for each in load("bigger").card.lineage]
    assert stages == [("pretrain", ""), ("grow", load(pretrained).sha256), ("pretrain", grown["sha256"])]


def test_repeats_and_the_validation_text_are_not_trained_on(write):
    filler, other = [f"Boat {at} of the fleet was tied up at the north quay by noon." for at in range(9)], LONG[::-1]
    verse = ["Row, row, said Ivo,", "and the oars went in,", "and the oars came out.", ""]
    write("texts/a.txt", *verse, LONG, "Log", *filler, other)
    write("texts/b.md", *verse, LONG.upper().replace(" ", "  "), "Log")
    held = write("held.txt", other, *(each.replace("north", "south") for each in filler))
    corpus = corpora.corpus_of([held.parent / "texts"], [held])
    text = "".join(corpus.training).lower()
    assert [text.count(each) for each in ("harbour", "row, row", "log", other.lower())] == [1, 1, 2, 0]
    assert "left out" in corpus.notes[0]


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n").encode("utf-16"), lambda text: gzip.compress(text.encode("utf-8-sig"))],
)
def test_a_text_is_the_same_however_it_was_saved(story, tmp_path, saved):
    (path := tmp_path / "saved.txt").write_bytes(saved(story.read_text("utf-8")))
    corpus = corpora.corpus_of([path], [])
    assert corpus == corpora.corpus_of([story], [])
    assert "".join(corpus.training + corpus.validation) == story.read_text("utf-8")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["<|im_end|>", "<|endoftext|>", "Zoë"])).map("".join))
def test_any_text_comes_back_and_stays_text(pretrained, text):
    tokens = Tokens(load(pretrained).card)
    assert tokens.text(tokens.of(text)) == text
    assert set(tokens.of(text)).isdisjoint(tokens.controls.values())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("pretrain --text empty.txt --out m", "too little text"),
        ("pretrain --text missing.txt --out m", "cannot be read"),
        ("pretrain --text story.txt --out m --preset huge", "The presets are tiny"),
        ("pretrain --text story.txt --out m --steps 0", "steps"),
        ("pretrain --text story.txt --out m --rate nan", "rate"),
        ("pretrain --text story.txt --out m --steps 5 --minutes 1", "not both"),
        ("pretrain --text story.txt --out m --tokenizer story.txt", "tokenizer cannot be read"),
        ("pretrain --text story.txt --out m --base model --tokenizer other.json", "is not the tokenizer"),
        ("pretrain --text story.txt --out m --base model --preset tiny", "has its shape already"),
        ("pretrain --text story.txt --out model --base model", "starts from"),
        ("pretrain --text story.txt --out model --preset toy --seed 1", "holds a run with other"),
        ("pretrain --text story.txt --out story.txt --preset toy", "cannot be used"),
        ("grow model --out m", "how it is to grow"),
        ("grow model --widen 1000 --out m", "the limit is"),
        ("grow model --widen 2 --out model", "already holds a model"),
        ("sample swapped Ivo", "not the model's own tokenizer"),
        ("sample cut Ivo", "damaged"),
        ("sample pickled Ivo", "damaged"),
        ("export model story.txt", "exists"),
        ("export model no/m.gguf", "cannot be used"),
    ],
)
def test_bad_input_is_told_and_changes_nothing(cli, story, pretrained, write, arguments, said):
    shutil.copy(story, "story.txt")
    for name in ("model", "swapped", "cut", "pickled"):
        shutil.copytree(pretrained, name)
    whole, other = Path("model/model.safetensors").read_bytes(), json.loads(load("model").card.tokenizer)
    other["model"]["merges"].pop()
    shutil.copy(write("other.json", json.dumps(other)), "swapped/tokenizer.json")
    Path("cut/model.safetensors").write_bytes(whole[:-9])
    Path("pickled/model.safetensors").write_bytes(pickle.dumps({}))
    write("empty.txt", " ")
    assert said in cli("train", *arguments.split(), status=2).stderr
    assert Path("model/model.safetensors").read_bytes() == whole and not Path("m").exists()


def test_two_runs_do_not_share_a_folder(story, tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(BadInput, match="Another run"):
        training.pretrain(story, tmp_path, preset="toy")


def test_without_torch_a_model_is_served_and_training_says_what_to_install(start, pretrained, story, folder):
    def run(*arguments):
        child = start("-c", "import sys; sys.modules['torch'] = None; from veridic.cli import main; main()", *arguments)
        return b"".join(child.communicate()).decode(), child.returncode

    assert run("train", "sample", pretrained, "Ivo sells a", "--tokens", 2) == (" red kite\n", 0)
    for arguments in (["train", "pretrain", "--text", story, "--out", "m"], ["improve", "--neural"]):
        assert run(*arguments) == ('Training needs torch. In a clone of Veridic, run: pip install ".[train]"\n', 2)
