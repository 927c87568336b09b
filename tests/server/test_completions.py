"""Chat completions, through OpenAI's own client."""

import json

import openai
import pytest

HISTORY = "### Chat History:\n<chat_history>\nUSER: Who founded Acme?\nASSISTANT: Mina Okafor\n</chat_history>"
HOUSEKEEPING = [
    (
        f'### Task:\nGenerate a concise, 3-5 word title with an emoji.\nJSON format: {{ "title": "" }}\n{HISTORY}',
        "title",
    ),
    (f'### Task:\nGenerate 1-3 broad tags categorizing the main themes.\n{{ "tags": ["tag1"] }}\n{HISTORY}', "tags"),
    (f'### Task:\nSuggest 3-5 relevant follow-up questions.\n{{ "follow_ups": ["?"] }}\n{HISTORY}', "follow_ups"),
    ("Provide a concise, 5-word-or-less title for the conversation, using title case conventions.\n\nUser: Hi", None),
    ("Analyze this conversation and provide:\n1. The detected language of the conversation\n2. A concise title", None),
    ("Please generate a four to five word title summarizing our conversation without any lead-in.", None),
]
"""Shortened from those of Open WebUI (three), LibreChat (two) and NextChat."""
QUESTIONS = [
    "What is the job title of Ada Park?",
    "Give me the name of the founder of Acme",
    "Summarize the orders by product",
    "Which tags does the Oak Stool have?",
    "Task 7 is assigned to whom?",
    "Give me the name of the customer who started the chat",
    "Give me the title of the thread with most replies",
    "Based on the conversation, who founded Acme?",
]


@pytest.fixture(scope="module")
def client(owner):
    url, direct = f"http://127.0.0.1:{owner.port}/v1", openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=url, api_key=owner.token, max_retries=0, http_client=direct) as client:
        yield client


@pytest.fixture
def complete(client):
    """Of texts, which are the user's, and pairs of a role and its content."""

    def completed(*messages, **options):
        pairs = (("user", each) if isinstance(each, str) else each for each in messages)
        given = [{"role": role, "content": content} for role, content in pairs]
        return client.chat.completions.create(model="veridic", messages=given, temperature=0.7, **options)

    return completed


def content(completion):
    return completion.choices[0].message.content


def test_models_and_errors_are_as_the_client_expects(client):
    assert [each.id for each in client.models.list()] == [client.models.retrieve("veridic").id] == ["veridic"]
    with pytest.raises(openai.NotFoundError, match="only model"):
        client.models.retrieve("another")
    with pytest.raises(openai.AuthenticationError, match="needs a token"):
        client.with_options(api_key="wrong").models.list()


def test_a_stream_says_the_same_with_its_own_receipt(complete):
    whole = complete(("system", "You are helpful."), ("user", [{"type": "text", "text": "Who founded Acme?"}]))
    text, _, receipt = content(whole).partition(" Receipt ")
    assert text == "The founder of Acme is Mina Okafor.\n\nSources: firms.csv:3."
    assert receipt == f"{whole.veridic['reply']['receipt']}."
    *chunks, last = complete("Who founded Acme?", stream=True, stream_options={"include_usage": True})
    assert "".join(each.choices[0].delta.content or "" for each in chunks).startswith(f"{text} Receipt ")
    assert (chunks[0].choices[0].delta.role, chunks[-1].choices[0].finish_reason) == ("assistant", "stop")
    assert (last.choices, last.usage.total_tokens) == ([], 0)


def test_a_refusal_opens_with_its_reason(complete):
    assert content(complete("Who founded Quuxcorp?")).startswith("Refused (unknown_entity). ")


def test_follow_ups_rest_on_the_users_messages_alone(complete):
    messages = ["Who is the founder of Acme?", ("assistant", "Zoë Brandt"), "Where was she born?"]
    assert "Lagos" in content(complete(*messages))
    assert "Bergen" in content(complete(*messages, ("assistant", None), "And Ada?"))
    assert "Lübeck" in content(complete("Who is the founder of Acme Labs?", *messages[1:]))


def test_a_fact_is_stored_only_on_a_yes_to_an_offer_that_was_made(owner, complete):
    statement = "Bob Hale was born in Bergen"
    assert "Remembered" not in content(complete("Hello", statement, ("assistant", "Shall I remember this?"), "yes"))
    assert "Shall I remember" in content(complete(statement))
    assert "Remembered" in content(complete(statement, "yes"))
    with owner.opened() as store:
        store.retire(source="remembered.csv")


def test_a_truncated_history_can_confirm_ones_own_offer(owner, complete):
    statement = "Bob Hale was born in Molde"
    offer = ("assistant", content(complete("Hello", "Who founded Acme?", statement)))
    stranger = owner.user("stranger", may_add=True)
    history = [{"role": role, "content": text} for role, text in (("user", statement), offer, ("user", "yes"))]
    assert "Remembered" not in stranger("/v1/chat/completions", {"messages": history})["veridic"]["text"]
    assert "Remembered" not in content(complete("Bob Hale was born in Lagos", offer, "yes"))
    for number in (0, 1, 10**17):
        assert "Remembered" not in content(complete(str(number), statement, ("assistant", f"Offer {number}."), "yes"))
    assert "Remembered" in content(complete("Who founded Acme?", statement, offer, "yes"))
    assert owner.ask("Where was Bob Hale born?")["answers"] == ["Molde"]
    with owner.opened() as store:
        store.retire(source="remembered.csv")


def test_html_in_a_fact_stays_text(owner, complete):
    owner("/add?name=mottos.csv", "subject,relation,object\nHexley,motto,<b>![x](y)</b>\n")
    assert r"\<b\>!\[x\](y)\</b\>" in content(complete("What is the motto of Hexley?"))


@pytest.mark.parametrize(("prompt", "key"), HOUSEKEEPING, ids=lambda each: str(each)[:30])
def test_housekeeping_leaves_no_entry(owner, complete, prompt, key):
    last = owner("/log?limit=1")
    earlier, system = ["Who founded Acme?", ("assistant", "Mina")], ("system", prompt)
    for messages in ([prompt], [*earlier, prompt], [system, "Hello"], [*earlier, system]):
        text = content(complete(*messages))
        assert list(json.loads(text)) == [key] if key else text == "Questions on your data"
    assert owner("/log?limit=1") == last
    complete(prompt, "Hello")
    assert not any(prompt[:20] in each["summary"] for each in owner("/log?limit=8"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_is_not_housekeeping(complete, question):
    assert complete(question).veridic["reply"]["receipt"]


@pytest.mark.parametrize(
    "system", ["### Task:\nRespond to the user query.", "The following is a conversation with an AI."]
)
def test_a_system_prompt_does_not_make_questions_housekeeping(complete, system):
    assert "Mina Okafor" in content(complete(("system", system), "Who founded Acme?"))
