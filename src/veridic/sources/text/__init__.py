"""Facts from the user's documents, read by frames. The readers are imported only when a file needs them."""

from veridic.sources.text.source import Prepared, Text

__all__ = ["Prepared", "Text"]
