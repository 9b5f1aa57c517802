"""The processes that answer. Unlike a thread, one can be ended, and cannot hold up the event loop."""

import asyncio
import pickle
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from subprocess import PIPE

from fastcoref._resolver import Resolver
from fastcoref._util.processes import LENGTH_BYTES, worker_command
from fastcoref.service import monitoring
from fastcoref.service.answering import Answerer, Order, Outcome

SECONDS_TO_FINISH = 0.5  # for work whose client has left; replacing its process would take as long
BATCH_BYTES = 32_000  # of bodies, so that a request waits some milliseconds at most for its neighbours


class WorkerDied(Exception):
    pass


class _Worker:
    """Its process starts when it is first needed, and again after it has died."""

    def __init__(self, setup: bytes) -> None:
        self._setup = setup
        self._process: asyncio.subprocess.Process | None = None

    async def answer(self, orders: list[Order]) -> list[Outcome]:
        message = pickle.dumps(orders)
        try:
            if self._process is None or self._process.returncode is not None:
                self._process = await asyncio.create_subprocess_exec(
                    *worker_command(), stdin=PIPE, stdout=PIPE, limit=2**20
                )
                monitoring.WORKER_STARTS.inc()
                message = self._setup + message
            assert self._process.stdin and self._process.stdout
            if self._process.stdin.is_closing():
                raise EOFError
            self._process.stdin.write(message)
            size = int.from_bytes(await self._process.stdout.readexactly(LENGTH_BYTES))
            return list(pickle.loads(await self._process.stdout.readexactly(size)))
        except (EOFError, OSError, MemoryError):
            await self.end()
            raise WorkerDied from None

    def kill(self) -> None:
        if self._process is not None:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def end(self) -> None:
        self.kill()
        if self._process is not None:
            await self._process.communicate()


@dataclass(eq=False)
class Ticket:
    order: Order
    outcome: "asyncio.Future[Outcome | None]"  # None once the client has left
    goes_alone: bool = False
    worker: _Worker | None = None
    deadline: asyncio.TimerHandle | None = None


class Workers:
    """A worker takes all the requests that wait, up to `BATCH_BYTES`."""

    def __init__(self, resolver: Resolver, count: int, max_answer: int) -> None:
        setup = pickle.dumps(
            Answerer(resolver, max_answer).answer
        )  # the model's file may change while we run
        self._all = [_Worker(setup) for _ in range(count)]
        self._idle = list(self._all)  # the one that worked last is on top
        self._waiting: deque[Ticket] = deque()
        self._tasks: set[asyncio.Task[None]] = set()
        monitoring.WAITING.set_function(self._waiting.__len__)

    def submit(self, order: Order) -> Ticket:
        ticket = Ticket(order, asyncio.get_running_loop().create_future())
        self._waiting.append(ticket)
        if self._idle:
            self._tasks.add(task := asyncio.create_task(self._serve(self._idle.pop())))
            task.add_done_callback(self._tasks.discard)
        return ticket

    def withdraw(self, ticket: Ticket) -> None:
        if ticket.outcome.done():
            return
        ticket.outcome.set_result(None)
        if ticket.worker is None:
            self._waiting.remove(ticket)
        else:
            ticket.deadline = asyncio.get_running_loop().call_later(SECONDS_TO_FINISH, ticket.worker.kill)

    async def close(self) -> None:
        self._waiting.clear()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(worker.end() for worker in self._all))

    async def _serve(self, worker: _Worker) -> None:
        try:
            while self._waiting:
                await self._run(worker, self._next_batch())
        finally:
            self._idle.append(worker)

    def _next_batch(self) -> list[Ticket]:
        batch = [self._waiting.popleft()]
        size = len(batch[0].order.body)
        while self._waiting and not batch[0].goes_alone and not self._waiting[0].goes_alone:
            if (size := size + len(self._waiting[0].order.body)) > BATCH_BYTES:
                break
            batch.append(self._waiting.popleft())
        return batch

    async def _run(self, worker: _Worker, batch: list[Ticket]) -> None:
        """A batch that loses its worker is taken apart, so that only the request at fault fails."""
        monitoring.BATCHES.observe(len(batch))
        for ticket in batch:
            ticket.worker = worker
        try:
            outcomes = await worker.answer([ticket.order for ticket in batch])
        except WorkerDied as death:
            outcomes = [death] * len(batch)
        for ticket, outcome in zip(batch, outcomes, strict=True):
            if ticket.deadline is not None:
                ticket.deadline.cancel()
            if ticket.outcome.done():
                continue
            if isinstance(outcome, WorkerDied) and len(batch) > 1:
                ticket.worker, ticket.goes_alone = None, True
                self._waiting.appendleft(ticket)
            else:
                ticket.outcome.set_result(outcome)
