"""The text source's figures: birth dates against their raters, and the speed and memory of reading openings.

    python benchmarks/openings.py births FILE [--half 0|1]
    python benchmarks/openings.py speed FILE [--times N]
    python benchmarks/openings.py sample FILE [--half 0|1] [--seed N]

Each FILE is gzipped JSON Lines with `title` and `text`. For `births`, a line also has `facts` (one, whose last part
is the date) and `judgments` (counts by vote). A hash of the title puts each line in one half.
"""

import argparse
import gzip
import json
import random
import resource
import zlib
from collections import Counter
from collections.abc import Iterable
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from veridic.facts.values import Kind
from veridic.sources.claims import Item
from veridic.sources.text import Text

BIRTH, ABOUT = "date of birth", "approximate date of birth"


def rows_of(path: Path, half: int | None) -> list[dict]:
    with gzip.open(path) as file:
        return [row for row in map(json.loads, file) if half in (None, zlib.crc32(row["title"].encode()) % 2)]


def source_of(rows: Iterable[dict], folder: Path) -> Text:
    with (folder / "rows.jsonl").open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    (folder / "index").unlink(missing_ok=True)
    return Text(folder / "rows.jsonl", folder / "index")


def births(rows: list[dict], folder: Path) -> None:
    """Dates agree if one is the other at a finer precision. The gold is confirmed if most of its raters said yes."""
    text, counts = source_of(rows, folder), Counter()
    for row in rows:
        gold, votes = row["facts"][0][-1], row["judgments"]
        rating = "confirmed" if 2 * votes.get("yes", 0) > sum(votes.values()) else "unconfirmed"
        counts[rating] += 1
        for label in (BIRTH, ABOUT):
            if claims := text.claims([Item(row["title"], "")], [label], inf):
                agrees = all(each.object.startswith(gold) or gold.startswith(each.object) for each in claims)
                counts[rating, label, "agrees" if agrees else "differs"] += 1
                if not agrees or rating != "confirmed":
                    print(
                        rating, gold, [each.object for each in claims], row["title"], claims[0].quote[:150], sep=" | "
                    )
                break
    for key, count in sorted(counts.items(), key=str):
        print(key, count)
    for labels in ([BIRTH, ABOUT], [BIRTH]):
        right, wrong = (sum(counts["confirmed", each, how] for each in labels) for how in ("agrees", "differs"))
        print(f"{' or '.join(labels)}: {right / counts['confirmed']:.1%} found, {right / (right + wrong):.1%} right")


def speed(rows: list[dict], folder: Path, times: int) -> None:
    """The first run also compiles the frames."""
    for repeats in (1, 1, times):
        text, start = source_of((row for _ in range(repeats) for row in rows), folder), process_time()
        prepared = text.prepare()
        rate, peak = prepared.documents / (process_time() - start), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"{prepared.documents:,} openings, {prepared.claims:,} claims: {rate:,.0f} a second, {peak >> 10} MB")


def sample(rows: list[dict], folder: Path, seed: int) -> None:
    """A hundred claims other than dates, to be read against their sentences."""
    text = source_of(rows, folder)
    labels = [label for label, each in text.properties(inf).items() if each.kind != Kind.DATE]
    for claim in random.Random(seed).sample(text.claims([Item(row["title"], "") for row in rows], labels, inf), 100):
        print(claim.subject.key, claim.relation, getattr(claim.object, "name", claim.object), claim.quote, sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=("births", "speed", "sample"))
    parser.add_argument("file", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1))
    parser.add_argument("--times", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        figure, *more = {"births": [births], "speed": [speed, given.times], "sample": [sample, given.seed]}[
            given.figure
        ]
        figure(rows_of(given.file, given.half), Path(folder), *more)


if __name__ == "__main__":
    main()
