"""A suite of one-hop questions, as a task of naming each question's relation."""

import csv
import gzip
import json
from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from veridic.vectors.spelling import words_of


class Question(Struct, frozen=True):
    text: str
    without_topic: str
    relations: frozenset[str]


def rows(path: Path) -> list[list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def plain(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def read_suite(folder: Path, file: str) -> tuple[dict[str, list[str]], list[Question]]:
    """Each relation's label and aliases, and the questions that have an answer.

    A question's topic is the longest name in it that a fact joins to its first answer. Its relation is that fact's.
    """
    links, wordings = defaultdict(list), {}
    for subject, relation, object_ in rows(folder / "facts/facts.tsv.gz"):
        wordings[relation] = [relation]
        links[subject].append((plain(object_), relation))
        links[object_].append((plain(subject), relation))
    for relation, _, alias in rows(folder / "facts/aliases.tsv"):
        wordings.get(relation, []).append(alias)
    questions = []
    for case in map(json.loads, (folder / file).read_text("utf-8").splitlines()):
        text = plain(case["question"])
        if named := [link for answer in (case["answers"] or [])[:1] for link in links[answer] if link[0] in text]:
            topic = max((name for name, _ in named), key=len)
            relations = frozenset(relation for name, relation in named if name == topic)
            questions.append(Question(case["question"], text.replace(topic, " ", 1).strip(), relations))
    return wordings, questions
