"""What a run has done so far, and its summary for a scheduler."""

import json
import time
from dataclasses import dataclass, field
from typing import Any

from fastcoref.formats._files import open_output


@dataclass
class Tally:
    status: str = "running"  # then "done", "done_with_errors" or "stopped"
    error: str | None = None  # why it stopped
    files: int = 0
    files_finished: int = 0
    files_skipped: int = 0  # finished by an earlier run
    ignored: list[str] = field(default_factory=list)
    orphans: list[str] = field(default_factory=list)  # outputs whose input is gone
    resolved: int = 0  # in finished outputs, also those of an earlier run
    failed: int = 0  # records and whole files, also those of an earlier run
    failures: dict[str, dict[str, Any]] = field(default_factory=dict)  # by input
    started: float = field(default_factory=time.monotonic)

    def add_failures(self, path: str, count: int, rejects: str | None) -> None:
        self.failed += count
        entry = self.failures.setdefault(path, {"input": path, "failed": 0, "rejects": rejects})
        entry["failed"] += count

    def write_summary(self, path: str) -> None:
        summary = {
            "status": self.status,
            "error": self.error,
            "resolved": self.resolved,
            "failed": self.failed,
            "files": {
                "total": self.files,
                "finished": self.files_finished,
                "skipped": self.files_skipped,
                "unfinished": self.files - self.files_finished - self.files_skipped,
            },
            "failures": list(self.failures.values()),
            "ignored": self.ignored,
            "orphans": self.orphans,
            "seconds": round(time.monotonic() - self.started, 3),
        }
        with open_output(path) as stream:
            stream.write(json.dumps(summary).encode() + b"\n")
