"""Why something is not answered."""

from enum import StrEnum


class Reason(StrEnum):
    UNKNOWN_ENTITY = "unknown_entity"
    UNKNOWN_RELATION = "unknown_relation"
    NO_SUCH_FACT = "no_such_fact"
    AMBIGUOUS_ENTITY = "ambiguous_entity"
    AMBIGUOUS_READING = "ambiguous_reading"
    UNEXPLAINED_WORDS = "unexplained_words"
    TYPE_MISMATCH = "type_mismatch"
    FALSE_PREMISE = "false_premise"
    CONFLICTING_FACTS = "conflicting_facts"
    NOT_A_QUESTION = "not_a_question"
    UNATTESTED = "unattested"
    NO_AGREEMENT = "no_agreement"
    SOURCE_UNAVAILABLE = "source_unavailable"
    OVER_BUDGET = "over_budget"
    INVALID_PROGRAM = "invalid_program"


class Refused(Exception):
    """A program may not run, or cannot finish. It becomes a refusal, never an error."""

    def __init__(self, reason: Reason, text: str) -> None:
        super().__init__(text)
        self.reason, self.text = reason, text
