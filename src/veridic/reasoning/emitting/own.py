"""The brain's own emitter. Its drafts go to the disposer as any model's do, and it puts the suggestions in order."""

from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from veridic.errors import ModelFailure
from veridic.models.native.files import model_in
from veridic.models.native.speaking import Speaker
from veridic.reasoning.emitting.briefing import MOST_TOKENS
from veridic.reasoning.emitting.judging import Judge
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.refusing.diagnosis import guessed_at
from veridic.reasoning.replies import Guess, Reply, Suggestion
from veridic.reasoning.requests import MOST_SUGGESTIONS, Request
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Refused

DEFERENCE = 0.5
"""What a suggestion loses, in the logarithm of its probability, for each place that the host put it behind."""


@lru_cache(4)
def speaker_of(weights: bytes) -> Speaker:
    return Speaker(model_in(weights, "The brain's emitter"))


def reconsidered(refusal: Reply, pipeline: Pipeline, manifest: Manifest, longest: int) -> Reply:
    """It has no say on a question with more words than the `longest` that it learnt from."""
    request = Request(pipeline, manifest, refusal.question, bool(refusal.events), suggesting=False)
    speaker = speaker_of(pipeline.brain.weights)
    with suppress(Refused, RecursionError):
        request.read()
    with suppress(ModelFailure, Refused, RecursionError):
        if len((judge := Judge(request)).slots.asked.split()) > longest:
            return refusal
        draft = speaker.reply(judge.slots.asked, MOST_TOKENS)
        if request.rejected is not None and isinstance(outcome := judge.judged(draft), Outcome):
            return replace(pipeline.answered(request, outcome), emitter=f"brain@{pipeline.brain.id[:12]}")
        return replace(refusal, suggestions=in_order([*refusal.suggestions, *offered(draft, judge)], judge, speaker))
    return refusal


def offered(draft: str, judge: Judge) -> list[Suggestion]:
    """The draft as a suggestion, if it runs and gives something."""
    request, guesses = judge.request, list(judge.likely)
    with suppress(Refused):
        filled = judge.slots.filled(judge.slots.parsed(draft), request.manifest)
        guesses += (Guess(each, supposed=guessed_at(judge.question)) for each in filled)
    return list(judge.offered(guesses).values())


def in_order(suggestions: list[Suggestion], judge: Judge, speaker: Speaker) -> list[Suggestion]:
    """One that the model could not have written keeps its place."""
    distinct: dict[str, Suggestion] = {}
    for each in suggestions:
        distinct.setdefault(each.program, each)
    listed = list(distinct.values())
    drafts = {at: draft for at, each in enumerate(distinct) if (draft := judge.slots.written(parse(each)))}
    likelihoods = dict(zip(drafts, speaker.likelihoods(judge.slots.asked, list(drafts.values())), strict=True))
    moved = dict(zip(drafts, sorted(drafts, key=lambda at: DEFERENCE * at - likelihoods[at]), strict=True))
    return [listed[moved.get(at, at)] for at in range(len(listed))][:MOST_SUGGESTIONS]
