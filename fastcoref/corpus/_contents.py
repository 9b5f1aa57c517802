"""What stands at an output's path, where no ledger tells: an earlier result, or somebody's own file."""

import os
import re
from contextlib import suppress

from fastcoref._util.paths import is_replaced
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._files import open_input

# Nothing at all, JSON, CoNLL, CoNLL-U, a table with clusters, Parquet, a page, or a compiled gazetteer.
_RESULT = (
    rb'\s*\Z|\[?\s*\{\s*"|\[\s*\]|#begin document|# (newdoc|global\.|sent_id)|.*[,;\t]"?\w*clusters\b|PAR1'
    rb'|<!DOCTYPE html>\s<html lang="en">(?s:(?>.*?trusted-types).*)<title>fastcoref<'
    rb"|fastcoref titles"
)


def holds_rejects(path: str) -> bool:
    return _start_of(path).startswith(b'{"file": "')


def refuse_to_lose_text(output: str) -> None:
    """In `-o *.txt`, with the output's name forgotten, the shell puts the first text in its place."""
    if _registry.format_of_ending(output) is _registry.TEXT and not re.match(_RESULT, _start_of(output)):
        raise UsageError(
            f"the output {output} holds a plain text, which would be lost; choose another name, or remove it"
        )


def _start_of(path: str) -> bytes:
    if os.path.isfile(path) and is_replaced(path):
        with suppress(InputError), open_input(path) as file:
            return file.binary.head(1024)
    return b""
