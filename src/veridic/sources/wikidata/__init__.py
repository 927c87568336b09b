"""Wikidata as a source: through its Action API, or from a JSON dump."""

from veridic.sources.wikidata.api import PUBLIC, Wikidata, needs_contact
from veridic.sources.wikidata.dumps import Dump

__all__ = ["PUBLIC", "Dump", "Wikidata", "needs_contact"]
