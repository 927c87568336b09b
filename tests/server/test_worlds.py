import asyncio

import pytest

from veridic.server.tools import tools

ADA = "What is the salary of Ada Park?"


@pytest.fixture
def twins(kept, write, folder):
    kept.add(write("raise.csv", "subject,relation,object", "Ada Park,salary,99000", "Uma Rao,salary,1"), world="whatif")
    return folder


def test_requests_take_a_world(serving, twins):
    with serving(twins) as owner:
        assert owner("/worlds") == ["main", "whatif"]
        assert [owner.ask(ADA, world=each, table=True)["answers"] for each in ("main", "whatif")] == [
            ["82000"],
            ["99000"],
        ]
        offered = owner.ask(ADA)["suggestions"][1]
        assert owner("/run", {key: offered[key] for key in ("program", "world")})["answers"] == ["99000"]
        owner("/chat", {"text": "What is the salary of Uma Rao?", "conversation": "one", "world": "whatif"})
        assert owner.say("And Ada Park?", "one")["reply"]["answers"] == ["99000"]
        assert owner("/add?name=pets.csv&world=whatif", b"pet,breed\nRex,pug\n")["world"] == "whatif"
        assert [each["name"] for each in owner("/schema")["sources"]] == ["people.csv"]
        assert owner("/feedback", {"question": ADA, "answers": [1], "world": "whatif"})["queued"]
        assert owner("/brains?world=whatif")["brains"][0]["live"]
        assert "No world is called" in owner("/ask", {"question": ADA, "world": "nowhere"}, status=400)
        assert "world" in owner("/openapi.json")["components"]["schemas"]["Ask"]["properties"]


def test_a_server_can_be_kept_to_one_world(serving, twins, kept):
    receipt = kept.ask("What is the salary of Bob Hale?").receipt
    with serving(twins, "--world", "whatif") as owner:
        assert (owner("/worlds"), owner.ask(ADA)["answers"]) == (["whatif"], ["99000"])
        owner("/ask", {"question": ADA, "world": "main"}, status=403)
        owner(f"/receipts/{receipt}", status=404)


def test_the_tools_take_a_world(twins, kept):
    def call(name, **given):
        return asyncio.run(tools(kept.desk).call_tool(name, given)).structured_content

    assert call("schema")["worlds"] == ["main", "whatif"]
    assert call("ask", question=ADA, world="whatif")["answers"] == ["99000"]
    assert call("run", program='thing("Ada Park").salary', world="main")["answers"] == ["82000"]
