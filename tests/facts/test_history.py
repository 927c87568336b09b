"""Snapshots, changed files, retirement and compaction, through the Python interface."""

import shutil
from random import Random

import pytest

from veridic import BadInput, Veridic
from veridic.ledger import log

pytestmark = pytest.mark.both_forms

SALARY = 'thing("Ada Park").salary'
STAFF = 'thing("Acme").^employer'


def triples(path, *facts):
    path.write_text("\n".join(["subject,relation,object", *facts]), "utf-8")
    return path


def raise_ada(people, salary="90000"):
    people.write_text(people.read_text("utf-8").replace("82000", salary), "utf-8")


def test_a_changed_file_retires_exactly_what_it_no_longer_says(kept, people):
    before = kept.run(SALARY)
    raise_ada(people)
    (report,) = kept.add(people).sources
    assert (report.facts, report.added, report.retired) == (8, 1, 1)
    assert kept.run(SALARY).answers == ["90000"]
    assert kept.run(SALARY, as_of=before.snapshot).answers == ["82000"]
    assert kept.run(SALARY, as_of=before.snapshot[:12]).snapshot == before.snapshot


def test_an_unchanged_file_and_a_reply_change_no_snapshot(kept, people):
    before = kept.run(SALARY).snapshot
    again = kept.add(people)
    assert (again.receipt, again.snapshot) == (None, before)


def test_the_same_files_give_the_same_snapshot_in_any_store(kept, people):
    assert Veridic.open().add(people).snapshot == kept.schema().snapshot


def test_a_new_file_retires_nothing(kept, tmp_path):
    assert kept.add(triples(tmp_path / "more.csv", "Ada Park,employer,Borealis")).sources[0].retired == 0
    assert {relation.name: relation.facts for relation in kept.schema().relations}["employer"] == 4


def test_a_namesake_file_in_another_folder_is_another_source(kept, tmp_path):
    (tmp_path / "old").mkdir()
    added = kept.add(triples(tmp_path / "old" / "people.csv", "Cy,employer,Acme"))
    assert added.sources[0].source == "old/people.csv"
    assert len(kept.run(STAFF).answers) == 3


@pytest.mark.embedded
def test_a_store_that_moved_with_its_files_knows_them_again(folder, people, tmp_path_factory):
    moved = shutil.copytree(folder.parent, tmp_path_factory.mktemp("moved") / "work")
    raise_ada(moved / people.name)
    with Veridic.open(moved / folder.name) as store:
        store.add(moved / people.name)
        assert store.run(SALARY).answers == ["90000"]


def test_as_of_a_date_is_the_last_snapshot_by_its_end(tmp_path, people, monkeypatch):
    monkeypatch.setattr(log, "_now", lambda: "2024-03-01T23:00:00.000000Z")
    with Veridic.open(tmp_path / "store") as store:
        store.add(people)
        monkeypatch.setattr(log, "_now", lambda: "2024-03-02T00:00:00.000000Z")
        raise_ada(people)
        store.add(people)
        moments = {"2024-03-01": "82000", "2024-03-02T00:30+01:00": "82000", "2024-03-02": "90000", "2024": "90000"}
        assert {moment: store.run(SALARY, as_of=moment).answers[0] for moment in moments} == moments
        with pytest.raises(BadInput, match="no facts yet"):
            store.run(SALARY, as_of="2024-02")
        with pytest.raises(BadInput, match="neither a snapshot"):
            store.run(SALARY, as_of="last week")


def test_a_name_that_came_later_is_unknown_before(kept, tmp_path):
    before = kept.schema().snapshot
    kept.add(triples(tmp_path / "more.csv", "Cy,pet,Rex"))
    assert kept.run('thing("Cy")', as_of=before).reason == "unknown_entity"
    assert kept.run('objects("pet")', as_of=before).reason == "unknown_relation"


