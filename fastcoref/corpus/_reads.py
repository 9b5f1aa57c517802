"""The files that a command reads, also those whose names it is not given."""

import os
from collections.abc import Iterable, Iterator

from fastcoref.formats._companions import text_files


def files_read(
    inputs: Iterable[str],
    input_format: str | None = None,
    *,
    model: str | None = None,
    gazetteer: str | None = None,
) -> Iterator[str]:
    """Every file that may be opened, for `check_outputs`."""
    for path in inputs:
        yield path
        yield from text_files(path, input_format)
    if gazetteer is not None:
        yield os.path.abspath(gazetteer)
    if model is not None:
        from fastcoref._store.model_file import model_files  # NumPy would slow `--help`

        yield from map(os.path.abspath, model_files(model))
