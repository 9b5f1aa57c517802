"""A run from its plan to its last output."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Protocol

from fastcoref._document import Source
from fastcoref._util.paths import status_of
from fastcoref.corpus._engines import Engine
from fastcoref.corpus._job import Job
from fastcoref.corpus._ledger import Counts, Ledger, digest_of
from fastcoref.corpus._plan import Plan, Route, check_route
from fastcoref.corpus._search import may_be_document
from fastcoref.corpus._sink import Sink, Terminal, concerns_one_output
from fastcoref.corpus._stream import EndOfFile, EndOfRoute, Event, Record, read_events, with_answers
from fastcoref.corpus._tally import Tally
from fastcoref.corpus._work import NO_MEMORY, Answer, Task, out_of_memory
from fastcoref.errors import FastcorefError, InputError, UsageError
from fastcoref.formats._files import display_name

if TYPE_CHECKING:
    from concurrent.futures import Future

    from fastcoref._resolver import Resolver
    from fastcoref._util.parallel import Pool

COMMIT_THREADS = 8  # waiting for the disk takes longer than resolving a small file
MOST_OPEN_OUTPUTS = 32

StartEngine = Callable[[Job, "Resolver"], AbstractContextManager[Engine]]


class Watcher(Protocol):
    def begin(self, paths: list[str]) -> None: ...

    def advance(self, path: str, documents: int, characters: int) -> None: ...

    def end_file(self, path: str) -> None: ...

    def tell(self, message: str) -> None: ...


class Run:
    """Call `prepare`, which writes nothing, and then `execute`."""

    def __init__(
        self,
        job: Job,
        plan: Plan,
        tally: Tally,
        watcher: Watcher,
        *,
        terminal: Terminal | None,
        max_errors: int | None,
    ) -> None:
        self._job = job
        self._plan = plan
        self._tally = tally
        self._watcher = watcher
        self._terminal = terminal
        self._max_errors = max_errors
        self._failed = 0  # here and now; were earlier failures to count, a resumed run could never pass them
        self._routes = plan.routes  # those that are still to do
        self._found: dict[str, tuple[int, ...]] = {}  # what stood at each of their outputs at the start
        self._workers = 1
        self._sink: Sink | None = None
        self._given_up: Route | None = None
        self._ledger: Ledger | None = None
        self._pool: Pool | None = None
        self._commits: deque[tuple[Future[None], Sink]] = deque()

    def prepare(self, resolver: "Resolver") -> None:
        """Leave out what is finished, and refuse to replace what is not a run's own."""
        plan = self._plan
        self._tally.files = sum(len(route.inputs) for route in plan.routes)
        self._tally.ignored = plan.ignored
        if plan.folder is not None:
            self._ledger = ledger = Ledger(plan.folder, self._job.fingerprint(resolver))
            self._routes = [route for route in plan.routes if not self._skip(route, ledger.finished(route))]
            self._tally.orphans = ledger.orphans(plan.everyones)
        if plan.is_guarded:
            self._found = {route.output: _state_of(route.output) for route in self._routes}
        if self._ledger is not None:
            for route in self._routes:
                check_route(route, overwrite=not plan.is_guarded)
            if plan.is_guarded and (foreign := self._ledger.foreign(self._routes)):
                raise _refusal(foreign)

    def execute(self, resolver: "Resolver", start_engine: StartEngine) -> None:
        """A bad record or input is counted in the tally. Whatever raises has stopped the run."""
        self._report_ignored()
        for folder, error in self._plan.faults:
            self._count_failure(folder, error, None)
        if not self._routes:
            return
        with ExitStack() as stack:
            if self._ledger is not None:
                stack.enter_context(self._resumable(self._ledger))
            engine = stack.enter_context(start_engine(self._job, resolver))
            self._workers = engine.workers or os.cpu_count() or 1
            stack.callback(self._abandon)
            paths = [path for route in self._routes for path in route.inputs]
            if engine.is_prompt and ("-" in paths or not all(map(os.path.isfile, paths))):
                engine = engine._replace(batch_characters=0)
            self._watcher.begin(paths)
            events = read_events(
                self._job,
                self._routes,
                on_terminal=self._terminal is not None,
                run_characters=engine.batch_characters,
            )
            for event, answer in with_answers(events, engine):
                try:
                    self._take(event, answer)
                except OSError as error:
                    error.filename = error.filename or _name_of(event.route)
                    raise

    def _report_ignored(self) -> None:
        if not (ignored := self._plan.ignored):
            return
        documents = list(filter(may_be_document, ignored))
        for path in documents:
            self._tally.add_failures(path, 1, None)
        if documents:
            self._watcher.tell(
                f"error: passing over {len(documents)} of the files, such as {documents[0]}, as of no known "
                "format; --glob picks the files to read, and --from reads all"
            )
        folders = list(filter(os.path.isdir, ignored))
        others = sorted(set(ignored).difference(documents, folders))
        for paths, kind in ((others, "files"), (folders, "folders, as hidden")):
            if paths:
                self._watcher.tell(f"note: ignoring {len(paths)} of the {kind}, such as {paths[0]}")

    @contextmanager
    def _resumable(self, ledger: Ledger) -> Iterator[None]:
        from fastcoref._util.parallel import Pool  # thread pools are slow to import

        ledger.open()
        self._pool = Pool(COMMIT_THREADS)
        try:
            yield
            self._collect(leave=0)
        finally:
            self._pool.finish()
            while self._commits:  # the summary counts what did reach the disk
                with suppress(OSError, FastcorefError):
                    self._collect(leave=0)
            ledger.close()

    def _skip(self, route: Route, counts: Counts | None) -> bool:
        if counts is None:
            return False
        self._tally.files_skipped += 1
        self._tally.resolved += counts.resolved
        if counts.failed:
            self._tally.add_failures(route.inputs[0], counts.failed, route.rejects)
            self._watcher.tell(
                f"error: {route.inputs[0]}: {counts.failed} failed in an earlier run; see {route.rejects}"
            )
        return True

    def _take(self, event: Event, answer: Answer | None) -> None:
        sink = self._sink = self._sink or self._open(event.route)
        if isinstance(event, Record):
            assert answer is not None
            if sink is not None:
                self._write(sink, event.path, event.task, answer)
            self._watcher.advance(event.path, event.task.n_records, event.task.characters)
        elif isinstance(event, EndOfFile):
            if sink is not None and event.fault is None:
                sink.end_file(event.sources, event.format)
            elif sink is not None and event.fault is not None:
                self._reject(sink, event.path, None, event.fault)
            self._watcher.end_file(event.path)
        elif sink is not None:
            self._commit(sink, event)
        if self._commits:
            self._collect(leave=MOST_OPEN_OUTPUTS)

    def _open(self, route: Route) -> Sink | None:
        if route is not self._given_up:
            try:
                return Sink(route, self._job.options, self._terminal, self._before_it_appears, self._workers)
            except OSError as error:
                self._given_up = route
                self._give_up(route, error)
        return None

    def _commit(self, sink: Sink, end: EndOfRoute) -> None:
        self._sink, sink.stamp = None, end.stamp
        if self._pool is None:
            sink.commit()
            self._count_finished(sink)
        else:
            self._commits.append((self._pool.submit(Sink.commit, sink), sink))

    def _before_it_appears(self, sink: Sink, draft: int) -> None:
        output = sink.route.output
        is_taken = self._plan.is_guarded and _state_of(output) not in ((), self._found[output])
        if is_taken and digest_of(output) != digest_of(draft):
            raise InputError(f"something else wrote {output} during this run, so it is left as it is")
        if self._ledger is not None:
            stamp = sink.stamp if sink.is_final else None
            self._ledger.add(sink.route, draft, stamp, Counts(sink.resolved, sink.failed))

    def _give_up(self, route: Route, error: Exception) -> None:
        """In a folder, an output that cannot be made costs only itself."""
        if self._plan.folder is None or not concerns_one_output(error):
            if isinstance(error, OSError):
                error.filename = error.filename or _name_of(route)
            raise error
        cause = error.strerror if isinstance(error, OSError) else str(error) or f"it {NO_MEMORY}"
        self._count_failure(route.inputs[0], f"cannot write {route.output}: {cause}", None)

    def _write(self, sink: Sink, path: str, task: Task, answer: Answer) -> None:
        if answer.parts:
            for part, own in zip(task.parts(), answer.parts, strict=True):
                self._write(sink, path, part, own)
            return
        try:
            for content in answer.contents:
                sink.write(content, task.format)
        except InputError as refusal:
            answer = Answer((), answer.error or str(refusal))
        except MemoryError:
            answer = out_of_memory(task.source)
        if not answer.error:
            sink.resolved += task.n_records
            for note in answer.notes:
                self._watcher.tell(f"note: {note}")
            return
        sink.is_final &= not answer.may_pass_later
        for part in task.parts():
            self._reject(sink, path, part.source, answer.error)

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
        self._failed += 1
        if self._max_errors is not None and self._failed > self._max_errors:
            raise InputError(
                f"stopped early: {self._failed} failed, and --max-errors allows {self._max_errors}"
            )

    def _collect(self, *, leave: int) -> None:
        while self._commits and (len(self._commits) > leave or self._commits[0][0].done()):
            future, sink = self._commits.popleft()
            try:
                future.result()
            except (OSError, InputError, MemoryError) as error:
                self._give_up(sink.route, error)
            else:
                self._count_finished(sink)

    def _count_finished(self, sink: Sink) -> None:
        self._tally.resolved += sink.resolved
        self._tally.files_finished += len(sink.route.inputs)
        if not sink.has_output and sink.route.output != "-" and os.path.isfile(sink.route.output):
            self._watcher.tell(f"note: nothing was resolved, so {sink.route.output} is left as it was")

    def _abandon(self) -> None:
        if self._sink is not None:
            self._sink.abandon()


def _state_of(path: str) -> tuple[int, ...]:
    status = status_of(path)
    return () if status is None else (status.st_ino, status.st_size, status.st_mtime_ns)


def _refusal(foreign: list[Route]) -> UsageError:
    others = f" (and so with {len(foreign) - 1} more)" if len(foreign) > 1 else ""
    return UsageError(
        f"{foreign[0].output} is not what an earlier run wrote there from {foreign[0].inputs[0]}{others}; "
        "move it away, choose another folder, or add --overwrite to replace it"
    )


def _name_of(route: Route) -> str:
    return "standard output" if route.output == "-" else route.output
