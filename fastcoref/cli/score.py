"""`fastcoref score`"""

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._gap_report import print_gap_scores
from fastcoref.cli._report import print_scores
from fastcoref.errors import UsageError
from fastcoref.formats._base import Options


@click.command()
@click.argument("key", help="The file or folder with the gold clusters.")
@click.argument("response", help="The file or folder with a resolver's clusters.")
@_options.scoring
@click.option("--response-field", metavar="NAME", help="The response's clusters, if it has several fields.")
@_options.input_format
@_options.reading
def score(
    key: str,
    response: str,
    match: str,
    singletons: bool,
    as_json: bool,
    response_field: str | None,
    input_format: str | None,
    unit: str | None,
    text_field: str | None,
    encoding: str | None,
    delimiter: str | None,
) -> None:
    """Score a response against a key. One of the two may be - for standard input."""
    if key == response == "-":
        raise UsageError("only one of KEY and RESPONSE can be standard input")
    # `--help` starts sooner without these.
    from fastcoref.cli._corpora import annotated_documents
    from fastcoref.evaluation._gap import is_gap, score_gap

    options = Options(unit=unit, text_field=text_field, encoding=encoding, delimiter=delimiter)
    gold, found = (list(annotated_documents([path], input_format, options)) for path in (key, response))
    if gold and is_gap(gold[0]):
        print_gap_scores(score_gap(gold, found, fastcoref.load(), response_field), as_json=as_json)
    else:
        scores = fastcoref.score(
            gold, found, match=match, singletons=singletons, response_field=response_field
        )
        print_scores(scores, as_json=as_json)
