"""Finding the files that a run reads."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fastcoref.errors import UsageError
from fastcoref.formats import _registry

Identity = tuple[int, int]


class Found(NamedTuple):
    path: str
    name: str  # its path below the folder that was named, with "/" between the parts


class Shard(NamedTuple):
    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"([0-9]{1,9})/([1-9][0-9]{0,8})", text)
        if not found or int(found[1]) > int(found[2]):
            raise UsageError(f"--shard takes I/N with I at most N, as in 2/8, not {text!r}")
        return cls(int(found[1]), int(found[2]))

    def positions(self) -> slice:
        """Shard 0 is shard N, so job arrays may count from either 0 or 1."""
        return slice((self.number - 1) % self.total, None, self.total)


class Search:
    """The files below the inputs, in an order that is the same on every machine."""

    def __init__(
        self, inputs: Sequence[str], globs: Sequence[str], *, any_ending: bool, avoid: str | None
    ) -> None:
        self.files: list[Found] = []
        self.ignored: list[str] = []  # those that no glob ruled out, but that cannot be documents
        self.faults: list[tuple[str, str]] = []  # folders that cannot be listed, and why
        self.met_avoided = False
        self._is_picked = _matcher(globs)
        self._any_ending = any_ending or bool(globs)
        self._avoided = None if avoid is None else identity(avoid)
        for path in inputs:
            if is_folder(path):
                self.files.extend(self._walk(path, (), ()))
            else:
                self.files.append(Found(path, os.path.basename(path)))

    def _walk(self, folder: str, parts: tuple[str, ...], above: tuple[object, ...]) -> Iterator[Found]:
        own = identity(folder)
        if own is not None and own == self._avoided:
            self.met_avoided = True
            return
        if own in above:  # a link back to a folder that is being read
            return
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: os.fsencode(entry.name))
        except OSError as error:
            self.faults.append((folder, f"cannot read the folder {folder}: {error.strerror}"))
            return
        names = {entry.name for entry in entries}
        for entry in entries:
            if entry.name.startswith("."):
                continue
            below = (*parts, entry.name)
            if os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir():
                yield from self._walk(entry.path, below, (*above, own))
            elif self._is_picked("/".join(below)) and not _is_text_of_ace(entry.name, names):
                # A pipe would hang the run. A broken link is kept, and reported when it is read.
                is_file = os.path.isfile(entry.path) or not os.path.exists(entry.path)
                if is_file and (self._any_ending or _registry.format_of_ending(entry.name)):
                    yield Found(entry.path, "/".join(below))
                else:
                    self.ignored.append(entry.path)


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A glob without a slash matches a name at any depth."""
    if not globs:
        return lambda name: True
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.MATCHBASE | glob.DOTGLOB | glob.FORCEUNIX
    return glob.compile([pattern.removeprefix("./") for pattern in globs], flags=flags).match


def _is_text_of_ace(name: str, neighbours: set[str]) -> bool:
    stem = name.removesuffix(".sgm")
    return stem != name and any(f"{stem}.apf.xml{packing}" in neighbours for packing in ("", ".gz"))


def is_folder(path: str) -> bool:
    return path != "-" and os.path.isdir(path)


def identity(path: str) -> Identity | None:
    """The same for every name of a file or folder."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
