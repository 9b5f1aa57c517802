"""`fastcoref evaluate`"""

from dataclasses import replace
from itertools import chain, islice, tee
from typing import Any

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._report import print_errors, print_gap_scores, print_scores
from fastcoref.errors import UsageError


@click.command()
@click.argument(
    "gold", nargs=-1, required=True, metavar="GOLD...", help="Files or folders with gold clusters."
)
@_options.scoring
@_options.input_format
@_options.reading
@_options.loading
@click.option(
    "--gold-mentions", is_flag=True, help="Take the files' mentions, and predict only their clusters."
)
@click.option("--errors", is_flag=True, help="Show the loss by stage, by kind of mention and by genre.")
@_options.syntax
@click.option("--workers", type=click.IntRange(1), default=1, metavar="N", help="The number of threads.")
def evaluate(gold: tuple[str, ...], match: str, singletons: bool, gold_mentions: bool, **given: Any) -> None:
    """Resolve annotated files, and score the result against their own clusters."""
    # `--help` starts sooner without these.
    from fastcoref.cli._corpora import annotated_documents
    from fastcoref.evaluation._gap import GapScorer, is_gap
    from fastcoref.evaluation._scorer import Scorer

    resolver = fastcoref.load(**{name: given[name] for name in _options.LOADING})
    options, syntax, as_json = (
        _options.reading_options(given, annotations=True),
        given["syntax"],
        given["as_json"],
    )
    documents = annotated_documents(gold, given["input_format"], options)
    if given["errors"]:
        from fastcoref.evaluation._errors import analyse_errors

        if gold_mentions or given["link_threshold"] or match != "exact" or syntax == "given":
            raise UsageError(
                "--errors swaps in the annotation by itself, and matches exact spans; "
                "leave out --gold-mentions, --syntax, --match and --link-threshold"
            )
        print_errors(analyse_errors(resolver, documents, singletons=singletons), as_json=as_json)
        return
    first = list(islice(documents, 1))
    on_gap = any(map(is_gap, first))
    scorer = GapScorer() if on_gap else Scorer(match, singletons, resolver)
    keys, copies = tee(chain(first, documents))
    unannotated = (
        replace(document, clusters=document.clusters if gold_mentions else None, heads={}, entity_types={})
        for document in copies
    )
    results = resolver.resolve_many(
        unannotated, workers=given["workers"], syntax=syntax, gold_mentions=gold_mentions
    )
    for result, key in zip(results, keys, strict=True):
        if is_gap(key) != on_gap:
            raise UsageError("GAP has measures of its own; evaluate it apart from the other files")
        scorer.add(key, result)
    scores = scorer.report()
    asked = {name: given[name] for name in ("model", "method", "solver", "link_threshold", "syntax")}
    scores["settings"] |= asked | {"gold_mentions": gold_mentions}
    (print_gap_scores if on_gap else print_scores)(scores, as_json=as_json)
