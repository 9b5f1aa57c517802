"""`fastcoref view`"""

import sys
from collections.abc import Iterator
from typing import Any

import click

import fastcoref
from fastcoref._document import Source
from fastcoref._util.paths import check_outputs
from fastcoref.cli import _options
from fastcoref.cli._terminal import tell
from fastcoref.corpus._contents import refuse_to_lose_text
from fastcoref.corpus._reads import files_read
from fastcoref.corpus._search import Found, Search, distinct_text_ids
from fastcoref.corpus._work import out_of_memory, parse
from fastcoref.errors import InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options
from fastcoref.formats._files import open_output


@click.command()
@_options.inputs
@click.option("-o", "--output", default="-", metavar="PAGE", help="An HTML file, or - for standard output.")
@click.option(
    "--max-documents", type=click.IntRange(1), default=50, metavar="N", help="Show only the first N."
)
@click.option("--gold/--no-gold", default=True, help="Whether to mark differences from the input's clusters.")
@_options.input_format
@_options.reading
@_options.loading
@_options.syntax
def view(
    inputs: tuple[str, ...],
    output: str,
    max_documents: int,
    gold: bool,
    input_format: str | None,
    unit: str | None,
    text_field: str | None,
    encoding: str | None,
    delimiter: str | None,
    model: str,
    method: str,
    solver: str,
    gazetteer: str | None,
    link_threshold: float | None,
    syntax: str,
) -> None:
    """Resolve documents, and write a web page that shows their clusters."""
    from fastcoref._view.content import content_of  # `--help` starts sooner without these
    from fastcoref._view.page import page_of

    options = Options(
        unit=unit, annotations=gold, text_field=text_field, encoding=encoding, delimiter=delimiter
    )
    asked = None if input_format is None else _registry.format_named(input_format)
    search = Search(inputs or ["-"], (), any_ending=asked is not None, input_format=input_format, avoid=None)
    paths = [found.path for found in search.files]
    check_outputs([output], files_read(paths, input_format, model=model, gazetteer=gazetteer))
    refuse_to_lose_text(output)
    if search.ignored:
        tell(f"note: ignoring {len(search.ignored)} of the files, such as {search.ignored[0]}; see --from")
    resolver = fastcoref.load(
        model, method=method, solver=solver, gazetteer=gazetteer, link_threshold=link_threshold
    )
    contents: list[dict[str, Any]] = []
    failures, notes = [message for _, message in search.faults], []
    for source, id in _sources(search.files, asked, options, failures):
        if len(contents) == max_documents:
            notes.append(f"The input has more documents than the {max_documents} shown; see --max-documents.")
            break
        try:
            [result] = resolver.resolve_many([parse(source, id, options)], syntax=syntax)
            contents.append(content_of(result._shown(), None if gold else False))
        except InputError as error:
            failures.append(str(error))
        except MemoryError:
            failures.append(out_of_memory(source).error)
    for failure in failures:
        tell(f"error: {failure}")
    if failures and not contents:
        sys.exit(1)
    if failures:
        notes.append(f"{len(failures)} of the documents or files could not be used, and are left out.")
    elif not contents:
        notes.append("The input holds no documents.")
    with open_output(output) as stream:
        stream.write(page_of(contents, notes).encode())
    for note in notes:
        tell(f"note: {note}")
    if failures:
        sys.exit(1)


def _sources(
    files: list[Found], asked: Format | None, options: Options, failures: list[str]
) -> Iterator[tuple[Source, str | None]]:
    for (path, _), id in zip(files, distinct_text_ids(files), strict=True):
        if path == "-" and sys.stdin is not None and sys.stdin.isatty():
            tell("reading standard input; end it with Ctrl-D (on Windows, Ctrl-Z and Enter)")
        try:
            for source in _registry.read_sources(path, asked, options):
                yield source, id
        except InputError as error:
            failures.append(str(error))
