"""Whether a path may be written, given everything that a command reads."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from itertools import combinations
from typing import IO

from fastcoref.errors import UsageError

PathLike = str | os.PathLike[str]
Identity = tuple[int, int]

_MOST_LINKS = 40  # as in Linux
_IGNORES_CASE = sys.platform in ("darwin", "win32")


def check_outputs(outputs: Iterable[PathLike], reads: Iterable[PathLike]) -> None:
    """Refuse an output that is a folder, is write-protected, is another output, or is among the files read.

    "-" is standard output among the first and standard input among the second.
    """
    names = [os.fspath(output) for output in outputs]
    refuse_shared(names)
    refuse_inputs(names, reads)
    for name in names:
        refuse_unwritable(name)


def refuse_shared(outputs: Iterable[str]) -> None:
    for first, second in combinations(outputs, 2):
        if _collide(first, second):
            raise UsageError(f"the outputs {first} and {second} are one; they each need a file of their own")


def _collide(first: str, second: str) -> bool:
    """Streams take one writer after another, but a file that is replaced loses what the other wrote."""
    if not is_replaced(first) and not is_replaced(second):
        return first == second == "-"
    known = regular_file(first, sys.stdout)
    if known is not None:
        return known == regular_file(second, sys.stdout)
    return name_key(os.path.realpath(first)) == name_key(os.path.realpath(second))


def name_key(name: str) -> str:
    """What is equal for two names that this system's usual disks take for one."""
    return name.casefold() if _IGNORES_CASE else name


def refuse_inputs(outputs: Iterable[str], reads: Iterable[PathLike]) -> None:
    """It sees through links and redirections. `reads` is not consumed unless an output exists."""
    existing = {regular_file(output, sys.stdout) for output in outputs} - {None}
    for path in reads if existing else ():
        if regular_file(os.fspath(path), sys.stdin) in existing:
            name = "<stdin>" if path == "-" else path
            raise UsageError(f"the output is also the input {name}; choose another name")


def refuse_unwritable(output: str) -> None:
    if output != "-" and os.path.isdir(output):
        raise UsageError(f"the output {output} is a folder; name a file")
    if is_replaced(output) and is_protected(output):
        raise UsageError(f"the output {output} is write-protected; choose another name, or make it writable")


def is_protected(path: PathLike) -> bool:
    """A rename would replace such a file all the same. Its mode holds for the superuser too."""
    try:
        return not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK)
    except OSError:
        return False


def is_replaced(output: str) -> bool:
    """Whether writing puts a new file at this path. A descriptor, pipe or device is written in place."""
    if output == "-" or descriptor_of(output) is not None:
        return False
    return os.path.isfile(output) or not os.path.exists(output)


def descriptor_of(path: PathLike) -> tuple[int, int] | None:
    """The process and the open descriptor that a path such as /dev/stdout or /dev/fd/3 names."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isascii() and name.isdigit():
            found = re.fullmatch(r"/dev/fd|/proc/([0-9]+)(?:/task/[0-9]+)?/fd", os.path.realpath(folder))
            if found:
                return int(found[1] or os.getpid()), int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def regular_file(path: str, standard: IO[str] | None) -> Identity | None:
    """What identifies a file, also one that the shell put behind "-". Pipes and devices give None."""
    status = status_of(path, standard)
    return None if status is None else (status.st_dev, status.st_ino)


def status_of(path: str, standard: IO[str] | None = None) -> os.stat_result | None:
    """The status of a regular file. Anything else gives None."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" and standard else os.stat(path)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
