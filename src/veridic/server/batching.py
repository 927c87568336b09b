"""Questions that arrive together are answered together, so that their receipts share one commit."""

import asyncio
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool

from veridic.api.desks import Desk
from veridic.api.users import User
from veridic.api.verbs.asking import GROUP
from veridic.reasoning.replies import Reply

Alike = tuple[User, str | None, str | None, bool]
"""Whose questions they are, for which world, as of when, and whether they are to be explained."""
Waiting = list[tuple[str, "asyncio.Future[Reply]"]]


class Batcher:
    def __init__(self, desk_of: Callable[[User, str | None], Desk], waits_for_models: Callable[[], bool]) -> None:
        self.desk_of, self.waits_for_models = desk_of, waits_for_models
        self.waiting: dict[Alike, Waiting] = {}
        self.draining: asyncio.Task[None] | None = None
        self.alone: set[asyncio.Task[None]] = set()

    async def ask(self, question: str, alike: Alike) -> Reply:
        reply = asyncio.get_running_loop().create_future()
        self.waiting.setdefault(alike, []).append((question, reply))
        if not self.draining or self.draining.done():
            self.draining = asyncio.create_task(self.drain())
        return await reply  # type: ignore[no-any-return]

    async def drain(self) -> None:
        """Users take turns. Where a model has a seat, no question waits for the call that another has caused."""
        while self.waiting:
            alike = next(iter(self.waiting))
            batch = self.waiting.pop(alike)
            if batch[GROUP:]:
                self.waiting[alike] = batch[GROUP:]
            if self.is_slow():
                self.alone |= (alone := {asyncio.create_task(self.answer([each], alike)) for each in batch[:GROUP]})
                for task in alone:
                    task.add_done_callback(self.alone.discard)
            else:
                await self.answer(batch[:GROUP], alike)

    def is_slow(self) -> bool:
        """A store that cannot be read is left for each question to report, or none would ever be answered."""
        try:
            return self.waits_for_models()
        except Exception:
            return False

    async def answer(self, batch: Waiting, alike: Alike) -> None:
        user, world, as_of, explain = alike
        try:
            desk = self.desk_of(user, world)
            replies = await run_in_threadpool(desk.ask_many, [text for text, _ in batch], as_of, explain)
        except Exception as error:
            if len(batch) > 1:  # one question's fault is not the others'
                for each in batch:
                    await self.answer([each], alike)
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for (_, waiter), reply in zip(batch, replies, strict=True):
            if not waiter.done():
                waiter.set_result(reply)
