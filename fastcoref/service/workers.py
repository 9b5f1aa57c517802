"""The processes that answer. Unlike a thread, one can be ended, and cannot hold up the event loop."""

import asyncio
import os
import pickle
import signal
from collections.abc import Awaitable, Callable

import anyio
from anyio import to_process

from fastcoref._resolver import Resolver
from fastcoref.service.answering import Answerer

SECONDS_TO_FINISH = 0.5  # for work whose client has left; replacing its process would take as long

Work = Callable[[Answerer], bytes]

_answerer: Answerer | None = None  # in a worker


class Workers:
    def __init__(self, resolver: Resolver, count: int, max_answer: int) -> None:
        os.environ["PYTHONSAFEPATH"] = "1"  # or a worker would import modules from the working folder
        self._setup = pickle.dumps((resolver, max_answer))  # the model's file may change while we run
        self._turns, self._limiter = anyio.Semaphore(count), anyio.CapacityLimiter(count)

    async def answer(self, work: Work, departure: Callable[[], Awaitable[object]]) -> bytes | None:
        """None if the client leaves first. Raises `BrokenWorkerProcess` if the work kills its process."""
        scope, seconds_left = anyio.CancelScope(), 0.0

        async def watch() -> None:
            await departure()
            scope.deadline = anyio.current_time() + seconds_left

        watcher = asyncio.create_task(watch())
        try:
            with scope:
                async with self._turns:
                    seconds_left = SECONDS_TO_FINISH
                    return await self._run(work, None) or await self._run(work, self._setup)
        finally:
            watcher.cancel()
        return None

    async def _run(self, work: Work, setup: bytes | None) -> bytes | None:
        made: bytes | None = await to_process.run_sync(
            _in_worker, work, setup, cancellable=True, limiter=self._limiter
        )
        return made


def _in_worker(work: Work, setup: bytes | None) -> bytes | None:
    """None from a new process that still needs the `setup`."""
    global _answerer
    if _answerer is None and setup is not None:
        for number in (
            signal.SIGINT,
            signal.SIGTERM,
        ):  # they may come to the whole group; the service decides
            signal.signal(number, signal.SIG_IGN)
        _answerer = Answerer(*pickle.loads(setup))
    return None if _answerer is None else work(_answerer)
