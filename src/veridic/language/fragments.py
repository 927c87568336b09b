"""The filter that keeps scraps of sentences out of the lexicon."""

from veridic.language.grammar_words import Language, Wording
from veridic.language.marking.marker import SELDOM

LONGEST_WORDING = 6
OPEN_TO_MEANING = {*SELDOM, "vague", "sole"}
NEVER_AT_AN_END = {"the", "a", "and", "or", "be", "do", "that", "wh", "which", "not", "no", "than", "poss"}


def is_fragment(words: Wording, language: Language) -> bool:
    """Too long, without a letter, a grammar word, or cut off in mid-phrase. A verb may end in its preposition."""

    def tags(some: Wording) -> set[str]:
        return {tag for tag, _ in language.phrases.get(some, ())}

    if not 0 < len(words) <= LONGEST_WORDING or sum(letter.isalpha() for word in words for letter in word) < 2:
        return True
    dangling = NEVER_AT_AN_END & (tags(words[:1]) | tags(words[-1:]))
    return bool(dangling or tags(words) - OPEN_TO_MEANING or language.is_idle(words))
