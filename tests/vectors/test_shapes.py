import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic.errors import BadInput
from veridic.vectors.shapes import Recall, shape_code

seeded = settings(derandomize=True, deadline=None, max_examples=60)
sentences = st.lists(st.text("abcdef", min_size=1, max_size=4), min_size=6, max_size=16, unique=True)


def similarity(one, other):
    return Recall({"it": shape_code(one)}).nearest(shape_code(other), 1)[0][1]


def test_a_code_never_changes():
    """Codes are kept in stores."""
    assert (
        shape_code(["who", "directed", "<film>"]).hex()
        == "af1c6f463923292c14a521fdd6c33987357d111b9d69aa1794a62c0854e39a82"
    )


@seeded
@given(st.lists(st.text(st.characters())))
def test_any_tokens_give_256_bits_that_recall_themselves(tokens):
    assert (len(shape_code(tokens)), similarity(tokens, iter(tokens))) == (32, 1)


@seeded
@given(sentences, st.data())
def test_a_small_change_stays_nearer_than_other_words(tokens, data):
    at = data.draw(st.integers(0, len(tokens) - 2))
    before, (first, second, *after) = tokens[:at], tokens[at:]
    stranger = similarity(tokens, [token.upper() for token in tokens])
    assert abs(stranger) < 0.25
    for changed in ([second, first], [first, "new", second], ["new", second], [second]):
        assert 0.25 < similarity(tokens, [*before, *changed, *after]) < 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("the boss of the son of X", "the son of the boss of X"),
        ("the wife of the boss of the son of the aunt of X", "the wife of the son of the boss of the aunt of X"),
        ("who employs X", "X employs who"),
        ("very very old", "very very very old"),
        ("ab c", "a bc"),
    ],
)
def test_order_repeats_and_cuts_count(one, other):
    assert similarity(one.split(), other.split()) < 0.97


def test_recall_puts_the_nearest_shape_first():
    shapes = ["how many X are there", "who directed X", "who is the director of X", "what is the capital of X"]
    recall = Recall({number: shape_code(shape.split()) for number, shape in enumerate(shapes)})
    code = shape_code(["who", "was", "the", "director", "of", "X"])
    first, *between, last = (number for number, _ in recall.nearest(code, 9))
    assert (first, sorted(between), last) == (2, [1, 3], 0)
    assert Recall({}).nearest(code, 3) == []


def test_a_code_of_the_wrong_length_is_named():
    with pytest.raises(BadInput, match="has 31 bytes"):
        Recall({"short": bytes(31), "long": bytes(33)})
    with pytest.raises(BadInput, match="has 64 bytes"):
        Recall({}).nearest(bytes(64), 1)
