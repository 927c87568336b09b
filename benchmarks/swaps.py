"""One-word swaps in the n-gram memory: how many rewordings reach their row, against how many changed facts do.

    python benchmarks/word_lists.py DATA LISTS
    python benchmarks/swaps.py DATA LISTS [--plot FILE]

DATA holds words/ and text/. Both words of each swap are held out of the table's training.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from figures import row
from veridic.learning.words.distilling import distil
from veridic.learning.words.teacher import Teacher
from veridic.learning.words.word_lists import is_held_out, parse_counts, parse_pairs
from veridic.vectors.ngrams import CUT_OFF, NgramMemory
from veridic.vectors.spelling import words_of
from veridic.vectors.words import WordTable
from word_lists import of_single_words, prose, rival_names

HELD_OUT, SIZE, OTHER_KEYS, FARTHEST, CHANGED = 0.35, 3, 50_000, 0.45, 0.02
Gram = tuple[str, ...]
Swaps = dict[str, list[tuple[Gram, Gram]]]
"""Of each kind, the n-gram that is kept and the one that is asked."""


def swaps_in(grams: list[Gram], kinds: dict[str, set], random: np.random.Generator) -> Swaps:
    """A swap that makes another n-gram of the text is left out, since that has a row of its own."""
    places, known, found = defaultdict(list), set(grams), {kind: [] for kind in kinds}
    for gram in grams:
        for word in gram:
            places[word].append(gram)
    for kind, pairs in kinds.items():
        for pair in sorted(pairs):
            word, other = sorted(pair, key=lambda each: -len(places[each]))
            if places[word] and all(is_held_out(each, HELD_OUT, 0) for each in pair):
                at = (gram := places[word][random.integers(len(places[word]))]).index(word)
                if (asked := (*gram[:at], other, *gram[at + 1 :])) not in known:
                    found[kind].append((gram, asked))
    return found


def reached(table: WordTable, keys: list[Gram], swaps: Swaps) -> dict[str, np.ndarray]:
    """For each swap, the least cut-off at which it gets its row. A random word counts whichever row it gets."""
    memory, found = NgramMemory(keys, table), {}
    for kind, own in swaps.items():
        distances, rows = (each[:, 0] for each in memory.search([asked for _, asked in own], 1, FARTHEST))
        hits = [at >= 0 and (kind == "random" or keys[at] == kept) for at, (kept, _) in zip(rows, own, strict=True)]
        found[kind] = np.where(hits, distances, np.inf)
    return found


def main(options: argparse.Namespace) -> None:
    words, attract, repel = ((options.lists / f"{e}.txt").read_text("utf-8") for e in ("words", "attract", "repel"))
    counts, near, far = parse_counts(words, "words"), parse_pairs(attract, "attract"), parse_pairs(repel, "repel")
    random, rivals, texts = np.random.default_rng(0), of_single_words(rival_names()), prose(options.data / "text")
    grams = sorted({tuple(own[at : at + SIZE]) for own in map(words_of, texts) for at in range(len(own) - SIZE + 1)})
    drawn = set(map(tuple, random.choice([each for each in counts if each.isalpha()], (16_000, 2)).tolist()))
    swaps = swaps_in(grams, {"synonyms": near, "antonyms": far - rivals, "rivals": rivals, "random": drawn}, random)
    keys = {grams[at] for at in random.choice(len(grams), OTHER_KEYS)}
    keys = sorted(keys.union(kept for own in swaps.values() for kept, _ in own))
    print(row("Table", "Cut-off", *(f"{len(own):,} {kind}" for kind, own in swaps.items()), f"{len(keys):,} keys"))
    teacher, cut_offs, curves = Teacher("Xenova/all-MiniLM-L6-v2"), np.arange(0, FARTHEST, 0.002), {}
    tables = {"untuned": {"hold_out": 1}, "Attract-Repel": {}, "generalised": {"generalise": True}}
    for name, settings in tables.items():
        found = reached(distil(teacher, counts, near, far, **{"hold_out": HELD_OUT} | settings)[0], keys, swaps)
        found["changed"] = np.concatenate([found["antonyms"], found["rivals"]])
        curves[name] = shares = {kind: (own <= cut_offs[:, None]).mean(1) for kind, own in found.items()}
        at = np.flatnonzero(shares["changed"] <= CHANGED)[-1]
        print(row(name, f"{cut_offs[at]:.3f}", *(f"{shares[kind][at]:.2%}" for kind in swaps)), flush=True)
        at = round(CUT_OFF / cut_offs[1])
        print(row("The same, by default", CUT_OFF, *(f"{shares[kind][at]:.2%}" for kind in swaps)), flush=True)
    if options.plot:
        plot(curves, options.plot)


def plot(curves: dict[str, dict[str, np.ndarray]], path: Path) -> None:
    from matplotlib.figure import Figure

    axes = (figure := Figure((6, 3.5), layout="constrained")).subplots()
    for name, shares in curves.items():
        axes.plot(100 * shares["changed"], 100 * shares["synonyms"], label=name)
    axes.plot(100 * CHANGED, 75, "k+", label="aim")
    axes.set(xlim=(0, 15), ylim=(0, 100), xlabel="Changed facts that reach the row, %", ylabel="Rewordings that do, %")
    axes.legend(loc="lower right")
    figure.savefig(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("lists", type=Path)
    parser.add_argument("--plot", type=Path)
    main(parser.parse_args())
