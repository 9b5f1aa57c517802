"""`fastcoref view`"""

import os
import sys
from collections.abc import Iterator
from typing import Any

import click

import fastcoref
from fastcoref._document import Source
from fastcoref.cli import _options
from fastcoref.cli._terminal import tell
from fastcoref.corpus._search import Search
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options
from fastcoref.formats._companions import text_files
from fastcoref.formats._files import display_name, open_output, regular_file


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
    search = Search(inputs or ["-"], (), any_ending=asked is not None, avoid=None)
    paths = [found.path for found in search.files]
    texts = [text for path in paths for text in text_files(path, input_format)]
    _check_output(output, [*paths, *texts, model, *filter(None, [gazetteer])])
    if search.ignored:
        tell(f"note: ignoring {len(search.ignored)} of the files, such as {search.ignored[0]}; see --from")
    resolver = fastcoref.load(
        model, method=method, solver=solver, gazetteer=gazetteer, link_threshold=link_threshold
    )
    contents: list[dict[str, Any]] = []
    failures, notes = [message for _, message in search.faults], []
    for source in _sources(paths, asked, options, failures):
        if len(contents) == max_documents:
            notes.append(f"The input has more documents than the {max_documents} shown; see --max-documents.")
            break
        try:
            [result] = resolver.resolve_many([_registry.parse(source, options)], syntax=syntax)
            contents.append(content_of(result._shown(), None if gold else False))
        except InputError as error:
            failures.append(str(error))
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


def _check_output(output: str, inputs: list[str]) -> None:
    if os.path.isdir(output):
        raise UsageError(f"the output {output} is a folder; name a file, such as page.html")
    if identity := regular_file(output, sys.stdout):
        for path in inputs:
            if identity == regular_file(path, sys.stdin):
                raise UsageError(f"the output is also the input {display_name(path)}; choose another file")


def _sources(
    paths: list[str], asked: Format | None, options: Options, failures: list[str]
) -> Iterator[Source]:
    for path in paths:
        if path == "-" and sys.stdin is not None and sys.stdin.isatty():
            tell("reading standard input; end it with Ctrl-D (on Windows, Ctrl-Z and Enter)")
        try:
            yield from _registry.read_sources(
                path, asked or (_registry.TEXT if path == "-" else None), options
            )
        except InputError as error:
            failures.append(str(error))
