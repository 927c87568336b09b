import pytest

from veridic.reasoning.problems.search import Search

PENS = "Ada has 12 pens and Ben has 5 pens. How many more pens does Ada have?"


def values(search):
    return [(each.value, round(each.likelihood, 2)) for each in search.found]


def test_a_low_margin_branches_and_the_finished_paths_are_ranked(menu, script):
    turns = {"": {"a + b": 0.5, "a - b": 0.4, "a * b": 0.06, "a * a": 0.04}, "a + b": {"stop": 0.5, "pass": 0.5}}
    ranking = script(turns).ranking_for(2)
    assert values(Search(menu(PENS), ranking)) == [(7, 0.4), (17, 0.25), (60, 0.06)]
    assert values(Search(menu(PENS), ranking, branches=1)) == [(17, 0.25)]


def test_paths_to_one_value_pool_their_likelihood(menu, script):
    turns = {"": {"a + b": 0.5, "a + c": 0.5}, "a + b": {"r1 + c": 1}, "a + c": {"r1 + b": 1}}
    search = Search(menu("Ada has 1, 20 and 300 pens. How many in all?"), script(turns).ranking_for(3))
    assert (values(search), search.margin) == ([(321, 1)], 1)


@pytest.mark.parametrize(
    ("text", "ruled_out", "left"),
    [
        (PENS, "b - a", "a - b"),
        ("Ada buys 12 apples at $5 each. How much does she pay?", "a + b", "a * b"),
        (PENS, "a / b", "a * b"),
    ],
    ids=["negative", "apples plus dollars", "part of a thing"],
)
def test_what_is_pruned_makes_no_other_choice_surer(menu, script, text, ruled_out, left):
    ranking = script({"": {ruled_out: 0.9, left: 0.1}}).ranking_for(2)
    assert Search(menu(text), ranking).margin == pytest.approx(0.1)
    assert Search(menu(text, pruning=False), ranking).margin == pytest.approx(0.8)
