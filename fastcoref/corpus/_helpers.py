"""Processes for a run whose threads turn out to wait for each other's Python."""

import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen

from fastcoref._util.processes import LENGTH_BYTES, worker_command
from fastcoref.corpus._work import IN_LINES, Answer, Task

SECONDS_WITHOUT = 1.0  # a process takes a third of that to start, which a short run would not win back
BUSY_SHARE = 0.9  # of their time; threads that work more are as good as processes


class Helpers:
    """Each thread hands its batches to a process of its own. If that fails, the thread does them itself."""

    def __init__(self, function: Callable[[list[Task]], list[Answer]], count: int) -> None:
        self._function, self._count = function, count
        self._began, self._cpu_before = time.monotonic(), time.process_time()
        self._are_wanted: bool | None = None
        self._processes: dict[int, Popen[bytes]] = {}  # by thread
        self._is_closed = False

    def suit(self, tasks: list[Task]) -> bool:
        """Only lines travel cheaply. Documents and Parquet's rows take longer to send than they save."""
        if self._are_wanted is None and (seconds := time.monotonic() - self._began) >= SECONDS_WITHOUT:
            self._are_wanted = time.process_time() - self._cpu_before < BUSY_SHARE * self._count * seconds
        return bool(self._are_wanted) and all(
            task.format in (*IN_LINES, "text") and task.source.format != "parquet" for task in tasks
        )

    def answers(self, tasks: list[Task]) -> list[Answer]:
        thread = threading.get_ident()
        with suppress(OSError, EOFError, MemoryError, ValueError, pickle.UnpicklingError):
            message = pickle.dumps(tasks)
            if thread not in self._processes:
                message = pickle.dumps(self._function) + message
                self._processes[thread] = Popen(worker_command(), stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            process = self._processes[thread]
            assert process.stdin and process.stdout
            if process.poll() is None:
                process.stdin.write(message)
                process.stdin.flush()
                return list(
                    pickle.loads(process.stdout.read(int.from_bytes(process.stdout.read(LENGTH_BYTES))))
                )
        if thread in self._processes:
            self._processes[thread].kill()  # it may be in the middle of a message
            self._processes[thread].wait()
        return [] if self._is_closed else self._function(tasks)

    def close(self) -> None:
        self._is_closed = True
        for process in list(self._processes.values()):
            process.kill()
            with suppress(OSError), process:  # closes its pipes, and waits for it
                pass
