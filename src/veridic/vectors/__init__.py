"""Block codes, the word table and exact scans. What they find is a suggestion, and never licenses a word."""

from veridic.vectors.scans import BlockIndex, HammingIndex

__all__ = ["BlockIndex", "HammingIndex"]
