"""Reading suites, and measuring on them."""

import pytest

from veridic import BadInput
from veridic.governance.scoring import interval
from veridic.learning.examples import Example
from veridic.learning.gold import is_right
from veridic.learning.suites import read_suite

READ = [Example("Who is paid, and what?", ("Zoë", "1.50")), Example("Who else?", None)]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        (
            "a.jsonl",
            '{"question": "Who is paid, and what?", "answers": ["Zoë", 1.50]}\n\n'
            '{"question": "Who else?", "answers": null, "x": 1}',
            "utf-8",
        ),
        (
            "a.csv",
            'Question,Answer\r\n"Who is paid, and what?", Zoë\r\nWho else?,\r\n"Who is paid, and what?",1.50\r\n,\r\n',
            "utf-8-sig",
        ),
        (
            "a.csv",
            'Our suite\n\nanswers,note,question\nZoë,,"Who is paid, and what?"\n'
            '1.50,,"Who is paid, and what?"\n,x,Who else?',
            "utf-8",
        ),
        ("a.csv", "sep=;\nWho is paid, and what?;Zoë;\nWho is paid, and what?;1.50;\nWho else?;;", "cp1252"),
        (
            "a.tsv",
            "question\tanswer\nWho is paid, and what?\tZoë\nWho is paid, and what?\t1.50\nWho else?\t\n",
            "utf-16",
        ),
    ],
)
def test_a_suite_reads_the_same_however_it_was_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_suite(tmp_path / name) == READ


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("a.jsonl", "Who?", "a.jsonl:2: this line is not valid JSON"),
        ("a.jsonl", "[" * 100_000, "a.jsonl:2: this line is not valid JSON"),
        ("a.jsonl", '{"question": "Who?"}', 'a.jsonl:2: this line needs a "question" and its "answers"'),
        ("a.jsonl", '{"question": "Who?", "answers": [["a"]]}', "a.jsonl:2: Expected `str`"),
        ("a.jsonl", '{"question": "\\ud800", "answers": null}', "a.jsonl:2"),
        ("a.jsonl", '{"question": " ", "answers": null}', "a.jsonl:2: a question has from 1 to 2,000"),
        ("a.csv", "Who, then?,Ada", "a.csv:2: this row has 3 cells"),
        ("a.csv", "", "a.csv has no questions"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named(write, name, line, cause):
    with pytest.raises(BadInput, match=cause):
        read_suite(write(name, "question,answer" * name.endswith("csv"), line))


@pytest.mark.parametrize(
    ("answers", "gold", "right"),
    [
        (["Oslo", "Bergen"], ("bergen", " oslo"), True),
        (["Oslo"], ("Oslo", "Bergen"), False),
        (["Oslo", "Lagos"], ("Oslo",), False),
        (["Oslo", "Maybe"], ("Oslo",), True),
        (["a | 1234.5"], ("A | 1,234.50",), True),
        (["0.333333333333333"], ("0.3333333",), True),
        (["10000001"], ("10000000",), False),
        (["0171"], ("171",), False),
        (["1988-03-14"], ("March 14, 1988",), True),
        ([], None, True),
        (["no"], None, False),
    ],
)
def test_gold_is_compared_by_value(answers, gold, right):
    assert is_right(answers, Example("?", gold, optional=("maybe",))) is right


def test_the_interval_is_wilsons():
    assert (interval(81, 263), interval(0, 20)) == ((0.2553, 0.3662), (0, 0.1611))


def test_each_capability_is_counted(improved, fleet, lines, people):
    wrongly = fleet.examples("Who built {}?", 0, "builders", slice(0, 2))
    absent = {"question": "Who built Nowhere?", "answers": None, "kind": "builders", "reasons": ["unknown_entity"]}
    elsewhere = {"question": "Which city is Acme in?", "answers": ["Oslo"], "from": people.name}
    suite = lines("suite.jsonl", [*fleet.zorbed[:5], *wrongly, absent, elsewhere])
    receipts = len(improved.log(None))
    reports = improved.evaluate(suite), improved.evaluate(suite, brain="built-in")
    counts = [[(c.kind, c.right.count, c.wrong.count, c.refused.count) for c in each.capabilities] for each in reports]
    assert counts == [[("builders", 1, 2, 0), ("general", 6, 0, 0)], [("builders", 1, 2, 0), ("general", 1, 0, 5)]]
    report = reports[0]
    assert (report.score, report.precision.count, report.precision.of, report.fitting_reasons.count) == (-13, 6, 8, 1)
    assert (report.stability.count, report.stability.of, len(report.misses)) == (24, 24, 2)
    assert len(improved.log(None)) == receipts
