import json
import random
from zipfile import ZipFile

import pytest

from veridic import BadInput, Manifest, Veridic
from veridic.api.governing import examples_in, governor


def shuffled(examples):
    answers = random.Random(1).sample([each["answers"] for each in examples], len(examples))
    return [each | {"answers": other} for each, other in zip(examples, answers, strict=True)]


def live(store):
    return next(each.id for each in store.brains.list() if each.live)


def test_a_promoted_brain_answers_what_was_refused(improved, first, fleet):
    question, answers = fleet.unseen
    reply = improved.ask(question)
    assert (first.decision, reply.answers, reply.brain) == ("promote", answers, first.brain)
    assert reply.induced == ["'zorbed' means captain"]
    assert improved.verify(improved.certificate(reply)).checked == "complete"


def test_the_same_examples_again_tie_and_are_archived(improved, first, fleet):
    again = improved.improve(fleet.zorbed)
    assert (again.decision, again.brain, live(improved)) == ("archive_only", first.brain, first.brain)


def test_too_few_examples_are_rejected_with_the_number_that_would_do(harbour, fleet):
    decision = harbour.improve(fleet.zorbed[:13])
    assert (decision.decision, len(harbour.brains.list())) == ("reject", 1)
    assert "Give 27 more" in decision.reasons[0]
    assert harbour.improve(fleet.zorbed[:39]).decision == "reject"
    assert harbour.improve(fleet.zorbed[:40]).decision == "promote"


def test_shuffled_answers_are_not_promoted(harbour, fleet):
    assert harbour.improve(shuffled(fleet.zorbed)).decision == "archive_only"
    assert harbour.ask(fleet.unseen[0]).status == "refused"


@pytest.mark.parametrize("wording", ["Who zorbed {}?", "Who has zorbed {}?"])
def test_shuffled_answers_do_not_displace_a_good_brain(improved, first, fleet, wording):
    assert improved.improve(shuffled(fleet.examples(wording, 0))).decision != "promote"
    assert live(improved) == first.brain


def test_a_later_round_keeps_what_an_earlier_one_learnt(improved, first, fleet):
    second = improved.improve(fleet.examples("Who quaffled {}?", 1))
    assert (second.decision, second.incumbent) == ("promote", first.brain)
    assert improved.ask(fleet.unseen[0]).answers == fleet.unseen[1]
    assert improved.brains.show().lineage == [first.brain, "built-in"]
    assert [improved.brains.rollback().id for _ in range(2)] == [first.brain, "built-in"]
    assert improved.brains.rollback(second.brain[:8]).id == second.brain


def test_a_rollback_is_a_new_entry_and_keeps_what_was_taught(improved, first, fleet):
    improved.teach("gaffer means captain")
    improved.brains.rollback()
    question, answers = fleet.unseen
    assert improved.ask(question).status == "refused"
    assert improved.ask(question.replace("zorbed", "is the gaffer of")).answers == answers
    assert [each.summary.rpartition("live: ")[2] for each in improved.log() if each.kind == "brain"] == [
        first.brain[:12],
        "built-in",
    ]
    with pytest.raises(BadInput, match="nothing to roll back"):
        improved.brains.rollback()


def test_another_open_store_picks_up_a_rollback(improved, fleet, tmp_path):
    with Veridic.open(tmp_path / "store") as other:
        assert other.ask(fleet.unseen[0]).answers
        improved.brains.rollback()
        assert not other.ask(fleet.unseen[0]).answers


def test_the_same_inputs_give_the_same_brain_in_any_process_and_order(harbour, first, fleet, start, lines):
    file = lines("examples.jsonl", fleet.zorbed[::-1])
    output = start(
        "-m", "veridic", "improve", "--examples", file, "--rounds", 2, "--json", PYTHONHASHSEED="7"
    ).communicate()[0]
    decision = json.loads(output)
    assert (decision["brain"], decision["repeats"], len(decision["rounds"])) == (first.brain, True, 2)


