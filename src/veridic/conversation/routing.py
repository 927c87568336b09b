"""The router: which handler a turn goes to. Whatever is nothing else is a question."""

import re

from msgspec import Struct

from veridic.conversation.context import Context, has, has_words, is_short, replaced
from veridic.conversation.references import references_in
from veridic.conversation.referents import Referents
from veridic.conversation.statements import Statement
from veridic.conversation.turns import Handler
from veridic.conversation.words import matching, patterns
from veridic.language import sentences
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.refusing.diagnosis import OPENINGS

HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("greeting", "wellbeing", "thanks", "farewell", "identity", "chatter"), "small_talk"),
    **dict.fromkeys(("yes", "no", "choice"), "clarification"),
    **dict.fromkeys(("right", "wrong", "answer", "meant"), "correction"),
    "help": "help",
    "why": "question",
}


class Route(Struct, frozen=True):
    handler: Handler
    form: str
    text: str
    """The part that the handler needs."""


def route(text: str, context: Context) -> Route:
    if not is_short(text):
        return Route("question", "", text)
    pipeline, opening = context.pipeline, f"^{patterns()['turns']['opening']}"
    said = text if any(matching(text, "turns")) else re.sub(opening, "", text, flags=re.IGNORECASE)
    form, parts = next(matching(said, "turns"), ("", {}))
    part = next(iter(parts.values()), said)
    if form == "yes" and said.endswith("?"):
        return Route("question", "why", said)
    if place := described(part if form == "meant" else said, context):
        return Route("clarification", "choice", str(place))
    if form in HANDLERS and not (form == "meant" and is_teaching(said, pipeline)):
        return Route(HANDLERS[form], form, part)
    if not is_asking(said, part, pipeline):
        if is_teaching(part, pipeline) and not context.answers(said):
            return Route("teaching", form, part)
        statement = Statement(with_subject(part, context), pipeline)
        if form == "remember" or statement.fact() or (statement.has_namesakes and not context.answers(said)):
            return Route("statement", form, statement.text)
    corrects = form == "restated" and context.state.focus
    return Route("correction", "meant", part) if corrects else Route("question", "", said)


def described(text: str, context: Context) -> int | None:
    """The number of the one option that has the words of "the one in Sales"."""
    options = context.state.options
    for _, parts in matching(text, "descriptions") if options[1:] else ():
        fitting = [at for at, each in enumerate(options, 1) if has_words(each.text, parts["words"])]
        if len(fitting) == 1:
            return fitting[0]
    return None


def with_subject(text: str, context: Context) -> str:
    """The text with a name for its opening pronoun, where that can stand for only one person."""
    question = context.mark(text)
    first = next(references_in(question), None)
    if not first or first.start or first.sort != "people" or context.state.lost:
        return text
    people = Referents(context).people(first.word)
    if len(people) != 1 or not people[0].sure:
        return text
    name = patterns()["references"]["owner"].format(people[0].words) if has(question, 0, "its") else people[0].words
    return replaced(question, 0, 1, name)


def is_asking(said: str, part: str, pipeline: Pipeline) -> bool:
    question = pipeline.reader.marker.mark(part)
    named = any(not mark.value.plain for mark in question.marks[0].get("name", ()))
    return said.rstrip().endswith("?") or (not named and not question.marks[0].keys().isdisjoint(OPENINGS))


def is_teaching(text: str, pipeline: Pipeline) -> bool:
    """ "X is Y" defines a word only where it opens with "a"."""
    language = pipeline.lexicon.language
    form, parts = next(sentences.matching(sentences.restated(text, language), "teaching", language), ("", {}))
    return bool(form) and (form != "statement" or "a" in pipeline.reader.marker.mark(parts["new"]).marks[0])
