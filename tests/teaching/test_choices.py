"""From a refusal to an answer by one choice, and what is remembered of it."""

import pytest

from veridic import BadInput


def choose(store, question, program):
    reply = store.ask(question)
    assert reply.status == "refused"
    assert len(reply.suggestions) <= 3
    return store.choose(reply, 1 + next(at for at, each in enumerate(reply.suggestions) if program in each.program))


def test_a_chosen_reply_keeps_its_question_and_teaches_nothing_by_itself(store):
    reply = choose(store, "Who kickstarted Acme?", "founded_by")
    assert (reply.question, reply.answers, reply.basis) == ("Who kickstarted Acme?", ["Mina Okafor"], "chosen")
    assert store.verify(store.certificate(reply)).question == reply.question
    assert store.terms() == []


@pytest.mark.parametrize(
    ("question", "program", "another", "answers"),
    [
        ("Who kickstarted Acme?", "founded_by", "Which company did Zoë Brandt kickstart?", ["Acme Labs"]),
        ("What is the pricetag of Oak Stool?", "price_eur", "What is the highest pricetag?", ["210"]),
        ("How many doodads cost more than 100?", 'all("products")', "Which doodad is the heaviest?", ["Pine Shelf"]),
        ("Who is Ada Perk's employer?", "Ada Park", "Where was Ada Perk born?", ["Bergen"]),
    ],
)
def test_a_remembered_choice_teaches_the_wording(store, ask, question, program, another, answers):
    reply = choose(store, question, program)
    assert [term.turn for term in store.confirm(reply.receipt).terms] == [reply.receipt] * 2
    assert ask(question) == sorted(reply.answers)
    assert ask(another) == answers


def test_nothing_is_remembered_without_approval(store):
    shown = []
    assert store.confirm(choose(store, "Who kickstarted Acme?", "founded_by"), shown.extend).receipt is None
    assert shown[0] == "'kickstarted' means founded by"


def test_an_episode_settles_the_same_question_about_another_name(store, ask, sales):
    store.confirm(choose(store, "What is the revenue of Fig?", "net_revenue"))
    reply = store.ask("What is the revenue of Yam?")
    assert (reply.answers, reply.basis, [each.number for each in reply.taught]) == (["15"], "chosen", [1])
    assert ask("What is the gross revenue of Yam?") == ["20"]
    assert ask("What is the former revenue of Yam?") == "unexplained_words"


def test_a_neighbouring_relation_is_remembered_only_for_that_question_and_only_until_the_fact_comes(
    store, ask, tmp_path
):
    store.confirm(choose(store, "Where was Bob Hale born?", "lives_in"))
    assert store.ask("where was bob hale born").program == 'thing("Bob Hale").lives_in'
    (tmp_path / "more.tsv").write_text("subject\trelation\tobject\nBob Hale\tborn_in\tCork\nIda Wold\tlives_in\tOslo\n")
    store.add(tmp_path / "more.tsv")
    assert ask("Where was Bob Hale born?") == ["Cork"]
    assert ask("Where was Ida Wold born?") == "no_such_fact"


def test_consolidation_shelves_the_least_useful_and_deletes_none(store, ask, sales):
    store.confirm(choose(store, "What is the revenue of Fig?", "net_revenue"))
    store.confirm(store.ask("Who founded Acme?"))
    store.confirm(store.ask("Who founded Acme Labs?"))
    assert ask("What is the revenue of Oat?") == ["4"]
    assert [term.number for term in store.consolidate().terms] == [2]
    assert [term.number for term in store.consolidate(keep=1).terms] == [3]
    assert [term.status for term in store.terms()] == ["holds", "shelved", "shelved"]
    assert ask("What is the revenue of Yam?") == ["15"]


def test_only_an_answer_to_a_question_is_confirmed(store):
    for reply in (store.ask("Who is Ada Park's wizard?"), store.run('thing("Acme").city')):
        with pytest.raises(BadInput, match="Only an answer"):
            store.confirm(reply)
    with pytest.raises(BadInput, match="no suggestion 9"):
        store.choose(store.ask("Who kickstarted Acme?"), 9)


def test_a_skipped_hop_is_suggested_and_not_assumed(store):
    assert choose(store, "Who is the founder of Ada Park?", "employer.founded_by").answers == ["Mina Okafor"]


def test_a_denial_overrules_an_episode(store):
    store.confirm(store.ask("Who is Ada Park's boss?"))
    assert [each.after for each in store.teach("boss does not mean manager").changed] == [[]]
    assert "Entry 2 says" in store.ask("Who is Ada Park's boss?").text
    assert store.teach("boss means manager").terms[0].overruled_by == [2]


def test_an_episode_goes_with_the_wording_that_it_rests_on(store, ask):
    store.confirm(choose(store, "Who kickstarted Acme?", "founded_by"))
    store.retire_terms(1)
    assert ask("Who kickstarted Acme?") == "unexplained_words"
    assert store.terms()[0].status == "stale"


def test_a_suggestion_owns_up_to_a_word_that_could_select_and_does_not_teach_it(store, ask):
    reply = store.ask("How many refurbished products are there?")
    assert all("'refurbished'" in each.reading for each in reply.suggestions)
    store.confirm(store.choose(reply, 1))
    assert isinstance(ask("How many refurbished orders are there?"), str)


def test_a_guessed_hop_teaches_its_wording(store, ask):
    store.confirm(choose(store, "Who bankrolled Acme Labs?", "founded_by"))
    assert ask("Who bankrolled Acme?") == ["Mina Okafor"]
