"""Any SPARQL 1.1 endpoint as a source."""

from veridic.sources.sparql.source import Sparql

__all__ = ["Sparql"]
