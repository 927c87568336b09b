from decimal import Decimal

import pytest

from veridic.errors import BadInput

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"


@pytest.mark.parametrize(
    ("text", "datatype", "kind", "value"),
    [
        ("+007", "integer", "number", 7),
        ("1.5", "integer", "text", "1.5"),
        ("1.234", "decimal", "number", Decimal("1.234")),
        ("15E-1", "double", "number", Decimal("1.5")),
        ("INF", "double", "text", "INF"),
        ("1" * 20, "integer", "text", "1" * 20),
        ("1", "boolean", "boolean", True),
        ("1960", "gYear", "date", ("date", "1960")),
        ("1960-05", "gYearMonth", "date", ("date", "1960-05")),
        ("1960-05-04+02:00", "date", "date", ("date", "1960-05-04")),
        ("1960-02-30", "date", "text", "1960-02-30"),
        ("1960-05-04T10:00:00+02:00", "dateTime", "date", ("date", "1960-05-04T08:00:00Z")),
        (r" a \"b\"\n\u00e9", "token", "text", ' a "b"\né'),
    ],
)
def test_literals(facts, text, datatype, kind, value):
    line = f'<a:s> <a:p> "{text}"^^<http://www.w3.org/2001/XMLSchema#{datatype}> .\n'
    assert facts("f.nt", line) == [(1, "<a:s>", "<a:p>", kind, value)]


@pytest.mark.parametrize("gap", [" ", " \t"])
def test_rows_are_lines(facts, gap):
    found = facts("f.nt", f'# note\n\n<a:s>{gap}<a:p> <a:o> .\r\n<a:s> <a:p> "x y" .')
    assert [(fact[0], fact[4]) for fact in found] == [(3, "<a:o>"), (4, "x y")]


def test_turtle_rows_and_base(facts):
    found = facts("f.ttl", '@prefix : <a:> .\n<#me> :p :o ;\n\n  :q """x\ny""" .\n')
    assert [fact[:2] for fact in found] == [(2, "<file:///f.ttl#me>"), (5, "<file:///f.ttl#me>")]


def test_blank_nodes_belong_to_their_file(facts):
    text = "[] <a:p> _:b ."
    assert facts("f.ttl", text) == facts("f.ttl", text)
    assert facts("f.ttl", text)[0][4] != facts("g.ttl", text + "\n")[0][4]


def test_foreign_labels_are_aliases_where_there_is_another(facts):
    found = facts("f.ttl", f'<a:a> {LABEL} "Wien"@de,\n"Vienna"@en-GB .\n<a:b> {LABEL} "Graz"@de,\n"Gradec"@sl .')
    assert [fact[2] for fact in found] == ["alias", LABEL, LABEL, "alias"]


@pytest.mark.parametrize("line", ['"s" <a:p> <a:o> .', "<a:s> _:p <a:o> .", "<s> <a:p> <a:o> .", "<a:s> <a:p> ."])
def test_a_syntax_error_names_its_line(facts, line):
    with pytest.raises(BadInput, match=r"^f\.nt:2: this is not valid N-Triples"):
        facts("f.nt", f"<a:s> <a:p> <a:o> .\n{line}\n")
