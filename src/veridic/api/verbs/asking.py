"""Questions and programs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.api.manners import Asking, Running
from veridic.api.verbs.opened import EVERYTHING, Opened
from veridic.errors import BadInput
from veridic.facts.worlds import MAIN
from veridic.reasoning.replies import Reply
from veridic.reasoning.worlds.choices import own_world
from veridic.vm.manifest import Manifest

if TYPE_CHECKING:
    from veridic.api.schemas import Schema
    from veridic.api.seating import Model
    from veridic.api.tables import Table

GROUP = 128
"""The replies of a batch are made durable so many at a time."""


class AskingVerbs(Opened):
    def ask(
        self,
        question: str,
        *,
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
        model: "Model | None" = None,
        talk: "Model | None" = None,
    ) -> Reply:
        """`model` and `talk` take the emitter's and the talk adapter's seats, for this question."""
        return next(self.ask_many([question], as_of=as_of, manifest=manifest, explain=explain, model=model, talk=talk))

    def ask_many(
        self,
        questions: Iterable[str],
        *,
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
        model: "Model | None" = None,
        talk: "Model | None" = None,
        reuse: bool = False,
    ) -> Iterator[Reply]:
        """The replies in order. Each is durable before it is given, and they share their commits.

        With `reuse`, a question that was lately asked of the same snapshot is not worked out again.
        """
        return self._replies(questions, Asking(explain, model, talk, reuse), as_of, manifest)

    def run(
        self,
        program: str,
        *,
        choices: Sequence[int] = (),
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
        question: str | None = None,
    ) -> Reply:
        """`choices` answer the program's `ask`s in order, each with a candidate's number from 1.

        `question` is the one for which the program was chosen.
        """
        return next(self._replies([program], Running(explain, choices, question), as_of, manifest))

    def run_many(
        self,
        programs: Iterable[str],
        *,
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
    ) -> Iterator[Reply]:
        return self._replies(programs, Running(explain), as_of, manifest)

    def choose(self, reply: Reply, number: int, *, manifest: Manifest = EVERYTHING) -> Reply:
        """Go on from a refusal with one of its suggestions, counted from 1."""
        if not 1 <= number <= len(reply.suggestions):
            raise BadInput(f"There is no suggestion {number}: the reply has {len(reply.suggestions)}.")
        chosen = reply.suggestions[number - 1]
        manifest = replace(manifest, world=own_world(chosen) or reply.world or MAIN)
        return self.run(chosen.program, as_of=reply.snapshot, manifest=manifest, question=reply.question)

    def table(self, reply: Reply, *, manifest: Manifest = EVERYTHING) -> "Table":
        """An answered reply in columns. Its program runs again on its snapshot, under the manifest that it had."""
        from veridic.api.tables import table_of
        from veridic.certificates.evidence import replay
        from veridic.vm.parser import parse

        if not reply.program:
            raise BadInput("That reply is a refusal, so it has no table.")
        with self._turn():
            scope = replace(manifest.scope, world=reply.world or MAIN, fetched=reply.fetched)
            result = replay(reply.program, self._store.view(reply.snapshot, scope), manifest)
            if sorted(result.answers) != sorted(reply.answers):
                raise BadInput("That reply was given under another manifest. Pass the same one here.")
            return table_of(parse(reply.program), result)

    def schema(self, *, as_of: str | None = None, manifest: Manifest = EVERYTHING) -> "Schema":
        from veridic.api.schemas import schema_of

        with self._turn():
            return schema_of(self._store, self._pipeline(as_of, manifest))

    def _replies(
        self, texts: Iterable[str], how: Asking | Running, as_of: str | None, manifest: Manifest
    ) -> Iterator[Reply]:
        waiting = iter(texts)
        while group := list(islice(waiting, GROUP)):
            with self._turn():
                replies = self._answering.replies(group, how, as_of, manifest)
            yield from replies
