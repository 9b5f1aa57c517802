"""Threads: a pool that respects the process's limits, and a lazy, ordered map."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from fastcoref.errors import FastcorefError

READ_AHEAD_PER_WORKER = 8  # keeps the other threads busy while one works on a long item
GROUP = READ_AHEAD_PER_WORKER // 2  # so that each thread has one group in hand and one waiting
# A thread reserves 72 MB for its stack and glibc's heap, and the process aborts if the rest runs out.
ADDRESS_SPACE_PER_THREAD = 2**28

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Pool:
    """At most `workers` threads, and fewer under a limit on the address space, as batch systems set."""

    def __init__(self, workers: int) -> None:
        self.size = workers
        if sys.platform != "win32":
            import resource

            limit, _ = resource.getrlimit(resource.RLIMIT_AS)
            if limit != resource.RLIM_INFINITY:
                self.size = max(1, min(workers, limit // ADDRESS_SPACE_PER_THREAD))
        self._executor = ThreadPoolExecutor(self.size, thread_name_prefix="fastcoref")

    def submit(self, function: Callable[[_Item], _Result], item: _Item) -> Future[_Result]:
        try:
            return self._executor.submit(function, item)
        except RuntimeError as error:
            raise FastcorefError(
                f"the system allows no more threads ({error}); use fewer --workers"
            ) from None

    def finish(self) -> None:
        self._executor.shutdown()

    def abandon(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


def map_in_threads(
    function: Callable[[_Item], _Result],
    items: Iterator[_Item],
    workers: int,
    weigh: Callable[[_Item], int] = lambda item: 1,
) -> Iterator[_Result]:
    """Yield what a plain loop would, also when `function` or `items` fails part of the way through."""
    pending: deque[tuple[Future[_Result], int]] = deque()
    ahead = 0  # the weight of those
    failure: Exception | None = None
    pool = Pool(workers)
    try:
        while True:
            try:
                item = next(items)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            pending.append((pool.submit(function, item), weigh(item)))
            ahead += weigh(item)
            # The next item may weigh as much as a whole group.
            while pending and (pending[0][0].done() or ahead + GROUP > pool.size * READ_AHEAD_PER_WORKER):
                future, weight = pending.popleft()
                ahead -= weight
                yield future.result()
        for future, _ in pending:
            yield future.result()
        if failure is not None:
            raise failure
    finally:
        # The garbage collector may close this generator in one of the pool's threads, which cannot wait.
        pool.abandon()


def in_groups(
    items: Iterable[_Item], is_light: Callable[[_Item], bool], size: int = GROUP
) -> Iterator[list[_Item]]:
    """Light items that follow each other go to a thread together."""
    group: list[_Item] = []
    try:
        for item in items:
            group.append(item)
            if len(group) == size or not is_light(item):
                yield group
                group = []
    except Exception:
        yield group
        raise
    yield group
