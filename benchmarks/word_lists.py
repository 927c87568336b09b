"""Writes the three files that the shipped word table is distilled from. docs/vectors.md names their sources."""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from veridic.language.concepts import sections
from veridic.language.grammar_words import language, listed
from veridic.learning.words.teacher import Teacher
from veridic.vectors.spelling import words_of

ENGLISH = language().folder
RIVALS = ("days", "months", "continents", "countries", "states of the united states")
Pair = tuple[str, ...]


def lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def prose(folder: Path) -> Iterator[str]:
    for name in ("wikitext2-valid.txt.gz", "wikitext2-test.txt.gz"):
        yield from (line.replace("<unk>", "") for line in lines(folder / name))
    yield from (json.loads(line)["text"] for line in lines(folder / "openings.jsonl.gz"))


def published(*paths: Path) -> Iterator[Pair]:
    return (tuple(line.split()) for path in paths for line in lines(path))


def own_synonyms() -> Iterator[Pair]:
    for _, fields in sections(ENGLISH / "synonyms.txt"):
        yield from ((first, other) for first, others in fields.items() for other in listed(others))


def rival_names() -> Iterator[Pair]:
    for name, fields in sections(ENGLISH / "names.txt"):
        if name in RIVALS:
            yield from combinations((listed(names)[0] for names in fields), 2)


def of_single_words(pairs: Iterable[Pair]) -> set[Pair]:
    return {tuple(sorted(pair)) for pair in pairs if len(set(pair)) == 2 and words_of(" ".join(pair)) == list(pair)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds words/ and text/")
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    words = given.data / "words"
    repel = of_single_words(
        [*published(words / "wordnet_antonyms.txt.gz", words / "ppdb_antonyms.txt.gz"), *rival_names()]
    )
    attract = of_single_words([*published(words / "ppdb_synonyms.txt.gz"), *own_synonyms()]) - repel
    counts = Counter(word for text in prose(given.data / "text") for word in words_of(text))
    vocabulary = {word for path in ENGLISH.rglob("*.txt") for word in words_of(path.read_text("utf-8"))}
    vocabulary |= {word for word, count in counts.items() if count > 1}
    vocabulary |= {
        token for token in Teacher("Xenova/all-MiniLM-L6-v2").tokenizer.get_vocab() if words_of(token) == [token]
    }
    files = {"words": [(word, str(counts[word])) for word in vocabulary], "attract": attract, "repel": repel}
    given.out.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        (given.out / f"{name}.txt").write_text("".join(" ".join(row) + "\n" for row in sorted(rows)), "utf-8")


if __name__ == "__main__":
    main()
