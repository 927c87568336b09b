from itertools import product

import numpy as np
import pytest

from veridic.errors import BadInput, DeviceFailure
from veridic.vectors import BlockIndex, HammingIndex, engines
from veridic.vectors.blocks import BLOCKS, CleanUp, bind, bundle, code_of, unbind
from veridic.vectors.engines import engine, engine_for

KEYS = np.zeros((5, 32), np.uint8)


@pytest.mark.parametrize(
    ("kind", "width"), [*product([HammingIndex], [1, 7, 32, 1280]), (BlockIndex, 80), (BlockIndex, 3)]
)
@pytest.mark.parametrize("count", [0, 1, 130])
def test_every_back_end_agrees_with_counting_one_by_one(monkeypatch, backend, kind, width, count):
    monkeypatch.setattr(engine(backend), "rows_in_a_piece", lambda _: 50)
    random, values = np.random.default_rng([width, count]), 256 if kind is HammingIndex else 128
    keys, queries = (random.integers(values, size=(rows, 2 * width), dtype=np.uint8)[:, ::2] for rows in (count, 70))
    keys[::3, : width * 9 // 10] = queries[0, : width * 9 // 10]
    counted = (
        np.unpackbits(queries[:, None] ^ keys, axis=2) if kind is HammingIndex else queries[:, None] != keys
    ).sum(2, dtype=int)
    index = kind(keys, backend)
    for k, cut_off in product((0, 1, 5, 200), (None, 0, index.farthest // 8, index.farthest // 2)):
        distances, rows = index.search(queries, k, cut_off)
        nearest = np.sort(counted)[:, :k]
        beyond = nearest > (index.farthest if cut_off is None else cut_off)
        assert distances.tolist() == np.where(beyond, -1, nearest).tolist()
        assert rows.tolist() == np.where(beyond, -1, np.argsort(counted, kind="stable")[:, :k]).tolist()


def test_every_back_end_binds_bundles_and_cleans_up_alike(monkeypatch, backend):
    monkeypatch.setattr(engine(backend), "rows_in_a_piece", lambda _: 7)
    codes, key = np.array([code_of(str(at)) for at in range(30)]), code_of("key")
    assert (bind(codes, key, backend) == (codes.astype(int) + key) % 128).all()
    assert (unbind(bind(codes, key, backend), key, backend) == codes).all()
    assert (bundle(codes, backend) == bundle(codes)).all()
    found = CleanUp(dict(enumerate(codes)), backend).nearest(bundle(codes[4:7], backend), 3)
    assert {symbol for symbol, _ in found} == {4, 5, 6}


def test_a_table_is_split_at_the_devices_binding_limit(gpu):
    keys = np.zeros((gpu.limit // 1280 + 9, 1280), np.uint8)
    keys[-1] = 255
    index = HammingIndex(keys, "gpu")
    assert len(index.pieces) > 1
    assert index.search(keys[-1:], 2)[1].tolist() == [[len(keys) - 1, 0]]


def test_a_software_adapter_is_never_chosen_unasked(gpu, monkeypatch):
    assert gpu.is_discrete == (gpu.device.adapter.info["adapter_type"] == "DiscreteGPU")
    monkeypatch.setattr(gpu, "is_discrete", False)
    assert [engine_for("auto", size) for size in (100, 1 << 30)] == [engine("numpy"), engine("numba")]


@pytest.fixture
def chosen(gpu, monkeypatch):
    """A device of its own, that counts as a real one."""
    own = type(gpu)()
    own.is_discrete = True
    monkeypatch.setattr(engines, "LARGE", 0)
    monkeypatch.setattr(engines, "engine", lambda name: own if name == "gpu" else engine(name))
    return own


def test_a_device_that_is_too_small_gives_an_error_or_the_processors_result(chosen):
    chosen.limit = 1000
    with pytest.raises(DeviceFailure, match="too wide"):
        HammingIndex(KEYS, "gpu")
    assert HammingIndex(KEYS).search(KEYS[:1], 2)[1].tolist() == [[0, 1]]


def test_a_device_that_fails_midway_gives_an_error_or_the_whole_result(chosen, monkeypatch):
    tables, upload = [], chosen.uploaded
    monkeypatch.setattr(chosen, "rows_in_a_piece", lambda _: 2)
    monkeypatch.setattr(chosen, "uploaded", lambda rows: tables.append(upload(rows)) or tables[-1])
    named, automatic = HammingIndex(KEYS, "gpu"), HammingIndex(KEYS)
    for table in tables[2::3]:
        table.destroy()
    with pytest.raises(DeviceFailure, match="lost"):
        named.search(KEYS[:1], 5)
    assert automatic.search(KEYS[:1], 5)[1].tolist() == [[0, 1, 2, 3, 4]]


@pytest.mark.parametrize(
    ("search", "message"),
    [
        (lambda: HammingIndex(KEYS).search(KEYS[:, :16], 1), "16 bytes wide, but the keys are 32"),
        (lambda: HammingIndex(KEYS).search(KEYS[0], 1), r"queries are uint8 of shape \(32,\)"),
        (lambda: HammingIndex(KEYS.astype(bool)), "keys are bool"),
        (lambda: HammingIndex(KEYS[:, :0]), "at least one byte wide"),
        (lambda: HammingIndex(KEYS).search(KEYS, -1), "k is -1"),
        (lambda: HammingIndex(KEYS).search(KEYS, 1, 257), "from 0 to 256"),
        (lambda: HammingIndex(KEYS).search(KEYS, 1, -1), "cut-off is -1"),
        (lambda: HammingIndex(KEYS, "cuda"), "no back end 'cuda'"),
        (lambda: BlockIndex(np.full((1, BLOCKS), 128, np.uint8)), "place of 128"),
    ],
)
def test_bad_input_is_named(search, message):
    with pytest.raises(BadInput, match=message):
        search()
