import gzip
import io
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

from veridic.errors import BadInput
from veridic.ingest.tables import DeclaredLink, read_tables


def workbook(sheets, extra="", styles=""):
    """A cell is a value, or a value and the number of its style."""

    def cell(column, row, value):
        value, style = value if isinstance(value, tuple) else (value, 0)
        inner = f't="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return f'<c r="{"ABC"[column]}{row}" s="{style}" {inner}</c>'

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>')
        links = "".join(f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in sheets)
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book = f'<Relationship Id="b" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{book}</Relationships>")
        archive.writestr("xl/styles.xml", f"<styleSheet>{styles}</styleSheet>")
        for name, rows in sheets.items():
            body = "".join(
                f'<row r="{row}">{"".join(cell(column, row, value) for column, value in enumerate(values))}</row>'
                for row, values in enumerate(rows, 1)
            )
            archive.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{body}</sheetData>{extra}</worksheet>"
            )
    return file.getvalue()


def test_every_sheet_of_a_workbook(write, shown):
    rows = [[], ["Title"], ["name", "n", "m"], ["Ada", 1.234, 0.1 + 0.2], ["", 2, "3"]]
    merged = '<mergeCells><mergeCell ref="A4:A5"/></mergeCells>'
    first, second = read_tables(write("b.xlsx", workbook({"Sheet1": rows, "Blank": [], "Parts": [["a"], [1]]}, merged)))
    assert (first.name, first.sheet, first.rows.tolist(), second.name) == ("b", "Sheet1", [4, 5], "Parts")
    assert shown(first) == {"name": ["Ada", "Ada"], "n": [Decimal("1.234"), 2], "m": [Decimal("0.3"), 3]}


def test_a_cell_formatted_as_a_percentage_is_one(write, shown):
    codes = '<numFmt numFmtId="164" formatCode="0.0%;[Red]-0.0%"/><numFmt numFmtId="165" formatCode="0\\%"/>'
    formats = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 9, 164, 165))
    rows = [[("rate", 1), "change", "signed"], [(0.07, 1), (-0.01234, 2), (12, 3)], [(1, 1), (0, 2), (5, 3)]]
    content = workbook({"A": rows}, styles=f"<numFmts>{codes}</numFmts><cellXfs>{formats}</cellXfs>")
    (table,) = read_tables(write("b.xlsx", content))
    assert shown(table) == {"rate": [7, 100], "change": [Decimal("-1.234"), 0], "signed": [12, 5]}
    assert [cells.unit for cells in table.columns] == ["%", "%", ""]


def test_sheets_of_triples(facts):
    head = ["subject", "relation", "object"]
    found = facts("b.xlsx", workbook({"A": [head, ["a", "n", 1.5]], "B": [head, [], ["b", "n", 2]]}))
    assert found == [(2, "a", "n", "number", Decimal("1.5")), (3, "b", "n", "number", 2)]


def test_nested_json(write, shown):
    text = """{"data": [
        {"name": "A \\"{", "home": {"city": "Oslo"}, "tags": ["x", "y"], "parts": [
            {"n": 1.234}]},
        {"name": "B", "home": null, "tags": "z"}]}"""
    parent, tags, parts = read_tables(write("t.json", text))
    assert shown(parent) == {"id": [1, 2], "name": ['A "{', "B"], "home.city": ["Oslo", None]}
    assert (parent.key, parent.rows.tolist(), parts.rows.tolist()) == (("id",), [2, 4], [3])
    assert (shown(tags), tags.links) == (
        {"t id": [1, 1, 2], "tags": ["x", "y", "z"]},
        (DeclaredLink("t id", "t", "id"),),
    )
    assert shown(parts) == {"t id": [1], "n": [Decimal("1.234")]}


def test_a_link_to_codes_holds_codes(write, shown):
    _, child = read_tables(write("t.jsonl", '{"id": "07"}\n{"id": "12", "x": [true]}'))
    assert shown(child) == {"t id": ["12"], "x": [True]}


@pytest.mark.parametrize("text", ['[["key", "n"], ["a", 1], ["b", 2]]', '{"a": {"n": 1}, "b": {"n": 2}}'])
def test_other_shapes_of_json(table, shown, text):
    assert shown(table(text, "t.json")) == {"key": ["a", "b"], "n": [1, 2]}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"a": }', "not valid"),
        ('{"a": 1, "a": 2}', "twice"),
        ("[" * 999, "deeper"),
        ("[1,]", "comma"),
        ("// a", "comment"),
    ],
)
def test_bad_json_names_its_line(table, bad, cause):
    text = f'{{"a": 1}}\n\n{bad}\n{{"a": 2}}'
    for name in ("t.json", "t.jsonl"):
        with pytest.raises(BadInput, match=f"^{name}:3: .*{cause}"):
            table(text, name)
    assert table(text, "t.jsonl", skip_bad_rows=True).rows.tolist() == [1, 4]


def test_a_list_in_a_file_of_json_lines_is_named_as_such(table):
    with pytest.raises(BadInput, match="one list over several lines"):
        table('[\n{"a": 1},\n{"a": 2}\n]', "t.jsonl")


def test_frames_and_parquet(tmp_path, shown):
    frame = pa.table(
        {
            "n": [1.234, float("nan")],
            "d": [Decimal("1.50000000000000000000"), None],
            "at": pa.array([datetime(2020, 1, 2, 3, tzinfo=UTC), None], pa.timestamp("ns", "Europe/Oslo")),
            "in": [{"day": date(2020, 1, 2)}, None],
            "kind": pa.array(["x", "y"]).dictionary_encode(),
            "flags": [[True], []],
            "raw": [b"\xff", None],
        }
    )
    parquet.write_table(frame, tmp_path / "t.parquet")
    for item in (("t", frame), tmp_path / "t.parquet"):
        parent, child = read_tables(item)
        assert shown(parent) == {
            "id": [1, 2],
            "n": [Decimal("1.234"), None],
            "d": [Decimal("1.5"), None],
            "at": [("date", "2020-01-02T03:00:00Z"), None],
            "in.day": [("date", "2020-01-02"), None],
            "kind": ["x", "y"],
        }
        assert shown(child) == {"t id": [1], "flags": [True]}
        assert '"raw" was left out' in parent.notes[0]


def test_sqlite_with_its_keys(tmp_path, write, shown):
    with closing(sqlite3.connect(tmp_path / "d.db")) as database:
        database.executescript("""
            create table a (id integer primary key, n real, pic blob);
            create table "b c" (x references A, y text, primary key (y, x)) without rowid;
            insert into a values (7, 1.234, x'00');
            insert into "b c" values (7, '2020-01-02');
        """)
    for path in (tmp_path / "d.db", write("d.db.gz", gzip.compress((tmp_path / "d.db").read_bytes()))):
        first, second = read_tables(path)
        assert (shown(first), first.key, first.rows.tolist()) == ({"id": [7], "n": [Decimal("1.234")]}, ("id",), [7])
        assert (second.sheet, second.key, second.links) == ("b c", ("y", "x"), (DeclaredLink("x", "a", "id"),))
