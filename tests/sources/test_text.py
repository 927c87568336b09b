"""The text source as its callers see it: files in, items and claims out."""

import gzip
import json
import subprocess
import sys
from time import monotonic

import pytest

from veridic.errors import BadInput, SourceUnavailable
from veridic.facts.values import Kind
from veridic.sources.claims import Claim, Item
from veridic.sources.text import Text

ARTICLES = {
    "Ember (1995 film)": "Ember is a 1995 American crime film directed by Nils Ødegård.",
    "Ember (1986 film)": "Ember is a 1986 film directed by Tom Vale and Ida Roth.",
    "Nils Ødegård (director)": "Nils Petter Ødegård (born 5 February 1943) is a Norwegian film director.",
    "Tom Vale": "Tom Vale (born 1950) is a golfer.",
    "Tom Vale (director)": "Tom Vale (born 1921) is a film director.",
}


def soon():
    return monotonic() + 60


def lines(articles):
    return "".join(json.dumps({"title": title, "text": text}) + "\n" for title, text in articles.items())


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


def source(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Text(folder, folder.parent / "kept" / "index.db")


def claims(text, name, label):
    return text.claims(text.find(name, soon()), [label], soon())


def values(text, name, label):
    return [getattr(claim.object, "name", claim.object) for claim in claims(text, name, label)]


def test_a_claim_cites_its_document_and_sentence(folder):
    text = source(folder, {"hr/notes.txt": "We met at noon. Ada Park was born in Oslo on 3 May 1980. It rained."})
    prepared = text.prepare()
    assert (prepared.documents, prepared.claims, prepared.notes) == (1, 2, [])
    quote = "Ada Park was born in Oslo on 3 May 1980."
    ada = Item("Ada Park", "Ada Park")
    assert claims(text, "ADA PARK", "date of birth") == [
        Claim(ada, "date of birth", "1980-05-03", "hr/notes.txt", 2, quote=quote)
    ]
    assert {label: each.kind for label, each in text.properties(soon()).items()} == {
        "date of birth": Kind.DATE,
        "place of birth": Kind.THING,
    }
    assert text.claims_to(None, "place of birth", soon()) is None
    assert text.claims([Item("Bob", "Bob"), ada], ["colour"], soon()) == []


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_namesakes_stay_apart(folder, name):
    data = lines(ARTICLES).encode()
    (folder / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    text = Text(folder / name, folder / "index.db")
    assert text.prepare().documents == len(ARTICLES)
    assert text.find("ember", soon()) == [
        Item("Ember (1986 film)", "Ember", "1986 film"),
        Item("Ember (1995 film)", "Ember", "1995 film"),
    ]
    (claim,) = claims(text, "Ember (1995 film)", "director")
    assert claim.document == f"{name}#Ember (1995 film)"


def test_a_name_chains_to_its_only_bearer(folder):
    text = source(folder, {"a.jsonl": lines(ARTICLES)})
    (director,) = [claim.object for claim in claims(text, "Ember (1995 film)", "director")]
    assert text.find("nils petter odegard", soon()) == [director]
    for item in (director, Item("Nils Ødegård", "Nils Ødegård")):
        (born,) = text.claims([item], ["date of birth"], soon())
        assert (born.subject, born.object) == (item, "1943-02-05")


def test_a_name_that_several_bear_chains_to_none(folder):
    text = source(folder, {"a.jsonl": lines(ARTICLES)})
    directors = [claim.object for claim in claims(text, "Ember (1986 film)", "director")]
    assert [each.name for each in directors] == ["Tom Vale", "Ida Roth"]
    assert text.claims(directors, ["date of birth"], soon()) == []


def test_a_place_is_not_taken_for_its_namesake(folder):
    articles = {
        "Brest": "Brest is a city in France. The population was 139,000.",
        "Ada Park": "Ada Park was born in Brest, Belarus.",
        "Bob Hale": "Bob Hale was born in Brest, France.",
    }
    text = source(folder, {"a.jsonl": lines(articles)})
    ada, bob = (claims(text, name, "place of birth")[0].object for name in ("Ada Park", "Bob Hale"))
    assert (ada, bob) == (Item("Brest, Belarus", "Brest, Belarus"), Item("Brest", "Brest"))
    assert [claim.subject for claim in text.claims([ada, bob], ["population"], soon())] == [bob]


def test_a_name_is_not_taken_for_a_thing_of_another_sort(folder):
    articles = {"Oslo (film)": "Oslo is a 1990 Danish film.", "Ada Park": "Ada Park was born in Oslo."}
    text = source(folder, {"a.jsonl": lines(articles)})
    (born,) = claims(text, "Ada Park", "place of birth")
    assert born.object.name == "Oslo"
    assert text.claims([born.object], ["publication date"], soon()) == []


def test_one_document_can_say_that_another_is_out_of_date(folder):
    files = {
        "a.txt": "Ada Park works for Acme. Bob Hale works for Acme.",
        "b.txt": "Ada Park no longer works for Acme.",
    }
    text = source(folder, files)
    assert (values(text, "Ada Park", "employer"), values(text, "Bob Hale", "employer")) == ([], ["Acme"])


@pytest.mark.parametrize(
    ("later", "label", "left"),
    [
        ("Ada Park has moved to York.", "residence", []),
        ("Ada Park settled in Leeds in 2001.", "employer", ["Acme"]),
        ("Ada Park moved to Globex in 2001.", "employer", []),
        ("Ada Park now works for Globex.", "employer", []),
        ("Ada Park now works for Acme.", "employer", ["Acme"]),
        ("Ada Park also works for Globex.", "employer", ["Acme", "Globex"]),
        ("Ada Park works on Fridays for Globex.", "employer", []),
    ],
)
def test_one_document_bears_on_what_another_says(folder, later, label, left):
    text = source(folder, {"a.txt": "Ada Park works for Acme. She lives in Hull.", "b.txt": later})
    assert values(text, "Ada Park", label) == left


def test_a_mention_that_only_withholds_makes_no_namesake(folder):
    text = source(folder, {"a.jsonl": lines(ARTICLES), "b.txt": "Nils Ødegård has moved to York."})
    assert [item.key for item in text.find("Nils Ødegård", soon())] == ["Nils Ødegård (director)"]
    (director,) = [claim.object for claim in claims(text, "Ember (1995 film)", "director")]
    assert text.claims([director], ["date of birth"], soon())


@pytest.mark.parametrize(
    ("name", "written", "title"),
    [
        ("ada-park.txt", "Ada Park was born in 1980.", "Ada Park"),
        ("ada_park.md", "Ada Rose Park was born in 1980.", "Ada Park"),
        ("lea-d-orve.txt", "Léa d'Orvé est née en 1980.", "Léa d'Orvé"),
        ("jean-luc-roy.txt", "Jean-Luc Roy est né en 1980.", "Jean-Luc Roy"),
    ],
)
def test_a_file_s_name_is_spelled_as_its_text_spells_it(folder, name, written, title):
    (claim,) = claims(source(folder, {name: written}), title, "date of birth")
    assert (claim.subject, claim.document) == (Item(title, title), name)


def test_a_spouse_is_known_from_the_other_s_document(folder):
    articles = {
        "Ada Park": "Ada Park is married to Bob Hale.",
        "Bob Hale (poet)": "Bob Hale is a poet.",
        "Eve Roth": "Eve Roth is married to Cy Dunn.",
        "Ida Fox": "Ida Fox married Tom Vale in 1990. They divorced.",
        "Mary Orr": "Mary Orr (1900–1950) was a poet. She married Hugh Lane.",
        "Rose Kerr": "Rose Kerr is married to Paul Lund.",
        "Paul Lund": "Paul Lund is a poet. He has divorced twice.",
    }
    text = source(folder, {"a.jsonl": lines(articles)})
    (claim,) = claims(text, "Bob Hale", "spouse")
    assert (claim.subject.key, claim.object.key, claim.quote) == ("Bob Hale (poet)", "Ada Park", articles["Ada Park"])
    assert values(text, "Ada Park", "spouse") == ["Bob Hale"]
    assert values(text, "Cy Dunn", "spouse") == ["Eve Roth"]
    assert not any(values(text, name, "spouse") for name in ("Tom Vale", "Hugh Lane", "Paul Lund"))


def test_a_name_that_is_only_a_value_is_found_where_it_has_one_meaning(folder):
    births = {"Ada": "York", "Bob": "Lund, Sweden", "Eve": "Bath", "Ida": "Bath, Maine", "Tom": "Paris, Texas"}
    notes = " ".join(f"{name} Park was born in {place}." for name, place in births.items())
    text = source(folder, {"a.txt": notes, "Paris.txt": "Paris is a city in France."})
    for name, place in (("Ada Park", "york"), ("Bob Park", "Lund"), ("Tom Park", "Paris, Texas")):
        assert text.find(place, soon()) == [claim.object for claim in claims(text, name, "place of birth")]
    assert text.find("Paris", soon()) == [Item("Paris", "Paris")]
    assert text.find("Bath", soon()) == text.find("Sweden", soon()) == []
    (folder / "a.txt").unlink()
    assert text.find("York", soon()) == []


def test_documents_that_disagree_give_both_and_precision_the_finer(folder):
    files = {
        "a.txt": "Ada Park was born in Oslo in 1980.",
        "b.txt": "Ada Park was born in Bergen on 3 May 1980.",
        "c.txt": "Ada Park was born in Oslo, Norway. Ada Park was born in Norway.",
    }
    text = source(folder, files)
    assert values(text, "Ada Park", "date of birth") == ["1980-05-03"]
    assert values(text, "Ada Park", "place of birth") == ["Bergen", "Oslo, Norway"]


def test_a_list_that_one_document_cannot_finish_withholds_the_rest(folder):
    files = {"a.txt": "Acme was founded by Ada Park.", "b.txt": "Acme was founded by Bob Hale and two friends."}
    assert values(source(folder, files), "Acme", "founded by") == []


def test_the_index_follows_files_that_change_appear_and_go(folder):
    text = source(folder, {"a.txt": "Ada Park was born in 1980.", "b.txt": "Bob Hale works for Acme."})
    text.prepare()
    source(folder, {"a.txt": "Ada Park was born in May 1981.", "c.md": "Cy Dunn was born in 1970."})
    (folder / "b.txt").unlink()
    assert values(text, "Ada Park", "date of birth") == ["1981-05"]
    assert values(text, "Cy Dunn", "date of birth") == ["1970"]
    assert text.find("Bob Hale", soon()) == []
    assert list(text.properties(soon())) == ["date of birth"]


def test_a_reading_that_is_cut_short_leaves_the_index_as_it_was(folder):
    text = source(folder, {"a.txt": "Ada Park was born in 1980."})
    text.prepare()
    before = text.index.read_bytes()
    source(folder, {"a.txt": "Nothing.", "b.txt": "Nothing."})

    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        text.prepare(interrupt)
    assert text.index.read_bytes() == before


def test_progress_rises_to_the_whole(folder):
    shares = []
    source(folder, {"a.txt": "One.", "b.txt": "Two."}).prepare(shares.append)
    assert shares == [0.5, 1]


def test_a_source_that_is_late_gone_or_damaged_is_unavailable(folder):
    text = source(folder, {"a.txt": "Ada Park was born in 1980."})
    with pytest.raises(SourceUnavailable, match="in time"):
        text.find("Ada Park", monotonic() - 1)
    text.prepare()
    text.index.write_bytes(b"damaged" * 1000)
    with pytest.raises(SourceUnavailable, match="Add the source again"):
        text.find("Ada Park", soon())
    assert text.prepare().claims == 1
    folder.rename(folder.with_name("moved"))
    with pytest.raises(SourceUnavailable, match="no such file"):
        text.find("Ada Park", soon())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("missing", None, "no such file"),
        ("a.pdf", b"%PDF", "not a document"),
        ("a.jsonl", b'{"title": "A", "text": "B"}\n{"title": "C"}\n', "a.jsonl:2: .*`text`"),
        ("a.jsonl", b"{oops\n", "a.jsonl:1: "),
        ("a.jsonl.gz", gzip.compress(lines(ARTICLES).encode())[:-20], "cut off"),
        ("", None, "has no document"),
    ],
)
def test_a_path_that_cannot_be_used_is_refused(folder, name, data, cause):
    if data:
        (folder / name).write_bytes(data)
    with pytest.raises(BadInput, match=cause):
        Text(folder / name, folder.parent / "index.db").prepare()


