"""Links between tables take names and values together."""

import pytest

EMPLOYEES = "EmployeeId,Name,ReportsTo\n1,Ann Lee,\n2,Raj Rao,1\n3,Eva Kim,2\n4,Tom Fox,2"
TEAMS = "id,name,floor\n1,Design,2\n2,Research,5\n3,Legal,5"


def test_a_column_can_point_at_its_own_table(load):
    loaded = load(employees=EMPLOYEES)
    assert loaded.links == {"employees.ReportsTo": "employees"}
    assert loaded.ask("Who is Eva Kim's manager's manager?") == ["Ann Lee"]


def test_a_header_that_means_a_person_points_at_people(load):
    customers = "CustomerId,Name,SupportRepId\n1,Fjord Cafe,3\n2,Birch Hotel,3\n3,Dune Bakery,2"
    loaded = load(employees=EMPLOYEES, customers=customers)
    assert loaded.links["customers.SupportRepId"] == "employees"
    assert loaded.ask("Who is the support rep of Birch Hotel?") == ["Eva Kim"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("team_id", (1, 2, 2)),
        ("TeamID", (1, 2, 2)),
        ("lead_team_id", (1, 2, 2)),
        ("team", ("Design", "Research", "Research")),
        ("handled_by", ("Design", "Research", "Research")),
    ],
)
def test_a_link_is_found_by_key_or_by_name(load, header, cells):
    projects = "name,{}\nAlder,{}\nBirch,{}\nCedar,{}".format(header, *cells)
    assert load(teams=TEAMS, projects=projects).links == {f"projects.{header}": "teams"}


@pytest.mark.parametrize(
    ("header", "cells"),
    [("priority", (1, 2, 2)), ("id", (1, 2, 3)), ("vendor_id", (1, 2, 2)), ("team_id", (71, 72, 72))],
)
def test_values_alone_or_a_header_alone_make_no_link(load, header, cells):
    loaded = load(teams=TEAMS, projects="name,{}\nAlder,{}\nBirch,{}\nCedar,{}".format(header, *cells))
    assert loaded.links == {}
    assert loaded.ask(f"What is the {header.replace('_', ' ')} of Birch?") == [str(cells[1])]


def test_a_key_stays_a_number_until_its_table_is_added(load):
    before = load(projects="name,team_id\nAlder,1\nBirch,2\nCedar,2")
    assert before.columns["team_id"].kind == "number"
    assert before.ask("What is the team id of Birch?") == ["2"]
    after = load(teams=TEAMS)
    assert after.ask("What is the team of Birch?") == ["Research"]


def test_a_table_of_two_keys_is_a_relation(load):
    loaded = load(
        students="student_id,name\n1,Ann Lee\n2,Raj Rao\n3,Eva Kim",
        courses="course_id,title\n1,Algebra\n2,Botany",
        enrolments="student_id,course_id\n1,1\n1,2\n2,2",
    )
    assert sum(relation.joins for relation in loaded.store.schema().relations) == 1
    assert loaded.ask("Which courses does Ann Lee take?") == ["Algebra", "Botany"]
    assert loaded.ask("Which students are in Botany?") == ["Ann Lee", "Raj Rao"]
    assert loaded.ask("Which students have no courses?") == ["Eva Kim"]


def test_a_declared_link_that_never_repeats_is_still_a_link_one_way(load):
    loaded = load(
        '[kilns]\nlinks = { origin = "foundries.code" }',
        kilns="id,name,origin,heat,width\n1,Alder,k7,900,2\n2,Birch,k9,950,3",
        foundries="code,name\nk7,Vardo\nk9,Leith",
    )
    assert loaded.links == {"kilns.origin": "foundries"}


def test_two_links_to_one_table_stay_apart(load):
    loaded = load(
        airports="airport_id,name\n1,Vardo\n2,Leith",
        flights="flight_id,origin_airport_id,destination_airport_id\n11,1,2\n12,1,2\n13,2,1",
    )
    assert loaded.ask("How many flights are from Vardo?") == ["2"]
    assert loaded.ask("How many flights are to Vardo?") == ["1"]
    assert loaded.ask("How many flights does Vardo have?") == "ambiguous_reading"


def test_a_bare_id_that_repeats_is_another_tables(load):
    assert load(patients="id,age\n1,50\n2,61\n3,44", visits="id,day\n1,0\n1,90\n3,0").links == {"visits.id": "patients"}


def test_names_of_two_kinds_are_no_link(load):
    names = ["Arn", "Bex", "Cor", "Dun"]
    loaded = load(
        towns="town_name,population\n" + "".join(f"{name},10\n" for name in [*names, "Fen"]),
        counties="county_name,population\n" + "".join(f"{name},900\n" for name in [*names, "Ely"]),
    )
    assert (loaded.links, loaded.ask("What is the total population of the counties?")) == ({}, ["4500"])


def test_a_word_of_one_name_is_not_taken_for_anothers_code(load):
    loaded = load(
        lenders="code,name\nUK,Union Kredit\nBT,British Trust\nNO,Northgate Savings",
        loans="id,lender_code,amount\n1,UK,5\n2,BT,7\n3,BT,9\n4,NO,2",
    )
    assert loaded.ask("How many loans does British have?") == "unknown_entity"
    assert loaded.ask("How many loans does British Trust have?") == ["2"]


def test_a_count_is_no_trait_of_the_thing_that_it_counts(load):
    loaded = load(carts="name,wheel,wheels\n" + "".join(f"Cart {n},{['oak,4', 'iron,2'][n % 2]}\n" for n in range(9)))
    assert list(loaded.tables) == ["carts"]


def test_the_minute_of_a_time_is_not_summed(load):
    loaded = load(ferries="name,hour,minute,delay\nAlder,5,48,30\nBirch,6,10,12")
    assert loaded.store.ask("How many minutes was the worst delay?").status == "refused"
