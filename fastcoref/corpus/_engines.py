"""What runs the work. An engine answers batches of tasks in order, with bounded read-ahead."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from fastcoref.corpus._job import Job
from fastcoref.corpus._work import Answer, Task, work

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

THREAD_BATCH_CHARACTERS = 32_000  # so that handing a batch over costs under a hundredth of resolving it
LONE_BATCH_CHARACTERS = 128_000  # one worker has no load to balance, and long batches suit the cache


class Engine(NamedTuple):
    map: Callable[[Iterator[list[Task]]], Iterator[list[Answer]]]
    batch_characters: int
    is_prompt: bool = False  # whether it forgoes batches for a pipe, to answer each record as it arrives


@contextmanager
def threads(job: Job, resolver: "Resolver", *, workers: int | None) -> Iterator[Engine]:
    function = partial(work, job, resolver)
    if workers == 1:
        yield Engine(partial(map, function), LONE_BATCH_CHARACTERS, is_prompt=True)
    else:
        yield Engine(partial(_map, function, workers), THREAD_BATCH_CHARACTERS)


def _map(
    function: Callable[[list[Task]], list[Answer]], workers: int | None, batches: Iterator[list[Task]]
) -> Iterator[list[Answer]]:
    """One batch needs no threads, so a short run is spared the imports that count and start them."""
    first = list(islice(batches, 2))
    count = (workers or usable_cores()) if len(first) > 1 else 1
    batches = chain(first, batches)
    if count == 1:
        return map(function, batches)
    from fastcoref._util.parallel import map_in_threads

    return map_in_threads(function, batches, count)


def usable_cores() -> int:
    """The cores that a scheduler or a container leaves to this process."""
    from loky import cpu_count  # slow to import

    return int(cpu_count())
