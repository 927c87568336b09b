"""The relations that the store itself understands: they name things and put them in classes."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
WIKIDATA = "http://www.wikidata.org/prop/direct/"

LABELS = (
    f"<{RDFS}label>",
    f"<{SKOS}prefLabel>",
    "<http://schema.org/name>",
    "<https://schema.org/name>",
    "<http://xmlns.com/foaf/0.1/name>",
    "<http://purl.org/dc/terms/title>",
    "<http://purl.org/dc/elements/1.1/title>",
)
"""In order of preference."""

ALIAS = "alias"
ALIASES = (
    ALIAS,
    f"<{SKOS}altLabel>",
    f"<{SKOS}hiddenLabel>",
    "<http://schema.org/alternateName>",
    "<https://schema.org/alternateName>",
    "<http://xmlns.com/foaf/0.1/nick>",
)
NAMING = LABELS + ALIASES

TYPES = {f"<{RDF}type>", f"<{WIKIDATA}P31>", "rdf type", "type", "has type", "instance of", "is a", "isa"}
SUBCLASSES = {f"<{RDFS}subClassOf>", f"<{WIKIDATA}P279>", "rdfs sub class of", "subclass of", "sub class of"}
"""An IRI as it stands, or the words of a plain label."""
