"""Tables in the store: new versions, retirement, history, views and damage."""

import pytest

from veridic import Damaged, Manifest, Veridic, verify

PAYROLL = 'all("staff").salary.sum()'
TEAM = 'thing("Tor Lind").team_id'

HEADERS = {"keyed": "id,name,size", "named": "name,size", "bare": "colour,size"}
ROWS = {
    "keyed": ["1,Alder,5", "2,Birch,6", "3,Cedar,7", "4,Damson,7"],
    "named": ["Alder,5", "Birch,6", "Cedar,7", "Damson,7"],
    "bare": ["red,5", "red,6", "blue,7", "blue,7"],
}


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    return path


def change(store, path):
    (report,) = store.add(path).sources
    return report.added, report.retired


def sizes(store):
    return sorted(row.rpartition(" | ")[2] for row in store.run('all("trees").rows(it, it.size)').answers)


@pytest.mark.parametrize("form", ROWS)
def test_a_changed_table_retires_exactly_what_it_no_longer_says(empty, write, form):
    header, rows = HEADERS[form], ROWS[form]
    width = header.count(",") + 1
    empty.add(write("trees.csv", header, *rows))
    assert change(empty, write("trees.csv", header, *rows[::-1])) == (0, 0)
    assert change(empty, write("trees.csv", header, *rows[:3])) == (0, width)
    assert change(empty, write("trees.csv", header, *rows)) == (width, 0)
    cells = width if form == "bare" else 1
    assert change(empty, write("trees.csv", header, *rows[1:], rows[0] + ".5")) == (cells, cells)
    assert sizes(empty) == ["5.5", "6", "7", "7"]


def test_blank_cells_do_not_hide_a_row_that_moved(empty, write):
    rows = ["red,,5", "red,oak,6", "blue,ash,7", "blue,ash,7", "red,oak,8"]
    empty.add(write("trees.csv", "colour,wood,size", *rows))
    assert change(empty, write("trees.csv", "colour,wood,size", *rows[2:], *rows[:2])) == (0, 0)


@pytest.mark.parametrize("form", ROWS)
@pytest.mark.parametrize(("relation", "left"), [(["size"], ["", "5", "7", "7"]), ([], ["5", "7", "7"])])
def test_what_was_retired_stays_retired_wherever_its_row_moves(empty, write, form, relation, left):
    header, rows = HEADERS[form], ROWS[form]
    empty.add(write("trees.csv", header, *rows))
    empty.retire("trees#2", *relation)
    for order in (rows, rows[::-1], rows[1:] + rows[:1]):
        empty.add(write("trees.csv", header, *order))
        assert sizes(empty) == left


def test_only_one_of_two_equal_rows_stays_retired(empty, write):
    empty.add(write("trees.csv", HEADERS["bare"], *ROWS["bare"]))
    empty.retire("trees#4")
    empty.add(write("trees.csv", HEADERS["bare"], *ROWS["bare"][::-1]))
    assert sizes(empty) == ["5", "6", "7"]


def test_a_retired_cell_gives_way_to_a_new_value(firm, staff):
    assert [fact.source for fact in firm.retire("Tor Lind", "salary").facts] == ["staff.csv:3"]
    assert firm.run('thing("Tor Lind").salary').reason == "no_such_fact"
    firm.add(edit(staff, "67000", "68000"))
    assert firm.run('thing("Tor Lind").salary').answers == ["68000"]


def test_a_retired_row_stays_retired_when_its_cells_change(firm, staff):
    assert firm.retire("Tor Lind").fact_count == 6
    firm.add(edit(staff, "67000", "68000"))
    assert firm.run('thing("Tor Lind")').reason == firm.run('thing("staff#2")').reason == "unknown_entity"
    assert firm.run('objects("salary").count()').answers == firm.run('all("staff").count()').answers == ["3"]


