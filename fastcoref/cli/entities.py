"""`fastcoref entities`"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

import fastcoref
from fastcoref._util.paths import check_outputs
from fastcoref.cli import _options
from fastcoref.cli._inputs import Inputs
from fastcoref.cli._terminal import tell
from fastcoref.corpus._reads import files_read
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _rows
from fastcoref.formats._files import open_output

if TYPE_CHECKING:
    from fastcoref._resolution import Resolution

COLUMNS = ("id", "name", "type", "aliases", "n_mentions", "n_documents")
OCCURRENCE_COLUMNS = ("id", "document", "cluster", "start", "end")


@click.command()
@_options.inputs
@click.option("-o", "--output", default="-", metavar="TABLE", help="A file, or - for standard output.")
@click.option(
    "--to", type=click.Choice(_rows.FORMATS), help="The tables' format, where their names do not tell."
)
@click.option("--occurrences", metavar="FILE", help="A second table, with a row for each use of a name.")
@click.option(
    "--aliases", metavar="FILE", help='A table with the columns "alias" and "name", which overrules.'
)
@_options.input_format
@_options.reading
@_options.markup
@_options.loading
def entities(output: str, to: str | None, occurrences: str | None, aliases: str | None, **given: Any) -> None:
    """List the named entities of texts, or of what `resolve` saved."""
    from fastcoref._answers.entities import Register  # `--help` starts sooner without these
    from fastcoref.formats._spool import Spool

    inputs = Inputs(given, replace(_options.reading_options(given), annotations=True))
    formats = {path: _rows.format_for(path, to) for path in (output, occurrences) if path is not None}
    if occurrences is not None and _are_one_file(occurrences, output):
        raise UsageError("the entities and their occurrences each need a file of their own")
    check_outputs(list(formats), [*inputs.files_read(), *files_read([aliases] if aliases else [])])
    register, spool = Register(None if aliases is None else _read_aliases(aliases)), Spool()
    with ExitStack() as stack:
        streams = {path: stack.enter_context(open_output(path)) for path in formats}
        for result in _results(inputs, fastcoref.load(**{name: given[name] for name in _options.LOADING})):
            found = register.add(result._layout, result._rows, result.document.id)
            if occurrences is not None:
                spool.add(found)  # an entity's id is sure only once all are known
        if inputs.failures and not inputs.n_documents:
            sys.exit(1)
        register.close()
        _rows.write_rows(streams[output], formats[output], COLUMNS, register.rows())
        if occurrences is not None:
            rows = ({"id": register.id_of(key), **own} for found in spool.drain() for key, own in found)
            _rows.write_rows(streams[occurrences], formats[occurrences], OCCURRENCE_COLUMNS, rows)
    if inputs.failures:
        tell(f"{inputs.failures} of the documents or files could not be used, and are left out")
        sys.exit(1)


def _are_one_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _results(inputs: Inputs, resolver: "fastcoref.Resolver") -> Iterator["Resolution"]:
    for document in inputs.documents():
        with inputs.guarding(document):
            is_saved = document.clusters is not None
            yield fastcoref.Resolution._of_clusters(document) if is_saved else resolver.resolve(document)


def _read_aliases(path: str) -> dict[str, str]:
    table: dict[str, str] = {}
    for row in fastcoref.read(path, text_field="alias"):
        name = next((value for key, value in row.fields.items() if key.strip().lower() == "name"), None)
        if not isinstance(name, str) or not name.strip():
            raise InputError(f'{row._label()} has no "name"; the aliases need the columns "alias" and "name"')
        if table.setdefault((row.text or "").strip(), name.strip()) != name.strip():
            raise InputError(f"{path} gives {row.text!r:.80} two names; remove one")
    return table
