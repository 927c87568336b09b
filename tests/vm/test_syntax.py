"""Seeded properties of the parser and the printer, and of the machine on programs that nobody would write."""

from random import Random

import pytest

from veridic.vm.machine import EVALUATORS
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.signatures import SIGNATURES
from veridic.vm.syntax import METHODS, PRECEDENCE, SOURCES, Node

WORDS = ["a", "count", "and", "not", "it", "é名", "two words", "`", '"', "\\", "\n", "#", "3d", "x.y", "\0", "^", "("]
NUMBERS = ["0", "-1", "2.50", "-0.001", "9" * 40]
LEAVES = ['thing("Ada")', 'thing("Cy")', 'all("Person")', 'objects("score")', 'date("1990")', '"o"', "2", "0", "yes"]
LEAVES += ["it", "it", "it", "it.salary", "it.born", "it.speaks", "members", 'thing("Cy").salary', 'thing("Cy").boss']


def any_node(random, depth):
    op = random.choice([*METHODS, *PRECEDENCE, *PRECEDENCE, "hop", "back", "ask"] if depth else [*SOURCES, "leaf"])
    if op == "leaf":
        words = {"text": WORDS, "number": NUMBERS, "boolean": ["yes", "no"], "step": ["s"], "it": [""], "members": [""]}
        op = random.choice(list(words))
        return Node(op, word=random.choice(words[op]))
    arguments = 2 if op in PRECEDENCE and op != "not" else METHODS.get(op, 0)
    arguments = 0 if op in SOURCES else 3 if arguments is None else arguments + (op not in PRECEDENCE or op == "not")
    word = random.choice(WORDS) if op in (*SOURCES, "hop", "back", "to") else ""
    return Node(op, tuple(any_node(random, random.randrange(depth)) for _ in range(arguments)), word)


def test_a_printed_program_parses_to_itself():
    random = Random(1)
    for _ in range(3000):
        program = any_node(random, 5)
        if random.random() < 0.2:
            program = Node("let", (any_node(random, 2), program), "s")
        assert parse(show(program)) == program, show(program)


def test_garbled_text_is_refused_or_parses_to_a_program_that_round_trips():
    random, refused = Random(2), 0
    for _ in range(3000):
        text = list(show(any_node(random, 3)))
        text[random.randrange(len(text))] = random.choice([*WORDS, "", ")", ",", ";", "-"])
        try:
            program = parse("".join(text))
        except Refused:
            refused += 1
            continue
        assert parse(show(program)) == program
    assert 1000 < refused < 2900


def test_any_program_that_the_verifier_passes_runs_and_cites(run):
    """Programs grow from pieces that passed, so that most are well typed."""
    random, pieces, ran = Random(3), [parse(leaf) for leaf in LEAVES], 0
    for _ in range(30_000):
        op = random.choice([*METHODS, *PRECEDENCE, "hop", "hop", "back", "back"])
        count = 1 + (op != "not") if op in PRECEDENCE else 1 + (2 if METHODS.get(op, 0) is None else METHODS.get(op, 0))
        word = random.choice(["boss", "salary", "employer", "born", "score"]) if op in ("hop", "back") else ""
        node = Node(op, tuple(random.choices(pieces, k=count)), "hour" if op == "to" else word)
        source = random.choice(['all("Person")', 'all("Person").by(it.employer)', 'thing("Cy").boss'])
        try:
            result = run(f"{source}.rows(it, {show(node)})", steps=30)
        except Refused:
            continue
        assert len(result.facts(1000)) == result.fact_count, show(node)
        pieces.append(node)
        ran += 1
    assert ran > 2000


@pytest.mark.parametrize("op", sorted({*METHODS, *PRECEDENCE} - {"to"}))
def test_every_operation_has_a_type_and_a_meaning(op):
    assert op in SIGNATURES
    assert op in EVALUATORS or op in ("row", "facts", "related_to", "contains", "starts_with", "ends_with")
