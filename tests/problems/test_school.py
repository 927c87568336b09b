from fractions import Fraction

import numpy as np
import pytest

from veridic.governance.calibrating import NEVER, Agreement, margin_for
from veridic.learning.examples import Example
from veridic.learning.school.algebra import is_settled, slopes
from veridic.learning.school.levels import FIRST_TRIES, School, lessons_from
from veridic.learning.school.stories import stories, story_in
from veridic.learning.school.telling import LEVELS, Teller
from veridic.learning.working import lesson_of
from veridic.models.solver.steps import CONSTANTS, Step

STORY = story_in("""# Two colours (any order)
red 3..40 | {A} has {} red {things}. | How many are red?
blue 3..40 | {A} has {} blue {things}. | How many are blue?
age 50..90 | {A} is {} years old.
all = red + blue | {A} has {} {things} in all. | How many {things} does {A} have?
gap = red - blue | How many more are red than blue?
""")


@pytest.fixture(scope="module")
def lessons():
    return [each for story in stories()[::12] for each in lessons_from(story, 30, 0)]


def test_every_story_can_be_told():
    assert [each.title for each in stories() if not next(Teller(each, 0).problems(60), None)] == []


def test_the_vm_finds_each_worked_path_right(lessons):
    school = School(lessons)
    assert {each.level for each in lessons} == set(range(len(LEVELS)))
    assert all(school.is_right(each, each.path) for each in lessons)


def test_a_story_gives_changed_questions_irrelevant_numbers_and_other_orders():
    told = [each for each in Teller(STORY, 0).problems(300) if each.formula]
    assert {each.formula[0] for each in told} == {"+", "-"}
    assert any("years old" in each.text for each in told)
    both = [each.text for each in told if " red " in each.text and " blue " in each.text and "more" not in each.text]
    assert {each.index(" red ") < each.index(" blue ") for each in both} == {True, False}


def test_a_problem_is_called_unanswerable_only_if_no_algebra_answers_it():
    moves = slopes(STORY)
    assert is_settled("gap", ["all", "red"], moves)
    assert not is_settled("gap", ["all", "age"], moves)
    assert any(not each.formula for each in Teller(STORY, 0).problems(300))


def test_a_wrong_lesson_comes_back_until_its_tries_are_spent(lessons):
    school, draw = School(lessons), np.random.default_rng(0)
    at, tries = next(at for at, each in enumerate(lessons) if each.level == 0 and each.path), 0
    while tries < 20:
        school.mark([(at, tries, ())], 0)
        if (at, tries := tries + 1) not in school.sheet(8, draw):
            break
    assert tries == FIRST_TRIES


def test_mastery_halves_the_tries_and_opens_a_level_beside_the_earlier(lessons):
    school, draw = School(lessons), np.random.default_rng(0)
    sheet = school.sheet(64, draw)
    assert {lessons[at].level for at, _ in sheet} == {0}
    school.mark([(at, 0, lessons[at].path) for at, _ in sheet], 0)
    assert school.memory["tries"][:2] == [FIRST_TRIES // 2, FIRST_TRIES]
    assert {lessons[at].level for at, _ in school.sheet(64, draw)} == {0, 1}


def test_worked_steps_become_steps_on_slots_or_else_a_pass():
    text, first = "Ada buys 3 bags of 20 nails and uses 25% of them. How many does she use?", len(CONSTANTS)
    path = Step.of("*", first, first + 1), Step.of("*", first + 2, first + 3)
    assert lesson_of(text, ["3*20", "60*25/100"], Fraction(15)).path == path
    assert lesson_of(text, ["613*457"], Fraction(280141)).path == ()


def test_the_margin_is_the_lowest_that_is_safe():
    examples = [Example(str(at), ("1",)) for at in range(300)]
    found = [Agreement(1 - at / 1000, "general", at < 100 or at % 2 == 0) for at in range(150)]
    assert margin_for(found, examples)[0] == pytest.approx(0.898)
    assert margin_for([Agreement(0.99, "general", False)] * 9, examples)[0] == NEVER
