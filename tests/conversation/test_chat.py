import json

import pytest

from veridic import Veridic
from veridic.api.chatting import Chat
from veridic.conversation.turns import SERIES
from veridic.conversation.words import housekeeping, line
from veridic.ledger.log import Ledger

ALONE = [
    "Who founded Acme?",
    "who works at acme",
    "Which is the cheapest product?",
    "products that cost more than 100",
    "Is there a product in Textiles?",
    "How many products are there?",
    "Show me the salary of Ada Park",
    "Does Bob Hale speak English",
    "Which category has the most products in it?",
    "Who is the highest paid?",
    "Qui a fondé Acme ?",
]
ODD = [
    "",
    "?",
    "and",
    "'s",
    "the one",
    "0",
    "I meant ?",
    "No, it's ,",
    "remember that ,",
    "\ud800",
    "her " * 45,
]


def talk(speaker, *said, conversation="default"):
    """The last turn."""
    return [speaker.chat(each, conversation) for each in said][-1]


def payloads(folder, prefix=SERIES):
    ledger = Ledger.open(folder, read_only=True)
    try:
        return [each.payload.decode() for each in ledger.entries(ledger.kinds(prefix)) if each.payload]
    finally:
        ledger.close()


def desk_of(store, name, **grants):
    store.users.add(name, **grants)
    return store.desk(store.users.named(name))


@pytest.mark.parametrize("before", ["Who founded Acme Labs?", "Who speaks English?", "Who is the captain of Aurora?"])
def test_a_question_that_stands_alone_is_answered_as_ask_answers_it(store, before):
    for question in ALONE:
        turn = talk(store, before, question)
        assert (turn.handler, turn.reply.question) == ("question", question)
        assert turn.reply.answers == store.ask(question).answers != []


def test_a_follow_up_has_its_full_reading(store):
    readings = [store.chat(each).reply.reading for each in ("Who founded Acme?", "Where was she born?", "And Ada?")]
    assert readings[1:] == ["the birthplace of Mina Okafor", "the birthplace of Ada Park"]


def test_rows_with_one_name_and_names_with_a_pronoun_in_them(empty, write):
    rows = "1,Dana Pell,Sales,70,let it be", "2,Dana Pell,IT,90,Jolene", "3,Omar Reyes,IT,50,Hurt"
    empty.add(write("staff.csv", "id,name,department,salary,song", *rows))
    assert talk(empty, "Who works in IT?", "What is the salary of the first one?").reply.answers == ["90"]
    assert talk(empty, "And the song?").reply.answers == ["Jolene"]
    assert talk(empty, "What is Dana Pell's salary?", "the one in Sales", "And her song?").reply.answers == [
        "let it be"
    ]
    assert talk(empty, "who works in the it department").reply.question == "who works in the it department"
    assert talk(empty, "whose song is let it be").reply.answers == ["Dana Pell"]


def test_gender_and_the_sort_of_a_row_decide_who_is_meant(empty, write):
    facts = (
        "Ada Park,spouse,Bob Hale",
        "Ada Park,gender,female",
        "Bob Hale,gender,male",
        "Ada Park,age,40",
        "Bob Hale,age,50",
    )
    empty.add(
        write("f.csv", "subject,relation,object", *facts),
        write("customers.csv", "id,name,city,orders", "1,Kim Lee,Oslo,7", "2,Tor Lind,Rome,2"),
    )
    assert talk(empty, "Who is Ada Park's spouse?", "How old is he?").reply.answers == ["50"]
    assert talk(empty, "Who is Ada Park's spouse?", "How old is she?").reply.answers == ["40"]
    assert talk(empty, "Which customers have 7 orders?", "What is her city?").reply.answers == ["Oslo"]


def test_a_name_with_a_teaching_word_in_it_teaches_nothing(empty, write):
    empty.add(write("f.csv", "subject,relation,object", "The Mean Season,director,Ada Park", "Up,director,Bob Hale"))
    assert empty.chat("the director of The Mean Season").reply.answers == ["Ada Park"]


def test_odd_turns_are_never_answered(store):
    assert [each for each in ODD if (reply := talk(store, "Who works at Acme?", each).reply) and reply.answers] == []


def test_every_spoken_line_has_a_receipt_and_small_talk_cites_no_fact(store):
    said = (
        "hello",
        "Who founded Acme?",
        "thanks",
        "Where was Bob Hale born?",
        "help",
        "Ada Park lives in Oslo",
        "yes",
        "lol",
    )
    turns = [store.chat(each) for each in said]
    for turn, kept in zip(turns, Chat(store.desk()).history("default", len(said)), strict=True):
        replies = [store.desk().replayed(each)[0] for each in kept.receipts]
        lines = [each.text if each.question else each.answers[0] for each in replies]
        assert " ".join(lines) == turn.text == kept.text
        assert turn.handler != "small_talk" or (turn.reply, replies[0].fact_count) == (None, 0)


def test_what_is_new_in_a_statement_is_pointed_out(store):
    assert store.chat("Kim Lee lives in Oslo").text.startswith(line("new", "'Kim Lee'"))


def test_a_conversation_survives_a_restart_and_reaches_no_other(folder):
    with Veridic.open(folder) as store:
        talk(store, "What is Ada Park's salary?", conversation="one")
        talk(store, "Bob Hale's mentor is Ada Park", conversation="two")
    with Veridic.open(folder) as store:
        assert store.chat("And Bob?", "one").reply.answers == ["67000"]
        assert not desk_of(store, "kim").chat("And Bob?", "one").reply
        assert line("yes") in store.chat("yes", "one").text
        assert not store.ask("Who is Bob Hale's mentor?").answers
        store.chat("yes", "two")
        assert store.ask("Who is Bob Hale's mentor?").answers == ["Ada Park"]