def test_of_two_rounds_at_once_only_one_promotes(harbour, fleet, tmp_path):
    with Veridic.open(tmp_path / "store") as other:
        slow = governor(other._store, None, None)
        quick = harbour.improve(fleet.zorbed)
        late = slow.improve(examples_in(fleet.examples("Who quaffled {}?", 1)), 0, 1)
    assert (quick.decision, late.decision, late.rule) == ("promote", "archive_only", "same_incumbent")
    assert live(harbour) == quick.brain
    with pytest.raises(BadInput, match="never promoted"):
        harbour.brains.rollback(late.brain)


@pytest.mark.parametrize(
    "step", ["learning.training.Trainer.train", "ledger.blobs.Blobs.put", "ledger.log.Ledger.append"]
)
def test_a_killed_round_leaves_the_incumbent_live(improved, first, fleet, start, lines, step):
    module, owner, method = step.rsplit(".", 2)
    script = f"""
import os, veridic.{module} as home
from veridic import Veridic
home.{owner}.{method} = lambda *_: os.kill(os.getpid(), 9)
Veridic.open("store").improve("examples.jsonl")"""
    lines("examples.jsonl", fleet.examples("Who quaffled {}?", 1))
    assert start("-c", script).wait() == -9
    assert (live(improved), improved.check().ok, improved.ask(fleet.unseen[0]).answers) == (
        first.brain,
        True,
        fleet.unseen[1],
    )


def test_changed_facts_do_not_spoil_the_regression_suite(improved, fleet):
    for ship in list(fleet.ships)[:50]:
        improved.retire(ship, "captain")
    decision = improved.improve(fleet.examples("Who quaffled {}?", 1))
    assert all(
        row.incumbent.wrong == row.incumbent.refused == 0 for row in decision.capabilities if row.kind != "general"
    )
    assert decision.decision == "promote"


def test_a_policy_file_moves_the_thresholds(harbour, fleet, write):
    write("store/policy.toml", "least_questions = 6")
    with pytest.raises(BadInput, match=r"bad\.toml.*most_wrong"):
        harbour.improve(fleet.zorbed, policy=write("bad.toml", "most_wrong = 2"))
    assert harbour.improve(fleet.zorbed[:14]).decision == "promote"


def test_a_brain_reaches_nothing_that_the_manifest_forbids(improved, fleet):
    reply = improved.ask(fleet.unseen[0], manifest=Manifest(relations=frozenset({"name", "port"})))
    assert (reply.status, "captain" in reply.text) == ("refused", False)


def test_an_erasure_reaches_into_bundles_and_feedback(improved, first, fleet, tmp_path):
    ship = next(iter(fleet.ships))
    improved.review.add([{"id": "1", "question": f"Who zorbed {ship}?", "answers": ["Someone"]}])
    erased = improved.erase(ship, confirm=True)
    assert (len(erased.feedback), erased.brains, improved.review.queue()) == (1, [], [])
    (bundle,) = (tmp_path / "store" / "bundles").iterdir()
    with ZipFile(bundle) as files:
        assert not any(ship.encode() in files.read(name) for name in files.namelist())
    assert (live(improved), improved.check().ok) == (first.brain, True)


def test_a_brain_that_names_the_erased_is_withdrawn(improved, first, write):
    improved.add(write("words.tsv", "subject\trelation\tobject", "Zorbed\tcity\tOslo"))
    assert improved.erase("Zorbed", confirm=True).brains == [first.brain]
    assert ([each.id for each in improved.brains.list()], improved.check().ok) == (["built-in"], True)


def test_a_few_new_wordings_among_many_old_ones_can_still_be_shown_to_gain(harbour, fleet):
    old = [
        each
        for wording in ("Who built {}?", "Who is the builder of {}?")
        for each in fleet.examples(wording, 1, ships=slice(80))
    ]
    assert harbour.improve(old + fleet.zorbed[:10]).decision == "promote"


def test_a_round_says_what_stayed_unknown(harbour, fleet):
    decision = harbour.improve(shuffled(fleet.zorbed))
    assert "'zorbed' (20)" in decision.advice[0]
    assert harbour.brains.show(decision.brain).decision.advice == []
