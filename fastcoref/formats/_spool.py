"""A waiting room on disk, for records whose columns are known only once all have been seen."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Any


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**24)  # noqa: SIM115 (closed by `drain`)
        self._count = 0

    def add(self, item: object) -> None:
        pickle.dump(item, self._file)  # the file has no name, and only this object reads it
        self._count += 1

    def drain(self) -> Iterator[Any]:
        with self._file:
            self._file.seek(0)
            for _ in range(self._count):
                yield pickle.load(self._file)

    def __del__(self) -> None:
        self._file.close()
