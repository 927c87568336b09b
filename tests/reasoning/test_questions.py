"""Asks the questions in questions/. Each file is asked of the folder in data/ that has its name.

question => a; b           all of the answers, in any order
question => > a; b         in this order
question => ! reason ...   a refusal, for one of these reasons
"""

from pathlib import Path

import pytest


def cases():
    for path in sorted((Path(__file__).parent / "questions").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                question, expected = line.split(" => ")
                yield pytest.param(path.stem, question, expected, id=f"{path.stem}: {question}")


@pytest.mark.parametrize(("name", "question", "expected"), list(cases()))
def test_a_question_gets_the_reply_that_is_written_beside_it(holding, name, question, expected):
    store = holding(name)
    reply = store.ask(question)
    if expected.startswith("! "):
        assert reply.reason in expected.split()[1:], reply.text
        assert not reply.answers
        return
    order = list if expected.startswith("> ") else sorted
    assert order(reply.answers) == order(expected.removeprefix("> ").split("; ")), reply.text
    assert store.run(reply.program).answers == reply.answers
