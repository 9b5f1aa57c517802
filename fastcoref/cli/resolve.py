"""`fastcoref resolve`"""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from enum import Enum
from functools import partial
from typing import Annotated

import typer

from fastcoref.cli import _options
from fastcoref.cli._options import FormatName, SyntaxName, value_of
from fastcoref.cli._output import Screen
from fastcoref.cli._progress import ProgressBar
from fastcoref.cli._terminal import tell
from fastcoref.corpus._engines import threads
from fastcoref.corpus._job import Job
from fastcoref.corpus._plan import Places, Plan, make_plan
from fastcoref.corpus._run import Run, StartEngine
from fastcoref.corpus._search import Shard
from fastcoref.corpus._tally import Tally
from fastcoref.errors import UsageError
from fastcoref.formats._base import Options


class EngineName(Enum):
    local = "local"
    ray = "ray"


def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Files, folders, or - (the default) for standard input."),
    ] = None,
    output: Annotated[
        str,
        typer.Option("-o", "--output", metavar="OUTPUT", help="A file, a folder, or - for standard output."),
    ] = "-",
    input_format: _options.From = None,
    output_format: Annotated[
        FormatName | None, typer.Option("--to", help="The output's format, if not the input's.")
    ] = None,
    unit: _options.Unit = None,
    text_field: _options.TextField = None,
    encoding: _options.Encoding = None,
    delimiter: _options.Delimiter = None,
    model: _options.Model = "ontogum",
    method: _options.Method = "joint",
    solver: _options.Solver = "auto",
    gazetteer: _options.Gazetteer = None,
    link_threshold: _options.LinkThreshold = None,
    syntax: _options.Syntax = SyntaxName.predicted,
    details: Annotated[bool, typer.Option("--details", help='Add "mentions" to each record.')] = False,
    rewrite: Annotated[bool, typer.Option("--rewrite", help='Add "resolved_text" to each record.')] = False,
    min_confidence: _options.MinConfidence = None,
    nominals: Annotated[bool, typer.Option("--nominals", help="Rewrite descriptions too, by names.")] = False,
    output_prefix: Annotated[
        str,
        typer.Option(
            metavar="PREFIX", help='Write PREFIX + "clusters", and keep a record\'s own "clusters".'
        ),
    ] = "",
    globs: Annotated[
        list[str] | None,
        typer.Option("--glob", metavar="PATTERN", help="Read only a folder's files that match. Repeatable."),
    ] = None,
    shard: Annotated[str, typer.Option(metavar="I/N", help="Take every Nth file, from the Ith.")] = "1/1",
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The number of cores to use, if not all.")
    ] = None,
    engine: Annotated[EngineName, typer.Option(help="Work in threads, or on Ray.")] = EngineName.local,
    address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="A running Ray cluster, instead of a new one.")
    ] = None,
    max_errors: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop once more than N records have failed.")
    ] = None,
    rejects: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep bad records here, not in OUTPUT.rejects.")
    ] = None,
    summary: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write what was done and what failed, as JSON.")
    ] = None,
    progress: Annotated[bool, typer.Option(help="Whether a terminal shows a progress bar.")] = True,
) -> None:
    """Find the clusters in texts, files or whole folders."""
    rewriting = {"min_confidence": min_confidence, "nominals": nominals or None}
    job = Job(
        load={
            "model": model,
            "method": method,
            "solver": solver,
            "gazetteer": gazetteer,
            "link_threshold": link_threshold,
        },
        options=Options(
            unit=value_of(unit),
            annotations=False,
            output_prefix=output_prefix,
            text_field=text_field,
            encoding=encoding,
            delimiter=delimiter,
        ),
        syntax=syntax.value,
        input_format=value_of(input_format),
        output_format=value_of(output_format),
        details=details,
        rewrite=rewrite,
        rewriting={name: value for name, value in rewriting.items() if value is not None},
    )
    start_engine = _engine(engine, workers, address)
    plan = make_plan(job, Places(inputs or ["-"], output, globs or (), Shard.parse(shard), rejects, summary))
    if plan.ignored:
        tell(
            f"note: ignoring {len(plan.ignored)} of the files, such as {plan.ignored[0]}, "
            "as of no known format; --glob or --from takes files with any ending"
        )
    screen = Screen() if output == "-" and sys.stdout.isatty() else None
    tally = Tally()
    with _summarised(tally, summary), closing(ProgressBar(wanted=progress and screen is None)) as bar:
        Run(job, tally, bar, terminal=screen, max_errors=max_errors).execute(plan, start_engine)
    _conclude(tally, plan)


def _engine(name: EngineName, workers: int | None, address: str | None) -> StartEngine:
    if name is EngineName.ray:
        from fastcoref.corpus._ray import ray_engine

        return partial(ray_engine, workers=workers, address=address)
    if address is not None:
        raise UsageError("--address names a Ray cluster; add --engine ray")
    return partial(threads, workers=workers)


@contextmanager
def _summarised(tally: Tally, path: str | None) -> Iterator[None]:
    if path is None:
        yield
        return
    if path != "-" and (os.path.isfile(path) or not os.path.exists(path)):
        os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
        tally.write_summary(path)  # after a kill it says "running", and not what an earlier run did
    try:
        yield
    except BaseException as error:
        tally.status, tally.error = "stopped", str(error) or type(error).__name__
        with suppress(OSError):
            tally.write_summary(path)
        raise
    tally.status = "done_with_errors" if tally.failed else "done"
    tally.write_summary(path)


def _conclude(tally: Tally, plan: Plan) -> None:
    if tally.files_skipped:
        tell(f"note: skipped {tally.files_skipped} of {tally.files} files, which an earlier run finished")
    if tally.failed:
        kept = {failure["rejects"] for failure in tally.failures.values()} - {None}
        if kept:
            where = f"; see {kept.pop()}" if len(kept) == 1 else f"; see the .rejects files in {plan.folder}"
        else:
            where = "" if plan.folder else "; --rejects FILE would keep them"
        tell(f"{tally.resolved} resolved, {tally.failed} failed{where}")
        raise typer.Exit(1)
    if not tally.resolved:
        tell("note: the input holds no documents")
