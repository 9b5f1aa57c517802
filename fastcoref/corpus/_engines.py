"""What runs the work. An engine answers batches of tasks in order, with bounded read-ahead."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fastcoref.corpus._job import Job
from fastcoref.corpus._work import Answer, Task, work

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

THREAD_BATCH_CHARACTERS = 32_000  # so that handing a batch over costs under a hundredth of resolving it
LONE_BATCH_CHARACTERS = 128_000  # one worker has no load to balance, and long batches suit the cache

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


class Engine(NamedTuple):
    map: Callable[[Iterator[list[Task]]], Iterator[list[Answer]]]
    batch_characters: int
    is_prompt: bool = False  # whether it forgoes batches for a pipe, to answer each record as it arrives


@contextmanager
def threads(job: Job, resolver: "Resolver", *, workers: int | None) -> Iterator[Engine]:
    count = workers or usable_cores()
    function = partial(work, job, resolver)
    if count == 1:
        yield Engine(partial(map, function), LONE_BATCH_CHARACTERS, is_prompt=True)
        return
    from fastcoref._util.parallel import map_in_threads  # thread pools are slow to import

    yield Engine(partial(map_in_threads, function, workers=count), THREAD_BATCH_CHARACTERS)


def usable_cores() -> int:
    """The cores that a scheduler or a container leaves to this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # an unlimited quota reads "max"
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores
