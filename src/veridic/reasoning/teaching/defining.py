"""What the body of a definition, or the description in an alias, picks out. Raises `Refused` where that is nothing."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from veridic.language import sentences
from veridic.language.marks import Mark, Question
from veridic.reasoning.compiling.state import chain
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.profiles import has_facts
from veridic.vm import machine
from veridic.vm.manifest import Manifest
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result
from veridic.vm.syntax import IT, Node, thing


class Picked(Struct, frozen=True):
    program: Node
    nouns: list[Mark] = []
    """Those that say what sort of thing it picks out."""


def picked_out_by(body: str, pipeline: Pipeline) -> Picked:
    """Counted before it is read as it stands, since rows without names can be counted but not listed."""
    phrase = pipeline.reader.marker.mark(body)
    if things := listed_things(phrase, pipeline) or described_things(phrase, pipeline):
        return Picked(chain("union", (thing(pipeline.view.key(term)) for term in things)))
    with suppress(Refused):
        counted = read(sentences.patterns(phrase.language)["teaching"]["counting"].format(body), pipeline)
        if counted.program.op == "count":
            return Picked(counted.program.args[0], counted.nouns)
    return read(body, pipeline)


def read(text: str, pipeline: Pipeline) -> Picked:
    outcome = pipeline.outcome(text)
    if not outcome.reading:
        raise Refused(Reason.NO_SUCH_FACT, "The facts do not bear out what it takes for granted.")
    return Picked(outcome.program, [mark for mark in outcome.reading.root.phrase.nouns if mark.end])


def listed_things(phrase: Question, pipeline: Pipeline) -> list[int]:
    """Those of a bare list of names, which are all of one table or of none."""
    view, names = pipeline.view, names_listed(phrase)
    things = [[term for term in name.value.things if has_facts(term, view)] for name in names]
    if len(things) < 2 or not all(things):
        return []
    tables = set.intersection(*(set(map(view.table_of, each)) for each in things))
    found = [term for each in things for term in each if view.table_of(term) in tables]
    if len(found) != len(things):
        raise Refused(Reason.AMBIGUOUS_ENTITY, "Each name must be that of just one thing, and all of the same sort.")
    return found


def names_listed(phrase: Question) -> list[Mark]:
    """None, unless it is all names and the words that join them."""
    at, names = 0, list[Mark]()
    while at < len(phrase.tokens):
        here = (mark for tag in ("and", "or", "name") for mark in phrase.marks[at].get(tag, ()))
        mark = max(here, key=lambda mark: mark.end, default=None)
        if mark is None or (mark.tag == "name" and names and names[-1].end == at and "," not in phrase.tokens[at].gap):
            return []
        at, names = mark.end, names + [mark] * (mark.tag == "name")
    return names


def described_things(phrase: Question, pipeline: Pipeline) -> list[int]:
    """Those of a name with the noun for its table: "the city of Oslo"."""
    linking = {mark.start for mark in phrase.all("prep") if mark.value == "of"}
    for name in phrase.all("name"):
        for noun in phrase.all("noun"):
            covered = [*range(name.start, name.end), *range(noun.start, noun.end)]
            between = {noun.end} & linking if noun.value.form != "plural" and name.start > noun.end else set()
            rows = [term for term in name.value.things if pipeline.view.table_of(term) in noun.value.classes]
            if rows and not noun.value.defined and sorted([*covered, *between]) == list(range(len(phrase.tokens))):
                return rows
    return []


def values(program: Node, pipeline: Pipeline) -> Result:
    result = machine.run(program, pipeline.view, Manifest())
    assert isinstance(result, Result)
    return result


def idle_tests(program: Node, pipeline: Pipeline) -> Iterator[Node]:
    """Each relation of triples that it tests the rows of a table for, and that none of them has."""
    for node in (each for each in program.walk() if each.op == "where" and each.args[0].op == "all"):
        for hop in (each for each in node.args[1].walk() if each.op == "hop" and each.args[0] == IT):
            relation, tried = pipeline.view.relation(hop.word), node.args[0].hop(hop.word)
            if relation and not relation.owner and not values(tried, pipeline).answers:
                yield tried
