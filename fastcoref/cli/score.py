"""`fastcoref score`"""

from functools import partial

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._gap_report import print_gap_scores
from fastcoref.cli._report import print_scores
from fastcoref.errors import UsageError


@click.command()
@click.argument("key", help="The file with the gold clusters.")
@click.argument("response", help="The file with a resolver's clusters.")
@_options.scoring
@_options.input_format
@_options.reading
def score(
    key: str,
    response: str,
    match: str,
    singletons: bool,
    as_json: bool,
    input_format: str | None,
    unit: str | None,
    text_field: str | None,
    encoding: str | None,
    delimiter: str | None,
) -> None:
    """Score a response against a key. One of the two may be - for standard input."""
    if key == response == "-":
        raise UsageError("only one of KEY and RESPONSE can be standard input")
    from fastcoref.evaluation._gap import is_gap, score_gap  # `--help` starts sooner without it

    read = partial(
        fastcoref.read,
        format=input_format,
        unit=unit,
        text_field=text_field,
        encoding=encoding,
        delimiter=delimiter,
    )
    gold, found = list(read(key)), list(read(response))
    if gold and is_gap(gold[0]):
        print_gap_scores(score_gap(gold, found, fastcoref.load()), as_json=as_json)
    else:
        print_scores(fastcoref.score(gold, found, match=match, singletons=singletons), as_json=as_json)
