"""A governed round beside itself, on a tenth of the examples."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from random import Random

from figures import VERIDIC, Cost, Figure, process
from samples import films, write_tsv

USUAL = 2_000
WORDINGS = {
    "directed_by": ["who directed {}", "who is the director of {}", "who called the shots on {}"],
    "written_by": ["who wrote {}", "who are the writers of {}", "who did the scribbling for {}"],
    "has_genre": ["what genre is {}", "what is the genre of {}", "what is the flavour of {}"],
    "release_year": ["when was {} released", "what year did {} come out", "which year saw {} hit the screens"],
}


def rounds(folder: Path) -> Iterator[Figure]:
    triples, random, answers = films(110_000), Random(4), {}
    for title, relation, value in triples:
        for wording in WORDINGS.get(relation, ()):
            answers.setdefault(wording.format(title), []).append(value)
    process(*VERIDIC, "add", write_tsv(triples, folder / "reel.tsv"), "--store", folder / "untrained")

    def improve(count: int) -> Cost:
        lines = (
            json.dumps({"question": each, "answers": answers[each]}) for each in random.sample(list(answers), count)
        )
        (folder / "examples.jsonl").write_text("\n".join(lines))
        shutil.rmtree(folder / "trained", ignore_errors=True)
        store = shutil.copytree(folder / "untrained", folder / "trained")
        return process(*VERIDIC, "improve", "--examples", folder / "examples.jsonl", "--store", store)

    many, few = improve(10 * USUAL), improve(USUAL)
    yield Figure(f"`improve` on {10 * USUAL:,} examples", many, f"Veridic, on {USUAL:,}", few)
