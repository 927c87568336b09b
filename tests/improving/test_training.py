"""What a brain learns from examples, and what it must not."""

import json
import random

import pytest

from veridic import Veridic
from veridic.api.governing import examples_in
from veridic.learning.composing import rules
from veridic.learning.training import Trainer
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.manifest import Manifest
from veridic.vm.relating import reductions


class Pupil:
    def __init__(self, file, examples):
        self.store = Veridic.open()
        self.store.add(file)
        view = self.store._store.view()
        self.trained = Trainer(view).train(examples_in(examples))
        self.brain, self.pipeline = self.trained.brain, Pipeline(view, self.trained.brain)

    def ask(self, question):
        return self.pipeline.ask(question, Manifest())


def test_a_verb_is_learnt_with_its_frame(fleet):
    pupil, (ship, (captain, *_)) = Pupil(fleet.file, fleet.zorbed[:4]), list(fleet.ships.items())[-1]
    assert pupil.ask(f"Which ships did {captain} zorb?").answers == [ship]
    assert pupil.ask(f"Who never zorbed {ship}?").answers != [captain]


def test_one_example_may_be_luck(fleet):
    assert Pupil(fleet.file, fleet.zorbed[:1]).brain.lessons == ()


def test_a_wording_that_other_examples_contradict_is_dropped(fleet):
    pupil = Pupil(fleet.file, fleet.zorbed[:6] + fleet.examples("Who zorbed {}?", 1, ships=slice(6, 9)))
    assert pupil.ask(fleet.unseen[0]).status == "refused"


@pytest.mark.parametrize("counting", [False, True])
def test_a_threshold_is_the_roundest_number_that_fits(fleet, counting):
    def mighty(port):
        return [ship for ship, row in fleet.ships.items() if row[2] == port and row[3] > 100]

    wording = "How many mighty ships are in {}?" if counting else "Which mighty ships are in {}?"
    examples = [
        {"question": wording.format(port), "answers": len(mighty(port)) if counting else mighty(port)}
        for port in fleet.ports[:6]
    ]
    pupil = Pupil(fleet.file, examples)
    assert [each.program for each in pupil.brain.lessons] == ['all("ships").where(it.length_m > 100)']
    assert sorted(pupil.ask(f"List the mighty ships in {fleet.ports[7]}").answers) == sorted(mighty(fleet.ports[7]))


def test_a_definition_may_test_a_text(fleet):
    yards = sorted({row[1] for row in fleet.ships.values()})
    local = {
        yard: [ship for ship, row in fleet.ships.items() if row[1] == yard and row[2] == fleet.ports[0]]
        for yard in yards
    }
    pupil = Pupil(
        fleet.file, [{"question": f"Which homey ships did {yard} build?", "answers": local[yard]} for yard in yards[:6]]
    )
    assert pupil.ask("How many homey ships are there?").answers == ["10"]


@pytest.fixture(scope="module")
def planned(fleet):
    """The reader can make nothing of these, whatever their words mean."""
    first, second = "wheel for {} , hand on it , whose then", "keel for {} , hammer on it , whose then"
    return Pupil(
        fleet.file, fleet.examples(first, 0, ships=slice(0, 20)) + fleet.examples(second, 1, ships=slice(20, 40))
    )


def test_a_plan_is_rebound_to_a_new_name(planned, fleet):
    ship, row = list(fleet.ships.items())[-1]
    reply = planned.ask(f"Wheel for {ship}, hand on it: whose then?")
    assert (reply.answers, reply.basis, reply.confidence > 0.8) == ([row[0]], "ranked", True)
    assert planned.ask(f"Please, keel for {ship}, hammer on it, then whose").answers == [row[1]]


@pytest.mark.parametrize(
    "wording",
    [
        "wheel for {}, hand not on it, whose then",
        "wheel for {}, former hand on it, whose then",
        "wheel for {}, hand on it in 1990, whose then",
        "for {}, hand on it, whose then",
        "wheel and keel for {}, hand and hammer on it, whose then",
        "wheel for Nowhere {} Two, hand on it, whose then",
    ],
)
def test_a_plan_needs_every_word_licensed(planned, fleet, wording):
    assert planned.ask(wording.format(list(fleet.ships)[-1])).status == "refused"


