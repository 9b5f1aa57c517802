"""The records of all inputs as one stream, in order, each with its answer.

A batch may span many files, so small files keep the workers as busy as a large one does.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sized
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from fastcoref._document import Source
from fastcoref.corpus._engines import LONG_CHARACTERS, Engine
from fastcoref.corpus._job import Job
from fastcoref.corpus._ledger import input_stamp
from fastcoref.corpus._plan import Route
from fastcoref.corpus._work import IN_LINES, NO_MEMORY, Answer, Task
from fastcoref.errors import InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format
from fastcoref.formats._files import display_name

RECORD_WEIGHT = 250  # characters that a record counts beyond its own, which bounds the records in a batch


class Record(NamedTuple):
    route: Route
    path: str
    task: Task


class EndOfFile(NamedTuple):
    route: Route
    path: str
    sources: _registry.Sources
    format: Format | None  # of the output
    fault: str | None  # what kept the rest of the file from being read


class EndOfRoute(NamedTuple):
    route: Route
    stamp: str | None  # of its input, from before it was read


Event = Record | EndOfFile | EndOfRoute


def read_events(
    job: Job, routes: Iterable[Route], *, on_terminal: bool, run_characters: int = 0
) -> Iterator[Event]:
    """Records that may be plain come in runs of about `run_characters`."""
    run_characters *= job.adds_only_clusters and not on_terminal
    for route in routes:
        stamp = input_stamp(route) if route.name else None
        for path, id in zip(route.inputs, route.ids, strict=True):
            yield from _read_file(job, route, path, id, on_terminal, run_characters)
        yield EndOfRoute(route, stamp)


def _read_file(
    job: Job, route: Route, path: str, id: str | None, on_terminal: bool, run_characters: int
) -> Iterator[Event]:
    def format_to_write() -> Format | None:
        if on_terminal and sources.format is _registry.TEXT and not (job.output_format or job.needs_records):
            return None
        return job.format_to_write(route.output, sources.format, path)

    in_runs = (
        run_characters and job.format_to_write(route.output, _registry.PARQUET, path) is _registry.PARQUET
    )
    sources = _registry.Sources(path, job.input_format, replace(job.options, in_runs=bool(in_runs)))
    fault = None
    try:
        for first in islice(sources, 1):  # only now is the input's format certain
            format, rest = format_to_write(), chain([first], sources)
            name = None if format is None else format.name
            if run_characters and name in IN_LINES and first.format in IN_LINES:
                tasks = _in_runs(rest, name, run_characters)
            else:
                tasks = (_task(source, name, id) for source in rest)
            yield from (Record(route, path, task) for task in tasks)
    except InputError as error:
        fault = str(error)
    except MemoryError:
        fault = f"cannot read {display_name(path)} to its end: a document {NO_MEMORY}"
    yield EndOfFile(route, path, sources, format_to_write(), fault)


def _task(source: Source, format: str | None, id: str | None) -> Task:
    if source.format == _registry.PARQUET.name:
        is_run = isinstance(source.layout, Sized)
        return Task(source, format, source.layout.size, id, run=source.layout if is_run else None)
    try:
        return Task(source, format, len(_registry.raw_record(source)), id)
    except MemoryError:  # the worker reports it, if the document does not fit either
        return Task(source, format, LONG_CHARACTERS, id)


def _in_runs(sources: Iterator[Source], format: str | None, characters: int) -> Iterator[Task]:
    run: list[Source] = []
    size = 0

    def gathered() -> list[Task]:
        return [Task(run[0], format, size, None, run=run if len(run) > 1 else None)] if run else []

    try:
        for source in sources:
            run.append(source)
            size += len(source.lines[0])
            if size + RECORD_WEIGHT * len(run) >= characters:
                yield from gathered()
                run, size = [], 0
    except (InputError, MemoryError):
        yield from gathered()
        raise
    yield from gathered()


def with_answers(events: Iterator[Event], engine: Engine) -> Iterator[tuple[Event, Answer | None]]:
    waiting: deque[list[Event]] = deque()

    def tasks() -> Iterator[list[Task]]:
        for batch in _batches(events, engine.batch_characters):
            waiting.append(batch)
            yield [event.task for event in batch if isinstance(event, Record)]

    for answers in map(iter, engine.map(tasks())):
        for event in waiting.popleft():
            yield event, next(answers) if isinstance(event, Record) else None


def _batches(events: Iterator[Event], characters: int) -> Iterator[list[Event]]:
    batch: list[Event] = []
    weight = 0
    for event in events:
        batch.append(event)
        task = event.task if isinstance(event, Record) else None
        weight += task.characters + RECORD_WEIGHT * task.n_records if task else RECORD_WEIGHT
        if weight >= characters:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