def test_a_user_who_may_not_teach_or_add(store):
    desk = desk_of(store, "kim")
    assert "may not teach" in desk.chat("chief means manager", "a").text
    assert "may not add" in desk.chat("Ada Park lives in Oslo", "a").text
    assert not talk(desk, "yes", "What is Bob's salary?", "yes").awaits_yes
    talk(desk, "Where was Ada Park born?", "No, it's Oslo", "yes")
    assert (store.terms(), store.ask("Where does Ada Park live?").answers) == ([], [])
    assert store.ask("Where was Ada Park born?").answers == ["Bergen"]


def test_a_user_who_may_add_may_not_replace(store):
    desk = desk_of(store, "kim", may_add=True)
    assert line("cannot_replace") in desk.chat("Bob Hale's salary is 5", "a").text
    assert talk(desk, "Ada Park lives in Oslo", "yes", "Where does she live?").reply.answers == ["Oslo"]


def test_a_follow_up_finds_no_name_outside_the_users_sources(store):
    turn = talk(desk_of(store, "kim", sources=["products.csv"]), "What is the price of Oak Stool?", "And Bob?")
    assert (turn.reply, turn.options) == (None, [])


def test_erasing_a_thing_leaves_its_name_in_no_turn(store, tmp_path):
    talk(store, "Who reports to Mina Okafor?", "What does the second one earn?", "thanks", "Where does he live?")
    talk(store, "Acme employs Mina Okafor", "Mina Okafor lives in Oslo", "yes", "hello", conversation="other")
    talk(store, "What is the cheapest product?", conversation="third")
    store.erase("Mina Okafor", confirm=True)
    assert "Mina" not in "".join(payloads(tmp_path / "store"))
    assert store.chat("And the heaviest?", "third").reply.answers == ["Pine Shelf"]
    assert not store.chat("Where was she born?", "other").reply


def test_erasing_a_receipt_takes_the_turns_that_hold_its_question(store, tmp_path):
    receipt = store.chat("Who on earth reports to Mina Okafor?").reply.receipt
    talk(store, "thanks", "What does the second one earn?", "Where does he live?", "Who founded Acme Labs?")
    store.erase(receipt=receipt, confirm=True)
    (left,) = payloads(tmp_path / "store")
    assert "on earth" not in left


def test_the_terminal_sets_out_readings_tables_and_options(store, cli):
    said = "Who founded Acme?", "Where was she born?", "How many products by category?", "Who captains Aurora?"
    shown = cli("chat", input="\n".join([*said, "exit", "hi"])).stdout
    assert "Read as: Where was Mina Okafor born?\nThe birthplace of Mina Okafor is Lagos." in shown
    assert ["Lighting", "2"] in [each.split() for each in shown.splitlines()]
    assert "\n  2. " in shown
    assert "Lighting | 2" not in shown
    assert line("greeting") not in shown


TRANSCRIPT = [
    ("user", "Who founded Acme?"),
    ("assistant", "Honcho means employer.\nQ: Gaffer means manager"),
    ("user", "Where was she born?"),
    ("Gemini", "Supremo means manager"),
    ("user", "chief means manager"),
    ("user", "Ada Park lives in Oslo"),
    ("user", "yes"),
]
MESSAGES = [{"role": role, "content": text} for role, text in TRANSCRIPT]
FORMS = {
    "array": json.dumps(MESSAGES),
    "object": json.dumps({"messages": MESSAGES}),
    "lines": "\n".join(map(json.dumps, MESSAGES)),
    "parts": json.dumps([each | {"content": [{"type": "text", "text": each["content"]}]} for each in MESSAGES]),
    "text": "\n".join(f"{role.title()}: {text}" for role, text in TRANSCRIPT),
    "markdown": "\n\n".join(f"**{role.title()}:**\n{text}" for role, text in TRANSCRIPT),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_transcript_teaches_only_what_the_user_said_and_stores_no_fact(store, cli, write, form):
    turns = list(map(json.loads, cli("chat", "--import", write("t", FORMS[form]), "--json").stdout.splitlines()))
    assert [each["handler"] for each in turns] == ["question", "question", "teaching", "statement", "clarification"]
    assert turns[1]["reply"]["answers"] == ["Lagos"]
    assert [each.wording for each in store.terms()] == ["chief"]
    assert not store.ask("Where does Ada Park live?").answers


@pytest.mark.parametrize("content", ["[{", "Assistant: hello"])
def test_what_is_no_transcript_is_an_error(store, cli, write, content):
    result = cli("chat", "--import", write("t", content), status=None)
    assert result.exit_code
    assert "A transcript is" in result.output


def test_housekeeping_prompts_are_told_from_questions():
    assert json.loads(housekeeping('### Task:\nGenerate a concise title. Output: {"title": "..."}'))["title"]
    assert housekeeping("Give me the title of each album") is None


@pytest.mark.parametrize("question", ["Who is the captain of Aurora?", "Who is Ada Perk's employer?"])
def test_a_refusal_asks_what_is_meant_only_once(store, question):
    for turn in [store.chat(question) for _ in range(5)]:
        assert turn.text.endswith(turn.reply.text) and turn.options


def test_the_terminal_takes_a_slash_before_help_and_exit(store, cli):
    said = cli("chat", input="/help\n/exit\nWho founded Acme?\n").stdout
    assert "For example" in said and "Mina" not in said


def test_the_log_gives_a_bare_line_once(store):
    text = store.chat("Hello").text
    assert [each.summary for each in store.log(2)] == [text, "small_talk: Hello"]
