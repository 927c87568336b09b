"""Questions that share a commit."""

import asyncio

from veridic.api.users import OWNER
from veridic.errors import StoreUnavailable
from veridic.server.batching import Batcher


def test_no_question_waits_for_ever_on_a_store_that_cannot_be_read(kept):
    async def ask():
        asked = (batcher.ask("Who works at Acme?", (OWNER, None, None, False)) for _ in range(2))
        return await asyncio.wait_for(asyncio.gather(*asked, return_exceptions=True), 10)

    batcher = Batcher(kept.desk, kept.desk().has_seated_models)
    kept.close()
    assert list(map(type, asyncio.run(ask()))) == [StoreUnavailable] * 2
