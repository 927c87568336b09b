"""A threshold that was learnt from examples is known only so far. An answer must hold wherever in its gap it lies."""

from collections.abc import Callable
from functools import reduce

from veridic.facts.lessons import Gap
from veridic.reasoning.outcomes import Outcome
from veridic.vm.parser import parse
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result
from veridic.vm.syntax import Node


def check_decided(outcome: Outcome, run: Callable[[Node], Result]) -> None:
    """Raises `Refused`."""
    for lesson, gap in ((each, gap) for each in outcome.lessons for gap in each.gaps):
        if any(
            sorted(run(each).answers) != sorted(outcome.result.answers) for each in at_its_ends(outcome.program, gap)
        ):
            between = f"between {parse(gap.low).word} and {parse(gap.high).word}"
            text = f"The examples do not say where {between} '{lesson.wording}' begins, and the answer depends on that."
            raise Refused(Reason.AMBIGUOUS_READING, f"{text} `veridic teach` can define it.")


def at_its_ends(program: Node, gap: Gap) -> list[Node]:
    test = parse(gap.test)
    uses = [
        node
        for node in program.walk()
        if node.op == test.op and (node.args[0].word, node.args[1]) == (test.args[0].word, test.args[1])
    ]
    ends = zip((">", ">=") if test.op[0] == ">" else ("<=", "<"), map(parse, (gap.low, gap.high)), strict=True)
    return [
        reduce(lambda whole, node: whole.with_node(node, node.args[0].then(op, point)), uses, program)
        for op, point in ends
    ]
