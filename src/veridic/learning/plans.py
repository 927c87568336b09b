"""Plans from explained examples: the words that each is licensed for, the ranker among them, and its margin."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from veridic.brains.brain import Brain, Plan, Ranker
from veridic.language.marks import WORDINGS
from veridic.learning.attempts import LEAST_SUPPORT, WRONG_COST, Attempt, result_of
from veridic.learning.fitting import Labelled, weights
from veridic.learning.gold import is_right
from veridic.learning.searching import Found
from veridic.reasoning.learnt.planning import Planner
from veridic.reasoning.learnt.topics import GAP, SMALL, topics
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.requests import UNREAD
from veridic.vm.printer import show

FOLDS = 4
MARGINS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
COMMON = 4
"""A word that was seen with so many plans says nothing of which is meant."""
Explained = Mapping[Attempt, Found]


def learnt(attempts: Sequence[Attempt], explained: Explained, pipeline: Pipeline, seed: int) -> Brain:
    """The margin is the highest of those that score best on examples that the plans were not fitted to."""
    if not any(each.missed and not each.program for each in explained):
        return Brain()
    real = [each for each in attempts if each.example.source != "synthetic"]
    scores = Counter[float]()
    for fold in range(FOLDS):
        held = dict.fromkeys(real[fold::FOLDS])
        brain = fitted([each for each in attempts if each not in held], explained, pipeline, seed)
        for margin, gain in gains(list(held), brain, pipeline):
            scores[margin] += gain
    margin = max(reversed(MARGINS), key=scores.__getitem__)
    if scores[margin] < 0:
        return Brain()
    brain = fitted(attempts, explained, pipeline, seed)
    return replace(brain, ranker=replace(brain.ranker, margin=margin))


def gains(attempts: Sequence[Attempt], brain: Brain, pipeline: Pipeline) -> Iterator[tuple[float, int]]:
    """What the plans add to each attempt's score, at each margin."""
    planner = Planner(brain, pipeline.view)
    for each in (each for each in attempts if not each.program):
        proposals, before = planner.proposals(each.question), int(each.right)
        for margin in MARGINS:
            sure = [proposal for proposal in proposals if proposal.likelihood >= margin]
            if outcome := planner.outcome(sure, each.standing, lambda program: result_of(program, pipeline)):
                yield margin, (1 if is_right(outcome.result.answers, each.example) else -WRONG_COST) - before


def fitted(attempts: Sequence[Attempt], explained: Explained, pipeline: Pipeline, seed: int) -> Brain:
    groups: dict[tuple[str, str | None], list[Attempt]] = {}
    for each in (each for each in attempts if each in explained):
        groups.setdefault((show(explained[each].plan), explained[each].sort), []).append(each)
    keys = sorted(groups, key=str)
    plans = with_common_words([plan(*key, groups[key], explained) for key in keys], attempts)
    places = {each: at for at, key in enumerate(keys) for each in groups[key]}
    labelled = [
        Labelled(
            explained[each].topic if each in places else topics(each.question, pipeline.view)[0],
            places.get(each, len(plans)),
            each.example.weight,
        )
        for each in attempts
    ]
    brain = Brain(plans=tuple(plans), ranker=Ranker(weights(labelled, plans, seed), MARGINS[0]))
    astray = misleading(attempts, brain, pipeline)
    return replace(brain, plans=tuple(Plan(each.program, each.sort) if each in astray else each for each in plans))


def misleading(attempts: Sequence[Attempt], brain: Brain, pipeline: Pipeline) -> set[Plan]:
    """The plans that lose more than they gain over all the examples that they would answer."""
    planner, scores = Planner(brain, pipeline.view), Counter[Plan]()
    for each in (each for each in attempts if not each.program):
        for proposal in planner.proposals(each.question):
            if outcome := planner.outcome([proposal], each.standing, lambda program: result_of(program, pipeline)):
                scores[proposal.plan] += 1 if is_right(outcome.result.answers, each.example) else -WRONG_COST
    return {plan for plan, score in scores.items() if score < 0}


def plan(program: str, sort: str | None, attempts: list[Attempt], explained: Explained) -> Plan:
    """Synthetic records give the ranker rivals to weigh, and license nothing."""
    real = [each for each in attempts if each.example.source != "synthetic"]
    if sum(each.example.weight for each in real) < LEAST_SUPPORT:
        return Plan(program, sort)
    seen = {word for each in real for word in explained[each].topic.words}
    weighty = {word for each in real for word in selecting_words(each)}
    plain = {word for word in seen - weighty if word.replace(GAP, "").strip().isalpha()}
    return Plan(
        program,
        sort,
        len(real),
        words=frozenset(plain | repeated((each, explained[each].topic.words) for each in real)),
        core=frozenset.intersection(*(frozenset(explained[each].topic.content.values()) for each in real)),
        longest=max(len(explained[each].topic.content) for each in real),
        follows=frozenset(
            {UNREAD} | repeated((each, [each.standing]) for each in real if each.missed and not each.program)
        ),
    )


def repeated(shown: Iterable[tuple[Attempt, Iterable[str]]]) -> set[str]:
    """What two examples show, or one correction."""
    totals: dict[str, float] = {}
    for each, texts in shown:
        totals |= {text: totals.get(text, 0) + each.example.weight for text in texts}
    return {text for text, total in totals.items() if total >= LEAST_SUPPORT}


def selecting_words(attempt: Attempt) -> set[str]:
    """The words that change an answer wherever they stand, so that one example cannot license them."""
    question = attempt.question
    small = {at for mark in question.all(*SMALL) for at in range(mark.start, mark.end)}
    operators = (question.tokens[at].word for at in question.operator_words - question.function_words - small)
    degrees = (question.tokens[mark.start].word for mark in question.all("adjective") if mark.value.form)
    return {*operators, *degrees, *(question.language.sets["selecting"] & {token.word for token in question.tokens})}


def with_common_words(plans: list[Plan], attempts: Sequence[Attempt]) -> list[Plan]:
    """No word is common that selects, or that names a relation."""
    spread = Counter(word for each in plans for word in each.words)
    naming = (
        each.question.tokens[mark.start].word
        for each in attempts
        for mark in each.question.all(*WORDINGS)
        if mark.value.names_relation and mark.end - mark.start == 1
    )
    barred = {*naming, *(word for each in attempts for word in selecting_words(each))}
    common = {word for word, count in spread.items() if count >= COMMON and word.replace(GAP, "").strip() not in barred}
    return [replace(each, words=each.words | common) if each.words else each for each in plans]
