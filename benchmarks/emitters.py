"""What a neural emitter adds to a brain, on each suite.

    python benchmarks/emitters.py SUITE...

A suite is a folder with `facts/` and `questions.jsonl`. One round trains a brain on its `examples.jsonl`, if it has
any. A second trains an emitter too, and is gated against the first. Both are then asked the questions, whatever
the gate said.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from figures import row
from veridic import Veridic
from veridic.governance.contest import replayed
from veridic.governance.policy import Policy
from veridic.governance.rounds import Governor
from veridic.governance.scoring import Tried, asking, tried
from veridic.learning.progress import unwatched
from veridic.learning.suites import read_suite
from veridic.models.native.settings import Settings
from veridic.reasoning.pipeline import Pipeline


def outcome(result: Tried) -> str:
    return "suggested" if result.suggested else result.verdict


def measured(suite: Path, folder: Path) -> str:
    examples, questions = next(suite.glob("examples.jsonl"), None), read_suite(suite / "questions.jsonl")
    with Veridic.open(folder) as store:
        store.add(suite / "facts")
        store.improve(examples)
        governor, start = Governor(store._store, "main", Policy(), unwatched), perf_counter()
        training, held = governor.split(governor.harvest(read_suite(examples) if examples else ()))
        trained = governor.trained(training, held, 0, Settings(), unwatched)
        decision = governor.judged(trained.brain, [], trained.records, held, unwatched).decision
        seconds, judge = perf_counter() - start, governor.pipeline
        asks = [asking(Pipeline(judge.view, brain), None, True) for brain in (governor.incumbent, trained.brain)]
        before, after = ([outcome(replayed(tried(each, ask), judge)) for each in questions] for ask in asks)
    print(*decision.reasons, file=sys.stderr)
    refused = [at for at, each in enumerate(before) if each in ("refused", "suggested")]
    old, new = (Counter(side[at] for at in refused) for side in (before, after))
    wrong = f"{before.count('wrong')} → {after.count('wrong')}"
    helped = f"{old['suggested']} → {new['suggested']}"
    return row(suite.name, f"`{decision.decision}`", f"{seconds:.0f} s", len(refused), new["right"], helped, wrong)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", type=Path, nargs="+")
    print(row("Suite", "Gate", "Round", "Refusals", "Now answered", "First suggestion right", "Wrong"))
    for suite in parser.parse_args().suites:
        with TemporaryDirectory() as folder:
            print(measured(suite, Path(folder, "store")), flush=True)
