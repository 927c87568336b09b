"""Users' own copies of WordNet, WOLF and Wikidata's properties, each read as other words for a given one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from veridic.errors import BadInput
from veridic.ingest.files import contents

Thesaurus = Callable[[str, str], list[str]]
"""Takes a wording and its part of speech, `noun` or `verb`."""
MOST_SENSES = 2
"""A French word with more is too seldom meant in the sense at hand."""


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(contents(path).decode("utf-8-sig", "replace").splitlines(), 1)
    return ((number, line) for number, line in lines if line.strip())


def malformed(path: Path, line: int, wanted: str) -> BadInput:
    return BadInput(f"{path}:{line}: this is not {wanted}. Nothing was imported.")


class WordNet:
    """Its `index.noun` and `index.verb`, in which each lemma lists its senses, the commonest first."""

    def __init__(self, folder: Path) -> None:
        self.commonest = {part: dict(self.index(folder / f"index.{part}")) for part in ("noun", "verb")}

    def index(self, path: Path) -> Iterator[tuple[str, str]]:
        for number, line in (each for each in lines_of(path) if not each[1].startswith(" ")):
            fields = line.split()
            if len(fields) < 7 or not fields[2].isdigit() or not 0 < int(fields[2]) < len(fields):
                raise malformed(path, number, "a line of a WordNet index")
            yield fields[0].replace("_", " "), f"{fields[-int(fields[2])]}-{fields[1]}"

    @cached_property
    def lemmas(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for lemma, sense in (pair for part in self.commonest.values() for pair in part.items()):
            found[sense].append(lemma)
        return found

    def synonyms(self, wording: str, part: str) -> list[str]:
        """Only where it is the commonest sense of both, and in that part of speech."""
        return self.lemmas.get(self.commonest[part].get(wording, ""), [])


def wolf(path: Path, wordnet: WordNet) -> Thesaurus:
    """The tab-separated form of the Open Multilingual Wordnet, whose senses are those of WordNet 3.0."""
    lemmas: dict[str, list[str]] = defaultdict(list)
    for number, line in (each for each in lines_of(path) if not each[1].startswith("#")):
        sense, *rest = line.split("\t")
        if len(rest) < 2 or not sense[:8].isdigit():
            raise malformed(path, number, "a sense, a kind and a lemma, parted by tabs")
        if rest[0].endswith("lemma"):
            lemmas[sense].append(rest[1])
    senses = Counter(lemma for each in lemmas.values() for lemma in each)
    return lambda wording, part: [
        lemma for lemma in lemmas.get(wordnet.commonest[part].get(wording, ""), ()) if senses[lemma] <= MOST_SENSES
    ]


class Text(Struct):
    value: str


class Property(Struct):
    """As Wikidata's dumps have it, or with its English label and aliases alone."""

    id: str
    label: str = ""
    labels: dict[str, Text] = {}
    aliases: list[str] | dict[str, list[Text]] = []


def wikidata(path: Path) -> Thesaurus:
    aliases = {}
    for number, line in (each for each in lines_of(path) if each[1].strip() not in ("[", "]")):
        try:
            found = msgspec.json.decode(line.rstrip().removesuffix(","), type=Property)
        except (ValueError, RecursionError):
            raise malformed(path, number, "a Wikidata property in JSON") from None
        label = found.labels["en"].value if "en" in found.labels else found.label
        own = found.aliases if isinstance(found.aliases, list) else [each.value for each in found.aliases.get("en", ())]
        if found.id.startswith("P"):
            aliases[label.casefold()] = own
    return lambda wording, part: aliases.get(wording, [])


def thesaurus(name: str, paths: list[Path]) -> Thesaurus:
    if (name, len(paths)) == ("wordnet", 1):
        return WordNet(paths[0]).synonyms
    if (name, len(paths)) == ("wolf", 2):
        return wolf(paths[0], WordNet(paths[1]))
    if (name, len(paths)) == ("wikidata", 1):
        return wikidata(paths[0])
    raise BadInput("Give `wordnet FOLDER`, `wolf FILE WORDNET_FOLDER` or `wikidata FILE`. Nothing was imported.")
