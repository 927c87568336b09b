"""What one user does never reaches another, and a grant ends when it is withdrawn."""

import itertools

import pytest

from veridic import Veridic

SALARY = "What is Ada Park's salary?"
NUMBERS = itertools.count()


@pytest.fixture
def new(owner):
    grants = {"sources": ["people.tsv", "firms.csv"], "may_teach": True, "may_add": True}
    return lambda **own: owner.user(f"user{next(NUMBERS)}", **grants | own)


@pytest.fixture
def ana(new):
    return new()


@pytest.fixture
def bo(new):
    return new()


def test_what_is_for_administrators_or_needs_a_grant_is_403(new, ana):
    for request in (["/log"], ["/brains"], ["/metrics"], ["/brains/rollback", {}]):
        assert "administrators" in ana(*request, status=403)
    assert new(admin=True, sources=None)("/log")
    reader = new(may_teach=False, may_add=False)
    reader("/teach", {"sentence": "dosh means salary"}, status=403)
    reader("/confirm", {"receipt": reader.ask(SALARY)["receipt"]}, status=403)
    reader("/add?name=a.csv", "a,b\n1,2\n", status=403)
    assert "may not teach" in reader.say("dosh means salary", "c")["text"]
    assert "may not add" in reader.say("Ada Park lives in Oslo", "c")["text"]


def test_teaching_is_ones_own(owner, ana, bo):
    question = "What is Ada Park's quibble?"
    ana("/teach", {"sentence": "quibble means salary"})
    assert bo.ask(question)["status"] == "refused"
    assert bo("/teach", {"sentence": "quibble means employer"})["terms"][0]["clashes"] == []
    assert [each.ask(question).get("answers") for each in (ana, bo, owner)] == [["82000"], ["Acme"], None]


def test_receipts_and_events_are_ones_own(owner, ana, bo):
    with bo.sending("/events") as stream:
        hers, his = (each.ask(SALARY)["receipt"] for each in (ana, bo))
        assert [each["receipt"] for each in bo.events_until(stream, his)] == [his]
    for request in ([f"/receipts/{hers}"], [f"/certificates/{hers}"], ["/confirm", {"receipt": hers}]):
        assert bo(*request, status=404) == f"You have no receipt {hers}."
    assert ana(f"/receipts/{hers}")["answers"] == owner(f"/receipts/{hers}")["answers"] == ["82000"]


def test_conversations_are_ones_own(owner, ana, bo):
    statement = "Ada Park lives in Lagos"
    assert ana.say(statement, "same")["awaits_yes"] and ana.complete(statement)["veridic"]["awaits_yes"]
    assert bo("/conversations/same") == owner("/conversations/same") == []
    assert "Remembered" not in bo.say("yes", "same")["text"] + bo.complete(statement, "yes")["veridic"]["text"]
    assert "Remembered" in ana.complete(statement, "yes")["veridic"]["text"]
    assert [each.ask("Where does Ada Park live?").get("answers") for each in (ana, bo)] == [["Lagos"], None]


def test_an_upload_replaces_only_ones_own(owner, ana, bo):
    for user, plant in ((ana, "Fern"), (ana, "Ivy"), (bo, "Moss")):
        user("/add?name=firms.csv", f"subject,relation,object\n{plant},grown_by,Acme\n")
    found = [sorted(each("/run", {"program": 'subjects("grown_by")'})["answers"]) for each in (ana, bo, owner)]
    assert found == [["Ivy"], ["Moss"], ["Ivy", "Moss"]]
    assert ana.ask("Who founded Acme?")["answers"] == ["Mina Okafor"]
    receipt = ana.ask(SALARY)["receipt"]
    with owner.opened() as store:
        store.retire(source=f"@{ana('/me')['id']}/firms.csv")
    assert ana(f"/receipts/{receipt}")["answers"] == ["82000"]


