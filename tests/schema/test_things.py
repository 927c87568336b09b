"""Which things a table is about, what tells them apart, and what they are called."""

import pytest

CREW = """
    crew_id,First Name,Last Name,trade,site,wage
    1,Katherine,Moe,Foreman,Site 4,40
    2,Ali,Moe,Welder,Site 4,31
    3,Per,Vik,Welder,Site 7,29
    4,Sara,Dahl,Foreman,Site 7,42
"""
VISITS = """
    visit_id,patient_id,patient_name,birth_date,visit_date,fee
    1,P1,Ann Lee,1980-01-05,2024-01-10,50
    2,P2,Raj Rao,1975-09-21,2024-01-11,70
    3,P1,Ann Lee,1980-01-05,2024-02-10,60
    4,P3,Eva Kim,1991-12-30,2024-02-12,50
    5,P1,Ann Lee,1980-01-05,2024-03-10,40
    6,P2,Raj Rao,1975-09-21,2024-03-15,90
"""
PARTS = """
    Part,Price,Supplier,Supplier city,Supplier rating
    Axle,30,Norcast,Bergen,5
    Bolt,1,Norcast,Bergen,5
    Cog,8,Norcast,Bergen,5
    Dowel,2,Tinworks,Leeds,2
    Eyelet,3,Ferro,Leeds,2
"""


@pytest.mark.parametrize(
    ("text", "key", "named_by"),
    [
        ("id,name,city\n1,Alder,Oslo\n2,Birch,Bergen", "id", ["name"]),
        ("city,OwnerId,ShopName,ShopId\nOslo,7,Alder,1\nBergen,8,Birch,2", "ShopId", ["ShopName"]),
        ("manager name,shop,code\nAnn Lee,Alder,A1\nAnn Lee,Birch,B2", "code", ["shop"]),
        ("surname,given name,id\nLee,Ann,1\nRao,Raj,2", "id", ["given name", "surname"]),
        ("id,name\n1,Alder\n1,Birch\n2,Cedar", "", ["name"]),
    ],
)
def test_a_table_has_a_key_and_names(load, text, key, named_by):
    table = load(shops=text).tables["shops"]
    assert (table.key, table.named_by) == (key, named_by)


def test_first_and_last_names_go_together(load):
    loaded = load(crew=CREW)
    assert loaded.ask("Who has the highest wage?") == ["Sara Dahl"]
    assert loaded.ask("What is Ali Moe's wage?") == ["31"]


def test_part_of_a_name_resolves_only_if_it_is_unique(load):
    loaded = load(crew=CREW)
    assert loaded.ask("What is Vik's wage?") == ["29"]
    assert loaded.ask("What is Katherine's wage?") == ["40"]
    assert loaded.ask("What is Moe's wage?") == "ambiguous_entity"


def test_a_long_name_can_be_shortened(load):
    loaded = load(companies="name,revenue\nHalden Marine Ltd,5\nOrion Foods Inc,7\nOrion Steel Inc,9")
    assert loaded.ask("What is the revenue of Halden Marine?") == ["5"]
    assert loaded.ask("What is the revenue of Orion?") == "ambiguous_entity"


def test_a_row_with_no_name_goes_by_its_key(load):
    loaded = load(orders="order_id,amount\n101,30\n102,45")
    assert loaded.ask("What is the amount of order 102?") == ["45"]


def test_cell_values_act_as_classes_and_roles(load):
    loaded = load(crew=CREW)
    assert loaded.ask("How many welders are there?") == ["2"]
    assert loaded.ask("Who is the foreman of Site 4?") == ["Katherine Moe"]


def test_rows_that_repeat_one_thing_are_records_of_it(load):
    loaded = load(visits=VISITS)
    assert (loaded.tables["patient"].rows, loaded.tables["patient"].implied) == (3, True)
    assert loaded.ask("How many patients are there?") == ["3"]
    assert loaded.ask("How many visits are there?") == ["6"]
    assert loaded.ask("How many visits did Ann Lee have?") == ["3"]
    assert loaded.ask("When was Ann Lee born?") == ["1980-01-05"]
    assert loaded.ask("What is the total fee for Raj Rao?") == ["160"]


