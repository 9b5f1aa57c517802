"""Knowing a file by its content."""

import hashlib
import os

_PIECE = 2**16
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def digest_of(descriptor: int) -> str:
    os.lseek(descriptor, 0, os.SEEK_SET)
    return _digest_of_rest(descriptor)


def digest_of_file(path: str) -> str | None:
    """None for what cannot be read, or only once."""
    if not os.path.isfile(path):
        return None
    try:
        descriptor = os.open(path, _READ)
        try:
            return _digest_of_rest(descriptor)
        finally:
            os.close(descriptor)
    except OSError:
        return None


def _digest_of_rest(descriptor: int) -> str:
    digest = hashlib.sha256()
    while piece := os.read(descriptor, _PIECE):
        digest.update(piece)
    return digest.hexdigest()[:32]
