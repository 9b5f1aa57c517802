"""The table of what is timed, and what its rows share."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import fastcoref
from benchmarks.growth.shapes import share_linked

SIZE = 250  # sentences, records or hints
FOUND = 0.8  # the share of the planted links that a right answer has


class Row(NamedTuple):
    call: str
    shape: str
    prepare: Callable  # from a size to the call, and a check of its answer
    size: int
    in_short_form: bool


ROWS: list[Row] = []
SCRATCH = tempfile.TemporaryDirectory()
_folders = count()
load = cache(fastcoref.load)


def add(call, shape, prepare, size=SIZE, short=True):
    ROWS.append(Row(call, shape, prepare, size, short))


def on(make_shapes, *calls, size=SIZE, short=True):
    """Adds a row for each shape, and the first to the short form. The function takes a shape and a size."""

    def register(prepare):
        for shape in make_shapes:
            label, is_first = shape.__name__.replace("_", " "), shape is make_shapes[0]
            add(", ".join(calls), label, partial(prepare, shape), size, short and is_first)

    return register


def new_folder():
    (folder := Path(SCRATCH.name, str(next(_folders)))).mkdir()
    return folder


def finds(document):
    return lambda result: share_linked(document.clusters, result.spans()) >= FOUND


@cache
def resolved(shape, n, method="joint"):
    return load(method=method).resolve(shape(n))
