"""The Ray engine. Only the command's own process reads and writes files, so nodes need share none."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TextIO, cast

from fastcoref._version import __version__
from fastcoref.corpus._engines import Engine, usable_cores
from fastcoref.corpus._job import Job
from fastcoref.corpus._ray_cluster import import_ray, is_connected, joined_cluster, local_cluster
from fastcoref.corpus._work import Answer, Task, work
from fastcoref.errors import FastcorefError
from fastcoref.formats._base import fault

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

BATCH_CHARACTERS = 200_000  # a task costs Ray far more than it costs a thread
RETRIES = 3  # of a document whose worker died
TASKS_PER_CORE = 2  # one running and one waiting, which also shows an autoscaler that there is more to do
HELD_PER_TASK = 4  # answers that wait for an earlier one


@contextmanager
def ray_engine(
    job: Job, resolver: "Resolver", *, workers: int | None, address: str | None
) -> Iterator[Engine]:
    address = address or os.environ.get("RAY_ADDRESS")
    with ExitStack() as stack:
        if not sys.stdout.isatty():
            stack.enter_context(redirect_stdout(cast(TextIO, _ResultsOnly(sys.stdout))))
        if is_connected():
            pass
        elif address and address != "local":
            stack.enter_context(joined_cluster(address))
        else:
            stack.enter_context(local_cluster(workers or usable_cores()))
            workers = None  # the cluster's size is the limit
        yield Engine(partial(_map, job, resolver, workers), BATCH_CHARACTERS)


class _ResultsOnly:
    """Ray prints some news, such as a worker's death, to standard output. That must hold only results.

    Results are written as bytes, so those pass, and all text goes to standard error.
    """

    def __init__(self, stdout: TextIO) -> None:
        self.buffer = stdout.buffer

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)


def _map(
    job: Job, resolver: "Resolver", workers: int | None, batches: Iterator[list[Task]]
) -> Iterator[list[Answer]]:
    ray = import_ray()
    # With any other number, Ray retries for ever a task that it killed for want of memory.
    remote = ray.remote(num_cpus=1, max_retries=0)(_work_on_ray)
    # Inside a list a reference is not fetched, so only a worker's first task reads the model.
    model = [ray.put(pickle.dumps(resolver))]
    start = partial(remote.remote, __version__, job, model)
    pending: deque[tuple[Any, list[Task]]] = deque()
    running: list[Any] = []
    try:
        for number, tasks in enumerate(batches):
            if number % 64 == 0:  # a cluster may grow
                limit = workers or TASKS_PER_CORE * max(1, int(ray.cluster_resources().get("CPU", 0)))
            running.append(start(tasks))
            pending.append((running[-1], tasks))
            while len(running) >= limit:
                _, running = ray.wait(running, fetch_local=False)
            while pending and (pending[0][0] not in running or len(pending) >= HELD_PER_TASK * limit):
                yield _answers(start, *pending.popleft())
        while pending:
            yield _answers(start, *pending.popleft())
    except ray.exceptions.RayTaskError as error:
        raise FastcorefError(
            f"a Ray worker failed: {error.cause} (each node needs the same fastcoref, and any gazetteer)"
        ) from None
    except ray.exceptions.RayError as error:
        cause = str(error).strip().partition("\n")[0]
        raise FastcorefError(f"Ray could not finish a batch: {cause}") from None


def _answers(
    start: Callable[[list[Task]], Any], reference: Any, tasks: list[Task], retries: int = RETRIES
) -> list[Answer]:
    """A batch that loses its worker twice is taken apart, so a document that kills it costs only itself."""
    ray = import_ray()
    kinds = ray.exceptions
    try:
        return cast(list[Answer], ray.get(reference))
    except (
        kinds.WorkerCrashedError,
        kinds.OutOfMemoryError,
        kinds.NodeDiedError,
        kinds.LocalRayletDiedError,
        kinds.ObjectLostError,
    ):
        pass
    if not retries:
        cause = f"Ray's worker died {RETRIES + 1} times with this document, perhaps for want of memory"
        return [Answer((), str(fault(task.source, 0, cause)), may_pass_later=True) for task in tasks]
    if retries == RETRIES:
        return _answers(start, start(tasks), tasks, retries - 1)

    def alone(task: Task) -> Answer:
        if task.run is not None:
            return Answer((), parts=list(map(alone, task.parts())))
        return _answers(start, start([task]), [task], retries - 1)[0]

    return list(map(alone, tasks))


def _work_on_ray(version: str, job: Job, model: list[Any], tasks: list[Task]) -> list[Answer]:
    if version != __version__:
        raise FastcorefError(f"it has fastcoref {__version__}, but the command is {version}")
    return work(job, _resolver_of(model[0]), tasks)


@lru_cache(maxsize=1)
def _resolver_of(reference: Any) -> "Resolver":
    resolver: Resolver = pickle.loads(import_ray().get(reference))
    return resolver
