"""What "a 1958 British drama film" or "une actrice et chanteuse belge" says of its subject."""

from functools import lru_cache

from msgspec import Struct

from veridic.sources.claims import TYPE
from veridic.sources.text.grammar import Grammar, Noun
from veridic.sources.text.slots import SHARED, UNKNOWN

PERSON, FIRM, UNREAL, HUMAN, OCCUPATION = "person", "organisation", "unreal", "human", "occupation"
ORIGINS = {PERSON: "country of citizenship", "work": "country of origin", FIRM: "country", "place": "country"}
LONGEST_NOUN = 3
VAGUE = "?"
"""Given by a noun such as "player", which is only a part of an occupation's name."""


class Description(Struct, frozen=True):
    sort: str
    facts: list[tuple[str, str]]
    """Labels and values."""
    job: bool = False
    """It gives an occupation."""
    trade: bool = False
    """It could be said of a firm too, as "a publisher" could."""


@lru_cache(512)
def noun_of(phrase: str, grammar: Grammar) -> Noun | None:
    """The longest known noun at the phrase's head."""
    words, nouns = phrase.lower().split(), grammar.nouns
    if grammar.data["head_first"]:
        words = words[words[0] in grammar.words["before_nouns"] :] if words else words
    for size in range(min(LONGEST_NOUN, len(words)), 0, -1):
        if noun := nouns.get(" ".join(words[:size] if grammar.data["head_first"] else words[-size:])):
            return noun
    return None


@lru_cache(1024)
def described(text: str, grammar: Grammar, of_firm: bool = False) -> Description:
    nouns = [noun_of(phrase, grammar) for phrase in grammar.pattern("conjunction").split(text)]
    trade = grammar.data["trades"].get(nouns[0].label) if nouns[0] and len(nouns) == 1 else None
    if trade and of_firm:
        nouns = [Noun(FIRM, trade)]
    people = [noun for noun in nouns if noun and noun.sort == PERSON]
    head = nouns[0 if grammar.data["head_first"] else -1]
    sort = PERSON if people and (head is None or nouns[0] is people[0]) else head.sort if head else UNKNOWN
    wider, words = SHARED["wider"].get(sort, sort), text.lower().split()
    if wider != "work" and not grammar.words["unreal"].isdisjoint(words):
        return Description(UNREAL, [])
    current = grammar.words["not_now"].isdisjoint(words)
    facts = [(ORIGINS[wider], name) for name in origins(text, wider, grammar)] if wider in ORIGINS else []
    if sort == PERSON:
        facts.append((TYPE, HUMAN))
        known = len(people) == len(nouns) and all(noun.label != VAGUE for noun in people)
        if current and known:
            facts += [(OCCUPATION, noun.label) for noun in people if noun.label]
        elif current and any(noun.label not in ("", VAGUE) for noun in people):
            facts.append((OCCUPATION, ""))
    elif not current:
        return Description(sort, [])
    elif head and head.label:
        facts += [(TYPE, noun.label) for noun in nouns if noun and noun.label and noun.sort == sort]
        if wider == "work" and (year := grammar.pattern("year_of_work").match(text)):
            facts.append(("publication date", year[1]))
    return Description(sort, facts, OCCUPATION in dict(facts), bool(trade))


def origins(text: str, sort: str, grammar: Grammar) -> list[str]:
    """A film can be French-Italian. Of a person, that seldom means two citizenships."""
    known = grammar.demonyms
    phrases = [[each] if each in known else each.split("-") for each in grammar.pattern("origin").findall(text) if each]
    found = [parts for parts in phrases if not known.keys().isdisjoint(parts)]
    if len(found) != 1 or (len(found[0]) > 1 and sort != "work") or not all(map(known.get, found[0])):
        return []
    return [known[part] for part in found[0]]


def goes_on(rest: str, grammar: Grammar) -> bool:
    """As in "a professor of law and a novelist"."""
    clause = grammar.pattern("clause").split(rest, 1)[0]
    for phrase in grammar.pattern("conjunction").split(clause)[1:]:
        for word in phrase.rstrip(".").split()[:4]:
            if (noun := grammar.nouns.get(word)) and noun.sort == PERSON and noun.label:
                return True
    return False
