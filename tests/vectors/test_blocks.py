"""The algebra of block codes, and its reading as phases."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from veridic.errors import BadInput
from veridic.vectors.blocks import BLOCKS, CleanUp, bind, bundle, code_of, overlap, permute, unbind
from veridic.vectors.engines.plain import PLACES
from veridic.vectors.phases import phasors, quantised
from veridic.vectors.ranking import unit

seeded = settings(derandomize=True, deadline=None, max_examples=40)
codes = arrays(np.uint8, BLOCKS, elements=st.integers(0, PLACES - 1))
NAMES = [f"name {number}" for number in range(1000)]
KNOWN = CleanUp({name: code_of(name) for name in NAMES})


def names(fewest, most):
    return st.lists(st.sampled_from(NAMES), min_size=fewest, max_size=most, unique=True)


@seeded
@given(codes, codes, codes)
def test_binding_commutes_associates_and_is_undone(a, b, c):
    assert_array_equal(bind(a, b), bind(b, a))
    assert_array_equal(bind(bind(a, b), c), bind(a, bind(b, c)))
    assert_array_equal(unbind(bind(a, b), b), a)
    assert overlap(bind(a, c), bind(b, c)) == overlap(a, b)


@seeded
@given(codes, codes)
def test_binding_convolves_the_blocks_and_multiplies_the_phasors(a, b):
    sparse = np.eye(PLACES)
    assert_allclose(np.fft.irfft(np.fft.rfft(sparse[a]) * np.fft.rfft(sparse[b])), sparse[bind(a, b)], atol=1e-9)
    one, other, bound = (phasors(code).view(np.complex64) for code in (a, b, bind(a, b)))
    assert_allclose(one * other, bound, atol=1e-5)


@seeded
@given(codes, codes, st.integers(-200, 200))
def test_permuting_is_undone_and_goes_through_binding(a, b, steps):
    assert_array_equal(permute(permute(a, steps), -steps), a)
    assert_array_equal(permute(bind(a, b), steps), bind(permute(a, steps), permute(b, steps)))


@seeded
@given(names(2, 2))
def test_other_bound_and_permuted_codes_are_unrelated(pair):
    a, b = map(code_of, pair)
    assert overlap(np.array([b, bind(a, b), permute(a)]), a).max() < 0.1


@seeded
@given(names(1, 4))
def test_a_bundle_cleans_up_to_its_members_in_any_order(members):
    parts = [code_of(name) for name in members]
    assert_array_equal(bundle(parts), bundle(parts[::-1]))
    assert {name for name, _ in KNOWN.nearest(bundle(parts), len(parts))} == set(members)


@seeded
@given(codes, codes)
def test_the_majority_wins_a_bundle(a, b):
    assert_array_equal(bundle([a, b, a]), a)


@seeded
@given(names(4, 4))
def test_a_frame_gives_back_each_filler_and_nothing_for_another_role(fillers):
    frame = bundle([bind(code_of(f"role {at}"), code_of(name)) for at, name in enumerate(fillers)])
    *found, (_, stray) = (KNOWN.nearest(unbind(frame, code_of(f"role {at}")), 1)[0] for at in range(5))
    assert [name for name, _ in found] == fillers
    assert stray < min(similarity for _, similarity in found)


def test_phases_keep_near_vectors_near():
    random = np.random.default_rng(0)
    start, away = unit(random.standard_normal((2, 200, 384)))
    steps = np.array([cosine * start + (1 - cosine**2) ** 0.5 * away for cosine in (1, 0.9, 0.6, 0.3, 0)])
    first, *others = unit(phasors(quantised(steps.reshape(-1, 384), random))).reshape(5, 200, -1)
    assert_allclose([(first * other).sum(1).mean() for other in others], [0.82, 0.5, 0.24, 0], atol=0.03)


def test_nothing_cannot_be_bundled_and_is_near_nothing():
    assert CleanUp({}).nearest(code_of("a"), 3) == []
    with pytest.raises(BadInput, match="nothing to bundle"):
        bundle([])
