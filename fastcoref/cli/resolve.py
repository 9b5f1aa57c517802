"""`fastcoref resolve`"""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

import click

from fastcoref._util.paths import is_replaced
from fastcoref.cli import _options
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


@click.command()
@_options.inputs
@click.option(
    "-o", "--output", default="-", metavar="OUTPUT", help="A file, a folder, or - for standard output."
)
@_options.input_format
@click.option(
    "--to",
    "output_format",
    type=click.Choice(_options.OUTPUT_FORMATS),
    help="The output's format, if not the input's.",
)
@_options.reading
@_options.loading
@_options.syntax
@click.option("--details", is_flag=True, help='Add "mentions" to each record.')
@click.option("--rewrite", is_flag=True, help='Add "resolved_text" to each record.')
@_options.probability("--min-confidence", "Make no less sure replacement.")
@click.option("--nominals", is_flag=True, help="Rewrite descriptions too, by names.")
@click.option(
    "--output-prefix",
    default="",
    show_default=False,
    metavar="PREFIX",
    help='Write PREFIX + "clusters", and keep a record\'s own "clusters".',
)
@click.option(
    "--glob",
    "globs",
    multiple=True,
    metavar="PATTERN",
    help="Read only a folder's files that match. Repeatable.",
)
@click.option("--overwrite", is_flag=True, help="Also replace files that no earlier run wrote so.")
@click.option("--shard", default="1/1", metavar="I/N", help="Take every Nth file, from the Ith.")
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="The number of cores to use, if not all."
)
@click.option(
    "--engine", type=click.Choice(["local", "ray"]), default="local", help="Work in threads, or on Ray."
)
@click.option("--address", metavar="HOST:PORT", help="A running Ray cluster, instead of a new one.")
@click.option(
    "--max-errors", type=click.IntRange(0), metavar="N", help="Stop once more than N records have failed."
)
@click.option("--rejects", metavar="FILE", help="Keep bad records here, not in OUTPUT.rejects.")
@click.option("--summary", metavar="FILE", help="Write what was done and what failed, as JSON.")
@click.option("--progress/--no-progress", default=True, help="Whether a terminal shows a progress bar.")
def resolve(
    inputs: tuple[str, ...],
    output: str,
    input_format: str | None,
    output_format: str | None,
    unit: str | None,
    text_field: str | None,
    encoding: str | None,
    delimiter: str | None,
    model: str,
    method: str,
    solver: str,
    gazetteer: str | None,
    link_threshold: float | None,
    syntax: str,
    details: bool,
    rewrite: bool,
    min_confidence: float | None,
    nominals: bool,
    output_prefix: str,
    globs: tuple[str, ...],
    overwrite: bool,
    shard: str,
    workers: int | None,
    engine: str,
    address: str | None,
    max_errors: int | None,
    rejects: str | None,
    summary: str | None,
    progress: bool,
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
            unit=unit,
            annotations=False,
            output_prefix=output_prefix,
            text_field=text_field,
            encoding=encoding,
            delimiter=delimiter,
        ),
        syntax=syntax,
        input_format=input_format,
        output_format=output_format,
        details=details,
        rewrite=rewrite,
        rewriting={name: value for name, value in rewriting.items() if value is not None},
    )
    start_engine = _engine(engine, workers, address)
    places = Places(inputs or ["-"], output, globs, Shard.parse(shard), rejects, summary, overwrite)
    plan = make_plan(job, places)
    screen = Screen() if output == "-" and sys.stdout.isatty() else None
    tally = Tally()
    with closing(ProgressBar(wanted=progress and screen is None)) as bar:
        run = Run(job, plan, tally, bar, terminal=screen, max_errors=max_errors)
        try:
            resolver = job.load_resolver()
        except BaseException:
            with _summarised(tally, summary):  # an earlier run's summary must not stand for this one
                raise
        run.prepare(resolver)
        with _summarised(tally, summary):
            run.execute(resolver, start_engine)
    _conclude(tally, plan)


def _engine(name: str, workers: int | None, address: str | None) -> StartEngine:
    if name == "ray":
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
    if is_replaced(path):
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
    if tally.orphans:
        tell(
            f"note: the input is gone for {len(tally.orphans)} of the outputs, such as {tally.orphans[0]}; "
            "they stay, and --summary lists them"
        )
    if tally.failed:
        kept = {failure["rejects"] for failure in tally.failures.values()} - {None}
        if kept:
            where = f"; see {kept.pop()}" if len(kept) == 1 else f"; see the .rejects files in {plan.folder}"
        else:
            where = "" if plan.folder else "; --rejects FILE would keep them"
        tell(f"{tally.resolved} resolved, {tally.failed} failed{where}")
        sys.exit(1)
    if not plan.routes:
        tell("note: this shard has no files, so nothing was written")
    elif not tally.resolved:
        tell("note: the input holds no documents")
