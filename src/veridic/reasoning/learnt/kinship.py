""" "How is A related to B?" The program names the rules that its answer rests on."""

from collections.abc import Callable

from msgspec.structs import replace

from veridic.language import sentences
from veridic.language.marks import Question
from veridic.language.sorts import Sorts
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.profiles import named
from veridic.vm.manifest import Budget
from veridic.vm.refusals import Reason, Refused
from veridic.vm.relating import Rules, kinship, written
from veridic.vm.syntax import Node, thing


def pair_in(text: str, mark: Callable[[str], Question], sorts: Sorts) -> tuple[int, int] | None:
    """The two things that such a question names. Raises `Refused` where a name fits several."""
    for _, parts in sentences.matching(text, "kinship", sorts.lexicon.language):
        found = {name: named(mark(name), sorts) for name in (parts["thing"], parts["other"])}
        if len(found) == 2 and all(found.values()):
            if shared := [name for name, things in found.items() if len(things) > 1]:
                raise Refused(Reason.AMBIGUOUS_ENTITY, f"More than one thing is called '{shared[0]}'. Say which.")
            (one,), (other,) = found.values()
            return one, other
    return None


def relating(
    pair: tuple[int, int], rules: Rules, sorts: Sorts, budget: Budget, run: Callable[[Node], Outcome]
) -> Outcome:
    """Every rule has its say before the program is cut down to those that were used. Raises `Refused`."""
    view = sorts.view
    found = kinship(*pair, rules, view, budget.charge)
    if not found.relations:
        one, other = map(view.name, pair)
        raise Refused(Reason.NO_SUCH_FACT, f"No fact, and no rule learnt from examples, says what {one} is to {other}.")
    used = [written(each, rules[each]) for each in sorted(found.rules)]
    one_node, other_node = (thing(view.key(term)) for term in pair)
    program = one_node.then("related_to", other_node, *(Node("text", word=each) for each in used))
    return replace(run(program), induced=used)
