"""The metrics, and the log of requests. Neither holds a body, a query or the cause of a refusal."""

import json
import os
import threading
import time
from collections import deque
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from prometheus_client import Counter, Gauge, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NO_ANSWER = 499  # nginx's status for a client that left first
LONGEST_PATH = 100
MOST_UNWRITTEN = 10_000
SECONDS_BETWEEN_WRITES = 0.1

_BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
REQUESTS = Counter("fastcoref_requests", "Requests that have ended.", ["route", "status"])
SECONDS = Histogram(
    "fastcoref_request_seconds", "From a request's header to its answer's end.", ["route"], buckets=_BOUNDS
)
BODY_BYTES = Counter("fastcoref_body_bytes", "Bytes in the bodies that were taken on.")
IN_HAND = Gauge("fastcoref_requests_in_hand", "Requests that wait, are worked on or are being answered.")
WAITING = Gauge("fastcoref_requests_waiting", "Requests that wait for a worker.")
BATCHES = Histogram(
    "fastcoref_batch_requests", "Requests that a worker took at once.", buckets=(1, 2, 4, 8, 16, 32, 64)
)
WORKER_STARTS = Counter("fastcoref_worker_starts", "Processes started, also in place of one that ended.")
DROPPED = Counter("fastcoref_log_lines_dropped", "Lines that standard output did not take.")


class _Entry(NamedTuple):
    time: float
    client: str | None
    method: str
    path: str
    status: int
    bytes: int
    seconds: float

    def line(self) -> str:
        """JSON escapes line breaks, and all that a terminal would obey."""
        moment = datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")
        return json.dumps(self._asdict() | {"time": moment}) + "\n"


class RequestLog(threading.Thread):
    """Standard output may be a pipe that nobody reads, so the event loop never writes to it."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._entries: deque[_Entry] = deque()
        self._closing = threading.Event()

    def add(self, entry: _Entry) -> None:
        if len(self._entries) < MOST_UNWRITTEN:
            self._entries.append(entry)
        else:
            DROPPED.inc()

    def run(self) -> None:
        while not self._closing.wait(SECONDS_BETWEEN_WRITES):
            self._write()
        self._write()

    def close(self) -> None:
        self._closing.set()
        self.join(timeout=0.5)

    def _write(self) -> None:
        unwritten = "".join(self._entries.popleft().line() for _ in range(len(self._entries))).encode()
        try:
            while unwritten:
                unwritten = unwritten[os.write(1, unwritten) :]
        except OSError:
            DROPPED.inc(unwritten.count(b"\n"))


@cache
def _series(route: str, status: int) -> tuple[Any, Any]:
    return REQUESTS.labels(route, status), SECONDS.labels(route)


class Monitored:
    """Unknown paths share the route "other", so that clients cannot add to the series."""

    def __init__(self, app: ASGIApp, routes: Collection[str], log: RequestLog) -> None:
        self._app, self._routes, self._log = app, routes, log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status, size = time.perf_counter(), NO_ANSWER, 0

        async def watched(message: Message) -> None:
            nonlocal status, size
            status, size = message.get("status", status), size + len(message.get("body", b""))
            await send(message)

        try:
            await self._app(scope, receive, watched)
        finally:
            seconds, path, client = time.perf_counter() - began, scope["path"], scope["client"]
            count, durations = _series(path if path in self._routes else "other", status)
            count.inc()
            durations.observe(seconds)
            request = client and client[0], scope["method"], path[:LONGEST_PATH]
            self._log.add(_Entry(time.time(), *request, status, size, round(seconds, 4)))
