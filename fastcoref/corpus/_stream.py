"""The records of all inputs as one stream, in order, each with its answer.

A batch may span many files, so small files keep the workers as busy as a large one does.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastcoref._document import Source
from fastcoref.corpus._engines import LONG_CHARACTERS, Engine
from fastcoref.corpus._job import Job
from fastcoref.corpus._ledger import input_stamp
from fastcoref.corpus._plan import Route
from fastcoref.corpus._work import NO_MEMORY, Answer, Task
from fastcoref.errors import InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format
from fastcoref.formats._files import display_name

LEAST_WEIGHT = 400  # even an empty record takes about as long as this many characters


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


def read_events(job: Job, routes: Iterable[Route], *, on_terminal: bool) -> Iterator[Event]:
    for route in routes:
        stamp = input_stamp(route) if route.name else None
        for path, id in zip(route.inputs, route.ids, strict=True):
            yield from _read_file(job, route, path, id, on_terminal)
        yield EndOfRoute(route, stamp)


def _read_file(job: Job, route: Route, path: str, id: str | None, on_terminal: bool) -> Iterator[Event]:
    def format_to_write() -> Format | None:
        if on_terminal and sources.format is _registry.TEXT and not (job.output_format or job.needs_records):
            return None
        return job.format_to_write(route.output, sources.format, path)

    sources = _registry.Sources(path, job.input_format, job.options)
    name = fault = None
    try:
        for number, source in enumerate(sources):
            if number == 0:  # only now is the input's format certain
                format = format_to_write()
                name = None if format is None else format.name
            yield Record(route, path, Task(source, name, _characters(source), id))
    except InputError as error:
        fault = str(error)
    except MemoryError:
        fault = f"cannot read {display_name(path)} to its end: a document {NO_MEMORY}"
    yield EndOfFile(route, path, sources, format_to_write(), fault)


def _characters(source: Source) -> int:
    try:
        return len(_registry.raw_record(source))
    except MemoryError:  # the worker reports it, if the document does not fit either
        return LONG_CHARACTERS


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
        weight += max(LEAST_WEIGHT, event.task.characters if isinstance(event, Record) else 0)
        if weight >= characters:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
