"""What an erasure takes from feedback and from bundles."""

from functools import cache

from veridic.brains.brain import Brain
from veridic.facts.mentions import Mentions
from veridic.facts.store import Store
from veridic.facts.view import Scope
from veridic.governance.models.registry import ModelRegistry
from veridic.governance.registry import Registry
from veridic.governance.review import proposals, queue
from veridic.learning.examples import Example
from veridic.learning.harvest import answers_of
from veridic.reasoning.pipeline import Pipeline


class Forgetting:
    def __init__(self, store: Store, outcome: Store, world: str, mentions: Mentions) -> None:
        """`outcome` is the store as it will be."""
        self.registry, self.models, self.mentions = Registry(store, world), ModelRegistry(store), mentions
        self.sides = cache(
            lambda: [Pipeline(each.view(scope=Scope(world=world)), taught=()) for each in (store, outcome)]
        )

    def is_erased(self, example: Example) -> bool:
        """Whether it names the erased, or its answer changes: an old total would give away what is missing."""
        answers = {frozenset(answers_of(example.program, each)) for each in self.sides()} if example.program else ()
        return len(answers) > 1 or self.mentions.are_in(*example.texts)

    def names_it(self, brain: Brain) -> bool:
        return self.mentions.are_in(*brain.texts)

    def feedback(self) -> list[int]:
        own = self.registry.ledger, self.registry.world
        named = (each.receipt for each in proposals(*own) if self.mentions.are_in(*each.lesson.texts))
        return [*(each.receipt for each in queue(*own) if self.is_erased(each.example)), *named]

    def brains(self) -> list[str]:
        return [each for each in self.registry.shelf.bundles if self.names_it(self.registry.brain(each))]

    def carry_out(self) -> None:
        self.registry.forget(self.is_erased, self.names_it)
        self.models.forget(self.is_erased, self.mentions)
