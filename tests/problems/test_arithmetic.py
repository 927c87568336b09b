import operator
import random
from fractions import Fraction

import pytest


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is 17% of 2,340?", "397.8"),
        ("0.1+0.2", "0.3"),
        ("what's 3 divided by 1/2", "6"),
        ("2^4/2", "8"),
        ("-2^2", "-4"),
        ("5 - -3", "8"),
        ("3 times twenty-one", "63"),
        ("What is 80 plus 10%?", "88"),
        ("20% off $80", "64"),
        ("What percent of 50 is 10?", "20"),
        ("the average of 3, 4 and 8", "5"),
        ("two thirds of 90", "60"),
        ("What is 3/4?", "0.75"),
        ("subtract 4 from 1 1/2", "-2.5"),
        ("What is 5 squared plus 2?", "27"),
        ("Calculate 99999999999999999999 * 3", "299999999999999999997"),
    ],
)
def test_plain_arithmetic_is_exact(empty, question, answer):
    reply = empty.ask(question)
    assert (reply.answers, reply.basis, reply.emitter) == ([answer], "unique", None)
    assert empty.verify(empty.certificate(reply)).ok


@pytest.mark.parametrize(
    "question",
    ["5 km + 300 m", "What is 2020-2021?", "2021-03-04", "2^3^2", "1,5 + 2", "(1 + 2", "4 tens plus 3", "What is 5?"],
)
def test_what_only_looks_like_a_sum_is_refused(empty, question):
    assert empty.ask(question).status == "refused"


def test_a_division_by_zero_is_refused_for_that(empty):
    assert "divide by zero" in empty.ask("What is 7 / (2 - 2)?").text


def test_two_readings_are_both_offered(empty):
    reply = empty.ask("What is half of 10 plus 4?")
    assert sorted(empty.run(each.program).answers[0] for each in reply.suggestions) == ["7", "9"]


@pytest.mark.parametrize(
    "question", ["+".join("1" * 900), "(" * 600 + "1+1" + ")" * 600, "((9^64)^64)^64", "1 x " * 400]
)
def test_a_sum_that_is_too_large_is_refused(empty, question):
    assert empty.ask(question).status == "refused"


def test_precedence_and_brackets_hold_for_any_sum(empty):
    draw, signs = random.Random(0), {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

    def made(depth):
        if not depth:
            return str(value := draw.randint(1, 99)), Fraction(value), 3
        (left, a, first), (right, b, second) = made(draw.randrange(depth)), made(draw.randrange(depth))
        tier = 1 if (sign := draw.choice("+-*/" if b else "+-*")) in "+-" else 2
        left, right = f"({left})" if first < tier else left, f"({right})" if second <= tier else right
        return f"{left} {sign} {right}", signs[sign](a, b), tier

    for text, value, _ in (made(4) for _ in range(150)):
        for written in (text, text.replace(" ", "")):
            assert list(map(float, empty.ask(written).answers)) == [pytest.approx(float(value))], written


@pytest.mark.parametrize(
    ("question", "answer", "cited"),
    [
        ("What is Ada Park's salary divided by 4?", "20500", 1),
        ("What is 15% of Bob Hale's salary?", "10050", 1),
        ("What is Ada Park's salary plus 10%?", "90200", 1),
        ("What is twice Bob Hale's salary?", "134000", 1),
        ("What is (Ada Park's salary + Bob Hale's salary) / 2?", "74500", 2),
    ],
)
def test_a_part_may_be_a_stored_fact(kept, question, answer, cited):
    reply = kept.ask(question)
    assert (reply.answers, reply.fact_count) == ([answer], cited)


@pytest.mark.parametrize(
    "question",
    ["What is Ada Park's employer times 2?", "What is Ada Park's salary plus 5 km?", "What is Eve's salary times 2?"],
)
def test_a_part_must_give_one_number_of_the_right_unit(kept, question):
    assert kept.ask(question).status == "refused"


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("What is the total revenue in 2021 minus 2020?", ["60"]),
        ("What is the total revenue divided by 2 minus the total cost in 2020?", ["-5"]),
    ],
)
def test_a_part_that_leans_on_another_is_not_taken_by_itself(empty, write, question, right):
    empty.add(write("sales.csv", "year,revenue,cost", "2020,10,4", "2020,30,21", "2021,100,50"))
    assert empty.ask(question).answers in ([], right)
