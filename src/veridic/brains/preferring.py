"""Settling a tie between accepted readings, by what examples preferred where readings differed in the same way."""

from collections.abc import Sequence

from veridic.brains.brain import Preference
from veridic.vm.syntax import Node


def traits(program: Node, above: str = "") -> set[str]:
    """Each relation, with the ranking or the test that it serves."""
    if program.op in ("hop", "back"):
        return {f"{above} {program.op} {program.word}".strip()} | traits(program.args[0], above)
    inner = (traits(each, program.op if at else above) for at, each in enumerate(program.args))
    return set().union(*inner)


def contrast(one: Node, other: Node) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What only the one has, and what only the other has."""
    own, others = traits(one), traits(other)
    return tuple(sorted(own - others)), tuple(sorted(others - own))


def preferred(rivals: Sequence[Sequence[Node]], preferences: Sequence[Preference]) -> tuple[int, int] | None:
    """Each rival is the programs that give one answer. Returns which beats all others, and by how many examples."""
    supports = {(each.better, each.worse): each.supports for each in preferences}

    def beats(some: Sequence[Node], others: Sequence[Node]) -> int:
        return max(supports.get(contrast(one, other), 0) for one in some for other in others)

    least = [min(beats(own, others) for others in rivals if others is not own) for own in rivals]
    winners = [(at, count) for at, count in enumerate(least) if count]
    return winners[0] if len(winners) == 1 else None
