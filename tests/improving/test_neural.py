"""An emitter is trained, gated, bundled, rolled back and erased with its brain."""

import shutil
from hashlib import sha256
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from veridic import Damaged, Manifest, Veridic
from veridic.api.governing import governor
from veridic.brains.brain import read_brain
from veridic.governance import emitters
from veridic.learning.progress import unwatched
from veridic.models.native.files import content_of, model_in

WORDS = {"zorbed": 0, "quaffled": 1, "glimmed": 2}
UNSEEN = "Who glimmed {} quxly?"


@pytest.fixture(scope="module")
def examples(fleet):
    """Each has a word of its own, which no wording or plan can license."""
    return [
        each
        | {"question": each["question"].replace("?", f" x{''.join(chr(97 + int(d)) for d in f'{column}{at:02}')}q?")}
        for word, column in WORDS.items()
        for at, each in enumerate(fleet.examples(f"Who {word} {{}}?", column))
    ]


@pytest.fixture(scope="module")
def trained_once(tmp_path_factory, fleet, examples):
    folder = tmp_path_factory.mktemp("neural") / "store"
    with Veridic.open(folder) as store, pytest.MonkeyPatch.context() as patch:
        patch.setattr(emitters, "CHAINS", 30)
        store.add(fleet.file)
        store.improve(examples)
        return folder, store.improve(examples, neural=True, steps=120)


@pytest.fixture
def decision(trained_once):
    return trained_once[1]


@pytest.fixture
def neural(trained_once, tmp_path):
    with Veridic.open(shutil.copytree(trained_once[0], tmp_path / "store")) as store:
        yield store


def firsts(store, fleet, **more):
    ship = list(fleet.ships)[-1]
    replies = [store.ask(f"Who {word} {ship} quxly?", **more) for word in WORDS]
    assert not any(each.answers for each in replies)
    return [each.suggestions[0].program.rpartition(".")[2] for each in replies]


def test_it_is_promoted_for_its_suggestions_and_rolled_back(neural, decision, fleet):
    assert decision.decision == "promote" and "first suggestion is right" in decision.reasons[0]
    assert firsts(neural, fleet) == ["captain", "builder", "port"]
    assert "a neural emitter" in neural.brains.show().card
    neural.brains.rollback()
    assert firsts(neural, fleet) != ["captain", "builder", "port"]


def test_it_suggests_nothing_that_is_hidden(neural, fleet):
    assert "captain" not in firsts(neural, fleet, manifest=Manifest(relations=frozenset({"name", "builder", "port"})))


def test_the_gate_runs_the_weights(neural):
    gate = governor(neural._store, None, None)
    model = model_in(gate.incumbent.weights)
    weights = content_of(replace(model, weights={name: each[::-1] for name, each in model.weights.items()}))
    emitter = replace(gate.incumbent.emitter, sha256=sha256(weights).hexdigest())
    spoilt = gate.judged(replace(gate.incumbent, emitter=emitter, weights=weights), [], [], gate.standing, unwatched)
    assert spoilt.decision.decision != "promote" and spoilt.decision.scores[1] < spoilt.decision.scores[0]
    with pytest.raises(Damaged, match="not those that the brain names"):
        read_brain(gate.incumbent.content, lambda: weights)


def test_its_bundle_goes_to_another_store_and_is_served_without_torch(neural, decision, fleet, tmp_path, start):
    neural.brains.export(decision.brain, bundle := tmp_path / "brain.zip")
    assert model_in(ZipFile(bundle).read("emitter.safetensors")).card.role == "emitter"
    with Veridic.open(tmp_path / "other") as other:
        other.add(fleet.file)
        other.brains.import_(bundle, neural.key())
        assert other.brains.gate(decision.brain).decision == "promote"
    blocked = "import sys; sys.modules['torch'] = None; from veridic.cli import main; main()"
    said = start("-c", blocked, "ask", UNSEEN.format(list(fleet.ships)[-1]), "--store", "other").communicate()[0]
    assert b"1. the port of" in said


def test_a_plain_round_keeps_it(neural, fleet):
    assert neural.improve(fleet.examples("What is the frobnitz of {}?", 1)).decision == "promote"
    assert firsts(neural, fleet) == ["captain", "builder", "port"]


def test_it_never_saw_a_name_that_had_a_slot(neural, decision, fleet):
    brain = governor(neural._store, None, None).incumbent
    assert brain.emitter.prompts and not any("Star" in each for each in brain.emitter.prompts)
    assert set(brain.emitter.prompts) <= set(brain.texts)
    neural.erase(next(iter(fleet.ships)), confirm=True)
    assert neural.brains.show().id == decision.brain
