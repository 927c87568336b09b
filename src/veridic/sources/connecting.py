"""From a spec to its source."""

from collections.abc import Callable
from pathlib import Path

from veridic.errors import SourceUnavailable
from veridic.models.adapter import Adapter
from veridic.sources.claims import Source
from veridic.sources.specs import SourceSpec


def location_of(spec: SourceSpec) -> str:
    try:
        return spec.permit.read_text("utf-8", "surrogateescape")
    except OSError:
        raise SourceUnavailable(
            "It was added elsewhere. To use it here, add it again with `veridic source add`"
        ) from None


def connect(spec: SourceSpec, folder: Path, model: Callable[[str], Adapter], location: str | None = None) -> Source:
    """`folder` is the store's. Each kind is imported only when it is used."""
    location = location or location_of(spec)
    match spec.kind:
        case "text":
            from veridic.sources.text import Text

            return Text(Path(location), spec.index(folder))
        case "dump":
            from veridic.sources.wikidata import Dump

            return Dump(Path(location), spec.index(folder))
        case "wikidata":
            from veridic.sources.wikidata import Wikidata

            return Wikidata(location, spec.contact, Path(spec.properties) if spec.properties else None)
        case "sparql":
            from veridic.sources.sparql import Sparql

            return Sparql(location, spec.contact)
    from veridic.sources.recalling import Recalling

    return Recalling(model(location))
