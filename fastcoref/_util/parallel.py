"""A lazy, ordered map over threads."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

READ_AHEAD_PER_WORKER = 8  # keeps the other threads busy while one works on a long item

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_in_threads(
    function: Callable[[_Item], _Result], items: Iterator[_Item], workers: int
) -> Iterator[_Result]:
    """Yield what a plain loop would, also when `function` or `items` fails part of the way through."""
    pending: deque[Future[_Result]] = deque()
    failure: Exception | None = None
    pool = ThreadPoolExecutor(workers, thread_name_prefix="fastcoref")
    try:
        while True:
            try:
                item = next(items)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            pending.append(pool.submit(function, item))
            while pending and (pending[0].done() or len(pending) >= workers * READ_AHEAD_PER_WORKER):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        if failure is not None:
            raise failure
    finally:
        # The garbage collector may close this generator in one of the pool's threads, which cannot wait.
        pool.shutdown(wait=False, cancel_futures=True)
