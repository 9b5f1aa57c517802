"""Files that appear whole or not at all, and whose drafts do not pile up after a kill."""

import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

_OWN_DESCRIPTORS = "/proc/self/fd"
_HAS_NAMELESS_FILES = hasattr(os, "O_TMPFILE") and os.path.isdir(_OWN_DESCRIPTORS)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` once the block ends without an error.

    A replaced file keeps its permissions and a symbolic link keeps pointing at it. A pipe or a device
    cannot be replaced, so it is written directly.
    """
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        with open(path, "wb") as stream:
            yield stream
        return

    # Resolving every folder of the path is slow beside writing a small file.
    target = os.path.realpath(path) if os.path.islink(path) else os.path.join(os.curdir, path)
    try:
        descriptor, draft = _open_draft(target, 0o666 if mode is None else 0o600)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    with ExitStack() as held:
        held.callback(os.close, descriptor)
        try:
            # The caller may close its stream, as a text wrapper does, so the descriptor is held apart.
            with open(descriptor, "wb", closefd=False) as stream:
                yield stream
            os.fsync(descriptor)
            if draft is None:
                with suppress(FileExistsError):
                    _give_name(descriptor, target)
                    return
                draft = _give_name(descriptor, _draft_path(target, os.urandom(6).hex()))
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            if sys.platform == "win32":
                held.close()  # an open file cannot be renamed there
            os.replace(draft, target)
        except BaseException:
            if sys.platform == "win32":
                held.close()
            if draft is not None:
                with suppress(OSError):
                    os.unlink(draft)
            raise


def _open_draft(target: str, mode: int) -> tuple[int, str | None]:
    """A new file and its name. Where it can have none, the system frees it when the process dies."""
    if sys.platform == "linux" and _HAS_NAMELESS_FILES:
        with suppress(OSError):  # network file systems lack them
            return os.open(os.path.dirname(target), os.O_WRONLY | os.O_TMPFILE, mode), None
    # The name is the same in every run, so the next writer finds what a killed one left.
    draft = _draft_path(target, f"{zlib.crc32(os.fsencode(os.path.basename(target))):08x}")
    _remove_if_abandoned(draft)
    with suppress(FileExistsError):
        descriptor = os.open(draft, _CREATE, mode)
        try:
            if _lock(descriptor, draft):
                return descriptor, draft
        except OSError:  # without locks nobody can tell an abandoned draft, so nobody else removes this one
            return descriptor, draft
        os.close(descriptor)
    draft = _draft_path(target, os.urandom(6).hex())
    return os.open(draft, _CREATE, mode), draft


def _draft_path(target: str, mark: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name[:40]}.{mark}.tmp")


def _give_name(descriptor: int, path: str) -> str:
    # With a folder descriptor, which an absolute path ignores, Python calls linkat and follows the link.
    os.link(f"{_OWN_DESCRIPTORS}/{descriptor}", path, src_dir_fd=descriptor)
    return path


def _remove_if_abandoned(draft: str) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.unlink(draft)  # which fails while its writer lives
            return
        descriptor = os.open(draft, os.O_WRONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            if _lock(descriptor, draft):
                os.unlink(draft)
        finally:
            os.close(descriptor)


def _lock(descriptor: int, path: str) -> bool:
    """Whether the file is now ours alone, and still has that name. A lock ends with its process."""
    if sys.platform == "win32":
        return True
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(descriptor), os.stat(path))
    except (BlockingIOError, FileNotFoundError):
        return False
