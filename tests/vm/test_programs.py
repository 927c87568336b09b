"""Runs the programs in programs/. A blank line parts them, and the lines under each say what it must give.

= answer          in any order; a bare `=` is no answer
> answer          in this order
< s | r | o       all of the supporting facts; a bare `<` is none
! reason: words   a refusal whose text has these words
"""

from pathlib import Path

import pytest

from veridic.vm.refusals import Refused


def cases():
    for path in sorted((Path(__file__).parent / "programs").glob("*.txt")):
        line = 1
        for block in path.read_text("utf-8").strip().split("\n\n"):
            program, expected = [], {}
            for text in block.split("\n"):
                if text[0] not in "=><!":
                    program.append(text)
                else:
                    expected.setdefault(text[0], []).extend([text[2:]] if text[2:] else [])
            yield pytest.param("\n".join(program), expected, id=f"{path.name}:{line}")
            line += block.count("\n") + 2


@pytest.mark.parametrize(("program", "expected"), list(cases()))
def test_a_program_gives_what_is_written_under_it(run, program, expected):
    if "!" in expected:
        reason, words = expected["!"][0].split(": ", 1)
        with pytest.raises(Refused) as refused:
            run(program)
        assert refused.value.reason == reason
        assert words in refused.value.text
        return
    result = run(program)
    answers = [answer.rstrip() for answer in result.answers]
    assert answers == expected[">"] if ">" in expected else sorted(answers) == sorted(expected["="])
    facts = [f"{fact.subject} | {fact.relation} | {fact.object}" for fact in result.facts(1000)]
    assert result.fact_count == len(facts)
    assert sorted(facts) == sorted(expected.get("<", facts))