def test_a_fact_that_several_rows_repeat_is_retired_once(empty, write):
    header, rows = "id,supplier,supplier city", ["1,Fjord,Oslo", "2,Fjord,Oslo", "3,Alpen,Graz"]
    empty.add(write("orders.csv", header, *rows))
    assert empty.retire("Fjord", "supplier city").fact_count == 1
    for version in (rows, ["4,Fjord,Oslo", *rows]):
        empty.add(write("orders.csv", header, *version))
        assert empty.run('objects("supplier city")').answers == ["Graz"]


def test_a_series_stays_one_table_as_its_files_come_and_go(empty, write):
    files = [write(f"sales_{n}.csv", "id,amount", f"{n}1,1", f"{n}2,10") for n in (2021, 2022, 2023)]
    empty.add(files[0])
    empty.retire("sales_2021#20211")
    empty.add(*files[1:])
    assert empty.run('all("sales").amount.sum()').answers == ["32"]
    assert empty.run('all("sales").amount.sum()', manifest=Manifest(frozenset({"sales.amount"}))).answers == ["32"]
    empty.retire(source="sales_2021.csv")
    assert empty.run('all("sales").amount.sum()').answers == ["22"]


def test_links_become_plain_values_when_their_table_is_retired(firm, teams):
    assert firm.retire(source="teams.csv").fact_count == 6
    assert (firm.run(TEAM).answers, firm.run('all("teams")').reason) == (["10"], "unknown_entity")
    firm.add(teams)
    assert firm.run(TEAM).answers == ["Design"]


@pytest.mark.parametrize("step", [1, -1])
def test_linked_files_may_come_in_either_order(empty, staff, teams, step):
    for path in (staff, teams)[::step]:
        empty.add(path)
    assert empty.run(f"{TEAM}.floor").answers == ["2"]
    assert sorted(empty.run('thing("Research").^team_id').answers) == ["Omar Reyes", "Zoë Quist"]


def test_every_snapshot_and_certificate_outlives_changes_and_compaction(firm, staff, teams):
    changes = [
        lambda: firm.add(edit(staff, "67000", "68000.5")),
        lambda: firm.retire("Omar Reyes"),
        lambda: firm.add(edit(teams, "Design", "Arts")),
        lambda: firm.retire(source="teams.csv"),
        firm.compact,
    ]
    replies = []
    for make in changes:
        replies += firm.run_many([PAYROLL, TEAM])
        make()
    assert [reply.answers[0] for reply in replies[::2]] == ["320357", "321357.5", *["263357.5"] * 3]
    assert [reply.answers[0] for reply in replies[1::2]] == ["Design"] * 3 + ["Arts", "10"]
    for reply in replies:
        again = firm.run(reply.program, as_of=reply.snapshot)
        assert (again.answers, again.facts) == (reply.answers, reply.facts)
        assert firm.verify(firm.certificate(reply)).checked == "complete"
    assert firm.check().ok


@pytest.mark.parametrize(
    ("program", "level"),
    [
        ('all("staff")', "support"),
        ('all("staff").where(it.salary > 90000)', "support"),
        ('all("staff").where(it.salary > 900000 or it.team_id.floor = 5).email', "support"),
        ('all("staff").where(it.contains("zoe")).salary', "support"),
        ('all("staff").where(it.team_id = thing("Design"))', "support"),
        ('all("staff").intersect(thing("Omar Reyes").manager_id)', "support"),
        ('all("teams").where(it.^team_id.salary > 100000)', "support"),
        ('thing("staff#4").salary', "support"),
        ('thing("staff#4")', "support"),
        ('thing("Omar Reyes").manager_id.team_id.`teams.floor`', "support"),
        (PAYROLL, "signature"),
    ],
)
def test_the_public_key_is_enough_for_a_positive_program(firm, program, level):
    reply = firm.run(program)
    certificate = firm.certificate(reply)
    alone = verify(certificate, firm.key())
    assert (alone.checked, alone.answers, reply.status) == (level, reply.answers, "answered")
    assert firm.verify(certificate).checked == "complete"


