"""Which of the programs that yield an example's answers explains it: one that explains others with its words too."""

from collections import Counter
from collections.abc import Mapping

from veridic.facts.view import View
from veridic.learning.attempts import LEAST_SUPPORT, Attempt, support
from veridic.learning.examples import Example
from veridic.learning.searching import Found, worded_relations
from veridic.reasoning.learnt.topics import as_plan, topics
from veridic.vm.syntax import Node

WORDED, STEP = 0.5, 0.6
"""What a hop gains that the lexicon has a word of the question for, and what each step costs."""


def given(attempt: Attempt, program: Node, view: View) -> list[Found]:
    """A program that is known to be right, if it has the form of a plan."""
    plan, name = as_plan(program) or (None, None)
    term = view.thing(name.word)[0] if name else None
    sort = None if term is None else view.table_of(term)
    fitting = (each for each in topics(attempt.question, view) if sort in each.things)
    return [
        Found(each, sort, plan, program) for each in fitting if plan and (term is None or term in each.things[sort])
    ][:1]


def explanations(candidates: Mapping[Attempt, list[Found]]) -> dict[Attempt, Found]:
    """Each example shares its vote among its candidates, and then takes the one that the others voted for."""
    votes, totals = Counter[tuple[str, Node]](), Counter[str]()
    for found in candidates.values():
        for each in found:
            votes.update(dict.fromkeys(((word, each.plan) for word in each.topic.content.values()), 1 / len(found)))
            totals.update(dict.fromkeys(each.topic.content.values(), 1 / len(found)))

    def merit(attempt: Attempt, found: Found) -> float:
        own, worded = 1 / len(candidates[attempt]), worded_relations(attempt.question)
        shares = sum(
            (votes[word, found.plan] - own) / (totals[word] + 1) for word in sorted(found.topic.content.values())
        )
        return shares + sum(WORDED * (node.word in worded) - STEP for node in found.plan.walk() if node.args)

    chosen = {each: max(found, key=lambda one: merit(each, one)) for each, found in candidates.items() if found}
    explained: dict[Node, list[Example]] = {}
    for attempt, one in chosen.items():
        explained.setdefault(one.plan, []).append(attempt.example)
    kept = {plan for plan, examples in explained.items() if support(examples) >= LEAST_SUPPORT}
    return {attempt: one for attempt, one in chosen.items() if one.plan in kept}
