"""`fastcoref score`"""

from typing import Annotated

import typer

import fastcoref
from fastcoref.cli import _options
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
) -> None:
    """Score a response against a key. One of the two may be - for standard input."""
    if key == response == "-":
        raise UsageError("only one of KEY and RESPONSE can be standard input")
    gold, found = (
        fastcoref.read(path, format=value_of(input_format), unit=value_of(unit)) for path in (key, response)
    )
    print_scores(fastcoref.score(gold, found, match=match.value, singletons=singletons), as_json=as_json)
