"""Knowing a file by its content."""

import hashlib
import os

_PIECE = 2**16


def digest_of(descriptor: int) -> str:
    digest = hashlib.sha256()
    os.lseek(descriptor, 0, os.SEEK_SET)
    while piece := os.read(descriptor, _PIECE):
        digest.update(piece)
    return digest.hexdigest()[:32]


def digest_of_file(path: str) -> str | None:
    """None for what cannot be read, or only once."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb", buffering=0) as stream:
            return digest_of(stream.fileno())
    except OSError:
        return None
