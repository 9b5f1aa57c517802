"""`fastcoref evaluate`"""

from dataclasses import replace
from itertools import tee
from typing import Annotated

import typer

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._options import MatchName, SyntaxName, value_of
from fastcoref.cli._report import print_scores


def evaluate(
    gold: Annotated[list[str], typer.Argument(metavar="GOLD...", help="Files with gold clusters.")],
    match: _options.Match = MatchName.exact,
    singletons: _options.Singletons = True,
    as_json: _options.Json = False,
    input_format: _options.From = None,
    unit: _options.Unit = None,
    model: _options.Model = "ontogum",
    method: _options.Method = "joint",
    solver: _options.Solver = "auto",
    gazetteer: _options.Gazetteer = None,
    gold_mentions: Annotated[
        bool,
        typer.Option("--gold-mentions", help="Take the files' mentions, and predict only their clusters."),
    ] = False,
    syntax: _options.Syntax = SyntaxName.predicted,
    workers: _options.Workers = 1,
) -> None:
    """Resolve annotated files, and score the result against their own clusters."""
    from fastcoref.evaluation._scorer import Scorer  # the other commands start sooner without it

    resolver = fastcoref.load(model, method=method, solver=solver, gazetteer=gazetteer)
    scorer = Scorer(match.value, singletons, resolver)
    files = (fastcoref.read(path, format=value_of(input_format), unit=value_of(unit)) for path in gold)
    keys, copies = tee(document for file in files for document in file)
    unannotated = (
        replace(document, clusters=document.clusters if gold_mentions else None, heads={}, entity_types={})
        for document in copies
    )
    results = resolver.resolve_many(
        unannotated, workers=workers, syntax=syntax.value, gold_mentions=gold_mentions
    )
    for result, key in zip(results, keys, strict=True):
        scorer.add(key, result.to_document())
    scores = scorer.report()
    scores["settings"] |= {
        "model": model,
        "method": method,
        "solver": solver,
        "syntax": syntax.value,
        "gold_mentions": gold_mentions,
    }
    print_scores(scores, as_json=as_json)
