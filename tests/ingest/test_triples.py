from decimal import Decimal

import pytest

from veridic.errors import BadInput
from veridic.schema.sources import sources

HEAD = "subject\trelation\tobject\n"


def test_rows_are_lines_and_names_are_tidied(facts):
    text = ' Object ,SUBJECT,predicate\n\n"two\nlines",Ada,says\n Zoe\u0308 , ada ,knows\r\nZoë,Bob,knows'
    assert facts("f.csv", text) == [
        (3, "Ada", "says", "thing", "two\nlines"),
        (5, "ada", "knows", "thing", "Zoë"),
        (6, "Bob", "knows", "thing", "Zoë"),
    ]


@pytest.mark.parametrize(
    ("relation", "objects", "kind", "values"),
    [
        ("r", ["1.250", "NA", "-3.125", ""], "number", [Decimal("1.25"), Decimal("-3.125")]),
        ("r", ["1960", "2001"], "number", [1960, 2001]),
        ("r", ["1960", "2001-05-04", "NULL"], "date", [("date", "1960"), ("date", "2001-05-04")]),
        ("r", ["１９６０", "#VALUE!"], "number", [1960]),
        ("r", ["0171", "12"], "thing", ["0171", "12"]),
        ("r", ["NA", "Oslo"], "thing", ["NA", "Oslo"]),
        ("r", ["true", "False"], "boolean", [True, False]),
        ("alias", ["12", "13"], "text", ["12", "13"]),
    ],
)
def test_each_relation_has_its_own_kind(facts, relation, objects, kind, values):
    found = facts("f.tsv", HEAD + "z\tother\t12\n" + "".join(f"s\t{relation}\t{text}\n" for text in objects))
    assert [fact[3:] for fact in found] == [("number", 12), *((kind, value) for value in values)]


def test_numbers_that_are_mostly_subjects_are_ids(facts):
    found = facts("f.tsv", HEAD + "1\tboss\t2\n2\tboss\t1\n1\tage\t2\n2\tage\t40\n")
    assert [fact[4] for fact in found] == ["2", "1", 2, 40]


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (['"Weird Al" Smith', '12"'], ['"Weird Al" Smith', '12"']),
        (['"open', 'shut"'], ['"open', 'shut"']),
        (['"Heroes"', "x"], ['"Heroes"', "x"]),
        (['"say ""hi"""', '"two\nlines"'], ['say "hi"', "two\nlines"]),
    ],
)
def test_quote_marks_in_tsv(facts, cells, names):
    assert [fact[4] for fact in facts("f.tsv", HEAD + "".join(f"s\tr\t{cell}\n" for cell in cells))] == names


@pytest.mark.parametrize(
    ("line", "cause"),
    [(",r,o", "subject is blank"), ("s, ,o", "relation is blank"), ("s,r", "has 2 cells"), ('s,r,"o', "none closes")],
)
def test_a_bad_row_is_refused_or_skipped(facts, line, cause):
    text = f'subject,relation,object\na,b,c\n{line}\nd,e,"f"\n'
    with pytest.raises(BadInput, match=rf"^f\.csv:3: .*{cause}.* Nothing was added\.$"):
        facts("f.csv", text)
    assert [fact[0] for fact in facts("f.csv", text, skip_bad_rows=True)] == [2, 4]


def test_a_blank_object_is_noted(write):
    draft = sources([write("f.tsv", HEAD + "a\tb\t\n")])[0][0].read()
    assert (draft.columns, draft.notes) == (
        [],
        ("f.tsv:2: the object is blank or unknown, so this row gives no fact.",),
    )


def test_a_header_alone_says_nothing(facts):
    assert facts("f.tsv", HEAD) == []


def test_another_column_beside_triples_is_left_out_with_a_note(table):
    found = table("subject,source,relation,object\nAda,wiki,boss,Cy\n")
    assert found.holds_triples
    assert '"source" was left out' in found.notes[0]
