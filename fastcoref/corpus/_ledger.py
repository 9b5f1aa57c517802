"""The record of a folder's outputs, by which a run resumes and knows which files it may replace.

Each output gets a line of JSON just before it appears, so no kill leaves one unrecorded. A line describes the
file that was written, and holds only while that file stands at its path. So no line is ever revoked and their
order does not matter. Each run appends to a file of its own, which lets shards share a folder without locks.
"""

import hashlib
import json
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from fastcoref._util.paths import status_of
from fastcoref.corpus._plan import Route, has_content
from fastcoref.corpus._search import STATE_FOLDER
from fastcoref.formats._companions import text_files

# Seconds. A power cut makes outputs with unsynced lines look foreign, but syncing each slows small files.
SYNCED_AFTER = 0.1


class Counts(NamedTuple):
    resolved: int
    failed: int


class _Entry(NamedTuple):
    name: str  # of the output, below the folder
    size: int
    modified: int
    digest: str | None
    input: str  # as seen from the folder, so that the two can move together
    input_digest: str | None  # by which an input that has moved alone is known again
    key: str | None  # of the job, the input and the rejects; None if the input must be tried again
    resolved: int
    failed: int


class Ledger:
    def __init__(self, folder: str, fingerprint: str) -> None:
        self._folder = folder
        self._state = Path(folder, STATE_FOLDER)
        self._fingerprint = fingerprint
        self._stream: BinaryIO | None = None
        self._lock = threading.Lock()
        self._sync_due = 0.0
        self._seen_from_folder: dict[str, str] = {}
        self._entries: dict[str, list[_Entry]] = {}
        for path in self._state.glob("run-*.done"):
            with suppress(OSError), path.open("rb") as lines:
                for line in lines:
                    with suppress(ValueError, TypeError):  # a kill may cut a line short
                        entry = _Entry(*json.loads(line))
                        self._entries.setdefault(entry.name, []).append(entry)

    def finished(self, route: Route) -> Counts | None:
        """The counts of an output that this job would write just so again."""
        if route.name not in self._entries or (stamp := input_stamp(route)) is None:
            return None
        key = self._key(route, stamp, has_rejects=True)
        entries = (entry for entry in self._own_entries(route) if entry.key == key)
        return next((Counts(entry.resolved, entry.failed) for entry in entries), None)

    def foreign(self, routes: Sequence[Route]) -> list[Route]:
        """The routes at whose output stands something else than a run wrote there from the same input."""
        return [route for route in routes if has_content(route.output) and not self._own_entries(route)]

    def orphans(self, everyones: Sequence[Route]) -> list[str]:
        """The outputs whose input is gone."""
        folder = os.path.realpath(self._folder)
        return [
            output
            for name in sorted(self._entries.keys() - {route.name for route in everyones})
            if os.path.isfile(output := os.path.join(self._folder, *name.split("/")))
            and not any(os.path.exists(os.path.join(folder, entry.input)) for entry in self._entries[name])
        ]

    def open(self) -> None:
        self._state.mkdir(parents=True, exist_ok=True)
        self._stream = (self._state / f"run-{os.urandom(8).hex()}.done").open("xb", buffering=0)

    def add(self, route: Route, draft: int, stamp: str | None, counts: Counts) -> None:
        """Record the whole output behind the descriptor `draft`. Any thread may call it.

        `stamp` is the input's from before it was read, so an edit during the run is noticed.
        """
        assert self._stream is not None
        status = os.fstat(draft)
        entry = _Entry(
            route.name,
            status.st_size,
            status.st_mtime_ns,
            digest_of(draft),
            self._input_of(route),
            digest_of(route.inputs[0]),
            None if stamp is None else self._key(route, stamp, has_rejects=counts.failed > 0),
            *counts,
        )
        line = json.dumps(entry).encode() + b"\n"
        with self._lock:
            while line:  # a disk that fills up first takes a part
                line = line[self._stream.write(line) :]
        if (now := time.monotonic()) >= self._sync_due:
            self._sync_due = now + SYNCED_AFTER
            os.fsync(self._stream.fileno())

    def close(self) -> None:
        if self._stream is not None:
            with self._stream, suppress(OSError):  # the outputs are whole all the same
                os.fsync(self._stream.fileno())

    def _own_entries(self, route: Route) -> list[_Entry]:
        """Those that describe the output as it stands, and name this input."""
        status = status_of(route.output)
        if status is None:
            return []
        sized = [entry for entry in self._entries.get(route.name, ()) if entry.size == status.st_size]
        entries = [entry for entry in sized if entry.modified == status.st_mtime_ns]
        # A copy has another time, and two runs can write within one tick of the clock.
        if sized and len({entry.digest for entry in entries}) != 1:
            digest = digest_of(route.output)
            entries = [entry for entry in sized if digest and entry.digest == digest]
        path = self._input_of(route)
        if all(entry.input == path for entry in entries):
            return entries
        digest = digest_of(route.inputs[0])
        return [
            entry for entry in entries if entry.input == path or (digest and entry.input_digest == digest)
        ]

    def _input_of(self, route: Route) -> str:
        parent, name = os.path.split(route.inputs[0])
        if parent not in self._seen_from_folder:
            real = os.path.realpath(parent)
            with suppress(ValueError):  # on another drive
                real = os.path.relpath(real, os.path.realpath(self._folder))
            self._seen_from_folder[parent] = real
        return os.path.join(self._seen_from_folder[parent], name)

    def _key(self, route: Route, stamp: str, *, has_rejects: bool) -> str:
        rejects = _stamp(route.rejects)[:2] if route.rejects and has_rejects else ()
        state = (self._fingerprint, route.ids, stamp, rejects)
        return hashlib.sha256(ascii(state).encode()).hexdigest()[:32]


def input_stamp(route: Route) -> str | None:
    """None for an input, such as a pipe, that cannot be recognised again."""
    [path] = route.inputs
    own = _stamp(path)
    texts = filter(None, map(_stamp, text_files(path)))
    return ascii([os.path.basename(path), own, *texts]) if own else None


def _stamp(path: str) -> tuple[int, ...]:
    """The last number also changes when an edit keeps the size and puts the old time back."""
    status = status_of(path)
    return () if status is None else (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def digest_of(file: int | str) -> str | None:
    """By its path or a descriptor. None for what cannot be read, or only once."""
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb", buffering=0, closefd=isinstance(file, str)) as stream:
            stream.seek(0)
            return hashlib.file_digest(stream, "sha256").hexdigest()[:32]
    return None