@pytest.mark.parametrize(
    ("order", "count", "left"),
    [
        ({"subject": "Ada Park"}, 2, ["Bob Hale"]),
        ({"subject": "Ada Park", "relation": "salary"}, 1, ["Ada Park", "Bob Hale"]),
        ({"relation": "employer", "object": "Acme"}, 2, []),
        ({"relation": "salary", "object": "91000.5"}, 1, ["Ada Park", "Bob Hale"]),
        ({"source": "people.csv"}, 8, []),
    ],
)
def test_retired_facts_leave_later_snapshots_and_stay_in_earlier_ones(kept, order, count, left):
    before = kept.run(STAFF)
    assert kept.retire(**order).fact_count == count
    assert kept.run(STAFF).answers == left
    assert kept.run(STAFF, as_of=before.snapshot).answers == before.answers
    assert sum(relation.facts for relation in kept.schema().relations) == 8 - count


@pytest.mark.parametrize("order", [{}, {"subject": "Nobody"}, {"relation": "pet"}, {"source": "pets.csv"}])
def test_retiring_nothing_changes_nothing(kept, order):
    before = kept.checkpoint()
    with pytest.raises(BadInput):
        kept.retire(**order)
    assert kept.checkpoint() == before


def test_a_retired_fact_stays_retired_when_its_file_changes_elsewhere(kept, people):
    kept.retire("Bob Hale", "employer")
    raise_ada(people, "90000.125")
    kept.add(people)
    assert kept.run(STAFF).answers == ["Ada Park"]


def test_a_retired_source_can_be_added_again(kept, people):
    kept.retire(source="people.csv")
    kept.add(people)
    assert kept.run(SALARY).answers == ["82000"]


def test_a_fact_of_two_sources_lives_until_both_have_gone(kept, tmp_path):
    kept.add(triples(tmp_path / "copy.csv", "Ada Park,salary,82000.0"))
    assert kept.run(f"{SALARY}.sum()").answers == ["82000"]
    kept.retire(source="people.csv")
    assert [fact.source for fact in kept.run(SALARY).facts] == ["copy.csv:2"]


def test_a_broken_file_names_its_line_and_adds_nothing(kept, tmp_path):
    before = kept.checkpoint()
    sound = triples(tmp_path / "a.csv", "Cy,employer,Acme")
    with pytest.raises(BadInput, match=r"b\.csv:3: .*Nothing was added"):
        kept.add(sound, triples(tmp_path / "b.csv", "Di,employer,Acme", "Ed,employer,Acme,Oslo"))
    assert kept.checkpoint() == before
    assert len(kept.run(STAFF).answers) == 2


@pytest.mark.parametrize("seed", range(3))
def test_every_snapshot_keeps_its_facts_through_changes_and_compaction(tmp_path, seed):
    random, files, retired, snapshots = Random(seed), {}, {}, {}

    def facts(store, as_of=None):
        return sorted(store.run('subjects("n").rows(it, it.n)', as_of=as_of).answers)

    with Veridic.open(tmp_path / "store") as store:
        for _ in range(30):
            name = f"{random.randrange(4)}.csv"
            if live := random.random() < 0.3 and sorted(files.get(name, set()) - retired.get(name, set())):
                subject, value = fact = random.choice(live)
                retired.setdefault(name, set()).add(fact)
                snapshot = store.retire(subject, "n", value, source=name).snapshot
            else:
                own = {(f"{name}{n}", random.choice(["1", "-2.5", "0.125"])) for n in random.choices(range(3), k=3)}
                files[name] = own | {(f"shared{n}", str(n)) for n in random.choices(range(4), k=2)}
                snapshot = store.add(triples(tmp_path / name, *(f"{s},n,{o}" for s, o in sorted(files[name])))).snapshot
            held = {fact for name in files for fact in files[name] - retired.get(name, set())}
            snapshots[snapshot] = sorted(map(" | ".join, held))
            assert facts(store) == snapshots[snapshot]
        store.compact()
        assert store.compact() is None
    with Veridic.open(tmp_path / "store") as store:
        assert store.schema().snapshot == snapshot
        assert {each: facts(store, each) for each in snapshots} == snapshots
        assert store.check().ok
