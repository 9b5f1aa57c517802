"""A worker process, which calls one function for the process that started it.

It reads pickles from its input: the function, and then one argument after another. It ends with that input,
so also when its parent is killed. A pool's workers would wait on, and share the fate of any one that dies.
"""

import os
import pickle
import signal
import sys
from contextlib import suppress

LENGTH_BYTES = 8  # before the pickle of each result


def worker_command() -> list[str]:
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"
    return [sys.executable, "-c", program, *sys.path]


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # they may come to the whole group; the parent decides
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError), open(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # what a library prints is no result
        function = pickle.load(sys.stdin.buffer)
        while True:
            result = pickle.dumps(function(pickle.load(sys.stdin.buffer)))
            results.write(len(result).to_bytes(LENGTH_BYTES) + result)
            results.flush()
