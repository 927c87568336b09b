"""A brain's model card, in Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from veridic.brains.brain import Brain
from veridic.governance.gate import Decision
from veridic.learning.examples import Example
from veridic.vm.relating import written

MOST_LISTED = 200
LIMITS = """\
It only proposes readings: every answer is still a program that the VM ran on the facts. It was measured on one
snapshot, on questions like its examples, and says nothing of other wordings or other data."""


def card(brain: Brain, lineage: Sequence[str], training: Sequence[Example], decision: Decision) -> str:
    sources = Counter(each.source for each in training)
    lines = [
        f"# Brain {brain.id[:12]}",
        f"\n{LIMITS}\n",
        f"Built on: {', '.join(each[:12] for each in lineage)}.",
        f"Records: {', '.join(f'{source} {count:,}' for source, count in sorted(sources.items())) or 'none'}.",
        "\n## What it learnt\n",
        *(f"- {line}" for line in learnt(brain)),
        *at_the_gate(decision, f"snapshot {decision.snapshot[:12]}"),
    ]
    return "\n".join(lines) + "\n"


def at_the_gate(decision: Decision, on: str) -> Iterator[str]:
    yield f"\n## At the gate: {decision.decision}\n"
    yield from (f"{plain(reason)}\n" for reason in decision.reasons)
    yield f"Right / wrong / refused, on {on}:\n"
    yield "| Capability | Incumbent | Candidate |\n|---|---|---|"
    for row in decision.capabilities:
        sides = (f"{side.right} / {side.wrong} / {side.refused}" for side in (row.incumbent, row.candidate))
        yield f"| {' | '.join([plain(row.kind), *sides])} |"


def learnt(brain: Brain) -> Iterator[str]:
    items = [f"'{each.wording}' means {each.said}" for each in brain.lessons]
    items += [f"{written((each.first, each.second), each.gives)} ({each.supports} examples)" for each in brain.rules]
    items += [f"in a tie, ({', '.join(each.better)}) before ({', '.join(each.worse)})" for each in brain.preferences]
    items += [f"the plan {each.program} ({each.supports} examples)" for each in brain.plans if each.words]
    yield from map(plain, items[:MOST_LISTED])
    if len(items) > MOST_LISTED:
        yield f"and {len(items) - MOST_LISTED:,} more, in brain.json"
    if own := brain.emitter:
        yield f"a neural emitter, from {len(own.prompts):,} wordings of examples; its weights are {own.sha256[:12]}"
    if brain.plans:
        yield f"a ranker, by which a plan runs at a likelihood of {brain.ranker.margin:g} or more"


def plain(text: str) -> str:
    """Escapes Markdown, so that users' words stay text."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
