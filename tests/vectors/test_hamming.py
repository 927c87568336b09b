import numpy as np
import pytest

from veridic.errors import BadInput
from veridic.vectors import HammingIndex, hamming

KEYS = np.zeros((5, 32), np.uint8)


@pytest.mark.parametrize("width", [1, 7, 32, 1280])
@pytest.mark.parametrize(("count", "k"), [(0, 3), (1, 1), (4, 9), (60, 0), (60, 5), (60, 60)])
def test_a_search_agrees_with_counting_bit_by_bit(monkeypatch, width, count, k):
    monkeypatch.setattr(hamming, "STRETCH", 100)
    random = np.random.default_rng([width, count])
    keys, queries = (random.integers(256, size=(rows, 2 * width), dtype=np.uint8)[:, ::2] for rows in (count, 6))
    counted = np.unpackbits(queries[:, None] ^ keys, axis=2).sum(2)
    distances, rows = HammingIndex(keys).search(queries, k)
    assert rows.tolist() == np.argsort(counted, kind="stable")[:, :k].tolist()
    assert distances.tolist() == np.sort(counted)[:, :k].tolist()


@pytest.mark.parametrize(
    ("keys", "queries", "k", "message"),
    [
        (KEYS, KEYS[:, :16], 1, "16 bytes wide, but the keys are 32"),
        (KEYS, KEYS[0], 1, r"queries are uint8 of shape \(32,\)"),
        (KEYS.astype(bool), KEYS, 1, "keys are bool"),
        (KEYS[:, :0], KEYS, 1, "at least one byte wide"),
        (KEYS, KEYS, -1, "k is -1"),
    ],
)
def test_bad_input_is_named(keys, queries, k, message):
    with pytest.raises(BadInput, match=message):
        HammingIndex(keys).search(queries, k)
