"""Finding the files that a run reads."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fastcoref._util.paths import Identity, status_of
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._companions import text_files
from fastcoref.formats._files import uncompressed_name

STATE_FOLDER = ".fastcoref"
REJECTS_ENDING = ".rejects"  # no format's ending, so neither a later run nor `*.jsonl` takes it for results

_TOOLS_FOLDERS = (STATE_FOLDER, ".git", ".hg", ".svn")
_SHADOWS = ("._", ".#", ".~")  # macOS and editors name their own files after a document so
_MEDIA = ("image/", "audio/", "video/", "font/")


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
        self,
        inputs: Sequence[str],
        globs: Sequence[str],
        *,
        any_ending: bool,
        input_format: str | None,
        avoid: str | None,
    ) -> None:
        self.files: list[Found] = []
        self.ignored: list[str] = []  # those that no glob ruled out, but that are not read
        self.faults: list[tuple[str, str]] = []  # folders that cannot be listed, and why
        self.met_avoided = False
        self._is_picked = _matcher(globs)
        self._is_picked_by_its_dot = _matcher(
            [g for g in globs if g.rpartition("/")[2].startswith(".")], False
        )
        self._any_ending = any_ending or bool(globs)
        self._avoided = None if avoid is None else identity(avoid)
        texts: set[str] = set()  # those that are read with their annotations
        for path in inputs:
            if is_folder(path):
                below = list(self._walk(path, (), ()))
                texts.update(text for found in below for text in text_files(found.path, input_format))
                self.files.extend(found for found in below if found.path not in texts)
            else:
                _require_present(path)
                self.files.append(Found(path, os.path.basename(path)))
        if self.ignored:  # but not what is read by another name
            named = set(inputs)
            targets = {identity(path) for path, _ in self.files if os.path.islink(path) or path in named}
            self.ignored = [
                path for path in self.ignored if path not in texts and identity(path) not in targets
            ]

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
        for entry in entries:
            below = (*parts, entry.name)
            if not (os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()):
                yield from self._consider(entry.path, "/".join(below))
            elif not entry.name.startswith(".") or identity(entry.path) == self._avoided:
                yield from self._walk(entry.path, below, (*above, own))
            elif entry.name not in _TOOLS_FOLDERS:
                self.ignored.append(entry.path)

    def _consider(self, path: str, below: str) -> Iterator[Found]:
        name = os.path.basename(path)
        has_ending = _registry.format_of_ending(name) is not None
        is_hidden = name.startswith(".") and (name.startswith(_SHADOWS) or not has_ending)
        if not (self._is_picked_by_its_dot if is_hidden else self._is_picked)(below):
            return
        # A pipe would hang the run. A broken link is kept, and reported when it is read.
        if (os.path.isfile(path) or not os.path.exists(path)) and (self._any_ending or has_ending):
            yield Found(path, below)
        else:
            self.ignored.append(path)


def _matcher(globs: Sequence[str], if_none: bool = True) -> Callable[[str], bool]:
    """A glob without a slash matches a name at any depth."""
    if not globs:
        return lambda name: if_none
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.MATCHBASE | glob.DOTGLOB | glob.FORCEUNIX
    return glob.compile([pattern.removeprefix("./") for pattern in globs], flags=flags).match


def _require_present(path: str) -> None:
    """A mistyped name must not cost the earlier output that the other inputs would replace."""
    try:
        if path != "-":
            os.stat(path)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except OSError:
        pass  # it may be there, and is reported when it is read


def may_be_document(path: str) -> bool:
    """Whether the results lack something if this file is not read."""
    import mimetypes

    status = status_of(path)
    kind = mimetypes.guess_type(os.path.abspath(path))[0] or ""
    return (
        bool(status and status.st_size) and not kind.startswith(_MEDIA) and not path.endswith(REJECTS_ENDING)
    )


def text_id(name: str) -> str | None:
    """The id of a plain text: its path below the folder, without the ending."""
    if name == "-":
        return None
    folder, slash, last = name.rpartition("/")
    return folder + slash + os.path.splitext(uncompressed_name(last))[0]


def distinct_text_ids(files: Sequence[Found]) -> list[str | None]:
    """For one output. Files that would share an id get their paths as given, if need be with the ending."""
    ids = [text_id(found.name) for found in files]
    for longer in (text_id, str):
        counts = Counter(id for id, _ in set(zip(ids, (found.path for found in files), strict=True)))
        ids = [
            id if counts[id] == 1 else longer(found.path.replace(os.sep, "/"))
            for id, found in zip(ids, files, strict=True)
        ]
    return ids


def is_folder(path: str) -> bool:
    return path != "-" and os.path.isdir(path)


def identity(path: str) -> Identity | None:
    """The same for every name of a file or folder."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