def test_what_a_user_adds_is_hidden_from_one_with_no_limits(firm, write):
    def desk(name, **grants):
        firm.users.add(name, **grants)
        return firm.desk(firm.users.named(name))

    def growers(desk, **options):
        return sorted(desk.run('subjects("grown_by")', **options).answers)

    reader = desk("reader")
    early, adder = reader.manifest, desk("adder", may_add=True)
    assert reader.interpreter(None, early).pipeline.is_whole
    with write("sent/plants.csv", "subject,relation,object", "Fern,grown_by,Ines Duarte").open("rb") as file:
        snapshot = adder.upload("plants.csv", file).snapshot
    adder.remember(("Ivy", "grown_by", "Tor Lind"))
    source = f"{adder.prefix}plants.csv"
    assert growers(adder) == growers(firm.desk()) == ["Fern", "Ivy"]
    shared = desk("trusted", sources=[source]).run('subjects("grown_by")')
    assert shared.answers == ["Fern"] and not desk("trusted").has([shared.receipt])
    assert growers(reader) == firm.run('subjects("grown_by")', manifest=early).answers == []
    assert [each.name for each in reader.schema().sources] == ["staff.csv", "teams.csv"]
    for each in (reader, adder):
        reply = each.run('thing("Tor Lind").facts()')
        assert ("Ivy" in str(each.replayed(reply.receipt))) == ("Ivy" in str(reply.answers))
        assert each.verify(each.certificate(reply.receipt)).checked == "complete"
    firm.retire(source=source)
    assert growers(reader, as_of=snapshot) == []


RIVALS = {
    "team.csv": "id,name,floor,wing\n10,Design,2,a\n20,Research,5,b\n30,Sales,1,c\n",
    "teams.csv": "id,name,colour\n10,Reds,x\n20,Blues,y\n30,Greens,z\n",
    "teams_2.csv": "id,name,floor\n30,Sales,1\n40,Legal,3\n",
}


@pytest.fixture
def desks(firm):
    firm.users.add("reader", sources=["staff.csv", "teams.csv"])
    firm.users.add("adder", sources=["teams.csv"], may_add=True)
    return [firm.desk(firm.users.named(each)) for each in ("reader", "adder")]


@pytest.mark.parametrize("name", RIVALS)
def test_an_upload_has_no_say_in_how_other_sources_are_read(firm, desks, write, name):
    reader, adder = desks
    before = reader.schema()
    with write(f"sent/{name}", RIVALS[name]).open("rb") as file:
        adder.upload(name, file)
    adder.remember(("Ada", "likes", "tea"))
    firm.add(write("rooms.csv", "room,seats", "Attic,4"))
    firm.retire(source="rooms.csv")
    assert (reader.schema().tables, reader.schema().relations) == (before.tables, before.relations)
    assert firm.ask("What is the floor of Tor Lind's team?").answers == ["2"]


def test_an_upload_is_linked_to_the_stores_tables_and_takes_no_name_from_them(firm, desks, write):
    with write("sent/staff.csv", "desk,team_id", "Oak,10", "Elm,20", "Ash,20").open("rb") as file:
        desks[1].upload("staff.csv", file)
    assert desks[1].run('thing("Oak").team_id.floor').answers == ["2"]
    firm.add(write("staff.csv", "id,name,salary", "1,Ines Duarte,5"))
    assert firm.run('all("staff").count()').answers == ["1"]


def test_a_narrowed_user_loses_what_they_had_at_once(owner):
    wide = owner.user("narrowed")
    receipt = wide.say(SALARY, "c")["reply"]["receipt"]
    with wide.sending("/events") as stream:
        narrow = owner.user("narrowed", relations=["employer"])
        assert b"data:" not in stream.read()
    wide("/me", status=401)
    narrow(f"/receipts/{receipt}", status=404)
    assert narrow("/conversations/c") == []
    assert narrow.say("Why?", "c")["reply"] is None
    with narrow.sending("/events?after=0") as stream:
        last = narrow.ask(SALARY)
        assert last["status"] == "refused" and "82000" not in str(narrow.events_until(stream, last["receipt"]))


def test_a_newcomer_with_an_old_name_inherits_nothing(owner):
    receipt = owner.user("again").say(SALARY, "c")["reply"]["receipt"]
    with owner.opened() as store:
        store.users.remove("again")
    newcomer = owner.user("again")
    assert (newcomer.send(f"/receipts/{receipt}")[0], newcomer("/conversations/c")) == (404, [])


def test_a_grant_is_checked_and_a_token_is_not_kept(cli, folder):
    for bad in (["a/b"], ["owner"], ["ana", "--source", "peple.csv"], ["ana", "--admin", "--relation", "salary"]):
        cli("user", "add", *bad, status=2)
    token = cli("user", "add", "ana", "--relation", "salary").stdout.strip().encode()
    assert not any(token in each.read_bytes() for each in folder.rglob("*") if each.is_file())
    with Veridic.open(folder) as store:
        assert [each.relations for each in store.users.list()] == [("salary",)]
