"""The Merkle tree of RFC 9162, section 2.1, for trees of at least one leaf.

Leaves are counted from 0, and a span (start, end) leaves out its end. The peaks of a tree are its largest
perfect subtrees, left to right: one for each set bit of its size. They are all that it takes to grow it.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256

HASH_SIZE = 32

Lookup = Callable[[int, int], bytes]
"""Given (level, end), the hash of the perfect subtree of 2**level leaves that ends at `end`."""

_Span = tuple[int, int]


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def grow(peaks: list[bytes], index: int, leaf: bytes) -> list[bytes]:
    """Adds a leaf's hash to `peaks` in place, and returns the perfect subtrees that it completes, by level."""
    completed = [leaf]
    while index & 1:
        completed.append(node_hash(peaks.pop(), completed[-1]))
        index >>= 1
    peaks.append(completed[-1])
    return completed


def last_level(size: int) -> int:
    """The level of a tree's last peak, which is the highest that its last leaf completed."""
    return (size & -size).bit_length() - 1


def peaks_of(lookup: Lookup, start: int, end: int) -> list[bytes]:
    peaks = []
    while start < end:
        level = (end - start).bit_length() - 1
        start += 1 << level
        peaks.append(lookup(level, start))
    return peaks


def root_of(peaks: Sequence[bytes]) -> bytes:
    root = peaks[-1]
    for peak in reversed(peaks[:-1]):
        root = node_hash(peak, root)
    return root


def inclusion_proof(lookup: Lookup, index: int, size: int) -> list[bytes]:
    return [root_of(peaks_of(lookup, *span)) for span in _inclusion_spans(index, size)]


def consistency_proof(lookup: Lookup, old_size: int, size: int) -> list[bytes]:
    shared, siblings = _consistency_spans(old_size, size)
    spans = [shared, *siblings] if shared[0] else siblings  # a span from 0 is the old root, which the verifier has
    return [root_of(peaks_of(lookup, *span)) for span in spans]


def proves_inclusion(proof: Sequence[bytes], leaf: bytes, index: int, size: int, root: bytes) -> bool:
    if not 0 <= index < size:
        return False
    siblings = _inclusion_spans(index, size)
    if not _has_shape(proof, len(siblings)):
        return False
    node = leaf
    for (start, _), sibling in zip(siblings, proof, strict=True):
        node = node_hash(sibling, node) if start < index else node_hash(node, sibling)
    return node == root


def proves_consistency(proof: Sequence[bytes], old_size: int, old_root: bytes, size: int, root: bytes) -> bool:
    if not 0 < old_size <= size:
        return False
    shared, siblings = _consistency_spans(old_size, size)
    hashes = list(proof) if shared[0] else [old_root, *proof]
    if not _has_shape(hashes, len(siblings) + 1):
        return False
    old = new = hashes[0]
    for (start, _), sibling in zip(siblings, hashes[1:], strict=True):
        if start < old_size:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    return (old, new) == (old_root, root)


def _has_shape(hashes: Sequence[bytes], count: int) -> bool:
    return len(hashes) == count and all(len(node) == HASH_SIZE for node in hashes)


def _inclusion_spans(index: int, size: int) -> list[_Span]:
    """The siblings on the way from a leaf up to the root."""
    span, siblings = (0, size), []
    while span[1] - span[0] > 1:
        span, sibling = _descend(span, index)
        siblings.append(sibling)
    return siblings[::-1]


def _consistency_spans(old_size: int, size: int) -> tuple[_Span, list[_Span]]:
    """The largest subtree that ends where the old tree did, and the siblings on its way up to the root."""
    span, siblings = (0, size), []
    while span[1] > old_size:
        span, sibling = _descend(span, old_size - 1)
        siblings.append(sibling)
    return span, siblings[::-1]


def _descend(span: _Span, index: int) -> tuple[_Span, _Span]:
    """The child that holds a leaf, and the other child. The left one has the largest power of two that is not all."""
    start, end = span
    middle = start + (1 << (end - start - 1).bit_length() - 1)
    left, right = (start, middle), (middle, end)
    return (left, right) if index < middle else (right, left)
