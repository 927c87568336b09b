"""Words before a question that only say why it is asked: "for the annual report I need"."""

from collections.abc import Callable

from veridic.language import sentences
from veridic.language.marks import WORDINGS, Question

SELECTING = ("name", "quantity", "spelling", "from_today", "not", "only")


def without_preamble(question: Question, mark: Callable[[str], Question]) -> Question:
    """The rest must stand by itself. What the preamble spoke of is listed as unchecked."""
    for _, parts in sentences.matching(question.text, "preambles", question.language):
        topic = parts.get("topic", "").strip()
        if picks_nothing_out(mark(topic)) and not (rest := mark(parts["rest"])).all("it", "this"):
            rest.unchecked += [topic] * bool(topic)
            return rest
    return question


def picks_nothing_out(topic: Question) -> bool:
    worded = any(mark.value.entries or mark.value.classes for mark in topic.all(*WORDINGS, "column"))
    return not (worded or topic.stressed or topic.all(*SELECTING))
