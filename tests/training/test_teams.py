"""Two processes under torchrun."""

import json

import pytest

COMMAND = "train", "pretrain", "--steps", 8, "--precision", "float32", "--optimizer", "adamw", "--rate", 0.002


@pytest.fixture
def torchrun(start):
    def run(*arguments):
        launcher = "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", 2
        child = start(*launcher, "-m", "veridic", *arguments, "--json", OMP_NUM_THREADS="1")
        out, errors = child.communicate(timeout=240)
        return child.returncode, out.decode(), errors.decode()

    return run


def test_two_processes_learn_what_one_does(torchrun, cli_json, story, pretrained):
    command = *COMMAND, "--text", story, "--base", pretrained, "--batch", 4, "--out"
    status, out, errors = torchrun(*command, "two")
    assert status == 0, errors
    two, one = json.loads(out)["points"], cli_json(*command, "one")["points"]
    for name in "training", "validation":
        assert [each[name] for each in two] == pytest.approx([each[name] for each in one], abs=1e-4)
    assert abs(two[-1]["validation"] - two[0]["validation"]) > 1e-3


def test_a_batch_must_be_shared_evenly(torchrun, story, pretrained):
    status, _, errors = torchrun(*COMMAND, "--text", story, "--base", pretrained, "--batch", 3, "--out", "m")
    assert status and "Give a --batch that 2 divides" in errors
