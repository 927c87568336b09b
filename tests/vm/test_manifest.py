"""Grants, budgets, and `ask`."""

import tracemalloc

import pytest

from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.syntax import thing


def refusal(run, program, **grants):
    with pytest.raises(Refused) as refused:
        run(program, **grants)
    return refused.value.reason, refused.value.text


@pytest.mark.parametrize(
    ("program", "forbidden", "grants"),
    [
        ('thing("Ada").{}', "salary", {"relations": {"employer"}}),
        ('objects("{}")', "salary", {"relations": {"employer"}}),
        ('thing("{}")', "Korean", {"relations": {"employer"}}),
        ('all("{}")', "Person", {"relations": {"employer"}}),
        ('thing("{}")', "Petrel", {"relations": {"employer"}}),
        ('thing("{}")', "Aurora", {"sources": {"firm.tsv"}}),
        ('subjects("{}")', "port", {"sources": {"firm.tsv"}}),
        ('thing("{}")', "Ada", {"sources": set()}),
    ],
)
def test_a_forbidden_name_refuses_as_an_unknown_one_does(run, program, forbidden, grants):
    reason, text = refusal(run, program.format("nothing"), **grants)
    assert refusal(run, program.format(forbidden), **grants) == (reason, text.replace("nothing", forbidden))


def test_what_is_granted_still_answers(run):
    grants = {"relations": {"employer"}, "sources": {"firm.tsv"}, "operations": {"thing", "hop"}}
    assert run('thing("Ada").employer', **grants).answers == ["Acme"]


def test_an_operation_needs_its_grant(run):
    reason, text = refusal(run, 'thing("Acme").^employer', operations={"thing", "hop"})
    assert (reason, text) == ("invalid_program", "This request is not granted the operation 'back'.")


def doubling(step, times):
    lets = "".join(f"let s{n + 1} = {step.replace('$', f's{n}')};" for n in range(times))
    return f"{lets} s{times}"


@pytest.mark.parametrize(
    "program",
    [
        pytest.param('thing("Ada")' + ".boss" * 3900, id="a long chain"),
        pytest.param("1" + "+1" * 9000, id="a long sum"),
        pytest.param("(" * 5000 + "1" + ")" * 5000, id="brackets"),
        pytest.param("not " * 4000 + "yes", id="negations"),
        pytest.param("it.each(" * 2000 + "it" + ")" * 2000, id="arguments"),
        pytest.param("let s0 = 1;" + doubling("$", 900), id="steps"),
        pytest.param("1" + " " * 20_000, id="text"),
        pytest.param('let s0 = thing("Ada");' + doubling("$.union($.boss)", 35), id="steps that double"),
        pytest.param('objects("score")' + ".each(it + it)" * 45, id="members that double"),
        pytest.param('objects("score")' + ".by(it).each(members.sum())" * 35, id="groups that double"),
        pytest.param(f"let s0 = {'9' * 60};" + doubling("$ * $", 8), id="a long number"),
    ],
)
def test_a_program_past_its_budget_is_refused_whatever_the_host_grants(run, program):
    assert refusal(run, program, steps=10**6)[0] == "over_budget"


@pytest.mark.parametrize("step", [".boss.^boss", ".union(a)", ".where(it = a)", ".highest(it.salary)", ".each(it)"])
def test_the_longest_program_runs_and_cites(run, step):
    times = 194 // (len(list(parse(f"a{step}").walk())) - 1)
    result = run(f'let a = thing("Ada"); a.boss.^boss{step * times}')
    assert "Ada" in result.answers
    assert result.fact_count == len(result.facts(100)) > 0


def test_the_host_can_lower_the_steps(run):
    assert run('thing("Ada").boss', steps=2).answers == ["Cy"]
    assert refusal(run, 'thing("Ada").boss', steps=1)[0] == "over_budget"


@pytest.fixture(scope="module")
def crowd(runner, tmp_path_factory):
    path = tmp_path_factory.mktemp("crowd") / "crowd.csv"
    path.write_text("subject,relation,object\n" + "".join(f"p{n},club,chess\np{n},n,{n + 1}\n" for n in range(20_000)))
    return runner(path)


@pytest.mark.parametrize(
    "program",
    [
        'subjects("club").each(it.club.^club.count())',
        'subjects("club").each(it.union(subjects("n")).count())',
        'subjects("club").rows(it, subjects("n"))',
        'thing("chess").rows(it.^club, it.^club.n)',
        'objects("n").each(1 / it).sum()',
    ],
)
def test_too_many_rows_are_refused_before_they_are_made(crowd, program):
    tracemalloc.start()
    try:
        assert refusal(crowd, program)[0] == "over_budget"
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


def test_the_host_sets_the_rows(crowd):
    assert crowd('thing("chess").^club.count()').answers == ["20000"]
    assert refusal(crowd, 'thing("chess").^club.count()', rows=1000)[0] == "over_budget"


def test_ask_waits_and_goes_on_only_with_a_candidate(run):
    waiting = run('ask(thing("Ada"), thing("Zoë")).employer')
    assert waiting.candidates == (thing("Ada"), thing("Zoë"))
    assert run(show(waiting.resume(thing("Zoë")))).answers == ["Borealis"]
    with pytest.raises(Refused, match="not one of the candidates"):
        waiting.resume(thing("Bob"))


def test_several_asks_wait_in_turn(run):
    first = run('all("Person").highest(ask(it.salary, it.score)).union(ask(thing("Cy"), thing("Bob")))')
    second = run(show(first.resume(first.candidates[1])))
    assert sorted(run(show(second.resume(thing("Cy")))).answers) == ["Ada", "Cy"]


def test_a_step_that_only_another_candidate_used_is_dropped(run):
    waiting = run('let a = thing("Ada"); let b = a.boss; let z = thing("Zoë"); ask(b, z).employer')
    assert show(waiting.resume(waiting.candidates[1])) == 'let z = thing("Zoë");\nz.employer'


def test_every_candidate_is_verified_before_the_wait(run):
    assert refusal(run, 'ask(thing("Ada"), thing("Nobody"))')[0] == "unknown_entity"
