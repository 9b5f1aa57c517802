"""A run from its plan to its last output."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Protocol

from fastcoref._document import Source
from fastcoref.corpus._engines import Engine
from fastcoref.corpus._job import Job
from fastcoref.corpus._ledger import Counts, Ledger
from fastcoref.corpus._plan import Plan, Route
from fastcoref.corpus._sink import Sink, Terminal
from fastcoref.corpus._stream import EndOfFile, Event, Record, read_events, with_answers
from fastcoref.corpus._tally import Tally
from fastcoref.corpus._work import Answer
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats._files import display_name

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from fastcoref._resolver import Resolver

COMMIT_THREADS = 8  # waiting for the disk takes longer than resolving a small file
MOST_OPEN_OUTPUTS = 32

StartEngine = Callable[[Job, "Resolver"], AbstractContextManager[Engine]]


class Watcher(Protocol):
    def begin(self, paths: list[str]) -> None: ...

    def advance(self, path: str, characters: int) -> None: ...

    def end_file(self, path: str) -> None: ...

    def tell(self, message: str) -> None: ...


class Run:
    def __init__(
        self, job: Job, tally: Tally, watcher: Watcher, *, terminal: Terminal | None, max_errors: int | None
    ) -> None:
        self._job = job
        self._tally = tally
        self._watcher = watcher
        self._terminal = terminal
        self._max_errors = max_errors
        self._sink: Sink | None = None
        self._ledger: Ledger | None = None
        self._pool: ThreadPoolExecutor | None = None
        self._commits: deque[tuple[Future[None], Sink, str | None]] = deque()

    def execute(self, plan: Plan, start_engine: StartEngine) -> None:
        """A bad record or input is counted in the tally. Whatever raises has stopped the run."""
        self._tally.files = sum(len(route.inputs) for route in plan.routes)
        self._tally.ignored = plan.ignored
        resolver = self._job.load_resolver()
        for folder, error in plan.faults:
            self._count_failure(folder, error, None)
        with ExitStack() as stack:
            routes = plan.routes
            if plan.folder is not None:
                stack.enter_context(self._resumable(plan.folder, resolver))
                routes = [route for route in routes if not self._skip(route)]
            if not routes:
                return
            engine = stack.enter_context(start_engine(self._job, resolver))
            stack.callback(self._abandon)
            paths = [path for route in routes for path in route.inputs]
            if engine.is_prompt and ("-" in paths or not all(map(os.path.isfile, paths))):
                engine = engine._replace(batch_characters=0)
            self._watcher.begin(paths)
            events = read_events(self._job, routes, on_terminal=self._terminal is not None)
            for event, answer in with_answers(events, engine):
                try:
                    self._take(event, answer)
                except OSError as error:
                    error.filename = error.filename or _name_of(event.route)
                    raise

    @contextmanager
    def _resumable(self, folder: str, resolver: "Resolver") -> Iterator[None]:
        from concurrent.futures import ThreadPoolExecutor  # slow to import

        self._ledger = Ledger(folder, self._job.fingerprint(resolver))
        self._pool = ThreadPoolExecutor(COMMIT_THREADS, thread_name_prefix="fastcoref-commit")
        try:
            yield
            self._collect(leave=0)
        finally:
            self._pool.shutdown()
            while self._commits:  # what did reach the disk need not be done again
                with suppress(OSError, FastcorefError):
                    self._collect(leave=0)
            self._ledger.close()

    def _skip(self, route: Route) -> bool:
        counts = self._ledger.finished(route) if self._ledger else None
        if counts is None:
            return False
        self._tally.files_skipped += 1
        self._tally.resolved += counts.resolved
        if counts.failed:
            self._tally.add_failures(route.inputs[0], counts.failed, route.rejects)
            self._tally.failed_earlier += counts.failed
            self._watcher.tell(
                f"error: {route.inputs[0]}: {counts.failed} failed in an earlier run; see {route.rejects}"
            )
        return True

    def _take(self, event: Event, answer: Answer | None) -> None:
        sink = self._sink = self._sink or Sink(event.route, self._job.options, self._terminal)
        if isinstance(event, Record):
            assert answer is not None
            self._write(sink, event, answer)
            self._watcher.advance(event.path, event.characters)
        elif isinstance(event, EndOfFile):
            if event.fault is None:
                sink.end_file(event.sources, event.format)
            else:
                self._reject(sink, event.path, None, event.fault)
            self._watcher.end_file(event.path)
        elif self._pool is None:
            sink.commit()
            self._sink = None
            self._count_finished(sink, None)
        else:
            self._commits.append((self._pool.submit(sink.commit), sink, event.stamp))
            self._sink = None
        if self._commits:
            self._collect(leave=MOST_OPEN_OUTPUTS)

    def _write(self, sink: Sink, record: Record, answer: Answer) -> None:
        error = answer.error
        if answer.content is not None:
            try:
                sink.write(answer.content, record.task.format)
            except InputError as refusal:
                error = str(refusal)
            else:
                for note in answer.notes:
                    self._watcher.tell(f"note: {note}")
                return
        self._reject(sink, record.path, record.task.source, error)

    def _reject(self, sink: Sink, path: str, source: Source | None, error: str) -> None:
        sink.reject(path, source, error)
        try:
            self._count_failure(display_name(path), error, sink.route.rejects)
        except InputError:
            sink.abandon(keep_rejects=True)
            raise

    def _count_failure(self, path: str, error: str, rejects: str | None) -> None:
        self._watcher.tell(f"error: {error}")
        self._tally.add_failures(path, 1, rejects)
        # Earlier runs' failures do not count here, or a resumed run could never get past them.
        count = self._tally.failed - self._tally.failed_earlier
        if self._max_errors is not None and count > self._max_errors:
            raise InputError(f"stopped early: {count} failed, and --max-errors allows {self._max_errors}")

    def _collect(self, *, leave: int) -> None:
        while self._commits and (len(self._commits) > leave or self._commits[0][0].done()):
            future, sink, stamp = self._commits.popleft()
            try:
                future.result()
                self._count_finished(sink, stamp)
            except OSError as error:
                error.filename = error.filename or sink.route.output
                raise

    def _count_finished(self, sink: Sink, stamp: str | None) -> None:
        self._tally.resolved += sink.resolved
        self._tally.files_finished += len(sink.route.inputs)
        if not sink.has_output:
            if sink.route.output != "-" and os.path.isfile(sink.route.output):
                self._watcher.tell(f"note: nothing was resolved, so {sink.route.output} is left as it was")
        # A file that could not be read may be readable next time, without having changed.
        elif self._ledger is not None and stamp is not None and sink.read_whole:
            self._ledger.add(sink.route, stamp, Counts(sink.resolved, sink.failed))

    def _abandon(self) -> None:
        if self._sink is not None:
            self._sink.abandon()


def _name_of(route: Route) -> str:
    return "standard output" if route.output == "-" else route.output
