"""The trunk in torch, in numpy and in `transformers` is one function."""

import numpy as np
import pytest
import torch
from msgspec.structs import replace
from transformers import LlamaConfig, LlamaForCausalLM

from veridic.models import hub
from veridic.models.native.files import merged
from veridic.models.native.forward import Forward, State
from veridic.models.native.recalling import lookup_for
from veridic.models.native.shapes import GRAMS, PRESETS, UP
from veridic.training.growing import grown
from veridic.training.kernels import scan
from veridic.training.trunk import Trunk, initial, low_rank

TOKENS = np.random.default_rng(0).integers(300, size=45).tolist()
SHAPES = [{}, {"kind": "hybrid"}, {"tied": False, "kv_heads": 4}]


def trunk_of(model):
    weights = {name: torch.tensor(each, requires_grad=True) for name, each in model.weights.items()}
    return Trunk(model.card.shape, weights, lookup=lookup_for(model.card, model.weights.get(GRAMS)))


def trained_logits(model):
    trunk = trunk_of(model)
    return trunk.logits(trunk.hidden(torch.tensor([TOKENS])))[0].detach().numpy()


def served_logits(model, stride=100):
    forward, state, found = Forward(model), State(), []
    for at in range(0, len(TOKENS), stride):
        hidden, state = forward.read(TOKENS[at : at + stride], state)
        found.append(forward.logits(hidden))
    return np.concatenate(found)


@pytest.mark.parametrize("stride", [1, 7, 100])
@pytest.mark.parametrize("changes", [*SHAPES, {"ngrams": 40}, {"retrieves": True}], ids=str)
def test_the_served_pass_is_the_trained_one(drawn, changes, stride):
    model = drawn(**changes)
    served = served_logits(model, stride)
    assert served.dtype == np.float32 and served.std() > 0.3
    np.testing.assert_allclose(served, trained_logits(model), atol=1e-4)


def test_an_adapter_is_the_same_served_trained_and_merged(drawn):
    base, draw = drawn(), np.random.default_rng(2)
    factors = low_rank(base.card.shape, 2, 0)
    np.testing.assert_array_equal(served_logits(replace(base, weights=base.weights | factors)), served_logits(base))
    factors |= {name: draw.standard_normal(each.shape, np.float32) / 9 for name, each in factors.items() if UP in name}
    model = replace(base, weights=base.weights | factors)
    assert np.abs(served_logits(model) - served_logits(base)).max() > 0.1
    for other in (trained_logits(model), served_logits(merged(model))):
        np.testing.assert_allclose(served_logits(model), other, atol=1e-4)


def test_the_loss_and_its_gradients_are_those_of_transformers(drawn):
    model, tokens = drawn(), torch.randint(300, (90, 40), generator=torch.Generator().manual_seed(0))
    trunk = trunk_of(model)
    llama = LlamaForCausalLM(LlamaConfig(**{b: getattr(trunk.shape, a) for a, b in hub.SETTINGS.items()}))
    llama.load_state_dict(trunk.weights, strict=False)
    ours, theirs = trunk.loss(tokens), llama(tokens, labels=tokens).loss
    (ours + theirs).backward()
    torch.testing.assert_close(ours, theirs)
    for name, each in llama.named_parameters():
        torch.testing.assert_close(trunk.weights[name].grad, each.grad, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("length", [1, 2, 5, 16, 31])
def test_the_scan_is_the_recurrence(length):
    torch.manual_seed(length)
    kept, added = (torch.rand(2, length, 3, dtype=torch.double, requires_grad=True) for _ in range(2))
    states = [added[:, 0]]
    for at in range(1, length):
        states.append(kept[:, at] * states[-1] + added[:, at])
    torch.testing.assert_close(scan(kept, added), torch.stack(states, 1))
    assert torch.autograd.gradcheck(scan, (kept, added))


def test_the_hybrids_state_does_not_grow(drawn):
    forward = Forward(drawn(kind="hybrid"))
    short, long = ([each.shape for each in forward.read([5] * size, State())[1].layers] for size in (20, 900))
    assert short == long == [(32,), (32,), (2, 2, 1, 8, 8)]


@pytest.mark.parametrize(("times", "layers"), [(2, 0), (1, 3), (3, 1)])
@pytest.mark.parametrize("changes", SHAPES, ids=str)
def test_a_grown_model_computes_the_same(drawn, changes, times, layers):
    model = drawn(**changes)
    larger = grown(model, times, layers, 0)
    assert {name: each.shape for name, each in larger.weights.items()} == larger.card.shape.tensors()
    assert (larger.card.shape.width, larger.card.shape.layers) == (32 * times, 3 + layers)
    np.testing.assert_allclose(served_logits(larger), served_logits(model), atol=1e-4)


def test_copies_and_new_layers_get_gradients_of_their_own(drawn):
    trunk = trunk_of(grown(drawn(), 2, 1, 0))
    trunk.loss(torch.tensor([TOKENS])).backward()
    for part in ("0.mlp.up_proj", "1.self_attn.v_proj", "1.mlp.down_proj"):
        first, second = trunk.weights[f"model.layers.{part}.weight"].grad.chunk(2)
        assert (first - second).norm() > 0.05 * first.norm()
    assert trunk.weights["model.layers.3.mlp.down_proj.weight"].grad.norm() > 0


def test_the_largest_preset_builds_and_runs():
    shape = PRESETS["450m"]
    trunk = Trunk(shape, {name: torch.from_numpy(each) for name, each in initial(shape, 0).items()})
    assert 440e6 < sum(each.numel() for each in trunk.weights.values()) < 460e6
    with torch.no_grad():
        assert trunk.loss(torch.tensor([TOKENS[:8]])) == pytest.approx(np.log(shape.vocabulary), abs=1)
