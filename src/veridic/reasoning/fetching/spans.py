"""Which stretches of a question could be names that the store does not have. The reader has the last word on each."""

from veridic.language.marks import WORDINGS, Question
from veridic.reasoning.fetching.catalogue import Span, Worded

MOST_STRAYS, MOST_RUNS, MOST_WORDS = 1, 2, 24
LONGEST_NAME, MOST_NAMES = 12, 8
"""In tokens; and how many stretches of one question are looked up."""


def is_within_reach(general: Question, own: Question, worded: Worded) -> bool:
    """Nothing is sent for a question that could not be read whatever came back.

    Where capitals show its names, it has few of them, and nearly all its other words mean something already.
    """
    capitals = general.stressed
    named = {at for first in capitals for last in capitals if last - first <= 3 for at in range(first, last + 1)}
    marks = (each for question in (general, own) for each in question.all(*WORDINGS, "quantity", "name"))
    spans = [
        (each.start, each.end) for each in marks if each.tag not in WORDINGS or each.value.kinds or each.value.light
    ]
    meant = {at for span in (*spans, *worded) for at in range(*span)} | own.meaningful
    strays = set(range(1, len(general.tokens))) - named - meant - general.function_words - general.operator_words
    runs = sum(at - 1 not in named for at in named)
    is_plain = not capitals or (len(strays) <= MOST_STRAYS and runs <= MOST_RUNS)
    return is_plain and len(general.tokens) - len(named) <= MOST_WORDS


def name_spans(question: Question, worded: Worded) -> list[Span]:
    """The likeliest first: what capitals or quotation marks single out, then what has unknown words in it."""
    size, stressed = len(question.tokens), question.stressed
    capitals = {at for at, token in enumerate(question.tokens) if at and token.text.istitle()} if stressed else set()
    stressed = stressed | capitals
    small = (question.function_words | question.operator_words) - stressed
    telling = {at for at in range(size) if at in stressed or at not in question.known}

    def may_be(start: int, end: int) -> bool:
        """It leaves a wording outside it, and cuts no word and no run of capitals."""
        opens = start not in small or question.language.is_article(question.tokens[start].word)
        cuts = any({at - 1, at} <= stressed or is_within_a_word(question, at) for at in (start, end))
        outside = any(last <= start or first >= end for first, last in worded)
        return opens and outside and end - 1 not in small and not cuts

    def doubt(span: Span) -> tuple[int, ...]:
        (start, end), inside = span, set(range(*span))
        if inside & stressed:
            return 0, len({start, end - 1} - telling - {0}), -len(inside)
        wordings = sum(first >= start and last <= end for first, last in worded)
        return 1, not inside & telling, len({start - 1, end} & telling) + (wordings > 1), -len(inside)

    spans = ((start, end) for start in range(size) for end in range(start + 1, min(size, start + LONGEST_NAME) + 1))
    return sorted((each for each in spans if may_be(*each)), key=doubt)[:MOST_NAMES]


def is_within_a_word(question: Question, at: int) -> bool:
    """As the second part of O'Neil is. A possessive ending is not."""
    return 0 < at < len(question.tokens) and bool(gap := question.tokens[at].gap) and gap.split() == [gap]


def spellings(question: Question, span: Span) -> list[str]:
    """A stop or a bracket right after it may be part of it, as in Jr. That is tried second."""
    name, rest = question.words(*span), question.text[question.tokens[span[1] - 1].end :]
    closing = (rest[:1] == ")" and "(" in name) or (rest[:1] in (".", "!") and (len(rest) > 1 or "." in name))
    return [name, *[name + rest[:1]] * closing]
