import stat

import pyarrow as pa
import pytest

import veridic
from veridic import BadInput, Manifest, StoreUnavailable, Veridic

pytestmark = pytest.mark.both_forms

CITY = 'thing("Ada Park").employer.city'


def test_every_public_name_can_be_imported():
    assert all(getattr(veridic, name) for name in veridic.__all__)


def test_a_question_gives_a_program_that_gives_the_same(kept):
    reply = kept.ask("Which city is Ada Park's employer in?")
    again = kept.run(reply.program)
    assert (reply.status, reply.answers, reply.basis, reply.receipt) == ("answered", ["Oslo"], "unique", 3)
    assert (again.answers, again.facts, again.basis, again.receipt) == (["Oslo"], reply.facts, "chosen", 4)


@pytest.mark.parametrize(
    ("question", "reason"),
    [("Delete all employees", "not_a_question"), ("a" * 2001, "over_budget")],
    ids=["an order", "too long"],
)
def test_a_refusal_has_a_receipt_and_changes_no_snapshot(kept, question, reason):
    before = kept.schema().snapshot
    reply = kept.ask(question)
    assert (reply.status, reply.reason, reply.receipt, kept.schema().snapshot) == ("refused", reason, 3, before)


def test_with_no_path_nothing_is_kept(people, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Veridic.open() as store:
        store.add(people, pa.table({"subject": ["Oslo"], "relation": ["country"], "object": ["Norway"]}))
        reply = store.run(f"{CITY}.country")
        assert (reply.answers, reply.receipt) == (["Norway"], None)
        with pytest.raises(BadInput, match="no receipt"):
            store.certificate(reply)
        with pytest.raises(StoreUnavailable, match="No store is kept"):
            store.key()
    assert list(tmp_path.iterdir()) == [people]


def test_an_empty_store_refuses():
    with Veridic.open() as store:
        assert store.ask("Who is the boss of Ada?").status == "refused"
        assert store.schema().relations == []


@pytest.mark.embedded
def test_only_the_owner_can_read_the_key_and_the_facts(folder):
    assert stat.S_IMODE((folder / "key").stat().st_mode) == 0o600
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_read_only_store_answers_and_records_nothing(folder, people):
    with Veridic.open(folder, read_only=True) as store:
        reply = store.run(CITY)
        assert (reply.answers, reply.receipt, len(store.log())) == (["Oslo"], None, 2)
        for change in (lambda: store.add(people), lambda: store.retire("Acme"), store.compact):
            with pytest.raises(StoreUnavailable, match="read-only"):
                change()


def test_a_missing_store_is_made_only_on_request(tmp_path):
    with pytest.raises(StoreUnavailable, match="no store"):
        Veridic.open(tmp_path / "none", create=False)
    assert list(tmp_path.iterdir()) == []


def test_a_closed_store_says_so(kept):
    kept.close()
    with pytest.raises(StoreUnavailable, match="closed"):
        kept.run(CITY)


def test_an_open_store_sees_what_another_has_changed(kept, folder):
    assert kept.run(CITY).answers == ["Oslo"]
    with Veridic.open(folder) as other:
        other.retire("Acme", "city")
    assert kept.run(CITY).reason == "no_such_fact"


def test_a_batch_keeps_its_order_and_each_reply_is_durable_when_it_is_given(kept, folder):
    with Veridic.open(folder, read_only=True) as watcher:
        for number, reply in enumerate(kept.run_many(f"{n} + 3" for n in range(300))):
            assert (reply.answers, reply.receipt) == ([str(number + 3)], number + 3)
            assert watcher.log(1)[0].receipt >= reply.receipt


def test_a_manifest_hides_facts_from_questions_and_from_the_schema(kept):
    manifest = Manifest(relations=frozenset({"employer"}))
    assert kept.ask("What is the salary of Ada Park?").answers == ["82000"]
    hidden = kept.ask("What is the salary of Ada Park?", manifest=manifest)
    assert hidden.status == "refused"
    assert "82000" not in repr(hidden)
    assert [relation.name for relation in kept.schema(manifest=manifest).relations] == ["employer"]


def test_choices_answer_a_programs_asks(kept):
    program = 'ask(thing("Ada Park"), thing("Bob Hale")).salary'
    waiting = kept.run(program)
    assert waiting.reason == "ambiguous_entity"
    assert [kept.run(each.program).answers for each in waiting.suggestions] == [["82000"], ["67000"]]
    assert kept.run(program, choices=[2]).answers == ["67000"]
    assert {kept.run(program, choices=choices).reason for choices in ([0], [3], [1, 1])} == {"invalid_program"}


@pytest.mark.parametrize("step", [".employer.^employer", ".each(it)", " + 1"])
def test_the_longest_program_is_answered_and_certified(kept, step):
    reply = kept.run('thing("Ada Park")' + ".salary" * (step == " + 1") + step * 99)
    assert kept.verify(kept.certificate(reply)).checked == "complete"


def test_a_table_has_headings_and_kinds(kept):
    reply = kept.run('let paid = subjects("salary"); paid.by(it.employer).rows(it, members.salary.sum())')
    table = kept.table(reply)
    assert (table.columns, table.kinds) == (["employer", "sum of salary"], ["thing", "number"])
    assert table.rows == [("Acme", "149000"), ("Borealis", "91000.5")]


def test_the_log_lists_every_change_and_reply(kept):
    kept.run(CITY)
    kept.retire("Acme")
    assert [entry.kind for entry in kept.log()] == ["created", "add", "reply", "retire"]
    assert [entry.receipt for entry in kept.log(changes=True)] == [2, 4]
    assert kept.log(2)[0].summary.endswith("-> Oslo")
