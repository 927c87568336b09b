"""An item of a gloss: some English, with the tags that rules know it by."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from veridic.language.grammar_words import language, listed

UNINFLECTED, SILENT = "base", "silent"


class Item(Struct, frozen=True, cache_hash=True):
    text: str
    tags: frozenset[str]
    base: str = ""
    """Uninflected, where a rule may want it in another form."""

    @property
    def needs_more(self) -> bool:
        """A preposition, say, that no rule has found for it yet."""
        return any(tag[0] == "+" for tag in self.tags)

    def has(self, tag: str) -> bool:
        """`=of` is had by the item whose English is "of"."""
        return self.text == tag[1:].replace("_", " ") if tag[0] == "=" else tag in self.tags


@cache
def spelling() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))


@cache
def inflected(base: str, form: str) -> str:
    """English in one of its forms. A verb is inflected on its first word."""
    english, degrees = language(), spelling()["degrees"]
    if form in (UNINFLECTED, SILENT) or not base:
        return base * (form != SILENT)
    if form == "plural":
        return base if base in english.irregular[form] else english.plural(base)
    first, *rest = base.split()
    irregular = english.irregular.get("past" if form == "participle" else form, {})
    forms = [word for word, own in irregular.items() if own == first]
    if word := spelling()["forms"].get(form, {}).get(first) or (forms and forms[-(form == "participle")]):
        return " ".join([word, *rest])
    short = (len(base) <= degrees["longest"] or base in degrees["also"]) and base not in degrees["never"]
    if form in degrees and not short:
        return f"{degrees[form]} {base}"
    rules = (rule.split(">") for rule in listed(spelling()["endings"][form]))
    return " ".join([next(first.removesuffix(old) + new for old, new in rules if first.endswith(old)), *rest])
