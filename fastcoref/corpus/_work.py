"""What a worker does: from a record as it stood in its file to what is written for it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar

from fastcoref._document import Document, Source
from fastcoref.corpus._answers import failed_record, records_for, with_error
from fastcoref.corpus._job import Job
from fastcoref.corpus._runs import LinesRun, NotPlain, ParquetRun
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options, fault

if TYPE_CHECKING:
    from fastcoref._resolution import Resolution
    from fastcoref._resolver import Resolver
    from fastcoref.formats._parquet import Rows

NO_MEMORY = "does not fit in memory; split it, or give the run more memory"
IN_LINES = (_registry.JSONL.name, _registry.JSON.name)  # a worker renders their records
_AMISS = (NotPlain, InputError, UsageError, MemoryError)

_Given = ParamSpec("_Given")
_Made = TypeVar("_Made")


class Task(NamedTuple):
    source: Source
    format: str | None  # of the output; None where the document is shown on a terminal
    characters: int
    id: str | None  # for a plain text, which has none of its own
    on_line: Callable[[bytes], None] | None = None  # sees each line of JSON as it is made, and may raise
    run: "list[Source] | Rows | None" = None  # of records that may be plain; `source` is then the first

    @property
    def n_records(self) -> int:
        return 1 if self.run is None else len(self.run)

    def parts(self) -> list["Task"]:
        size = self.characters // self.n_records
        return [Task(source, self.format, size, None) for source in self.run or [self.source]]


class Answer(NamedTuple):
    contents: "Sequence[bytes | Document | Rows]"  # for a `Writer`
    error: str = ""
    notes: tuple[str, ...] = ()
    may_pass_later: bool = False  # the error is the machine's, and not the record's
    parts: "Sequence[Answer]" = ()  # for each record of a run that was taken apart


class _Records:
    """Each step takes all the tasks, so that reading and writing do not push the model out of the cache."""

    def __init__(self, job: Job, resolver: "Resolver", tasks: list[Task]) -> None:
        from fastcoref._resolver.request import Group  # the command's help starts sooner without it

        self._job, self._tasks = job, tasks
        self._documents = [_attempt(task, parse, task.source, task.id, job.options) for task in tasks]
        readable = [document for document in self._documents if isinstance(document, Document)]
        self._group = Group(resolver._request(job.syntax), readable)

    def score(self) -> None:
        self._group.score()

    def answers(self) -> list[Answer]:
        results = iter(self._group.results())
        answers = [
            document if isinstance(document, Answer) else _answer_for(self._job, next(results), task)
            for document, task in zip(self._documents, self._tasks, strict=True)
        ]
        if self._job.on_error != "return":
            return answers
        return [_returned(self._job, *pair) for pair in zip(answers, self._tasks, strict=True)]


class _Run:
    """It is answered whole, or else record by record."""

    def __init__(self, job: Job, resolver: "Resolver", task: Task) -> None:
        self._take_apart: Callable[[], _Records] = lambda: _Records(job, resolver, task.parts())
        kind: Any = LinesRun if isinstance(task.run, list) else ParquetRun
        self._work: LinesRun | ParquetRun | _Records | None = None
        with suppress(*_AMISS):
            self._work = kind(resolver, task.run, job.options.text_field or "text")
        self._work = self._work or self._take_apart()

    def score(self) -> None:
        work, self._work = self._work, None
        with suppress(*_AMISS):
            assert work is not None
            work.score()
            self._work = work

    def answers(self) -> list[Answer]:
        if isinstance(self._work, LinesRun | ParquetRun):
            with suppress(*_AMISS):
                return [Answer([self._work.content()])]
        if not isinstance(self._work, _Records):
            self._work = self._take_apart()
            self._work.score()
        parts = self._work.answers()
        return [Answer((), may_pass_later=any(own.may_pass_later for own in parts), parts=parts)]


class Batch:
    """Call `score`, which needs little of the GIL, and then `answers`."""

    def __init__(self, job: Job, resolver: "Resolver", tasks: list[Task]) -> None:
        self._stretches: list[_Records | _Run] = []
        for are_runs, alike in groupby(tasks, lambda task: task.run is not None):
            if are_runs:
                self._stretches += (_Run(job, resolver, task) for task in alike)
            else:
                self._stretches.append(_Records(job, resolver, list(alike)))

    def score(self) -> None:
        for stretch in self._stretches:
            stretch.score()

    def answers(self) -> list[Answer]:
        return [answer for stretch in self._stretches for answer in stretch.answers()]


def work(job: Job, resolver: "Resolver", tasks: list[Task]) -> list[Answer]:
    batch = Batch(job, resolver, tasks)
    batch.score()
    return batch.answers()


def _returned(job: Job, answer: Answer, task: Task) -> Answer:
    if not answer.error:
        return answer
    whole = _attempt(task, _as_records, job, [failed_record(job, task.source, answer.error)], task)
    bare = (
        _as_records(job, [with_error(Document("", clusters=[]), answer.error)], task)
        if whole.error
        else whole
    )
    return answer._replace(contents=bare.contents)


def _as_records(job: Job, records: Iterable[Document], task: Task) -> Answer:
    if task.format not in IN_LINES:
        return Answer(list(records))
    lines = []  # they do not depend on one another, so the one process that writes need not build them
    for record in records:
        lines.append(_registry.render(record, _registry.JSONL, 0, job.options))
        if task.on_line is not None:
            task.on_line(lines[-1])
    return Answer(lines)


def _answer_for(job: Job, result: "Resolution | Exception", task: Task) -> Answer:
    if isinstance(result, MemoryError):
        return out_of_memory(task.source)
    if isinstance(result, Exception):
        return Answer((), str(result))
    return _noted(_attempt(task, _answer, job, result, task), result.document)


def parse(source: Source, id: str | None, options: Options) -> Document:
    document = _registry.parse(source, options)
    if id is not None and source.format == _registry.TEXT.name:
        document.id = id
    return document


def out_of_memory(source: Source) -> Answer:
    return Answer((), str(fault(source, 0, f"this document {NO_MEMORY}")), may_pass_later=True)


def _attempt(
    task: Task, step: Callable[_Given, _Made], /, *args: _Given.args, **kwargs: _Given.kwargs
) -> _Made | Answer:
    try:
        return step(*args, **kwargs)
    except (InputError, UsageError) as error:
        return Answer((), str(error))
    except MemoryError:
        pass  # until this block ends, the error holds on to all that the step made
    return out_of_memory(task.source)


def _noted(answer: Answer, document: Document) -> Answer:
    notes = _registry.notes_on(document)
    return answer._replace(notes=notes + answer.notes) if notes else answer


def _answer(job: Job, result: "Resolution", task: Task) -> Answer:
    format = None if task.format is None else _registry.FORMATS[task.format]
    if format is _registry.TEXT:
        return Answer([_as_text(job, result)])
    if format is None or format.holds_records:
        source, is_table = result.document.source, format not in (None, _registry.JSONL, _registry.JSON)
        if is_table and source and source.format == _registry.TEXT.name:  # a later file may need the column
            result.document.hints.setdefault("markup", "subtitles" if result._layout.markup else "none")
        records = records_for(job, result, is_typed=format is _registry.PARQUET)
        if job.on_error == "return" and format not in (_registry.JSONL, _registry.JSON):
            records = [with_error(record, None) for record in records]
        return _as_records(job, records, task)
    from fastcoref.corpus._tokenized import for_columns  # most runs start sooner without it

    document, notes = for_columns(result, format.name)
    return Answer([document], notes=notes)


def _as_text(job: Job, result: "Resolution") -> bytes:
    """A text file comes back as it was but for the replacements. A record's text ends with a line end."""
    source, text = result.document.source, result.rewrite(**job.rewriting)
    is_whole_file = source is not None and source.format == _registry.TEXT.name
    document = replace(
        result.document, text=text if is_whole_file else text + "\n", sentences=None, clusters=None
    )
    return _registry.render(document, _registry.TEXT, 0, job.options)
