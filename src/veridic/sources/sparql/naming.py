"""What an endpoint's things are called, and which go by a name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from urllib.parse import quote

from msgspec import Struct

from veridic.facts.reserved import LABELS, NAMING, RDFS, SKOS
from veridic.facts.spelling import folded, is_iri, own_name
from veridic.sources.claims import Item
from veridic.sources.languages import LANGUAGES
from veridic.sources.sparql.endpoint import Endpoint, Term, is_sound, quoted, values

NAMES = tuple(filter(is_iri, NAMING))
DESCRIPTIONS = (
    f"<{RDFS}comment>",
    f"<{SKOS}definition>",
    "<http://schema.org/description>",
    "<https://schema.org/description>",
    "<http://purl.org/dc/terms/description>",
)
SAYING = NAMES + DESCRIPTIONS
"""In order of preference."""
TAGS = ("", "@en", "@en-US", "@en-GB", "@mul")
LONGEST_DESCRIPTION = 200
ACCENTED = (range(0xC0, 0x530), range(0x1E00, 0x2000))
"""Latin, Greek and Cyrillic."""


class Named(Struct, frozen=True):
    item: Item
    names: frozenset[str]
    """Folded."""


def named(endpoint: Endpoint, keys: Collection[str]) -> dict[str, Named]:
    """Names in other languages count only for what has no English label."""
    english = " || ".join(['LANG(?text) = ""', *(f'LANGMATCHES(LANG(?text), "{tag}")' for tag in LANGUAGES)])
    said = texts_of(endpoint, filter(is_sound, keys), SAYING, english)
    foreign = [key for key in keys if is_sound(key) and not said[key].keys() & LABELS]
    for key, texts in texts_of(endpoint, foreign, LABELS, 'LANG(?text) != ""').items():
        said[key] |= texts
    return {key: named_by(key, said[key]) for key in keys}


def texts_of(
    endpoint: Endpoint, keys: Iterable[str], predicates: Collection[str], test: str
) -> dict[str, dict[str, list[Term]]]:
    found: dict[str, dict[str, list[Term]]] = defaultdict(dict)
    rest = f"?s ?p ?text FILTER(?p IN ({', '.join(predicates)}) && isLiteral(?text) && ({test}))"
    for subject, predicate, text in endpoint.all_for(keys, "?s ?p ?text", lambda some: f"{values('?s', some)} {rest}"):
        if text.value.strip():
            found[subject.key].setdefault(predicate.key, []).append(text)
    return found


def named_by(key: str, texts: dict[str, list[Term]]) -> Named:
    def said(predicates: Iterable[str]) -> list[str]:
        return [" ".join(text.value.split()) for each in predicates for text in sorted(texts.get(each, ()))]

    labels, descriptions = said(LABELS), said(DESCRIPTIONS)
    item = Item(key, labels[0] if labels else own_name(key), "".join(descriptions[:1])[:LONGEST_DESCRIPTION])
    return Named(item, frozenset(map(folded, [item.name, *said(NAMES)])))


def spelt_exactly(endpoint: Endpoint, name: str, namespaces: Collection[str]) -> set[str]:
    """By look-ups alone: the name in its usual cases, as a label or at the end of an IRI."""
    forms = sorted({name, name.lower(), name.upper(), name.title(), name.capitalize()})
    texts = [quoted(form) + tag for form in forms for tag in TAGS]
    ends = {end for form in forms for end in (form.replace(" ", "_"), quote(form.replace(" ", "_")), quote(form))}
    keys = [key for space in namespaces for end in ends if is_sound(key := f"<{space}{end}>")]
    labelled = f"{values('?text', texts)} ?s ?p ?text FILTER(isIRI(?s) && ?p IN ({', '.join(NAMES)}))"
    used = "FILTER(EXISTS { ?s ?p ?o } || EXISTS { ?o ?p ?s })"
    rows = endpoint.all("?s", labelled) + endpoint.all_for(keys, "?s", lambda some: f"{values('?s', some)} {used}")
    return {thing.key for (thing,) in rows}


def spelt_alike(endpoint: Endpoint, name: str) -> set[str]:
    """By a scan of every name and IRI."""
    loose = pattern_of(name)
    whole, end = quoted(f"^\\s*{loose}\\s*$"), quoted(f"[/#:]{loose}[/#]*$")
    labels = " UNION ".join(f"{{ ?s {each} ?text }}" for each in NAMES)
    pattern = (
        f'{{ {labels} FILTER(isIRI(?s) && REGEX(STR(?text), {whole}, "i")) }} UNION '
        f'{{ {{ ?s ?p ?o }} UNION {{ ?o ?p ?s }} FILTER(isIRI(?s) && REGEX(STR(?s), {end}, "i")) }}'
    )
    return {thing.key for (thing,) in endpoint.all("?s", pattern)}


def pattern_of(name: str) -> str:
    """Matches the name with any accents, and as an IRI would have it. It may match more."""
    pairs = "|".join(re.escape(bare) for bare in accented() if len(bare) == 2 and bare.isalpha())
    return "".join(map(piece_pattern, re.findall(f"{pairs}|.", folded(name))))


def piece_pattern(bare: str) -> str:
    if bare == " ":
        return "(\\s|_|%20)+"
    plain = "".join(map(piece_pattern, bare)) if len(bare) > 1 else "\\" * (bare in "\\|.?*+(){}[]^$-") + bare
    letters = accented().get(bare, "")
    escaped = "(%[0-9A-F]{2}){2,3}" if letters else "".join(f"%{byte:02X}" for byte in bare.encode())
    return f"({'|'.join([plain, escaped, *[f'[{letters}]'] * bool(letters)])})[\u0300-\u036f]*"


@cache
def accented() -> dict[str, str]:
    """The letters that fold to each."""
    found: dict[str, str] = defaultdict(str)
    for letter in (chr(code) for codes in ACCENTED for code in codes):
        if letter.isalpha() and folded(letter) != letter.lower():
            found[folded(letter)] += letter
    return dict(found)
