"""`fastcoref evaluate`"""

from dataclasses import replace
from functools import partial
from itertools import chain, islice, tee
from typing import Annotated

import typer

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._gap_report import print_gap_scores
from fastcoref.cli._options import MatchName, SyntaxName, value_of
from fastcoref.cli._report import print_errors, print_scores
from fastcoref.errors import UsageError


def evaluate(
    gold: Annotated[list[str], typer.Argument(metavar="GOLD...", help="Files with gold clusters.")],
    match: _options.Match = MatchName.exact,
    singletons: _options.Singletons = True,
    as_json: _options.Json = False,
    input_format: _options.From = None,
    unit: _options.Unit = None,
    text_field: _options.TextField = None,
    encoding: _options.Encoding = None,
    delimiter: _options.Delimiter = None,
    model: _options.Model = "ontogum",
    method: _options.Method = "joint",
    solver: _options.Solver = "auto",
    gazetteer: _options.Gazetteer = None,
    link_threshold: _options.LinkThreshold = None,
    gold_mentions: Annotated[
        bool,
        typer.Option("--gold-mentions", help="Take the files' mentions, and predict only their clusters."),
    ] = False,
    errors: Annotated[
        bool, typer.Option("--errors", help="Show the loss by stage, by kind of mention and by genre.")
    ] = False,
    syntax: _options.Syntax = SyntaxName.predicted,
    workers: _options.Workers = 1,
) -> None:
    """Resolve annotated files, and score the result against their own clusters."""
    # The other commands start sooner without these.
    from fastcoref.evaluation._gap import GapScorer, is_gap
    from fastcoref.evaluation._scorer import Scorer

    read = partial(
        fastcoref.read,
        format=value_of(input_format),
        unit=value_of(unit),
        text_field=text_field,
        encoding=encoding,
        delimiter=delimiter,
    )
    resolver = fastcoref.load(
        model, method=method, solver=solver, gazetteer=gazetteer, link_threshold=link_threshold
    )
    documents = (document for path in gold for document in read(path))
    if errors:
        from fastcoref.evaluation._errors import analyse_errors

        if gold_mentions or link_threshold or match is not MatchName.exact or syntax is SyntaxName.given:
            raise UsageError(
                "--errors swaps in the annotation by itself, and matches exact spans; "
                "leave out --gold-mentions, --syntax, --match and --link-threshold"
            )
        print_errors(analyse_errors(resolver, documents, singletons=singletons), as_json=as_json)
        return
    first = list(islice(documents, 1))
    on_gap = any(map(is_gap, first))
    scorer = GapScorer() if on_gap else Scorer(match.value, singletons, resolver)
    keys, copies = tee(chain(first, documents))
    unannotated = (
        replace(document, clusters=document.clusters if gold_mentions else None, heads={}, entity_types={})
        for document in copies
    )
    results = resolver.resolve_many(
        unannotated, workers=workers, syntax=syntax.value, gold_mentions=gold_mentions
    )
    for result, key in zip(results, keys, strict=True):
        if is_gap(key) != on_gap:
            raise UsageError("GAP has measures of its own; evaluate it apart from the other files")
        scorer.add(key, result.to_document())
    scores = scorer.report()
    scores["settings"] |= {
        "model": model,
        "method": method,
        "solver": solver,
        "link_threshold": link_threshold,
        "syntax": syntax.value,
        "gold_mentions": gold_mentions,
    }
    (print_gap_scores if on_gap else print_scores)(scores, as_json=as_json)
