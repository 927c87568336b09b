"""The shipped table, and what is done with any table."""

import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic.errors import BadInput, Damaged
from veridic.vectors.words import SHIPPED, word_table

LABELS = ["salary", "director", "birth place", "spouse", "unit_price", "freight", "supplier", "weight", "invoice"]


def nearest(text, k=1):
    return word_table().among({label: [label] for label in LABELS}).nearest(text, k)


@pytest.mark.parametrize(
    ("text", "label"),
    [("wages", "salary"), ("Where was she BORN?", "birth place"), ("wife", "spouse"), ("how heavy", "weight")],
)
def test_another_wording_finds_the_label(text, label):
    assert nearest(text)[0][0] == label


@pytest.mark.parametrize(
    ("word", "label"), [("freighted", "freight"), ("invoicing", "invoice"), ("directorships", "director")]
)
def test_an_unseen_word_is_near_its_stem(word, label):
    (first, similarity), (_, next_best) = nearest(word, 2)
    assert (word in word_table().rows, first, similarity > next_best + 0.2) == (False, label, True)


def test_a_word_is_nearer_its_synonym_than_its_antonym():
    for word, same, opposite in [("big", "large", "small"), ("buy", "purchase", "sell"), ("start", "begin", "finish")]:
        assert word_table().among({opposite: [opposite], same: [same]}).nearest(word, 1)[0][0] == same


def test_case_accents_and_strange_letters():
    choices = word_table().among({"cafe": ["cafe"], "runes": ["ᚠᚢᚦ"], "other runes": ["ᛗᛚᛜ"]})
    assert choices.nearest("CAFÉ!", 1) == [("cafe", pytest.approx(1))]
    (first, same), (_, other) = choices.nearest("ᚠᚢᚦ", 2)
    assert (first, same, other < 0.3) == ("runes", pytest.approx(1), True)


def test_a_symbol_scores_by_its_best_wording_and_ties_keep_their_order():
    choices = word_table().among({1: ["river"], 2: [], 3: ["violin", "salary", "?"], 4: ["…"], 5: ["river"]})
    assert choices.nearest("salary", 1) == [(3, pytest.approx(1))]
    assert [symbol for symbol, _ in choices.nearest("river", 9)] == [1, 5, 3]


def test_without_words_or_symbols_nothing_is_near():
    assert nearest(" ?! ") == word_table().among({}).nearest("salary", 3) == nearest("salary", 0) == []


def test_each_of_thousands_of_symbols_finds_itself():
    words = list(word_table().rows)[5000:35000:6]
    choices = word_table().among({word: [word] for word in words})
    assert [choices.nearest(word, 1)[0][0] for word in words[::50]] == words[::50]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.characters()))
def test_any_text_gets_cosines_best_first(text):
    similarities = [similarity for _, similarity in nearest(f"{text} x", 5)]
    assert len(similarities) == 5
    assert [1, *similarities, -1] == sorted([1, *similarities, -1], reverse=True)


def test_a_file_that_is_no_table_is_named(tmp_path):
    np.save(tmp_path / "numbers.npy", np.arange(9))
    (tmp_path / "cut.npy").write_bytes(SHIPPED.read_bytes()[:9999])
    (tmp_path / "empty.npy").touch()
    for name in ("numbers.npy", "cut.npy", "empty.npy"):
        with pytest.raises(Damaged, match=f"{name} is not a whole word table"):
            word_table(tmp_path / name)
    with pytest.raises(BadInput, match=r"absent\.npy"):
        word_table(tmp_path / "absent.npy")


def test_ranking_loads_no_model(start):
    program = (
        "import veridic.vectors.shapes, veridic.vectors.words as w; w.word_table().among({1: ['a']}).nearest('b', 1)"
    )
    process = start("-X", "importtime", "-c", program)
    imported = {line.split("|")[-1].strip() for line in process.communicate()[1].decode().splitlines()}
    assert (process.returncode, imported & {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}) == (0, {"numpy"})


def test_the_wheel_has_the_table_and_its_credits(checkout, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=checkout, check=True
    )
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wheel.getinfo("veridic/vectors/english.npy").file_size == SHIPPED.stat().st_size <= 8_000_000
        assert b"Princeton" in wheel.read("veridic/vectors/NOTICE")


def test_the_example_in_the_docs_holds(checkout):
    names = {}
    for part in (checkout / "docs/vectors.md").read_text("utf-8").split("```python")[1:]:
        exec(part.split("```")[0], names)
    assert (names["relation"], names["episode"]) == ("birthplace", 7)
