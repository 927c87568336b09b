import csv
import io
import random
from decimal import Decimal

import pytest

from veridic.errors import BadInput

CLEAN = "name,city,pay\nJosé,Málaga,1200.5\nBob,Oslo,30\n"
VALUES = {"name": ["José", "Bob"], "city": ["Málaga", "Oslo"], "pay": [Decimal("1200.5"), 30]}


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        *((CLEAN.encode(encoding), [2, 3]) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((CLEAN.replace(",", separator), [2, 3]) for separator in (";", "\t", "|", " , ")),
        (CLEAN.replace("\n", "\r"), [2, 3]),
        (CLEAN.replace("\n", ",\n"), [2, 3]),
        (CLEAN.replace("pay", "pay,"), [2, 3]),
        ("```csv\n" + CLEAN + "```\n", [3, 4]),
        ("sep=,\n" + CLEAN, [3, 4]),
        ("Staff, by pay\n\n" + CLEAN + "\nMade by the office\n", [4, 5]),
        ("Staff,,\nWho,,What\n" + CLEAN + ",,\nSource: payroll,,\n", [4, 5]),
        ("# Exported: today\n" + CLEAN + "Total,,1230.5\n", [3, 4]),
        (CLEAN.replace("Bob", "\nname,city,pay\nBob") + ",,1230.5", [2, 5]),
        ('name; city; pay\n"José" ; "Málaga"; 1.200,50\nBob;Oslo;30', [2, 3]),
    ],
)
def test_untidy_files_give_the_clean_table(table, shown, content, rows):
    found = table(content)
    assert (found.name, found.sheet, shown(found), found.rows.tolist()) == ("t", "", VALUES, rows)


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        (",a\nx,y\nz,w\n", ["column 1", "a"]),
        ("a,a,a 2,\nw,x,y,z\n", ["a", "a 3", "a 2", "column 4"]),
        ("name,,age\nAda,x,NA\nBob,y,3\n", ["name", "column 2", "age"]),
        ("name,mass,n\n,kg,-\nAda,1,2\n", ["name", "mass (kg)", "n"]),
        (",In,,Out,\nname,n,cost,n,cost\nAda,1,2,3,4\n", ["name", "In n", "In cost", "Out n", "Out cost"]),
    ],
)
def test_headers(table, shown, text, headers):
    assert list(shown(table(text))) == headers


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("a,x,1\nb,x,2\nSubtotal,x,3\nc,y,4\ny total,,4\nGrand total,,7", [2, 3, 5]),
        ("Total,,3\na,x,1\nb,y,2", [3, 4]),
        ("a,x,1\nb,y,2\nTotal,,4", [2, 3, 4]),
        ("a,x,1\nb,y,2\nTotal,z,3", [2, 3, 4]),
        ("a,x,1\nTotal,x,1\nb,y,2", [2, 3, 4]),
        ("1,1,1\n2,2,2\n3,3,3", [2, 3, 4]),
        ("a,x,1\nb,y,2\nThe long lost name,,", [2, 3, 4]),
    ],
)
def test_only_true_totals_are_dropped(table, body, rows):
    assert table("name,group,n\n" + body).rows.tolist() == rows


def test_a_total_does_not_spoil_the_column_of_its_label(table, shown):
    found = table("day,n\n2020-01-01,1\n2020-01-02,2\nTotal,3\n", types={"day": "date"})
    assert shown(found)["day"] == [("date", "2020-01-01"), ("date", "2020-01-02")]
    assert found.notes == ("t.csv: row 4 sums up the others, and was left out.",)


def test_a_ragged_row(table):
    text = 'name,street\nAda,"Long\nRoad"\nBob,24, place Kléber\nCy,5" Lane\n'
    with pytest.raises(BadInput) as error:
        table(text)
    assert str(error.value) == (
        't.csv:4: this row has 3 cells, but the header has 2. A comma in "24, place Kléber" may need quotes. '
        "Nothing was added."
    )
    found = table(text, skip_bad_rows=True)
    assert (found.rows.tolist(), len(found.columns), found.notes[0][:16]) == ([2, 5], 2, "t.csv:4: skipped")


def test_a_file_is_read_alike_in_blocks(table, shown, monkeypatch):
    content = 'a,b\n1,"x\ny"\n\n2\n' + "".join(f"{at},{'z' * at}\n" for at in range(3, 40))
    whole = table(content, skip_bad_rows=True)
    monkeypatch.setattr("veridic.ingest.delimited.BLOCK", 7)
    parted = table(content, skip_bad_rows=True)
    assert (shown(parted), parted.rows.tolist(), parted.notes) == (shown(whole), [2, *range(6, 43)], whole.notes)


@pytest.mark.parametrize("seed", range(30))
def test_what_a_csv_writer_wrote_reads_back(table, shown, seed):
    rng, text = random.Random(seed), io.StringIO()
    rows = [["x" + "".join(rng.choices('ab ,;"\né', k=rng.randrange(6))) + "z" for _ in range(3)] for _ in range(8)]
    csv.writer(text, delimiter=",;\t"[seed % 3]).writerows([["a", "b", "c"], *rows])
    assert [list(row) for row in zip(*shown(table(text.getvalue())).values(), strict=True)] == rows


@pytest.mark.parametrize(
    ("cell", "encoding"), [("£5 off", "cp1252"), ("per m²", "cp1252"), ("Łódź", "cp1250"), ("Москва", "cp1251")]
)
def test_the_code_page_of_a_tiny_file(table, shown, cell, encoding):
    assert shown(table(f"name,note\nTea,{cell}\n".encode(encoding)))["note"] == [cell]
