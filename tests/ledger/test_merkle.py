"""Holds the tree to the recursive definitions in RFC 9162, section 2.1, written out naively."""

from hashlib import sha256

import pytest

from veridic.ledger import merkle

LEAVES = [b"leaf %d" % index for index in range(40)]
SIZES = range(1, len(LEAVES) + 1)


def split(count):
    return max(2**power for power in range(count) if 2**power < count)


def tree_hash(leaves):
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0]).digest()
    k = split(len(leaves))
    return sha256(b"\1" + tree_hash(leaves[:k]) + tree_hash(leaves[k:])).digest()


def path(m, leaves):
    if len(leaves) == 1:
        return []
    k = split(len(leaves))
    if m < k:
        return [*path(m, leaves[:k]), tree_hash(leaves[k:])]
    return [*path(m - k, leaves[k:]), tree_hash(leaves[:k])]


def subproof(m, leaves, whole):
    if m == len(leaves):
        return [] if whole else [tree_hash(leaves)]
    k = split(len(leaves))
    if m <= k:
        return [*subproof(m, leaves[:k], whole), tree_hash(leaves[k:])]
    return [*subproof(m - k, leaves[k:], False), tree_hash(leaves[:k])]


def lookup(level, end):
    return tree_hash(LEAVES[end - 2**level : end])


def spoiled(proof):
    yield [*proof, bytes(32)]
    for at in range(len(proof)):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], bytes(32), *proof[at + 1 :]]


def test_growing_gives_every_root_and_every_perfect_subtree():
    peaks = []
    for size in SIZES:
        completed = merkle.grow(peaks, size - 1, merkle.leaf_hash(LEAVES[size - 1]))
        assert completed == [lookup(level, size) for level in range(merkle.last_level(size) + 1)]
        assert peaks == merkle.peaks_of(lookup, 0, size)
        assert merkle.root_of(peaks) == tree_hash(LEAVES[:size])


@pytest.mark.parametrize("size", SIZES)
def test_inclusion(size):
    root = tree_hash(LEAVES[:size])
    for index in range(size):
        leaf, proof = merkle.leaf_hash(LEAVES[index]), merkle.inclusion_proof(lookup, index, size)
        assert proof == path(index, LEAVES[:size])
        assert [at for at in range(-1, size + 1) if merkle.proves_inclusion(proof, leaf, at, size, root)] == [index]
        assert not any(merkle.proves_inclusion(bad, leaf, index, size, root) for bad in spoiled(proof))


@pytest.mark.parametrize("size", SIZES)
def test_consistency(size):
    root = tree_hash(LEAVES[:size])
    for old in range(1, size + 1):
        old_root, proof = tree_hash(LEAVES[:old]), merkle.consistency_proof(lookup, old, size)
        assert proof == subproof(old, LEAVES[:size], True)
        assert merkle.proves_consistency(proof, old, old_root, size, root)
        assert not merkle.proves_consistency(proof, old, bytes(32), size, root)
        assert not merkle.proves_consistency(proof, old, old_root, size, bytes(32))
        assert not any(merkle.proves_consistency(bad, old, old_root, size, root) for bad in spoiled(proof))
    assert not merkle.proves_consistency([], size + 1, root, size, root)
