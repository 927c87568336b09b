"""The disposer alone. Each test takes a reading that it accepts, spoils it in one way, and hands it in again."""

import pytest
from msgspec.structs import replace

from veridic import Manifest
from veridic.language.entries import reverse
from veridic.reasoning.checks.cases import Objection
from veridic.reasoning.disposer import dispose
from veridic.reasoning.effort import Effort


@pytest.fixture
def handed_in(holding):
    def objection(name, text, spoil, asked=None):
        """`spoil` is given the reading's root. `asked` is a longer question to pass the reading off for."""
        reader = holding(name)._pipeline(None, Manifest()).reader
        question = reader.marker.mark(text)
        reading = next(
            each.reading for each in reader.read(question, Effort()) if not isinstance(each.judged, Objection)
        )
        assert not isinstance(dispose(question, reading, reader.bridges), Objection)
        if asked:
            longer = reader.marker.mark(asked)
            question = longer.supposing([mark for here in question.marks for marks in here.values() for mark in marks])
        judged = dispose(question, replace(reading, root=spoil(reading.root)), reader.bridges)
        assert isinstance(judged, Objection), judged.program
        return judged

    return objection


def with_branch(part, /, **changes):
    return replace(part, branches=(replace(part.branches[0], **changes), *part.branches[1:]))


def with_step(part, **changes):
    return with_branch(part, steps=(replace(part.branches[0].steps[0], **changes),))


def turned(part):
    return with_step(part, path=reverse(part.branches[0].path))


@pytest.mark.parametrize(
    "question",
    [
        "Who is the manager of Bo Clark?",
        "Who is Bo Clark's manager?",
        "Who reports to Bo Clark?",
        "Who does Bo Clark report to?",
        "Who owns Borealis Freight?",
        "What is owned by Borealis Freight?",
    ],
)
def test_a_hop_may_not_run_against_its_wording(handed_in, question):
    assert "wrong way round" in handed_in("company", question, turned).text


@pytest.mark.parametrize(
    ("name", "question", "other"),
    [
        ("films", "Where was Mira Voss born?", "residence"),
        ("films", "Who directed Salt Harbour?", "written_by"),
        ("shop", "What is Tor Lind's birth date?", "hire_date"),
    ],
)
def test_a_word_licenses_only_its_own_relation(handed_in, name, question, other):
    def swapped(root):
        return with_step(root, path=((other, root.branches[0].path[0][1]),))

    assert handed_in(name, question, swapped).reason == "unexplained_words"


def test_a_made_up_entry_licenses_nothing(handed_in):
    def forged(root):
        step = root.branches[0].steps[0]
        mark, entry = step.cites[0]
        entry = replace(entry, path=(("residence", entry.path[0][1]),))
        cited = replace(mark, value=replace(mark.value, entries=(entry,)))
        return with_step(root, path=(("residence", step.path[0][1]),), cites=((cited, entry),))

    assert handed_in("films", "Where was Mira Voss born?", forged).reason == "unexplained_words"


def test_a_name_stands_only_for_what_it_names(handed_in, holding):
    def renamed(root):
        other = tuple(holding("company")._pipeline(None, Manifest()).view.thing("Acme Labs"))
        return with_branch(root, part=replace(root.branches[0].part, things=other))

    assert handed_in("company", "Who works for Acme?", renamed).reason == "unknown_entity"


def test_a_hop_needs_a_word_where_there_are_several_ways(handed_in):
    objection = handed_in("films", "Who directed Salt Harbour?", lambda root: with_step(root, cites=()))
    assert objection.reason in ("ambiguous_reading", "unexplained_words")


def test_a_hop_of_a_chain_may_not_be_left_out(handed_in):
    def shortened(root):
        return with_branch(root, part=root.branches[0].part.branches[0].part)

    objection = handed_in("company", "Who is the manager of the manager of Ana Berg?", shortened)
    assert objection.reason == "unexplained_words"


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("films", "Which films were directed by Mira Voss and written by Lena Strand?"),
        ("shop", "Which products cost more than 100 and weigh less than 20 kg?"),
    ],
)
def test_a_condition_may_not_be_left_out(handed_in, name, question):
    objection = handed_in(name, question, lambda root: replace(root, branches=root.branches[:-1]))
    assert objection.reason == "unexplained_words"


def test_a_negation_may_not_be_left_out(handed_in):
    def affirmed(root):
        links = [replace(b.link, marks=tuple(m for m in b.link.marks if m.tag != "not")) for b in root.branches]
        return replace(root, branches=tuple(replace(b, link=k) for b, k in zip(root.branches, links, strict=True)))

    objection = handed_in("films", "Which films were not directed by Mira Voss?", affirmed)
    assert (objection.reason, "'not'" in objection.text) == ("unexplained_words", True)


@pytest.mark.parametrize("word", ["first", "only", "formerly", "2004", "zorkly"])
def test_a_word_that_the_reading_ignores_is_named(handed_in, word):
    question = "Who directed Salt Harbour"
    objection = handed_in("films", question, lambda root: root, asked=f"{question} {word}")
    assert (objection.reason, word in objection.text) == ("unexplained_words", True)


def test_the_answer_must_have_the_asked_type(handed_in):
    def asking_when(root):
        words = tuple(replace(word, value="date") if word.tag == "wh" else word for word in root.phrase.words)
        return replace(root, phrase=replace(root.phrase, words=words))

    assert handed_in("films", "Who directed Salt Harbour?", asking_when).reason == "type_mismatch"
