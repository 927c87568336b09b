import numpy as np
import pytest

from veridic.learning.words.attract_repel import attract_repel
from veridic.learning.words.word_lists import is_held_out, kept
from veridic.vectors.ranking import unit


@pytest.mark.parametrize("seed", range(5))
def test_pairs_move_the_right_way_and_no_other_word_does(seed):
    random = np.random.default_rng(seed)
    before = unit(random.standard_normal((100, 64), np.float32) + 0.7)
    attract, repel = np.arange(40).reshape(2, 10, 2)
    after = attract_repel(before, attract, repel, random)
    change = after @ after.T - before @ before.T
    assert change[*attract.T].min() > 0.05 > -0.05 > change[*repel.T].max()
    assert (after[40:] == before[40:]).all()
    assert (after * before).sum(1).min() > 0.7
    assert np.allclose(np.linalg.norm(after, axis=1), 1)


def test_a_seed_holds_out_its_share_of_words_and_all_their_pairs():
    words = [f"word{number}" for number in range(2000)]
    held, other, more = ({w for w in words if is_held_out(w, *draw)} for draw in ((0.2, 1), (0.2, 2), (0.5, 1)))
    assert (350 < len(held) < 450, len(held & other) < 120, held < more) == (True, True, True)
    pairs = set(zip(words[::2], words[1::2], strict=True))
    assert set(kept(pairs, 0.2, 1)) == {pair for pair in pairs if held.isdisjoint(pair)}
    assert (kept(pairs, 0, 1), kept(pairs, 1, 1)) == (sorted(pairs), [])
