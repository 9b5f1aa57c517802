"""`fastcoref compare`"""

from typing import Any

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._report import print_comparison
from fastcoref.errors import UsageError


@click.command()
@click.argument("key", help="The file or folder with the gold clusters.")
@click.argument("a", help="One resolver's clusters.")
@click.argument("b", help="Another's.")
@_options.scoring
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Of the resampling.")
@_options.response_field
@_options.input_format
@_options.reading
def compare(key: str, a: str, b: str, as_json: bool, **given: Any) -> None:
    """Tell whether two responses really differ, by a paired permutation test."""
    if [key, a, b].count("-") > 1:
        raise UsageError("only one of KEY, A and B can be standard input")
    from fastcoref.cli._corpora import annotated_documents  # `--help` starts sooner without it

    options = _options.reading_options(given, annotations=True)
    sides = (list(annotated_documents([path], given["input_format"], options)) for path in (key, a, b))
    settings = {name: given[name] for name in ("match", "singletons", "seed", "response_field")}
    print_comparison(fastcoref.compare(*sides, **settings), as_json=as_json)
