"""Merging segments, so that a look-up visits few of them. No fact and no snapshot changes."""

from veridic.facts.store import Store

MOST_SEGMENTS = 8


def tidy(store: Store) -> None:
    """Merge the newest segments once there are too many.

    An older one joins only if it is not much larger than those after it, so a fact is rewritten a few times at most.
    """
    sizes = [len(segment.content) for segment in store.segments()]
    if len(sizes) > MOST_SEGMENTS:
        start = MOST_SEGMENTS - 1
        while start and sizes[start - 1] <= 2 * sum(sizes[start:]):
            start -= 1
        merge_from(store, start)


def compact(store: Store) -> int | None:
    """Merge all segments into one. Returns the receipt, or None where there was nothing to merge."""
    with store.writing():
        return merge_from(store, 0) if len(store.segments()) > 1 else None


def merge_from(store: Store, start: int) -> int | None:
    from veridic.facts.building import merge

    segments = store.segments()
    for segment in segments[start:]:
        segment.verify()  # or the merged segment would vouch for the damage
    merged = store.stage(merge(segments[start:]))
    return store.commit("compact", f"{len(segments) - start} segments merged", [*segments[:start], merged])
