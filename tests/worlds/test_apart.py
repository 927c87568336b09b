"""Nothing of one world shows in another, or changes it."""

import pytest

import veridic
from veridic import Veridic
from veridic.errors import BadInput, Forbidden, NotFound

KIM, ADA = "What is the salary of Kim Berg?", "What is the salary of Ada Park?"


def bytes_in(folder):
    return b"".join(each.read_bytes() for each in folder.rglob("*") if each.is_file())


def test_links_and_names_stay_within(clients, within):
    borealis = within("borealis")
    assert borealis.ask("Which team is Kim Berg in?").answers == ["Legal"]
    assert "Tor Lind" not in str(borealis.ask("What is the salary of Tor Lindt?").fields()).replace("Tor Lindt", "")
    assert [each.name for each in borealis.schema().sources] == ["borealis/staff.csv", "borealis/teams.csv"]


def test_taught_words_stay_within(clients, within):
    acme, borealis = within("acme"), within("borealis")
    (term,) = acme.teach("dosh means salary").terms
    assert clients.ask("What is the dosh of Kim Berg?").answers == ["91357"]
    assert borealis.ask("What is the dosh of Kim Berg?").reason
    assert borealis.terms(retired=True) == []
    with pytest.raises(BadInput, match="No live entry"):
        borealis.retire_terms(term.number)


def test_retiring_stays_within_and_the_past_is_kept(twins, within):
    main, whatif = within("main"), within("whatif")
    before = whatif.retire("Bob Hale", "salary").snapshot
    whatif.retire("Ada Park", "salary")
    assert [each.ask(ADA).answers for each in (main, whatif)] == [["82000"], []]
    whatif.retire(source="people.csv")
    assert (twins.ask(ADA).answers, whatif.ask(ADA, as_of=before).answers) == (["82000"], ["82000"])


def test_certificates_compaction_and_backups_keep_worlds(clients, within, tmp_path):
    reply = within("borealis").ask(KIM)
    clients.compact()
    clients.backup(tmp_path / "copy.zip")
    veridic.restore(tmp_path / "copy.zip", tmp_path / "copy")
    with Veridic.open(tmp_path / "copy", world="acme") as copy:
        assert (copy.ask(KIM).answers, copy.check().problems) == (["91357"], [])
        assert copy.verify(clients.certificate(reply)).checked == "complete"


def test_a_name_that_two_worlds_have_is_not_erased_on_a_guess(clients):
    with pytest.raises(BadInput, match="acme and borealis"):
        clients.erase("Kim Berg", confirm=True)


@pytest.mark.parametrize(
    ("store", "own", "other", "name"),
    [("clients", "acme", "borealis", "Kim Berg"), ("twins", "whatif", "main", "Ada Park")],
)
def test_erasing_in_one_world_leaves_the_other(request, within, tmp_path, store, own, other, name):
    store, own, other = request.getfixturevalue(store), within(own), within(other)
    question = f"What is the salary of {name}?"
    for each in (own, other):
        each.teach(f"{name} is also called Chief")
        each.review.add([{"question": question, "answers": ["1"]}])
        each.chat(question, each._store.world)
    gone, kept = own.ask(question), other.ask(question)
    erased = own.erase(name, confirm=True)
    assert (erased.elsewhere, erased.remaining) == ([kept.world or "main"], [])
    assert gone.receipt in erased.replies
    assert (own.ask(question).reason, own.terms(), own.review.queue()) == ("unknown_entity", [], [])
    assert other.ask("What is the salary of Chief?").answers == kept.answers
    assert other.chat("Are you sure?", other._store.world).reply.answers == kept.answers
    assert (len(other.review.queue()), store.verify(store.certificate(kept)).ok) == (1, True)
    store.erase(name, confirm=True)
    assert store.check().problems == []
    assert name.encode() not in bytes_in(tmp_path / "store")