def test_a_missing_fact_does_not_fall_through_to_another_plan(planned, fleet):
    ship = list(fleet.ships)[-2]
    planned.store.retire(ship, "captain")
    reply = Pipeline(planned.store._store.view(), planned.brain).ask(
        f"wheel for {ship}, hand on it, whose then", Manifest()
    )
    assert reply.status == "refused"


def test_records_carry_the_program_that_explains_them(planned):
    records = planned.trained.records
    assert {each.program.rpartition(".")[2] for each in records if each.source == "example"} == {"captain", "builder"}
    made = [each for each in records if each.source == "synthetic"]
    assert len(made) > 20
    assert all(
        sorted(planned.store.ask(each.question).answers) == sorted(each.answers)
        for each in made
        if "captain" not in each.program
    )


def test_a_tie_is_settled_only_as_every_example_settled_it(write):
    names = ["Arn", "Bex", "Cor", "Dun"]
    write(
        "places/counties.csv",
        "county_name,population",
        *(f"{name},{at + 1}000" for at, name in enumerate(names)),
        "Ely,7",
    )
    towns = write(
        "places/towns.csv", "town_name,population", *(f"{name},{at + 1}0" for at, name in enumerate(names)), "Fen,8"
    )

    def reply(*answers):
        examples = [
            {"question": f"What is the population of {name}?", "answers": each}
            for name, each in zip(names, answers, strict=False)
        ]
        return Pupil(towns.parent, examples).ask("How many people live in Dun?")

    assert (reply(1000, 2000).answers, reply(1000, 2000).basis, reply(10, 20).answers) == (["4000"], "ranked", ["40"])
    assert reply(1000).status == reply(1000, 2000, 30).status == "refused"


def kin(write, chains):
    """One family for each chain of relations, and the question from its one end to its other."""
    facts = [
        f"P{n}x{at}\t{hop}\tP{n}x{at + 1}" for n, chain in enumerate(chains) for at, hop in enumerate(chain.split())
    ]
    questions = [f"How is P{n}x{len(chain.split())} related to P{n}x0?" for n, chain in enumerate(chains)]
    return write("kin.tsv", "subject\trelation\tobject", *facts), questions


def test_rules_compose_to_longer_chains_and_are_cited(write):
    taught = {"father brother": "uncle", "sister father": "father", "uncle brother": "uncle"}
    file, questions = kin(write, [*taught, *taught, "sister sister father brother brother", "brother father", "father"])
    pupil = Pupil(
        file, [{"question": q, "answers": [a]} for q, a in zip(questions, [*taught.values()] * 2, strict=False)]
    )
    reply = pupil.ask(questions[6])
    assert (reply.answers, reply.fact_count) == (["uncle"], 5)
    assert reply.induced == ["father + brother = uncle", "sister + father = father", "uncle + brother = uncle"]
    assert pupil.store.run(reply.program).answers == ["uncle"]
    assert pupil.ask(questions[7]).reason == "no_such_fact"
    assert pupil.store.ask(questions[8]).answers == ["father"]


def test_a_rule_needs_two_supports_and_no_counterexample():
    case = ("a", "b"), "c"
    assert [len(rules(cases)) for cases in ([case], [case] * 2, [case] * 9 + [(case[0], "d")])] == [0, 1, 0]


@pytest.mark.parametrize("seed", range(5))
def test_no_learnt_rule_leads_any_example_astray(seed):
    chance = random.Random(seed)
    chains = [tuple(chance.choices("0123", k=chance.randint(2, 4))) for _ in range(200)]
    cases = [(chain, str((sum(map(int, chain)) + (chance.random() < 0.01)) % 4)) for chain in chains]
    known = {(rule.first, rule.second): rule.gives for rule in rules(cases)}
    assert known
    assert all(set(reductions(chain, known)[0, len(chain)]) <= {gold} for chain, gold in cases)