def test_a_folder_s_unreadable_files_are_passed_over_with_a_note(folder):
    files = {"a.txt": "Zoé Roy was born in Orléans.".encode("utf-16"), "b.png": b"x", "c.jsonl": lines(ARTICLES) + "7"}
    text = source(folder, files)
    assert [note.split(":")[0] for note in text.prepare().notes] == ["b.png", "c.jsonl"]
    assert values(text, "Zoe Roy", "place of birth") == ["Orléans"]
    assert text.find("Ember", soon()) == []


FRAMES = """
[[frame]]
says = "{subject} is mentored by {object}."
property = "Mentor"
kind = "people"
aliases = ["coach"]

[[frame]]
says = "The budget (net) of {subject} is {object}"
property = "budget"
kind = "number"
single = true

[[frame]]
says = "{subject} is a member of {object}"
property = "member of"
"""


def test_a_user_adds_frames(folder):
    notes = "Ada Park is mentored by Bob Hale and Cy Dunn. The budget (net) of Apollo is 12,500.50."
    notes += " Ada Park is a member of the Chess Club."
    text = source(folder, {"a.txt": notes})
    assert values(text, "Ada Park", "mentor") == []
    source(folder, {"frames.toml": FRAMES})
    assert values(text, "Ada Park", "mentor") == ["Bob Hale", "Cy Dunn"]
    assert values(text, "Apollo", "budget") == ["12500.50"]
    assert values(text, "Ada Park", "member of") == ["Chess Club"]
    assert text.properties(soon())["mentor"].aliases == ("coach",)


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ("[[frame", "frames.toml: "),
        ('[[frame]]\nsays = "{subject} likes {object}"', "`property`"),
        ('[[frame]]\nsays = "{subject} likes it"\nproperty = "liking"', "once each"),
        ('[[frame]]\nsays = "{subject} arrived {object}"\nproperty = "date of birth"', "kind date"),
    ],
)
def test_bad_frames_are_refused(folder, frames, cause):
    with pytest.raises(BadInput, match=cause):
        source(folder, {"a.txt": "Hello.", "frames.toml": frames}).prepare()


def test_a_fresh_process_answers_without_the_readers(folder):
    text = source(folder, {"a.md": "Ada Park was born in 1980."})
    text.prepare()
    program = """
import pathlib, sys, time
from veridic.sources.text import Text
text, deadline = Text(*map(pathlib.Path, sys.argv[1:])), time.monotonic() + 60
print(text.claims(text.find("Ada Park", deadline), ["date of birth"], deadline)[0].object)
print({"pyarrow", "markdown_it", "veridic.sources.text.reading"} & sys.modules.keys())
"""
    ran = subprocess.run([sys.executable, "-c", program, folder, text.index], capture_output=True, text=True)
    assert ran.stdout.split() == ["1980", "set()"]
