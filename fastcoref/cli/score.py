"""`fastcoref score`"""

from typing import Any

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._report import print_errors, print_gap_scores, print_scores
from fastcoref.errors import UsageError


@click.command()
@click.argument("key", help="The file or folder with the gold clusters.")
@click.argument("response", help="The file or folder with a resolver's clusters.")
@_options.scoring
@click.option("--per-document", is_flag=True, help="Add each document's scores.")
@click.option(
    "--errors", is_flag=True, help="Show the loss by kind of fault, by kind of mention and by genre."
)
@_options.response_field
@_options.input_format
@_options.reading
def score(key: str, response: str, as_json: bool, errors: bool, **given: Any) -> None:
    """Score a response against a key. One of the two may be - for standard input."""
    if key == response == "-":
        raise UsageError("only one of KEY and RESPONSE can be standard input")
    if errors and (given["per_document"] or given["match"] != "exact"):
        raise UsageError(
            "--errors matches exact spans over all documents; leave out --match and --per-document"
        )
    # `--help` starts sooner without these.
    from fastcoref.cli._corpora import annotated_documents
    from fastcoref.evaluation._gap import is_gap, score_gap

    options, field = _options.reading_options(given, annotations=True), given["response_field"]
    gold, found = (
        list(annotated_documents([path], given["input_format"], options)) for path in (key, response)
    )
    if gold and is_gap(gold[0]):
        if errors or given["per_document"]:
            raise UsageError("GAP has measures of its own; leave out --errors and --per-document")
        print_gap_scores(score_gap(gold, found, fastcoref.load(), field), as_json=as_json)
    elif errors:
        from fastcoref.evaluation._faults import analyse_faults
        from fastcoref.evaluation._scorer import paired

        print_errors(
            analyse_faults(paired(gold, found, field)[0], singletons=given["singletons"]), as_json=as_json
        )
    else:
        settings = {name: given[name] for name in ("match", "singletons", "response_field", "per_document")}
        print_scores(fastcoref.score(gold, found, **settings), as_json=as_json)