def test_paths_and_bracketings_must_agree(write, empty):
    empty.add(write("kin.tsv", "subject\trelation\tobject", "A\tr\tB", "B\tr\tC", "C\tr\tD", "A\ts\tE", "E\ts\tC"))

    def related(thing, *rules):
        reply = empty.run(f'thing("{thing}").related_to(thing("A"), {", ".join(map(json.dumps, rules))})')
        return reply.answers or reply.reason

    assert related("C", "r + r = x", "s + s = x") == ["x"]
    assert related("C", "r + r = x", "s + s = y") == "ambiguous_reading"
    assert related("D", "r + r = x", "x + r = y", "r + x = y") == ["y"]
    assert related("D", "r + r = x", "x + r = y", "r + x = z") == "ambiguous_reading"
    assert related("D", "r and r") == "type_mismatch"


def marked(fleet, test):
    return [ship for ship, row in fleet.ships.items() if test(*row)]


def test_an_answer_that_depends_on_what_the_examples_leave_open_is_refused(fleet):
    clear = marked(fleet, lambda *row: not 80 < row[3] < 130)[:30]
    pupil = Pupil(
        fleet.file, [{"question": f"Is {ship} mighty?", "answers": fleet.ships[ship][3] > 100} for ship in clear]
    )
    assert pupil.ask(f"Is {marked(fleet, lambda *row: row[3] > 150)[-1]} mighty?").answers == ["yes"]
    for question in (
        f"Is {marked(fleet, lambda *row: 95 < row[3] < 115)[0]} mighty?",
        "How many mighty ships are there?",
    ):
        assert "do not say where between" in pupil.ask(question).text
    assert pupil.ask(f"Is {clear[0]} more mighty than {clear[1]}?").status == "refused"


def test_a_definition_may_have_two_tests(fleet):
    def handy(port):
        return marked(fleet, lambda *row: row[2] == port and 60 <= row[3] < 140)

    pupil = Pupil(
        fleet.file, [{"question": f"Which ships in {port} are zippy?", "answers": handy(port)} for port in fleet.ports]
    )
    assert pupil.ask("How many zippy ships are there?").answers == [str(sum(len(handy(port)) for port in fleet.ports))]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("wording", "count"), [("How many haunted ships are in {}?", 3), ("So {}, how many ghosts", 8)]
)
def test_small_counts_are_not_explained_by_luck(fleet, seed, wording, count):
    chance = random.Random(seed)
    pupil = Pupil(
        fleet.file,
        [{"question": wording.format(port), "answers": chance.randint(5, 10)} for port in fleet.ports[:count]],
    )
    assert (pupil.brain.lessons, [each for each in pupil.brain.plans if each.words]) == ((), [])


def test_the_words_of_an_idiom_mean_nothing_apart(fleet):
    pupil, (ship, row) = (
        Pupil(fleet.file, fleet.examples("Where does {} hang her hat?", 2, ships=slice(0, 9))),
        list(fleet.ships.items())[-1],
    )
    assert pupil.ask(f"Where does {ship} hang her hat, please?").answers == [row[2]]
    assert (
        pupil.ask("How many ships have a hat?").status == pupil.ask(f"What is the hat of {ship}?").status == "refused"
    )


def test_a_known_word_takes_the_meaning_that_the_examples_give_it(write):
    rows = [
        (f"Ann {name}", f"Bo {name}", f"Cy {name}" * (name != "Eng")) for name in ("Ash", "Birk", "Cole", "Dahl", "Eng")
    ]
    file = write("staff.csv", "name,manager,mentor", *map(",".join, rows))
    pupil = Pupil(
        file, [{"question": f"Who is the boss of {name}?", "answers": mentor} for name, _, mentor in rows[:3]]
    )
    assert (pupil.ask("Is Cy Dahl Ann Dahl's boss?").answers, pupil.ask("Who is Ann Eng's boss?").answers) == (
        ["yes"],
        [],
    )