@pytest.mark.parametrize("keyed", [False, True])
def test_namesakes_stay_apart(load, keyed):
    rows = ["name,city,salary", "Ann Lee,Oslo,10", "Ann Lee,Leeds,20", "Raj Rao,Oslo,30", "Eva Kim,Leeds,40"]
    loaded = load(employees="\n".join(f"{at or 'id'}," * keyed + row for at, row in enumerate(rows)))
    assert loaded.ask("How many employees are there?") == ["4"]
    assert loaded.ask("What is Ann Lee's salary?") == "ambiguous_entity"
    assert loaded.ask("What is the salary of Ann Lee in Leeds?") == ["20"]


def test_columns_that_describe_another_columns_thing_belong_to_it(load):
    loaded = load(parts=PARTS)
    assert loaded.columns["Supplier city"].table == "supplier"
    assert loaded.columns["Price"].table == "parts"
    assert loaded.ask("Which city is Norcast in?") == ["Bergen"]
    assert loaded.ask("Which suppliers are in Leeds?") == ["Ferro", "Tinworks"]
    assert loaded.ask("What is the average rating of suppliers?") == ["3"]


def test_a_totals_row_is_not_a_thing(load):
    loaded = load(shops="shop,sales\nAlder,10\nBirch,25\nCedar,5\nTotal,40")
    assert loaded.tables["shops"].rows == 3
    assert loaded.ask("Which shop has the highest sales?") == ["Birch"]
    assert loaded.ask("What are the total sales?") == ["40"]


def test_a_thing_that_is_called_total_stays(load):
    loaded = load(companies="company,sales\nAlder,10\nBirch,25\nTotal,90")
    assert loaded.ask("Which company has the highest sales?") == ["Total"]


def test_files_of_one_series_are_one_table(load):
    loaded = load(sales_2023="id,amount\n1,10\n2,20", sales_2024="id,amount\n3,5\n4,7")
    assert [(table.name, table.rows) for table in loaded.tables.values()] == [("sales", 4)]
    assert loaded.ask("What is the total amount?") == ["42"]


def test_a_surname_is_no_thing_though_another_header_begins_like_it(load):
    loaded = load(clients="client_id,first_name,last_name,last_update\n1,Ann,Lee,2024-01-01\n2,Raj,Rao,2024-01-01")
    assert list(loaded.tables) == ["clients"]
    assert loaded.ask("Who is client 2?") == ["Raj Rao"]


def test_a_key_says_what_the_rows_are_called(load):
    loaded = load(earnings="subject_code,subject,subject_group,median\n11,Law,Arts,50\n12,Optics,Science,60")
    assert loaded.ask("What is the median of Optics?") == ["60"]
    assert list(loaded.tables) == ["earnings"]


def test_a_whole_number_under_the_noun_for_the_rows_is_their_key(load):
    loaded = load(schools="School,Size\n12,800\n15,300", pupils="Pupil,School,Age\n1,15,9\n2,12,8\n3,15,7")
    assert loaded.links == {"pupils.School": "schools"}


def test_events_that_pair_off_stay_two_tables(load):
    loaded = load(
        rental="rental_id,bike,last_update\n1,Gull,2024-01-01\n2,Tern,2024-01-01",
        payment="payment_id,rental_id,amount,last_update\n7,2,5,2024-01-01\n8,1,6,2024-01-01\n9,,1,2024-01-01",
    )
    assert loaded.links == {"payment.rental_id": "rental"}


def test_rows_with_a_key_of_their_own_are_not_merged_by_another_column(load):
    rows = "".join(f"{at},{at % 4}A,{at % 4},Arts\n" for at in range(1, 21))
    assert load(courses=f"course_id,course_num,level,field\n{rows}").ask("How many courses are there?") == ["20"]


def test_a_column_of_kinds_does_not_name_the_rows(load):
    rows = "".join(f"{'Opened' if at % 2 else f'Moved to bay {at % 12}'},{at}\n" for at in range(60))
    loaded = load(site_actions=f"action,cost\n{rows}Shut,1\nSold,2\nLet,3")
    assert loaded.ask("How many actions are there?") == ["63"]
