"""An endpoint's literals, read as those of a file are. That takes pyarrow, which is slow to import."""

from collections.abc import Collection

from veridic.facts.values import Kind, show_plain, values_of
from veridic.sources.sparql.endpoint import Term, quoted


def kind_of(datatype: str) -> Kind:
    from veridic.ingest.literals import DATATYPES, XSD

    return DATATYPES.get(f"^^<{datatype}".removeprefix(XSD), (Kind.TEXT, ""))[0]


def plain(literals: Collection[Term]) -> dict[Term, tuple[Kind, str]]:
    """Each one's kind, and its text as a claim has it."""
    found = {each: (Kind.TEXT, each.value) for each in literals}
    if typed := [each for each in literals if kind_of(each.datatype) is not Kind.TEXT]:
        import pyarrow as pa

        from veridic.ingest.literals import KINDS, read_literals

        read = read_literals(pa.array([f"{quoted(each.value)}^^<{each.datatype}>" for each in typed]))
        for at, term in enumerate(typed):
            if (kind := KINDS[read.kinds[at]]) is not Kind.TEXT:
                found[term] = kind, show_plain(values_of(kind, read.data[at : at + 1], int(read.scales[at])))[0]
    return found
