import pytest

from veridic.errors import BadInput

KIM = "What is the salary of Kim Berg?"


@pytest.mark.parametrize(
    ("question", "world", "answers"),
    [
        ("What is the salary of Tor Lind?", "acme", ["67000"]),
        ("Which floor is the team of Omar Reyes on?", "borealis", ["7"]),
        ("How many staff in the Legal team have a salary over 40000?", "borealis", ["1"]),
        ("Quel est le salaire de Tor Lind ?", "acme", ["67000"]),
    ],
)
def test_a_question_goes_to_the_world_that_has_its_names(clients, question, world, answers):
    reply = clients.ask(question)
    assert (reply.world, reply.answers) == (world, answers)


@pytest.mark.parametrize(("question", "second"), [(KIM, "44123"), ("How many staff are there?", "4")])
def test_a_question_that_fits_two_worlds_offers_each(clients, question, second):
    reply = clients.ask(question)
    assert (reply.reason, reply.world) == ("ambiguous_reading", None)
    assert [each.world for each in reply.suggestions] == ["acme", "borealis"]
    assert clients.choose(reply, 2).answers == [second]


def test_a_fact_that_one_twin_lacks_does_not_send_the_question_to_the_other(twins):
    twins.retire("Ada Park", "salary", world="whatif")
    assert twins.ask("What is the salary of Ada Park?").reason == "ambiguous_reading"


def test_a_question_that_no_world_covers_is_refused(clients):
    reply = clients.ask("Which volcano erupted?")
    assert (reply.world, reply.text) == (None, "No world covers that question. Pick one with --world: acme, borealis.")


def test_a_program_goes_where_it_runs(clients):
    assert clients.run('thing("Tor Lind").salary').world == "acme"
    assert clients.choose(clients.run('all("staff").count()'), 1).answers == ["3"]
    assert clients.run("thing(").reason == "invalid_program"


def test_the_command_line_picks_and_chooses(clients, cli, cli_json):
    assert cli_json("ask", KIM, "--world", "acme")["answers"] == ["91357"]
    assert "44123" in cli("ask", KIM, "--choose", 2).stdout.replace(",", "")
    assert "No world is called 'acne'" in cli("ask", KIM, "--world", "acne", status=2).stderr
    assert "Pick one with --world" in cli("teach", "pay means salary", status=2).stderr
    assert [each["name"] for each in cli_json("world", "list")] == ["acme", "borealis"]


def test_a_store_with_one_world_names_none(kept):
    assert "world" not in kept.ask("Who works at Acme?").fields()
    turn = kept.chat("Ada Park's city is Oslo")
    assert "world" not in turn.text
    assert b"world" not in kept._ledger.entry(turn.receipt).payload


def test_adding_does_not_import_the_reader(people, start):
    script = "import sys, pathlib, veridic.api.veridic as api; api.add_to(pathlib.Path('store'), 'people.csv'); "
    child = start("-c", script + "sys.exit('veridic.reasoning.reader' in sys.modules)")
    assert (child.communicate()[1], child.returncode) == (b"", 0)


def test_auto_puts_a_file_where_it_fits(clients, write):
    desks = write("desks.csv", "person,desk", "Ines Duarte,D4", "Tor Lind,D7")
    ships = write("ships.csv", "ship,tonnage,flag", "Fram,402,Norway", "Vega,357,Sweden")
    assert [clients.add(each, world="auto").world for each in (desks, ships, ships)] == ["acme", "ships", "ships"]


def test_auto_follows_keys_either_way_but_not_those_that_a_folder_has_itself(empty, write):
    orders = write("orders.csv", "order_id,product_id,quantity", "1,1,5", "2,2,7", "3,1,2")
    products = write("products.csv", "product_id,name,price", "1,Lamp,89", "2,Stool,40")
    reviews = write("reviews.csv", "review_id,product_id,stars", "1,1,4", "2,1,5")
    write("bakery/product.csv", "product_id,title,grams,flour", "1,Bun,80,wheat", "2,Loaf,700,rye")
    bakery = write("bakery/batches.csv", "batch_id,product_id,oven,minutes", "1,1,North,12", "2,1,South,14").parent
    worlds = [empty.add(each, world="auto").world for each in (orders, products, reviews, bakery)]
    assert worlds == ["orders", "orders", "orders", "bakery"]


def test_auto_does_not_guess(clients, write):
    third = write("c/staff.csv", "id,name,salary,team_id", "1,Uma Rao,51000,10", "2,Lev Orlov,52000,20")
    bonuses = write("bonuses.csv", "staff_id,bonus", "1,500", "2,700")
    for each in (third, bonuses):
        with pytest.raises(BadInput, match="--world"):
            clients.add(each, world="auto")


@pytest.mark.parametrize(
    ("fact", "rule"),
    [
        (("Tor Lind", "salary", "67000"), None),
        (("Design", "salary", "5"), "domain"),
        (("Tor Lind", "salary", "plenty"), "range"),
        (("Tor Lind", "salary", "1"), "cardinality"),
    ],
)
def test_a_world_says_what_is_possible(clients, within, fact, rule):
    assert within("acme").worlds.possible(*fact).rule == rule
