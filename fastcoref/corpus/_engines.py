"""What runs the work. An engine answers batches of tasks in order, with bounded read-ahead."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice
from threading import Semaphore
from typing import TYPE_CHECKING, NamedTuple

from fastcoref.corpus._job import Job
from fastcoref.corpus._work import Answer, Batch, Task, work

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

THREAD_BATCH_CHARACTERS = 32_000  # so that handing a batch over costs under a hundredth of resolving it
LONE_BATCH_CHARACTERS = 128_000  # one worker has no load to balance, and long batches suit the cache
SHORT_RECORD = 500  # characters; below it, the Python around the kernels is a third of the work or more
LONG_CHARACTERS = 1_000_000  # a kernel may then run for tenths of a second at a time

_Work = Callable[[list[Task]], list[Answer]]
_Begin = Callable[[list[Task]], Batch]


class Engine(NamedTuple):
    map: Callable[[Iterator[list[Task]]], Iterator[list[Answer]]]
    batch_characters: int
    is_prompt: bool = False  # whether it forgoes batches for a pipe, to answer each record as it arrives
    workers: int | None = None  # threads that may compress an output; they start only as blocks wait


@contextmanager
def threads(job: Job, resolver: "Resolver", *, workers: int | None) -> Iterator[Engine]:
    function = partial(work, job, resolver)
    if workers == 1:
        yield Engine(
            partial(map, partial(_alone, function)), LONE_BATCH_CHARACTERS, is_prompt=True, workers=1
        )
    else:
        shared = partial(_map, function, partial(Batch, job, resolver), workers)
        yield Engine(shared, THREAD_BATCH_CHARACTERS, workers=workers)


def _map(
    function: _Work, begin: _Begin, workers: int | None, batches: Iterator[list[Task]]
) -> Iterator[list[Answer]]:
    """One batch needs no threads, so a short run is spared the imports that count and start them."""
    first = list(islice(batches, 2))
    count = (workers or usable_cores()) if len(first) > 1 else 1
    batches = chain(first, batches)
    return map(partial(_alone, function), batches) if count == 1 else _shared(function, begin, count, batches)


def _alone(function: _Work, tasks: list[Task]) -> list[Answer]:
    """Only the main thread hears Ctrl-C, and not inside a kernel. So it waits for long work to be done."""
    if sum(task.characters for task in tasks) < LONG_CHARACTERS:
        return function(tasks)
    from fastcoref._util.parallel import map_in_threads

    [answers] = map_in_threads(function, iter([tasks]), 1)
    return answers


def _shared(
    function: _Work, begin: _Begin, count: int, batches: Iterator[list[Task]]
) -> Iterator[list[Answer]]:
    """A document that ran out of memory is tried again by itself, since another may have taken it all."""
    from fastcoref._util.parallel import map_in_threads
    from fastcoref.corpus._helpers import Helpers

    places, helpers = Semaphore(count), Helpers(function, count)

    def begun(tasks: list[Task]) -> tuple[list[Task], Batch | None]:
        """Short records are read and answered by this thread, and only scored by the others."""
        are_short = sum(task.characters for task in tasks) <= SHORT_RECORD * sum(
            task.n_records for task in tasks
        )
        return tasks, begin(tasks) if are_short and not helpers.suit(tasks) else None

    def advanced(item: tuple[list[Task], Batch | None]) -> tuple[list[Task], Batch | list[Answer]]:
        tasks, batch = item
        with places:
            if batch is None:
                return tasks, helpers.answers(tasks) if helpers.suit(tasks) else function(tasks)
            batch.score()
            return tasks, batch

    def answer_again(task: Task) -> Answer:
        with ExitStack() as held:
            for _ in range(count):
                held.enter_context(places)
            return _alone(function, [task])[0]

    with closing(helpers):
        for tasks, done in map_in_threads(advanced, map(begun, batches), count):
            pairs = zip(tasks, done.answers() if isinstance(done, Batch) else done, strict=True)
            yield [answer_again(task) if own.may_pass_later else own for task, own in pairs]


def usable_cores() -> int:
    """The cores that a scheduler or a container leaves to this process."""
    from loky import cpu_count  # slow to import

    return int(cpu_count())
