"""`veridic distil`, with the real teacher."""

import os
from pathlib import Path

import pytest

from veridic.learning.words.teacher import FILES, Teacher, TeacherUnavailable, hf_hub_download
from veridic.vectors.words import word_table

TEACHER = "Xenova/all-MiniLM-L6-v2"
WORDS = "salary wages river violin doctor physician hot cold france germany film movie tree engine freighting"


@pytest.fixture(scope="module")
def teacher():
    try:
        return Teacher(TEACHER)
    except TeacherUnavailable:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"the model {TEACHER} cannot be reached")


@pytest.fixture
def lists(write):
    write("words.txt", "# counts are optional", "the 5000", "", *WORDS.split())
    write("same.txt", "film movie", "Picture film", "cold hot")
    write("rivals.txt", "hot cold", "cold hot", "france\tgermany")


@pytest.fixture
def distil(teacher, lists, cli_json, tmp_path):
    def run(name, *options):
        return cli_json("distil", "words.txt", "--out", name, *options), word_table(tmp_path / name)

    return run


PAIRS = ("--attract", "same.txt", "--repel", "rivals.txt")


def similarity(table, one, other):
    return table.among({one: [one]}).nearest(other, 1)[0][1]


def test_a_table_keeps_the_teachers_neighbours_and_spells_with_its_pieces(distil):
    _, table = distil("plain.npy")
    choices = table.among({word: [word] for word in ("river", "salary", "doctor", "violin", "the")})
    found = [choices.nearest(text, 1)[0][0] for text in ("wages", "the physician", "doctoring")]
    assert (found, {"freight", "-ing"} <= set(table.rows)) == (["salary", "doctor", "doctor"], True)


def test_pairs_are_drawn_together_and_pushed_apart_unless_held_out(distil):
    made, tuned = distil("tuned.npy", *PAIRS)
    assert made == {"words": 17, "pieces": 2, "attracted": 2, "repelled": 2, "held_out": 0}
    made, untuned = distil("untuned.npy", *PAIRS, "--hold-out", 1)
    assert made == {"words": 17, "pieces": 2, "attracted": 0, "repelled": 0, "held_out": 4}
    assert similarity(tuned, "film", "picture") > similarity(untuned, "film", "picture") + 0.05
    assert similarity(tuned, "france", "germany") < similarity(untuned, "france", "germany") - 0.05
    assert similarity(tuned, "river", "tree") == similarity(untuned, "river", "tree")


def test_a_general_map_moves_words_that_are_in_no_pair(distil, cli):
    (_, general), (_, plain) = distil("general.npy", *PAIRS, "--generalise"), distil("plain.npy", *PAIRS)
    assert similarity(general, "river", "tree") != similarity(plain, "river", "tree")
    assert similarity(general, "film", "movie") > similarity(general, "france", "germany") + 0.3
    assert "both kinds" in cli("distil", "words.txt", "--out", "none.npy", "--generalise", status=2).stderr


def test_a_seed_gives_the_same_table_from_the_hub_and_from_a_folder(distil, cli):
    folder = Path(hf_hub_download(TEACHER, FILES[0])).parent
    distil("hub.npy", *PAIRS)
    distil("other.npy", *PAIRS, "--seed", 1)
    said = cli("distil", "words.txt", "--out", "folder.npy", *PAIRS, "--teacher", folder).stdout
    assert said == "Wrote 17 words and 2 pieces to folder.npy.\nPairs: 2 attracted, 2 repelled, 0 held out.\n"
    assert Path("hub.npy").read_bytes() == Path("folder.npy").read_bytes() != Path("other.npy").read_bytes()


def test_the_teacher_is_given_no_padding_and_ignores_that_of_a_batch(teacher):
    short, long = teacher.ids("river"), teacher.ids("a much longer text than that")
    assert len(short) == 3
    assert teacher.encode([short, long])[0] == pytest.approx(teacher.encode([short])[0], abs=1e-4)


@pytest.mark.parametrize(
    ("lines", "arguments", "message"),
    [
        (["river", "new york"], ["bad.txt"], 'bad.txt:2: "york" is not a count'),
        (["e-mail"], ["bad.txt"], 'bad.txt:1: "e-mail" is not one word'),
        (["# nothing"], ["bad.txt"], "bad.txt has fewer than two words"),
        (["hot cold", "warm"], ["words.txt", "--repel", "bad.txt"], "bad.txt:2: this is not a pair"),
        (["hot HOT"], ["words.txt", "--attract", "bad.txt"], "bad.txt:1: this is not a pair"),
        ([], ["absent.txt"], "absent.txt: No such file"),
        ([], ["words.txt", "--out", "absent/table.npy"], "absent is not a folder"),
        ([], ["words.txt", "--teacher", "."], "needs a sound tokenizer.json and onnx/model.onnx"),
        ([], ["words.txt", "--teacher", "./no/such/folder"], "could not be fetched"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(cli, lists, write, lines, arguments, message):
    write("bad.txt", *lines)
    assert message in cli("distil", "--out", "table.npy", *arguments, status=2).stderr
    assert list(Path().glob("table*")) == []


def test_without_the_extra_the_command_says_how_to_get_it(start, lists):
    program = "import sys; sys.modules['onnxruntime'] = None; from veridic.cli import main; main()"
    process = start("-c", program, "distil", "words.txt", "--out", "table.npy")
    assert (b'pip install ".[distil]"' in process.communicate()[1], process.returncode) == (True, 2)
