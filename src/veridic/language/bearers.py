"""The things that bear one name. There may be thousands, so what holds of them together is worked out once."""

from functools import cached_property

from veridic.facts.view import Role
from veridic.language.classes import Classes


class Bearers:
    def __init__(self, things: tuple[int, ...], classes: Classes) -> None:
        self.things, self.classes, self.view = things, classes, classes.view
        self.roles = frozenset[Role]().union(*map(self.view.roles, things))
        """Those that any of them has."""
        self.tables = frozenset(map(self.view.table_of, things))
        """Of those that are rows, and "" if any is not."""
        self.has_rows = any(self.tables)
        self.holders = frozenset(name for name, is_object in self.roles if is_object)
        """The relations that have any of them as a value."""

    @cached_property
    def stand_ins(self) -> dict[int, int]:
        """For each, the first with the same roles and classes. No type tells those two apart."""
        view, firsts = self.view, dict[object, int]()
        sorts = ((view.roles(term), view.table_of(term), self.classes.of_one(term)) for term in self.things)
        return {term: firsts.setdefault(sort, term) for term, sort in zip(self.things, sorts, strict=True)}

    @cached_property
    def one_of_each_sort(self) -> tuple[int, ...]:
        return self.things if len(self.things) < 2 else tuple(dict.fromkeys(self.stand_ins.values()))

    @cached_property
    def class_keys(self) -> tuple[str, ...]:
        """Of those that are classes themselves."""
        typed = self.view.types or self.view.subclasses
        return tuple(map(self.view.key, filter(self.view.is_class, self.things))) if typed else ()
