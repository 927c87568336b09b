"""The few whole sentences that are matched as they stand: lessons, profiles, and two questions in one."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from veridic.language.grammar_words import Language
from veridic.language.tokens import normal

FILES = ("sentences.toml", "wordings.toml")


@cache
def patterns(language: Language) -> dict[str, Any]:
    return tomllib.loads("".join((language.folder / name).read_text("utf-8") for name in FILES))


@cache
def forms(section: str, language: Language) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(pattern, re.IGNORECASE)) for name, pattern in patterns(language)[section]["forms"]]


def tidied(text: str) -> str:
    return " ".join(normal(text).split()).rstrip("?!. ")


def matching(text: str, section: str, language: Language) -> Iterator[tuple[str, dict[str, str]]]:
    """Each form that the text has, with its named parts."""
    text = tidied(text)
    for name, pattern in forms(section, language):
        if found := pattern.fullmatch(text):
            yield name, found.groupdict()


def restated(sentence: str, language: Language) -> str:
    """A lesson, in one of the forms that `teach` reads."""
    for pattern, plainer in patterns(language)["teaching"]["restatements"]:
        if found := re.fullmatch(pattern, tidied(sentence), re.IGNORECASE):
            return found.expand(plainer)
    return sentence


def items(text: str, language: Language) -> list[str]:
    return list(filter(None, re.split(patterns(language)["teaching"]["between_items"], text, flags=re.IGNORECASE)))


def without(text: str, section: str, key: str, language: Language) -> str:
    """With some opening words left off."""
    return re.sub(f"^{patterns(language)[section][key]}", "", text, flags=re.IGNORECASE)
