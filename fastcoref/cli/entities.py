"""`fastcoref entities`"""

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
from fastcoref.errors import InputError
from fastcoref.formats import _rows
from fastcoref.formats._files import open_output

if TYPE_CHECKING:
    from fastcoref._answers.entities import Found, Ticketed
    from fastcoref._resolution import Resolution

_BATCH_CHARACTERS = 2**17
_IDS = {"id": str, "document": str}
_SPAN = {"start": int, "end": int}
COLUMNS: dict[str, _rows.Columns] = {  # by the option that names the table's file
    "output": {"id": str, "name": str, "type": str, "aliases": dict, "n_mentions": int, "n_documents": int},
    "occurrences": {**_IDS, "cluster": int, **_SPAN},
    "mentions": {**_IDS, "cluster": int, "name": str, "main": str, "text": str, **_SPAN}
    | {"token_start": int, "token_end": int, "head_start": int, "head_end": int, "kind": str}
    | {"entity_type": str, "sentence": int, "speaker": str, "antecedent": int, "confidence": float},
    "quotations": {**_IDS, **_SPAN, "text": str, "speaker": str, "mention_start": int, "mention_end": int}
    | {"cluster": int, "name": str, "confidence": float},
}


@click.command()
@_options.inputs
@click.option("-o", "--output", default="-", metavar="TABLE", help="A file, or - for standard output.")
@click.option(
    "--to", type=click.Choice(_rows.FORMATS), help="The tables' format, where their names do not tell."
)
@click.option("--occurrences", metavar="FILE", help="A table with a row for each use of a name.")
@click.option("--mentions", metavar="FILE", help="A table of the mentions, with their entities' ids.")
@click.option("--quotations", metavar="FILE", help="A table of the quotations, with their speakers' ids.")
@click.option(
    "--aliases", metavar="FILE", help='A table with the columns "alias" and "name", which overrules.'
)
@_options.input_format
@_options.reading
@_options.markup
@_options.loading
def entities(to: str | None, aliases: str | None, **given: Any) -> None:
    """List the named entities of texts, or of what `resolve` saved."""
    from fastcoref._answers.entities import Register  # `--help` starts sooner without these
    from fastcoref.formats._spool import Spool

    inputs = Inputs(given, replace(_options.reading_options(given), annotations=True))
    paths = {table: given[table] for table in COLUMNS if given[table] is not None}
    formats = {table: _rows.format_for(path, to) for table, path in paths.items()}
    check_outputs(paths.values(), [*inputs.files_read(), *files_read([aliases] if aliases else [])])
    register = Register(None if aliases is None else _read_aliases(aliases), Spool())
    spools = {table: Spool() for table in paths if table != "output"}
    with ExitStack() as stack:
        streams = {table: stack.enter_context(open_output(path)) for table, path in paths.items()}
        for result in _results(inputs, fastcoref.load(**{name: given[name] for name in _options.LOADING})):
            found = register.add(result._layout, result._rows, result.document.id)
            for table, spool in spools.items():
                spool.add(_ticketed(table, found, result))
        if inputs.failures and not inputs.n_documents:
            sys.exit(1)
        for table, stream in streams.items():
            rows = register.identified(spools[table].drain()) if table in spools else register.rows()
            _rows.write_rows(stream, formats[table], COLUMNS[table], rows)
    if inputs.failures:
        tell(f"{inputs.failures} of the documents or files could not be used, and are left out")
        sys.exit(1)


def _ticketed(table: str, found: "Found", result: "Resolution") -> "list[Ticketed]":
    if table == "mentions":
        return found.mentions(result.to_records())
    return found.quotations(result.quotations) if table == "quotations" else found.occurrences()


def _results(inputs: Inputs, resolver: "fastcoref.Resolver") -> Iterator["Resolution"]:
    """In batches, since the model and the register would push each other out of the processor's cache."""
    batch, size = [], 0
    for document in inputs.documents():
        with inputs.guarding(document):
            read = resolver.resolve if document.clusters is None else fastcoref.Resolution._of_clusters
            batch.append(read(document))
            size += len(batch[-1].text) + 1
        if size > _BATCH_CHARACTERS:
            yield from batch
            batch, size = [], 0
    yield from batch


def _read_aliases(path: str) -> dict[str, str]:
    table: dict[str, str] = {}
    for row in fastcoref.read(path, text_field="alias"):
        name = next((value for key, value in row.fields.items() if key.strip().lower() == "name"), None)
        if not isinstance(name, str) or not name.strip():
            raise InputError(f'{row._label()} has no "name"; the aliases need the columns "alias" and "name"')
        if table.setdefault((row.text or "").strip(), name.strip()) != name.strip():
            raise InputError(f"{path} gives {row.text!r:.80} two names; remove one")
    return table
