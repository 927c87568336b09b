"""An endpoint's properties, from its predicates and a sample of what each leads to."""

import re
from collections import Counter, defaultdict

from msgspec import Struct

from veridic.facts.reserved import NAMING, RDF
from veridic.facts.spelling import label_words
from veridic.facts.values import Kind
from veridic.sources.claims import TYPE, Property
from veridic.sources.sparql.endpoint import NAMELESS, Endpoint, batches, is_sound
from veridic.sources.sparql.literals import kind_of
from veridic.sources.sparql.naming import Named, named

SAMPLE, SAMPLED_AT_ONCE = 100, 50
MOST_NAMESPACES = 10
SMALL = 20_000
"""Facts. Up to this, a scan costs less than the namesake that a look-up could miss."""
RDF_TYPE, FUNCTIONAL = f"<{RDF}type>", "<http://www.w3.org/2002/07/owl#FunctionalProperty>"


class Vocabulary(Struct, frozen=True):
    properties: dict[str, Property]
    predicates: dict[str, str]
    """By their properties' labels."""
    all_predicates: frozenset[str]
    namespaces: list[str]
    """The commonest starts of things' IRIs."""
    is_small: bool


def vocabulary_of(endpoint: Endpoint) -> Vocabulary:
    every = frozenset(each.key for (each,) in endpoint.all("?p", "?s ?p ?o"))
    keys = [key for key in sorted(every) if is_sound(key) and key not in NAMING]
    functional = {each.key for (each,) in endpoint.all("?p", f"?p a {FUNCTIONAL} FILTER(isIRI(?p))")}
    kinds, namespaces = sampled(endpoint, keys)
    labels = labels_of(named(endpoint, list(kinds)))
    properties = {label: Property(label, kinds[key], single=key in functional) for label, key in labels.items()}
    is_small = endpoint.count(f"SELECT * WHERE {{ ?s ?p ?o }} LIMIT {SMALL + 1}") <= SMALL
    return Vocabulary(properties, labels, every, namespaces, is_small)


def sampled(endpoint: Endpoint, predicates: list[str]) -> tuple[dict[str, Kind], list[str]]:
    """The commonest kind of each one's objects, and the commonest namespaces."""
    kinds, spaces = defaultdict[str, Counter[Kind]](Counter), Counter[str]()
    for some in batches(predicates, SAMPLED_AT_ONCE):
        sample = " UNION ".join(f"{{ SELECT ({key} AS ?p) ?s ?o {{ ?s {key} ?o }} LIMIT {SAMPLE} }}" for key in some)
        typed = f'{sample} BIND(IF(isLiteral(?o), COALESCE(DATATYPE(?o), ""), {NAMELESS}) AS ?type)'
        counted = f"SELECT ?p ?type (COUNT(*) AS ?n) {{ {typed} }} GROUP BY ?p ?type"
        for predicate, type, count in endpoint.all("?p ?type ?n", counted):
            kind = Kind.THING if type.key == NAMELESS else kind_of(type.value)
            kinds[predicate.key][kind] += endpoint.number_in(count)
        things = f"{{ {sample} BIND(?s AS ?thing) }} UNION {{ {sample} BIND(?o AS ?thing) }} FILTER(isIRI(?thing))"
        spaced = f'{things} BIND(REPLACE(STR(?thing), "[^/#:]+$", "") AS ?space)'
        counted = f"SELECT ?space (COUNT(*) AS ?n) {{ {spaced} }} GROUP BY ?space"
        top = f"{counted} ORDER BY DESC(?n) ?space LIMIT {MOST_NAMESPACES}"
        spaces.update({space.value: endpoint.number_in(count) for space, count in endpoint.all("?space ?n", top)})
    commonest = {key: counts.most_common(1)[0][0] for key, counts in kinds.items()}
    return commonest, [space for space, _ in spaces.most_common(MOST_NAMESPACES)]


def labels_of(predicates: dict[str, Named]) -> dict[str, str]:
    """Predicates by label. Those that share one add the last words of their IRIs, or else are left out."""
    short = {key: TYPE if key == RDF_TYPE else in_words(each.item.name) for key, each in predicates.items()}
    uses = Counter([TYPE, *short.values()])
    labels = {
        key: label if uses[label] == 1 or key == RDF_TYPE else in_full(label, key) for key, label in short.items()
    }
    uses = Counter(labels.values())
    return {label: key for key, label in labels.items() if label and (uses[label] == 1 or key == RDF_TYPE)}


def in_words(name: str) -> str:
    return name.lower() if " " in name else " ".join(label_words(name))


def in_full(label: str, key: str) -> str:
    """`author (library author)`, say."""
    words = label_words(" ".join(re.findall("[^/#:]+", key[1:-1])[-2:]))
    return f"{label} ({' '.join(words)})"