def refuses_as_unknown(store, manifest, program, name):
    hidden, unknown = (store.run(program.format(each), manifest=manifest) for each in (name, "nowhere"))
    return hidden.status == "refused" and (hidden.reason, hidden.text.replace(name, "nowhere")) == (
        unknown.reason,
        unknown.text,
    )


def test_a_hidden_column_is_an_unknown_one(firm):
    manifest = Manifest(relations=frozenset({"name", "team_id"}))
    assert firm.run(TEAM, manifest=manifest).answers == ["Design"]
    assert refuses_as_unknown(firm, manifest, 'all("staff").{}', "salary")
    assert refuses_as_unknown(firm, manifest, 'thing("{}")', "tor@firm.example")
    assert "salary" not in repr(firm.schema(manifest=manifest))
    assert "67000" not in repr(firm.ask("What is the salary of Tor Lind?", manifest=manifest))


@pytest.mark.parametrize(
    "manifest",
    [Manifest(sources=frozenset({"staff.csv"})), Manifest(relations=frozenset({"staff.name", "staff.team_id"}))],
)
def test_a_hidden_table_shows_through_no_link(firm, manifest):
    assert firm.run(TEAM, manifest=manifest).answers == ["10"]
    for program, name in (('all("{}")', "teams"), ('thing("{}")', "Design"), ('thing("{}")', "teams#10")):
        assert refuses_as_unknown(firm, manifest, program, name)
    assert refuses_as_unknown(firm, manifest, TEAM + ".{}", "floor")
    assert "Design" not in repr(firm.schema(manifest=manifest)) + repr(firm.ask("team of Tor Lind", manifest=manifest))


def test_hidden_names_and_keys_do_not_name_their_rows(empty, write):
    empty.add(write("staff.csv", "badge_id,name,salary", "B-71,Tor Lind,5", "B-72,Zoë Quist,6"))
    manifest = Manifest(relations=frozenset({"salary"}))
    reply = empty.run('all("staff").where(it.salary = 5)', manifest=manifest)
    assert reply.answers == ["staff row 2"]
    for name in ("Tor Lind", "B-71", "staff#B-71"):
        assert refuses_as_unknown(empty, manifest, 'thing("{}")', name)


def test_a_hidden_column_does_not_name_the_things_that_it_implies(empty, write):
    empty.add(write("orders.csv", "id,supplier,supplier city", "1,Fjord,Oslo", "2,Fjord,Oslo", "3,Alpen,Graz"))
    manifest = Manifest(relations=frozenset({"id", "supplier city"}))
    assert "Fjord" not in repr(empty.run('subjects("supplier city")', manifest=manifest))
    assert refuses_as_unknown(empty, manifest, 'thing("{}")', "Fjord")
    assert refuses_as_unknown(empty, Manifest(relations=frozenset({"id"})), 'all("{}")', "supplier")


def test_a_retired_name_no_longer_names_its_row(firm):
    firm.retire("Tor Lind", "staff.name")
    assert firm.run('thing("Tor Lind")').reason == "unknown_entity"
    assert firm.run('thing("staff#2")').answers == ["2"]


def test_damage_to_a_table_is_caught(tmp_path, write):
    with Veridic.open(tmp_path / "store") as store:
        store.add(write("parts.csv", "id,name,price", *(f"{n},part {n},{n}" for n in range(4000))))
        certificate = store.certificate(store.run('all("parts").price.sum()'))
    (segment,) = (tmp_path / "store" / "segments").iterdir()
    sound = segment.read_bytes()
    for at in range(0, len(sound), len(sound) // 12):
        segment.write_bytes(sound[:at] + bytes([sound[at] ^ 0x40]) + sound[at + 1 :])
        with Veridic.open(tmp_path / "store") as store:
            assert segment.name[:12] in store.check().problems[0]
            assert not store.verify(certificate).ok
            with pytest.raises(Damaged):
                store.erase("part 7", confirm=True)
