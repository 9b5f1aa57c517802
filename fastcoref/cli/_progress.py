"""A run's messages, and its progress bar on a terminal."""

import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from fastcoref.cli._terminal import tell
from fastcoref.formats._files import uncompressed_name
from fastcoref.formats._registry import PARQUET

if TYPE_CHECKING:
    from rich.progress import Progress

FIRST_DRAWN_AFTER = 0.5  # seconds; a short run needs no bar, and Rich is slow to import
REDRAWN_AFTER = 0.2


class ProgressBar:
    """It measures the inputs' bytes. A compressed file counts once it is finished."""

    def __init__(self, *, wanted: bool) -> None:
        self._shown = wanted and sys.stderr is not None and sys.stderr.isatty()
        self._bar: Progress | None = None
        self._sizes: dict[str, int] = {}
        self._total: int | None = None
        self._documents = self._files = self._finished_bytes = self._characters = 0
        self._due = 0.0

    def begin(self, paths: list[str]) -> None:
        if "-" in paths and sys.stdin is not None and sys.stdin.isatty():
            self._shown = False
            tell("reading standard input; end it with Ctrl-D (on Windows, Ctrl-Z and Enter)")
        if self._shown:
            self._sizes = {path: os.path.getsize(path) if os.path.isfile(path) else 0 for path in paths}
            if len(paths) > 1 or all(map(_is_plain, paths)):
                self._total = sum(self._sizes.values()) or None
            self._due = time.monotonic() + FIRST_DRAWN_AFTER

    def advance(self, path: str, documents: int, characters: int) -> None:
        if self._shown:
            self._documents += documents
            self._characters += characters
            if time.monotonic() >= self._due:
                with suppress(OSError):  # the terminal may be gone
                    self._draw(min(self._characters, self._sizes[path]) if _is_plain(path) else 0)

    def end_file(self, path: str) -> None:
        if self._shown:
            self._files += 1
            self._finished_bytes += self._sizes[path]
            self._characters = 0

    def tell(self, message: str) -> None:
        tell(message)

    def close(self) -> None:
        if self._bar is not None:
            with suppress(OSError):
                self._bar.stop()

    def _draw(self, current_bytes: int) -> None:
        if self._bar is None:
            self._bar = _new_bar()
            self._bar.add_task("", total=self._total)
            self._bar.start()
            self._bar.console.show_cursor()  # a killed run could not bring it back
        files = f", {self._files:,} of {len(self._sizes):,} files" if len(self._sizes) > 1 else ""
        self._bar.update(
            self._bar.task_ids[0],
            description=f"{self._documents:,} documents{files}",
            completed=self._finished_bytes + current_bytes,
            refresh=True,
        )
        self._due = time.monotonic() + REDRAWN_AFTER


def _is_plain(path: str) -> bool:
    return uncompressed_name(path) == os.path.basename(path) and not path.lower().endswith(PARQUET.endings)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
