"""Synthetic records: chains of the store's own facts, worded in several ways, and kept where the pipeline agrees."""

from collections.abc import Iterator
from random import Random

from veridic.language import sentences
from veridic.learning.attempts import result_of
from veridic.learning.examples import Example
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.manifest import Manifest
from veridic.vm.printer import show
from veridic.vm.syntax import Node, thing

CHAINS, WORDINGS, LONGEST, STARTS, MOST_ANSWERS = 100, 3, 2, 8, 50


def synthetic(pipeline: Pipeline, seed: int, chains: int = CHAINS) -> Iterator[Example]:
    random, view = Random(seed), pipeline.view
    relations = [each for _, each in sorted(view.relations.items()) if each not in view.naming]
    starts = [term for each in relations for term in each.sample(False, STARTS).tolist()]
    for start in random.choices(starts, k=chains) if starts else ():
        program, hops = walk(start, pipeline, random)
        result = result_of(program, pipeline)
        if not (hops and result and len(result.answers) <= MOST_ANSWERS):
            continue
        for question in dict.fromkeys(worded(view.name(start), hops, pipeline, random) for _ in range(WORDINGS)):
            if sorted(pipeline.ask(question, Manifest(), suggesting=False).answers) == sorted(result.answers):
                yield Example(question, tuple(result.answers), source="synthetic", program=show(program))


def walk(start: int, pipeline: Pipeline, random: Random) -> tuple[Node, list[list[str]]]:
    """A chain, and the nouns for each of its hops."""
    program, hops = thing(pipeline.view.key(start)), list[list[str]]()
    for _ in range(random.randint(1, LONGEST)):
        result = result_of(program, pipeline)
        roles = sorted(pipeline.view.roles(int(result.values.data[0]))) if result and result.values.kind.is_term else []
        if named := [(role, nouns) for role in roles if (nouns := list(pipeline.phrasing.nouns_for(*role)))]:
            role, nouns = random.choice(named)
            program, hops = program.hop(*role), [*hops, nouns]
    return program, hops


def worded(name: str, hops: list[list[str]], pipeline: Pipeline, random: Random) -> str:
    """A possessive binds tighter than "of", so it never comes after one."""
    frames = sentences.patterns(pipeline.lexicon.language)["synthesis"]
    possessives = random.randint(0, len(hops))
    for at, nouns in enumerate(hops):
        name = frames["hops"][at < possessives].format(noun=random.choice(nouns), owner=name)
    return str(random.choice(frames["questions"]).format(name))
