from fractions import Fraction

import pytest

from veridic.language.amounts import amounts
from veridic.reasoning.problems.slots import slotted


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2,340 nails, 0.5 kg and .25 more", "2340 1/2 1/4"),
        ("twenty-one, one hundred and five, two thousand", "21 105 2000"),
        ("1.5 million, a hundred", "1500000 100"),
        ("3/4, 2 1/2, ½ and two thirds of it", "3/4 5/2 1/2 2/3"),
        ("17% and 5 percent", "17/100 1/20"),
        ("$4.50 or £3", "9/2 3"),
        ("twice as many, a dozen, half of them", "2 12 1/2"),
        ("two and a half hours", "5/2"),
        ("the 3rd of someone's often lonely tent", ""),
    ],
)
def test_quantities_are_found_exactly(text, values):
    assert [each.value for each in amounts(text)] == list(map(Fraction, values.split()))


def test_a_proposer_sees_no_number():
    seen = {slotted(text, list(amounts(text))) for text in ("Ada has 12 nails #.", "Ada has 9,000.5 nails .")}
    assert seen == {"Ada has # nails ."}
