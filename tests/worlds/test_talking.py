import pytest

from veridic.api.chatting import Chat

KIM = "What is the salary of Kim Berg?"


def said(store, *lines):
    return [store.chat(each) for each in lines][-1]


def test_follow_ups_stay_in_the_world_of_their_question(clients):
    assert said(clients, "What is the salary of Omar Reyes?", "And Kim Berg?").reply.answers == ["44123"]
    assert said(clients, "Thanks", "Which team is she in?").reply.answers == ["Legal"]
    assert "67" not in said(clients, "And Tor Lind?").text
    assert said(clients, "What is the salary of Tor Lind?", "And Kim Berg?").reply.answers == ["91357"]


def test_a_world_is_chosen_by_its_number_or_its_name(clients):
    assert said(clients, KIM, "2").reply.answers == ["44123"]
    assert said(clients, KIM, "acme", "Which team is she in?").reply.answers == ["Research"]


def test_a_follow_up_to_a_question_in_doubt_is_in_doubt_too(clients):
    assert said(clients, KIM, "Which team is she in?", "yes").reply.reason == "ambiguous_reading"


def test_a_conversation_does_not_go_on_in_another_world(clients, within):
    within("acme").chat(KIM)
    assert Chat(within("borealis").desk()).history("default", 5) == [None]
    assert within("borealis").chat("Which team is she in?").reply is None


def test_what_is_remembered_goes_to_the_world_of_its_names(clients, within):
    offer = said(clients, "What is the salary of Tor Lind?", "Remember that Omar Reyes's hobby is chess")
    assert offer.text.startswith("In the world borealis:")
    clients.chat("yes")
    assert clients.ask("What is the hobby of Omar Reyes?").answers == ["chess"]
    assert "hobby" not in [each.name for each in within("acme").schema().relations]


def test_nothing_is_stored_where_the_world_is_in_doubt(clients):
    for line in ("Remember that Kim Berg's hobby is chess", "dosh means salary"):
        assert "which world" in clients.chat(line).text
    assert said(clients, "What is the salary of Tor Lind?", "dosh means salary").text.startswith("In the world acme:")


def test_a_fact_is_replaced_in_its_own_world(twins, within):
    said(within("whatif"), "Acme's city is Bergen", "yes")
    assert [within(each).ask("What is the city of Acme?").answers for each in ("main", "whatif")] == [
        ["Oslo"],
        ["Bergen"],
    ]


@pytest.mark.parametrize("line", ["What data do you have?", "show me the schema"])
def test_a_question_about_the_data_itself_gets_help(kept, line):
    assert kept.chat(line).handler == "help"


def test_a_reply_is_not_kept_without_its_turn(kept, monkeypatch):
    size = kept._ledger.size
    monkeypatch.setattr("veridic.api.chatting.felt", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        kept.chat("Who works at Acme?")
    assert kept._ledger.size == size


@pytest.fixture
def sourced(kept, write, tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))
    text = "Mira Voss (born 4 May 1950) is a Norwegian painter. She was born in Tromsø. She married Jon Aas."
    kept.sources.add("text", str(write("pages/Mira Voss.md", "# Mira Voss", "", text).parent))
    return kept


def test_a_fetched_thing_is_followed_up_and_replayed(sourced):
    first = sourced.chat("When was Mira Voss born?").reply
    assert (first.answers, first.fetched) == (["1950-05-04"], True)
    reply = sourced.chat("Where was she born?").reply
    assert reply.answers == ["Tromsø"]
    again, details = sourced.desk().replayed(reply.receipt)
    assert (again.facts, again.fetched, bool(again.events)) == (reply.facts, True, True)
    assert details == sourced.desk().details(reply)
    assert sourced.chat("What is the salary of Ada Park?").reply.fetched is False
