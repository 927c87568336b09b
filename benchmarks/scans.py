"""The exact Hamming scan, beside FAISS and beside the time that it takes only to read the table.

python benchmarks/scans.py [--keys N] [--backends NAME...] [--alone]
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from figures import HEADING, Figure, best_of, timed
from veridic.vectors import HammingIndex

KEYS, WIDTH, K = 597_000, 1280, 10


def read(keys: np.ndarray) -> None:
    """Every byte once, on every core, with numpy's fastest reduction."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(np.max, np.array_split(keys.view(np.uint64).ravel(), os.cpu_count())))


def hamming(count: int = KEYS, backends: Sequence[str] = ("numba", "numpy"), alone: bool = False) -> Iterator[Figure]:
    random = np.random.default_rng(0)
    keys = random.integers(1 << 64, size=(count, WIDTH // 8), dtype=np.uint64).view(np.uint8)
    noise = np.packbits(random.random((64, 8 * WIDTH)) < 0.1, axis=1)
    queries = keys[random.integers(len(keys), size=64)] ^ noise
    for backend in backends:
        index, target = HammingIndex(keys, backend), backend == "numba"
        jobs = [
            (
                f"Hamming scan, {backend}, one query",
                partial(index.search, queries[:1], K),
                "reading the table",
                partial(read, keys),
                1.3,
            )
        ]
        if not alone:
            import faiss

            (peer := faiss.IndexBinaryFlat(8 * WIDTH)).add(keys)
            assert (index.search(queries[:2], K)[0] == peer.search(queries[:2], K)[0]).all()
            for size in (1, 64) if target else (1,):
                ours, theirs = (partial(each.search, queries[:size], K) for each in (index, peer))
                jobs.append((f"Hamming scan, {backend}, a batch of {size}", ours, "FAISS", theirs, 0.5))
            near, within = partial(index.search, queries[:1], K, 1500), partial(peer.range_search, queries[:1], 1501)
            jobs.append((f"Hamming scan, {backend}, one query within 1,500 bits", near, "FAISS", within, 0.5))
        for job, ours, name, theirs, most in jobs:
            costs = best_of(7, partial(timed, ours), partial(timed, theirs))
            yield Figure(job, costs[0], name, costs[1], target=most * target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keys", type=int, default=KEYS)
    parser.add_argument("--backends", nargs="+", default=["numba", "numpy"])
    parser.add_argument("--alone", action="store_true", help="without FAISS")
    options = parser.parse_args()
    print(HEADING, *hamming(options.keys, options.backends, options.alone), sep="\n")
