"""Keeps slow results on disk, under a hash of what they were made from."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path

from fastcoref._document import Document
from fastcoref._store.model_file import read_model, write_model
from fastcoref._util.arrays import Array
from fastcoref._version import __version__


def _content(item: object) -> bytes:
    if isinstance(item, Path):
        return item.read_bytes()
    if isinstance(item, Document):
        item = [item.sentences, item.syntax and asdict(item.syntax)]
    return json.dumps(item).encode()


def cached(
    folder: Path | None,
    name: str,
    settings: list[object],
    inputs: Iterable[object],
    make: Callable[[], dict[str, Array]],
) -> dict[str, Array]:
    """`inputs` are files, documents (their tokens and trees) or plain JSON values."""
    if folder is None:
        return make()
    digest = hashlib.sha256(_content([__version__, *settings]))
    for item in inputs:
        digest.update(_content(item))
    path = folder / f"{name}-{digest.hexdigest()[:16]}.safetensors"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_model(path, make(), {})
    return read_model(path)[0]
