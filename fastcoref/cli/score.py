"""`fastcoref score`"""

from functools import partial
from typing import Annotated

import typer

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._gap_report import print_gap_scores
from fastcoref.cli._options import MatchName, value_of
from fastcoref.cli._report import print_scores
from fastcoref.errors import UsageError


def score(
    key: Annotated[str, typer.Argument(metavar="KEY", help="The file with the gold clusters.")],
    response: Annotated[str, typer.Argument(metavar="RESPONSE", help="The file with a resolver's clusters.")],
    match: _options.Match = MatchName.exact,
    singletons: _options.Singletons = True,
    as_json: _options.Json = False,
    input_format: _options.From = None,
    unit: _options.Unit = None,
    text_field: _options.TextField = None,
    encoding: _options.Encoding = None,
    delimiter: _options.Delimiter = None,
) -> None:
    """Score a response against a key. One of the two may be - for standard input."""
    if key == response == "-":
        raise UsageError("only one of KEY and RESPONSE can be standard input")
    from fastcoref.evaluation._gap import is_gap, score_gap  # the other commands start sooner without it

    read = partial(
        fastcoref.read,
        format=value_of(input_format),
        unit=value_of(unit),
        text_field=text_field,
        encoding=encoding,
        delimiter=delimiter,
    )
    gold, found = list(read(key)), list(read(response))
    if gold and is_gap(gold[0]):
        print_gap_scores(score_gap(gold, found, fastcoref.load()), as_json=as_json)
    else:
        print_scores(fastcoref.score(gold, found, match=match.value, singletons=singletons), as_json=as_json)
