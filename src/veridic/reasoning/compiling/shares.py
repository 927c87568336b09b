"""What part of some things a claim holds of."""

from veridic.reasoning.compiling import conditions, sets
from veridic.reasoning.compiling.state import Compilation, chain, number, unfit
from veridic.reasoning.readings import Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, Node


def those_claimed(c: Compilation, things: Part, whole: Node) -> Node:
    claims = [b for b in things.branches if b.link.claimed and (b.steps or sets.definitions(b.part))]
    if not claims or len(claims) < sum(branch.link.claimed for branch in things.branches):
        raise unfit("The question does not say which part of them is meant.")
    return whole.then("where", chain("and", (conditions.condition(c, IT, claim) for claim in claims)))


def share(c: Compilation, root: Part, part: Node, whole: Node) -> Node:
    """A rate may be a fraction or a percentage, which matters unless it only ranks."""
    if majority := c.take(root, "majority"):
        return part.then("/", whole).then(majority.value, number("0.5"))
    words = [word for word in root.phrase.words if word.tag == "proportion"]
    c.spend(*words)
    scales = {word.value for word in words} - {"rate"}
    if len(scales) != 1 and not root.phrase.extreme:
        raise Refused(Reason.AMBIGUOUS_READING, "Say whether you want that as a percentage or as a fraction.")
    return (part.then("*", number(100)) if "percent" in scales else part).then("/", whole)
