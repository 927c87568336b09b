import numpy as np
import pytest

from veridic.errors import BadInput
from veridic.reasoning.refusing.likeness import Likeness
from veridic.vectors.bits import BITS, bits_of, majority
from veridic.vectors.frames import Fillers, Frame
from veridic.vectors.ngrams import NgramMemory, tag_of

GRAMS = [each.split() for each in ("the film opened", "born in france", "a hot summer", "opened the film")]
SYMBOLS = [f"hop {at}" for at in range(300)]


@pytest.mark.parametrize("count", [1, 3, 7])
def test_the_majority_is_that_of_each_bit(count):
    members = np.array([bits_of(str(at)) for at in range(count)])
    assert (np.unpackbits(majority(members)) == (2 * np.unpackbits(members, axis=1).sum(0) > count)).all()


def test_a_reworded_ngram_reaches_its_row_and_a_changed_one_does_not():
    memory = NgramMemory(GRAMS)
    asked = ["the movie opened", "opened the movie", "a cold summer", "born in germany", "the banana opened"]
    assert memory.index.keys.shape == (4, BITS // 8)
    assert memory.rows([each.split() for each in asked]) == [0, 3, -1, -1, -1]


def test_one_cut_off_trades_rewordings_against_changed_facts():
    memory, asked = NgramMemory(GRAMS), [["the", "movie", "opened"], ["born", "in", "germany"]]
    assert [memory.rows(asked, cut_off) for cut_off in (0.01, 0.45)] == [[-1, -1], [0, 1]]


def test_the_tag_tells_apart_what_the_key_does_not():
    grams = [["The", "film"], ["the", "film"]]
    memory = NgramMemory(grams)
    assert (memory.index.keys[0] == memory.index.keys[1]).all()
    assert tag_of(grams[0]) != tag_of(grams[1])
    assert memory.rows(grams, 0) == [0, 1]


def test_bad_ngrams_and_cut_offs_are_named():
    with pytest.raises(BadInput, match="same number of words"):
        NgramMemory([["one"], ["two", "words"]])
    with pytest.raises(BadInput, match="from 0 to 1"):
        NgramMemory(GRAMS).rows([["a", "b", "c"]], 1.5)


def test_a_known_wording_is_suggested_for_a_phrase_that_rewords_it(empty, write):
    empty.add(write("films.csv", "name,film budget,budget year", "Aurora,12,2001", "Boreal,30,2004"))
    found = Likeness(empty._pipeline_in(None).lexicon).reworded("movie budget")
    assert [name.rpartition(".")[2] for name, _ in found] == ["film budget"]


@pytest.mark.parametrize("size", [1, 2, 9, 40])
def test_a_frame_gives_back_its_symbols_in_their_roles(size):
    symbols = list(np.random.default_rng(size).choice(SYMBOLS, size))
    assert Fillers(SYMBOLS).recovered(Frame(symbols)) == symbols


def test_a_frame_gives_nothing_that_it_is_unsure_of():
    fillers, frame = Fillers(SYMBOLS), Frame(SYMBOLS[:5])
    assert Fillers(SYMBOLS[1:]).recovered(frame) is None
    frame.code = majority([frame.code, frame.code, bits_of("noise")]) ^ np.packbits(np.arange(BITS) % 3 == 0)
    assert fillers.recovered(frame) is None


def test_the_control_role_tells_a_frame_that_is_too_full():
    fillers, frame = Fillers(SYMBOLS), Frame(SYMBOLS[:2])
    bound = [bits_of(f"role {role}") ^ bits_of(f"filler {SYMBOLS[at]}") for at, role in enumerate((0, 1, "control"))]
    frame.code = majority(bound)
    assert fillers.recovered(frame) is None
