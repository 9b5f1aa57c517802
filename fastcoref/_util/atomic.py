"""Files that appear whole or not at all, and whose drafts do not pile up after a kill."""

import errno
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from fastcoref._util.paths import PathLike, descriptor_of, is_protected

_OWN_DESCRIPTORS = "/proc/self/fd"
_HAS_NAMELESS_FILES = hasattr(os, "O_TMPFILE") and os.path.isdir(_OWN_DESCRIPTORS)
_ACCESS_LIST = "system.posix_acl_access"
_CREATE = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


@contextmanager
def atomic_write(
    path: PathLike,
    *,
    as_private_as: os.stat_result | None = None,
    when_whole: Callable[[int], None] | None = None,
) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` once the block ends without an error.

    A replaced file keeps its permissions and a symbolic link keeps pointing at it. A write-protected file is
    refused. A pipe, a device or an open descriptor cannot be replaced, so it is written directly.

    The file is no more open to others than the one that `as_private_as` describes. `when_whole` gets its
    descriptor just before it appears, and may raise to prevent that.
    """
    if (named := descriptor_of(path)) is not None:
        with _open_descriptor(path, *named) as stream:
            yield stream
        return
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    if old is not None and not stat.S_ISREG(old.st_mode):
        with open(path, "wb") as stream:
            yield stream
        return
    if old is not None and is_protected(path):
        raise PermissionError(errno.EACCES, "The file is write-protected", os.fspath(path))

    # Resolving every folder of the path is slow beside writing a small file.
    target = os.path.realpath(path) if os.path.islink(path) else os.path.join(os.curdir, path)
    try:
        descriptor, draft = _open_draft(target, 0o600 if old or as_private_as else 0o666)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    with ExitStack() as held:
        held.callback(os.close, descriptor)
        try:
            # The caller may close its stream, as a text wrapper does, so the descriptor is held apart.
            with open(descriptor, "wb", closefd=False) as stream:
                yield stream
            _set_rights(descriptor, target, old, as_private_as)
            os.fsync(descriptor)
            if when_whole is not None:
                when_whole(descriptor)
            if draft is None:
                with suppress(FileExistsError):
                    _give_name(descriptor, target)
                    return
                draft = _give_name(descriptor, _draft_path(target, os.urandom(6).hex()))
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


def _open_descriptor(path: PathLike, process: int, descriptor: int) -> BinaryIO:
    """Opening the path anew would empty the file behind it, and lose the shell's place in that file."""
    if process != os.getpid():
        return open(path, "ab")
    try:
        if descriptor == 1 and sys.stdout is not None:
            sys.stdout.flush()
        return open(descriptor, "wb", closefd=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _set_rights(
    descriptor: int, target: str, old: os.stat_result | None, limit: os.stat_result | None
) -> None:
    """Give a draft the rights of the `old` file, but none that `limit` lacks."""
    pattern = limit or old
    if pattern is None or sys.platform == "win32":
        return
    mode = stat.S_IMODE((old or pattern).st_mode)
    if limit is not None:
        mode &= limit.st_mode & 0o066 | 0o600
        if old is not None and old.st_gid != limit.st_gid:
            mode &= ~stat.S_IRWXG
    for owner in (pattern.st_uid, -1):  # only the superuser can give a file away
        with suppress(OSError):
            os.fchown(descriptor, owner, pattern.st_gid)
            break
    if os.fstat(descriptor).st_gid != pattern.st_gid:
        mode &= ~stat.S_IRWXG
    if sys.platform == "linux" and old is not None:
        with suppress(OSError):  # most files have none; without it, the group would get the widest entry
            os.setxattr(descriptor, _ACCESS_LIST, os.getxattr(target, _ACCESS_LIST))
    os.fchmod(descriptor, mode)


def _open_draft(target: str, mode: int) -> tuple[int, str | None]:
    """A new file and its name. Where it can have none, the system frees it when the process dies."""
    if sys.platform == "linux" and _HAS_NAMELESS_FILES:
        with suppress(OSError):  # network file systems lack them
            return os.open(os.path.dirname(target), os.O_RDWR | os.O_TMPFILE, mode), None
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