def test_erasing_keeps_what_another_world_has_retired_retired(twins, within):
    within("whatif").retire("Ada Park", "salary")
    within("main").erase("Ada Park", confirm=True)
    assert within("whatif").ask(ADA).reason == "no_such_fact"


def test_erasing_a_source_leaves_its_namesake(clients, within):
    kept = within("borealis").ask("How many staff are there?")
    assert within("acme").erase(source="staff.csv", confirm=True).facts.keys() == {"acme/staff.csv"}
    assert clients.verify(clients.certificate(kept)).ok
    with pytest.raises(BadInput, match="No source is called"):
        within("acme").erase(source="borealis/teams.csv", confirm=True)


def test_feedback_and_refusals_stay_within(clients, within):
    acme, borealis = within("acme"), within("borealis")
    acme.review.add([{"question": KIM, "answers": ["91357"], "id": "one"}])
    acme.ask("Who quaffled Tor Lind?")
    assert (borealis.review.queue(), borealis.review.refusals()) == ([], [])
    with pytest.raises(BadInput):
        borealis.review.approve("one")
    acme.review.approve("one")
    assert KIM not in [each.question for each in borealis.harvest() if each.source == "feedback"]
    assert [each.wording for each in acme.review.refusals()] == ["quaffled"]


def test_each_world_has_its_own_brain(empty, within, checkout):
    examples = checkout / "examples" / "examples.csv"
    for world in ("main", "whatif"):
        empty.add(checkout / "examples" / "data", world=world)
    main, whatif = within("main"), within("whatif")
    first = whatif.improve(examples)
    assert first.decision == "promote"
    assert [each.ask(ADA).brain for each in (main, whatif)] == ["built-in", first.brain]
    assert [each.id for each in main.brains.list()] == ["built-in"]
    second = main.improve(examples)
    whatif.brains.rollback()
    assert [each.ask(ADA).brain for each in (main, whatif)] == [second.brain, "built-in"]
    assert (whatif.brains.show(first.brain).live, empty.check().problems) == (False, [])


def test_a_user_of_one_world_sees_no_other(clients, within):
    within("borealis").teach("dosh means salary")
    clients.users.add("ana", sources=["acme/staff.csv"], may_add=True, may_teach=True)
    desk = clients.desk(clients.users.named("ana"))
    assert (desk.worlds(), desk.ask_many([KIM])[0].answers) == (["acme"], ["91357"])
    assert [each.name for each in desk.schema().sources] == ["acme/staff.csv"]
    assert desk.remember(("Tor Lind", "hobby", "chess")).world == "acme"
    assert desk.teach("wedge means salary").receipt
    assert "borealis" not in desk.chat("What is the salary of Omar Reyes?", "one").text
    for name in ("borealis", "unheard-of", "main"):
        with pytest.raises(BadInput, match=rf"^No world is called '{name}'. The worlds are: acme.$"):
            desk.within(name).ask_many([KIM])
        with pytest.raises(BadInput):
            desk.within(name).remember(("Tor Lind", "hobby", "golf"))


def test_a_grant_of_relations_hides_a_world_without_them(clients, write):
    clients.add(write("ships.csv", "ship,tonnage", "Fram,402", "Vega,357"), world="fleet")
    clients.users.add("bo", relations=["tonnage"])
    assert clients.desk(clients.users.named("bo")).worlds() == ["fleet"]


def test_receipts_are_replayed_in_their_worlds(clients, within):
    desk, answered, refused = clients.desk(), within("borealis").ask(KIM), clients.ask(KIM)
    reply, details = desk.replayed(answered.receipt)
    assert (reply.world, reply.answers, len(details.table.rows)) == ("borealis", ["44123"], 1)
    assert desk.replayed(refused.receipt)[0].suggestions == refused.suggestions
    assert clients.verify(clients.certificate(refused)).ok
    with pytest.raises(NotFound):
        within("acme").desk().replayed(answered.receipt)
    with pytest.raises(Forbidden):
        within("acme").desk().within("borealis")
