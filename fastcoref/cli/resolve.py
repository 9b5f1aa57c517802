"""`fastcoref resolve`"""

from typing import Annotated

import typer

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._inputs import Failures, read_inputs
from fastcoref.cli._options import FormatName, SyntaxName, value_of
from fastcoref.cli._output import Output
from fastcoref.cli._terminal import tell
from fastcoref.errors import InputError
from fastcoref.formats._base import Options
from fastcoref.formats._files import open_output


def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Files, or - (the default) for standard input."),
    ] = None,
    output_path: Annotated[
        str, typer.Option("-o", "--output", metavar="OUTPUT", help="A file, or - for standard output.")
    ] = "-",
    input_format: _options.From = None,
    output_format: Annotated[
        FormatName | None, typer.Option("--to", help="The output's format, if not the input's.")
    ] = None,
    unit: _options.Unit = None,
    model: _options.Model = "ontogum",
    method: _options.Method = "joint",
    solver: _options.Solver = "auto",
    gazetteer: _options.Gazetteer = None,
    syntax: _options.Syntax = SyntaxName.predicted,
    workers: _options.Workers = 1,
    details: Annotated[bool, typer.Option("--details", help='Add "mentions" to each JSON record.')] = False,
    output_prefix: Annotated[
        str,
        typer.Option(
            metavar="PREFIX", help='Write PREFIX + "clusters", and keep a record\'s own "clusters".'
        ),
    ] = "",
) -> None:
    """Find the clusters in plain text, JSON Lines, CoNLL-2012 or CoNLL-U."""
    paths = inputs or ["-"]
    output = Output(output_path, value_of(output_format), details=details, prefix=output_prefix)
    output.refuse_to_replace(paths)
    resolver = fastcoref.load(model, method=method, solver=solver, gazetteer=gazetteer)

    failures = Failures()
    options = Options(unit=value_of(unit), annotations=False)
    documents = read_inputs(paths, value_of(input_format), options, failures)
    with open_output(output.path) as stream:
        for result in resolver.resolve_many(
            documents, workers=workers, on_error="return", syntax=syntax.value
        ):
            if result.error is not None:
                failures.report(result.error)
                continue
            try:
                output.write(result, stream)
            except InputError as error:
                failures.report(error)
        if failures.count and not output.written:
            raise typer.Exit(1)  # from inside the block, so that an earlier output survives
    if failures.count:
        tell(f"{output.written} resolved, {failures.count} failed")
        raise typer.Exit(1)
    if not output.written:
        tell("note: the input holds no documents")
