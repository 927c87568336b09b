"""What share of some things has each role."""

from collections.abc import Iterator, Mapping
from math import ceil

from veridic.facts.values import Array
from veridic.facts.view import Role


class Shares(Mapping[Role, float]):
    """Only the roles that some have are keys. A schema may have thousands, so the counts are an array."""

    def __init__(self, roles: list[Role], numbers: dict[Role, int], counts: Array, things: int) -> None:
        self.roles, self.numbers, self.counts, self.things = roles, numbers, counts, things

    def __getitem__(self, role: Role) -> float:
        if count := int(self.counts[self.numbers[role]]):
            return count / self.things
        raise KeyError(role)

    def __contains__(self, role: object) -> bool:
        return role in self.numbers and bool(self.counts[self.numbers[role]])

    def __iter__(self) -> Iterator[Role]:
        return map(self.roles.__getitem__, self.counts.nonzero()[0].tolist())

    def __len__(self) -> int:
        return len(self.counts.nonzero()[0])

    def at_least(self, share: float) -> list[Role]:
        least = max(1, ceil(share * self.things))
        return sorted(map(self.roles.__getitem__, (self.counts >= least).nonzero()[0].tolist()))
