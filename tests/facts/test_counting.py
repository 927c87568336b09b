"""The quick ways through many ids give what the plain ones do."""

from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest

from veridic import Veridic
from veridic.facts.indexing import among, is_dense, matching, unique
from veridic.facts.relations import Relation
from veridic.facts.store import Store
from veridic.facts.values import ID
from veridic.facts.view import Scope


@pytest.mark.parametrize(("low", "high", "size"), [(0, 9000, 4000), (-50, 5000, 5050), (3000, 20000, 9000)])
def test_a_sweep_finds_what_a_search_for_each_does(low: int, high: int, size: int) -> None:
    random = np.random.default_rng(1)
    ordered = np.sort(random.integers(0, 5000, 12000)).astype(ID)
    wanted = np.sort(random.choice(np.arange(low, high), size, replace=False)).astype(ID)
    assert is_dense(wanted, ordered)
    charged: list[int] = []
    swept, searched = matching(ordered, wanted, charged.append), matching(ordered, wanted.astype(np.int64))
    assert all(map(np.array_equal, swept, searched))
    assert charged == [len(searched[0])]


@pytest.mark.parametrize(("size", "span"), [(0, 1), (100, 30), (1000, 300), (5000, 300), (5000, 10**9)])
def test_distinct_items_and_their_repeats_at_every_size(size: int, span: int) -> None:
    data = np.random.default_rng(1).integers(-span, span, size).astype(ID)
    assert (unique(data).tolist(), unique(data).dtype) == (sorted(set(data.tolist())), ID)
    assert np.array_equal(among(data, data[:3]), np.isin(data, data[:3]))


@pytest.mark.parametrize("scope", [Scope(), Scope(frozenset({"r1", "r2"})), Scope(sources=frozenset({"1.tsv"}))])
def test_roles_are_counted_as_they_are_listed(tmp_path: Path, scope: Scope) -> None:
    random = Random(1)
    with Veridic.open(tmp_path / "store") as veridic:
        for number in range(3):
            rows = [f"n{random.randrange(30)}\tr{random.randrange(6)}\tn{random.randrange(30)}" for _ in range(60)]
            (file := tmp_path / f"{number}.tsv").write_text("\n".join(["subject\trelation\tobject", *rows]))
            veridic.add(file)
            if number == 1:
                veridic.compact()
        veridic.retire(*rows[0].split("\t"))
    store = Store.open(tmp_path / "store", False, True, None)
    view, ids = store.view(None, scope), np.arange(25, dtype=ID)
    counted = Counter(dict(zip(view.role_numbers, view.count_roles(ids).tolist(), strict=True)))
    assert +counted == Counter(role for _, role in set(view.roles_of(ids)))
    store.close()


@pytest.mark.parametrize(
    "program",
    [
        'objects("r").rows(it, it.^r.count())',
        'subjects("r").top(3, it.r.count())',
        'subjects("r").where(it.^r.count() > 4).count()',
        'thing("n1").r.rows(it, it.^r.each(it.r.count()).sum())',
    ],
)
def test_a_count_from_the_index_is_that_of_the_hop(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, program: str
) -> None:
    random = Random(1)
    rows = [f"n{random.randrange(3000)}\tr\tn{random.randrange(3000)}" for _ in range(9000)]
    (file := tmp_path / "links.tsv").write_text("\n".join(["subject\trelation\tobject", "n1\tr\tn2", *rows]))
    with Veridic.open() as veridic:
        veridic.add(file)
        quick = veridic.run(program)
        monkeypatch.setattr(Relation, "degrees", lambda *_: None)
        assert quick.answers
        assert quick == veridic.run(program)
