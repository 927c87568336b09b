"""What is erased is in no byte of the store, and all else is as it was."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from veridic import BadInput, Damaged, Veridic, verify
from veridic.cli import erasing
from veridic.reasoning.pipeline import Pipeline

pytestmark = pytest.mark.both_forms

PAYROLL = 'all("staff").salary.sum()'
ZOE = ("Quist", "zq@firm", "91357")


@pytest.fixture
def left(stored):
    """Those of some texts that any file of the store still has, in any case."""

    def found(*texts):
        content = stored().lower()
        return [text for text in texts if text.encode().lower() in content]

    return found


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    return path


def test_a_person_goes_from_every_version_source_and_receipt(firm, staff, write, left, place):
    first = firm.schema().snapshot
    firm.add(
        write(
            "notes on zoe_quist.tsv",
            "subject\trelation\tobject",
            "Zoë Quist\thobby\tfalconry",
            "Cy\tknows\tZoë Quist",
            "Cy\thobby\tchess",
        )
    )
    firm.add(write("parts.csv", "id,name", *(f"{n},part {n}" for n in range(4000))))
    firm.retire("Zoë Quist", "hobby")
    firm.compact()
    firm.add(edit(staff, "zq@firm", "zq@elsewhere"))
    firm.ask("where does ZOE  QUIST live")
    list(firm.run_many(['thing("staff#3").salary', 'all("staff").email', 'objects("salary")', PAYROLL]))
    other = firm.run('thing("Tor Lind").salary')
    assert left(*ZOE, "falconry") == [*ZOE, "falconry"]

    erased = firm.erase("Zoë Quist", confirm=True)

    assert (erased.done, len(erased.replies), erased.remaining) == (True, 5, [])
    assert erased.renamed == {"notes on zoe_quist.tsv": "notes on [erased].tsv"}
    assert left(*ZOE, "zq@", "falconry", "320357") == []
    with Veridic.open(place) as reopened:
        for store in (firm, reopened):
            assert store.check().problems == []
            assert store.run('thing("Cy").hobby').answers == ["chess"]
            for moment in (first, None):
                assert store.run(PAYROLL, as_of=moment).answers == ["229000"]
                assert store.run('thing("staff#3")', as_of=moment).reason == "unknown_entity"
                assert store.run('thing("Omar Reyes").manager_id', as_of=moment).reason == "no_such_fact"
    log = {entry.receipt: entry.summary for entry in firm.log(None)}
    assert (log[erased.receipt], log[erased.replies[0]]) == ("a thing was erased", "[erased]")
    assert log[3].startswith("notes on [erased].tsv") and "67000" in log[other.receipt]


def test_the_bytes_of_a_number_go_too(firm, stored):
    firm.erase("staff#3", confirm=True)
    assert (91357).to_bytes(4, "little") not in stored()


def test_a_subject_of_triples_goes_with_its_aliases_and_retirements(kept, write, left):
    kept.add(write("more.csv", "subject,relation,object", "Bob Hale,alias,Robert Hale", "Ada Park,knows,Bob Hale"))
    kept.retire("Bob Hale", "salary")
    kept.retire("Ada Park", "salary")
    assert kept.erase("robert hale", confirm=True).facts == {"people.csv": 2, "more.csv": 2}
    assert left("Hale", "67000") == []
    assert kept.run('objects("salary")').answers == ["91000.5"]


def test_a_labelled_thing_goes_and_its_namesake_stays(empty, checkout, left):
    empty.add(checkout / "examples" / "data" / "ships.ttl")
    with pytest.raises(BadInput, match="fleet/s1"):
        empty.erase("Aurora", confirm=True)
    assert empty.erase("<http://example.org/fleet/s1>", confirm=True).done
    assert (left("fleet/s1", "Ines Duarte"), empty.run('thing("Aurora").captain').answers) == ([], ["Tor Lind"])


@pytest.mark.parametrize("keyed", [True, False])
def test_a_namesake_row_stays_in_every_version(empty, write, left, keyed):
    header, *rows = (
        row if keyed else row.partition(",")[2]
        for row in ("id,name,city", "1,Li Wei,Quito", "2,Li Wei,Perth", "3,Cy Orr,Graz", "4,Al Fox,Graz")
    )
    first = empty.add(write("people.csv", header, *rows[::-1])).snapshot
    empty.add(write("people.csv", header, *rows))
    empty.erase("people#1", confirm=True)
    assert left("Quito") == []
    assert empty.run('thing("Li Wei").city', as_of=first).answers == ["Perth"]


def test_a_person_is_followed_through_a_new_name_and_a_new_key(empty, write, left):
    first = empty.add(write("people.csv", "id,first name,last name", "1,Tor,Lind", "2,Zoë,Quist")).snapshot
    empty.add(write("people.csv", "id,first name,last name", "1,Zoë,Vance", "2,Tor,Lind"))
    empty.add(write("people.csv", "id,first name,last name", "1,Zoë,Quist", "2,Tor,Lind"))
    empty.erase("Zoë Quist", confirm=True)
    assert left("Zoë", "Quist", "Vance") == []
    assert empty.run('all("people")', as_of=first).answers == ["Tor Lind"]


def test_a_thing_that_columns_describe_goes_and_the_rows_stay(empty, write, left):
    empty.add(write("orders.csv", "id,supplier,supplier city", "1,Fjord,Tromsø", "2,Fjord,Tromsø", "3,Alpen,Graz"))
    empty.erase("Fjord", confirm=True)
    assert left("Fjord", "Tromsø") == []
    assert [empty.run(f'all("{name}").count()').answers for name in ("orders", "supplier")] == [["3"], ["1"]]


def test_rows_with_a_blank_where_it_could_stand_are_left_alone(empty, write):
    rows = ["1,Fjord,Tromsø", "2,,", "3,Alpen,Graz", "4,Fjord,Tromsø"]
    empty.add(write("orders.csv", "id,supplier,supplier city", *rows))
    assert empty.erase("Fjord", confirm=True).facts == {"orders.csv": 4}


def test_a_table_that_is_called_after_the_person_loses_that_name(firm, write, left):
    firm.add(write("Zoe Quist expenses.csv", "id,amount", "1,5", "2,6"))
    firm.retire("Zoe Quist expenses#1")
    firm.erase("Zoë Quist", confirm=True)
    assert left("Quist") == []
    assert firm.run('all("[erased] expenses").amount').answers == ["6"]


def test_other_texts_with_the_name_are_listed_and_can_go_too(firm, write, left):
    note = "Rang Zoe Quist about the bill"
    firm.add(write("calls.csv", "id,remark", f"1,{note}", "2,No answer", "3,No answer"))
    assert firm.erase("Zoë Quist", confirm=True).remaining == [note]
    firm.erase(note, confirm=True)
    assert left("Quist") == []
    assert firm.check().ok


def test_a_name_in_a_script_without_spaces_is_found_in_questions(empty, write, left):
    empty.add(write("people.csv", "subject,relation,object", "王伟,city,Oslo", "Cy,city,Oslo"))
    empty.ask("请问王伟住在哪里")
    empty.erase("王伟", confirm=True)
    assert left("王伟") == []


def test_a_source_goes_with_its_versions_its_path_and_its_answers(firm, staff, write, left):
    firm.add(edit(staff, "Omar Reyes", "Omar Soto"), write("more.csv", "subject,relation,object", "Tor Lind,pet,cat"))
    firm.retire("Omar Soto", "salary")
    firm.run('objects("salary").max()')
    floor = firm.certificate(firm.run('thing("Design").floor'))
    assert firm.erase(source="staff.csv", confirm=True).facts == {"staff.csv": 46}
    assert left(*ZOE, "Omar", "staff", "salary", "104000") == []
    assert [source.name for source in firm.schema().sources] == ["teams.csv", "more.csv"]
    assert firm.run('thing("Tor Lind").pet').answers == ["cat"]
    assert (firm.verify(floor).checked, firm.check().ok) == ("complete", True)


def test_a_store_goes_on_after_all_that_it_held_was_erased(firm, write):
    for name in ("staff.csv", "teams.csv"):
        firm.erase(source=name, confirm=True)
    firm.add(write("teams.csv", "id,name,floor", "10,Design,3"))
    firm.compact()
    assert (firm.run('objects("floor")').answers, firm.check().ok) == (["3"], True)


def test_the_text_of_a_receipt_goes_alone(firm, left):
    reply = firm.ask("Is my password hunter2?")
    certificate, checkpoint = firm.certificate(reply), firm.checkpoint()
    firm.erase(receipt=reply.receipt, confirm=True)
    assert left("hunter2") == []
    assert firm.verify(certificate).ok and firm.check(checkpoint).ok
    assert firm.schema().snapshot == reply.snapshot
    with pytest.raises(BadInput, match="erased"):
        firm.certificate(reply)


@pytest.mark.embedded
def test_a_payload_that_no_erasure_dropped_is_damage(firm, tmp_path):
    first, second, _ = firm.run_many(["1", "2", "3"])
    firm.erase(receipt=first.receipt, confirm=True)
    with closing(sqlite3.connect(tmp_path / "store" / "store.sqlite")) as database, database:
        database.execute("UPDATE ledger_entries SET payload = NULL, salt = NULL WHERE number = ?", (second.receipt,))
    assert firm.check().problems == [f"Entry {second.receipt} has lost its payload."]
    with pytest.raises(Damaged):
        firm.log()


def test_old_certificates_verify_as_far_as_they_still_can(firm):
    programs = ['thing("Tor Lind").team_id', 'thing("Zoë Quist").salary', PAYROLL]
    certificates = [firm.certificate(reply) for reply in firm.run_many(programs)]
    firm.erase("Zoë Quist", confirm=True)
    results = [firm.verify(each) for each in certificates]
    assert [(each.checked, "erased" in each.text) for each in results] == [
        ("complete", False),
        ("support", True),
        ("signature", True),
    ]
    assert all(verify(each, firm.key()).ok for each in certificates)
    assert firm.verify(firm.certificate(firm.run(PAYROLL))).checked == "complete"


def test_the_erased_does_not_come_back_silently(firm, staff, left, tmp_path):
    firm.erase("Zoë Quist", confirm=True)
    assert firm.add(staff).receipt is None
    copy = firm.add(shutil.copy(staff, tmp_path / "copy.csv"))
    assert (copy.receipt, "passed over" in copy.sources[0].notes[0], left(*ZOE)) == (None, True, [])
    assert "erase it again" in firm.add(edit(staff, "67000", "68000")).sources[0].notes[-1]
    firm.erase("Zoë Quist", confirm=True)
    assert left(*ZOE) == []
    firm.add(staff, readmit=True)
    assert firm.run('thing("Zoë Quist").salary').answers == ["91357"]


def test_an_erased_source_is_passed_over(firm, staff):
    firm.erase(source="staff.csv", confirm=True)
    added = firm.add(staff)
    assert (added.receipt, "passed over" in added.sources[0].notes[0]) == (None, True)


def test_retirements_outlast_an_erasure(firm, staff):
    firm.retire("Tor Lind", "salary")
    firm.erase("Zoë Quist", confirm=True)
    firm.add(edit(staff, "3,Zoë Quist,zq@firm.example,91357,20,1\n", ""))
    assert firm.run(PAYROLL).answers == ["162000"]


def test_it_works_where_no_store_is_kept(staff):
    store = Veridic.open()
    store.add(staff)
    assert store.erase("Zoë Quist", confirm=True).done
    assert store.run(PAYROLL).answers == ["229000"]


def test_a_reply_made_during_the_prompt_goes_too(firm, place, left):
    with Veridic.open(place) as other:
        firm.erase("Zoë Quist", confirm=lambda plan: bool(other.run('thing("Zoë Quist").email')))
        assert left(*ZOE) == []
        assert other.run(PAYROLL).answers == ["229000"]


def test_a_reply_that_an_erasure_overtakes_is_made_again(firm, place, left, monkeypatch):
    run = Pipeline.run

    def overtaken(*arguments):
        monkeypatch.setattr(Pipeline, "run", run)
        with Veridic.open(place) as other:
            other.erase("Zoë Quist", confirm=True)
        return run(*arguments)

    monkeypatch.setattr(Pipeline, "run", overtaken)
    assert len(firm.run('all("staff")').answers) == 3
    assert left(*ZOE) == []


KILLED = """
import os, sys
from veridic import Veridic
from veridic.ledger.blobs import Blobs
from veridic.ledger.database import Database

