import json
import string

import numpy as np
import pytest
from tokenizers.implementations import BertWordPieceTokenizer

from veridic.language.problems import problem_in
from veridic.models.solver.files import Card
from veridic.models.solver.proposers import Marker
from veridic.models.solver.steps import CONSTANTS, OPERATIONS, PASS, STOP, Step
from veridic.reasoning.problems import solving
from veridic.reasoning.problems.menus import Menu
from veridic.reasoning.problems.slots import without_facts


def step_of(text, quantities):
    """ "a - b" is of the first two quantities, "r1" is the first result, and "12" a constant."""
    left, sign, right = text.split()

    def slot(name):
        if name.isdigit():
            return CONSTANTS.index(int(name))
        return len(CONSTANTS) + (quantities + int(name[1:]) - 1 if name[1:] else ord(name) - ord("a"))

    return Step.of(sign, slot(left), slot(right))


class Script:
    """A proposer that is told how likely each choice is, after each path. After any other it stops."""

    def __init__(self, turns):
        self.turns = turns

    def ranking(self, marked):
        return self.ranking_for(len(marked.places))

    def ranking_for(self, count):
        turns = {tuple(step_of(e, count) for e in path.split(", ") if e): own for path, own in self.turns.items()}

        def ranking(path):
            sizes = len(OPERATIONS), *[len(CONSTANTS) + count + len(path)] * 2
            ranked = np.zeros(np.prod(sizes) + 2, np.float32)
            for choice, likelihood in turns.get(path, {"stop": 1}).items():
                ending = {"stop": STOP, "pass": PASS}.get(choice)
                ranked[ending or np.ravel_multi_index(step_of(choice, count), sizes)] = likelihood
            return ranked

        return ranking


@pytest.fixture
def script():
    return Script


@pytest.fixture
def menu():
    return lambda text, **options: Menu(problem_in(text), without_facts(), **options)


@pytest.fixture(scope="session")
def tokenizer():
    letters = string.ascii_lowercase + string.digits + string.punctuation
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    words += ["has", "have", "finds", "more", "loses", "how", "many", "does", "now", "big"]
    return BertWordPieceTokenizer({each: at for at, each in enumerate(words)}).to_str()


@pytest.fixture
def proposing(monkeypatch, tokenizer):
    """Puts scripts in place of the built-in proposers, with a margin of 0.9."""

    class Scripted:
        card, sha256, marker = Card("", (), margin=0.9), "0" * 64, Marker(tokenizer)

    def seat(*scripts):
        Scripted.proposers = list(map(Script, scripts))
        monkeypatch.setattr(solving, "built_in", Scripted)

    return seat


@pytest.fixture
def worked(tmp_path):
    """A folder of worked examples, of which some are held out."""
    things = ["nails", "plums", "cards", "bolts", "rings", "maps", "eggs", "pins", "cups", "keys", "hats", "figs"]
    forms = {"{} finds 3 more": "+", "{} loses 3": "-"}
    records = [
        {
            "question": f"{who} has 8 {thing}. {change.format(who)}. How many {thing} does {who} have now?",
            "answers": ["11" if sign == "+" else "5"],
            "equation": f"8 {sign} 3",
        }
        for who in ("Ada", "Ben", "Eva", "Ian", "Joe", "Kim", "Lee", "Max", "Sam", "Tom")
        for thing in things
        for change, sign in forms.items()
    ]
    (folder := tmp_path / "worked").mkdir()
    (folder / "examples.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder
