"""The record of finished outputs, by which a run resumes.

A line holds a digest of the job and of the input and outputs as they were, and then the counts. Any change
gives another digest, so no line is ever revoked and their order does not matter. Each run appends to a file
of its own, which lets shards share a folder without locks.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from fastcoref.corpus._plan import STATE_FOLDER, Route

_LINE = re.compile(rb"([0-9a-f]{32}) ([0-9]+) ([0-9]+)\n")  # a line that a kill cut short does not match
_ACE_ENDING = re.compile(r"\.apf\.xml(\.\w+)?$", re.IGNORECASE)


class Counts(NamedTuple):
    resolved: int
    failed: int


class Ledger:
    def __init__(self, folder: str, fingerprint: str) -> None:
        self._folder = Path(folder, STATE_FOLDER)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._fingerprint = fingerprint
        self._stream: BinaryIO | None = None
        self._finished: dict[bytes, Counts] = {}
        for path in self._folder.glob(f"{fingerprint[:16]}-*.done"):
            with suppress(OSError), path.open("rb") as lines:
                for line in lines:
                    if found := _LINE.fullmatch(line):
                        self._finished[found[1]] = Counts(int(found[2]), int(found[3]))

    def finished(self, route: Route) -> Counts | None:
        if not self._finished or (before := input_stamp(route)) is None:
            return None
        return self._finished.get(self._key(route, before))

    def add(self, route: Route, before: str, counts: Counts) -> None:
        """`before` is the input's stamp from before it was read, so an edit during the run is noticed."""
        if self._stream is None:
            path = self._folder / f"{self._fingerprint[:16]}-{os.urandom(8).hex()}.done"
            self._stream = path.open("xb", buffering=0)
        self._stream.write(b"%s %d %d\n" % (self._key(route, before), *counts))

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()

    def _key(self, route: Route, before: str) -> bytes:
        outputs = [_stamp(path)[:2] for path in (route.output, route.rejects) if path]
        state = (self._fingerprint, route.name, before, outputs)
        return hashlib.sha256(ascii(state).encode()).hexdigest()[:32].encode()


def input_stamp(route: Route) -> str | None:
    """None for an input, such as a pipe, that cannot be recognised again."""
    [path] = route.inputs
    if not os.path.isfile(path):
        return None
    paths = [path, _ACE_ENDING.sub(".sgm", path)] if _ACE_ENDING.search(path) else [path]
    return ascii([os.path.basename(path), *map(_stamp, paths)])


def _stamp(path: str) -> tuple[int, ...]:
    """The last number also changes when an edit keeps the size and puts the old time back."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