moment = sys.argv[1]
owner, name, sql = (Blobs, moment, "") if hasattr(Blobs, moment) else (Database, "execute", moment)
real = getattr(owner, name)
setattr(owner, name, lambda self, *given, **more: os._exit(9) if sql in str(given[0]) else real(self, *given, **more))
Veridic.open(os.environ["VERIDIC_STORE"]).erase("part 1234", confirm=True)
"""


@pytest.mark.parametrize(
    ("moment", "erased"),
    [
        ("put", False),
        ("secure_delete", False),
        ("COMMIT", False),
        ("sweep", True),
        ("VACUUM", True),
        ("wal_checkpoint", True),
    ],
)
@pytest.mark.embedded
def test_a_kill_leaves_all_or_nothing(start, write, left, tmp_path, moment, erased):
    with Veridic.open(tmp_path / "store") as store:
        store.add(write("parts.csv", "id,name", *(f"{n},part {n}" for n in range(4000))))
        store.run('thing("part 1234")')
    assert start("-c", KILLED, moment).wait() == 9
    with Veridic.open(tmp_path / "store") as store:
        assert store.check().problems == []
        assert store.run('all("parts").count()').answers == [str(4000 - erased)]
        assert bool(left("part 1234")) != erased


def test_the_command_shows_what_will_go_and_waits_for_a_yes(cli, cli_json, firm, left, monkeypatch):
    refused = cli("erase", "Zoë Quist", status=2).stderr
    assert all(part in refused for part in ("Zoë Quist (staff#3)", "staff.csv  7 facts", "--yes"))
    monkeypatch.setattr(erasing, "is_terminal", lambda: True)
    cli("erase", "Zoë Quist", input="n\n", status=2)
    assert (left("Quist"), len(firm.log())) == (["Quist"], 2)
    assert "Erased." in cli("erase", "Zoë Quist", input="y\n").stdout
    assert cli_json("erase", "--source", "teams.csv", "--yes")["done"]
    assert left("Quist", "Research") == []
    assert [entry["kind"] for entry in cli_json("log", "--changes")] == ["add", *["erase", "restate"] * 2]
    assert "staff" in cli("schema").stdout
    cli("check")


@pytest.mark.parametrize(
    "order",
    [
        [],
        ["Nobody"],
        [""],
        ["\udcff"],
        ["--source", "none.csv"],
        ["--receipt", 2],
        ["--receipt", 9],
        ["Design", "--receipt", 2],
    ],
)
def test_a_bad_order_changes_nothing(cli, firm, order):
    cli("erase", *order, "--yes", status=2)
    assert len(firm.log()) == 2
