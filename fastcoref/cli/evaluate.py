"""`fastcoref evaluate`"""

from dataclasses import replace
from itertools import chain, islice, tee

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._gap_report import print_gap_scores
from fastcoref.cli._report import print_errors, print_scores
from fastcoref.errors import UsageError
from fastcoref.formats._base import Options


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
def evaluate(
    gold: tuple[str, ...],
    match: str,
    singletons: bool,
    as_json: bool,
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
    gold_mentions: bool,
    errors: bool,
    syntax: str,
    workers: int,
) -> None:
    """Resolve annotated files, and score the result against their own clusters."""
    # `--help` starts sooner without these.
    from fastcoref.cli._corpora import annotated_documents
    from fastcoref.evaluation._gap import GapScorer, is_gap
    from fastcoref.evaluation._scorer import Scorer

    options = Options(unit=unit, text_field=text_field, encoding=encoding, delimiter=delimiter)
    resolver = fastcoref.load(
        model, method=method, solver=solver, gazetteer=gazetteer, link_threshold=link_threshold
    )
    documents = annotated_documents(gold, input_format, options)
    if errors:
        from fastcoref.evaluation._errors import analyse_errors

        if gold_mentions or link_threshold or match != "exact" or syntax == "given":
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
    results = resolver.resolve_many(unannotated, workers=workers, syntax=syntax, gold_mentions=gold_mentions)
    for result, key in zip(results, keys, strict=True):
        if is_gap(key) != on_gap:
            raise UsageError("GAP has measures of its own; evaluate it apart from the other files")
        if isinstance(scorer, GapScorer):
            scorer.add(key, result.to_document())
        else:
            scorer.add(key, result)
    scores = scorer.report()
    scores["settings"] |= {
        "model": model,
        "method": method,
        "solver": solver,
        "link_threshold": link_threshold,
        "syntax": syntax,
        "gold_mentions": gold_mentions,
    }
    (print_gap_scores if on_gap else print_scores)(scores, as_json=as_json)
