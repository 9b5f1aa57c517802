"""`fastcoref resolve`"""

from functools import partial
from typing import Any

import click

from fastcoref.cli import _options, _running
from fastcoref.corpus._engines import threads
from fastcoref.corpus._job import Job
from fastcoref.corpus._run import StartEngine
from fastcoref.errors import UsageError


@click.command()
@_options.inputs
@_running.output
@_options.reading
@_options.markup
@_options.loading
@_options.syntax
@click.option("--details", is_flag=True, help='Add "mentions" and "quotations" to each record.')
@click.option("--rewrite", is_flag=True, help='Add "resolved_text" to each record.')
@_options.probability("--min-confidence", "Make no less sure replacement.")
@click.option("--nominals", is_flag=True, help="Rewrite descriptions too, by names.")
@click.option("--spare", is_flag=True, help="Name each entity only once in a paragraph, in full.")
@click.option("--persons", is_flag=True, help='Rewrite "I" and "you" too.')
@click.option("--passages", type=int, metavar="N", help="Write a record for each passage of at most N words.")
@click.option("--overlap", type=int, default=0, metavar="N", help="Words that a passage may repeat.")
@click.option(
    "--on-error",
    type=click.Choice(["skip", "return"]),
    default="skip",
    help='Leave a bad record out, or write one with "error" in its place.',
)
@click.option(
    "--output-prefix",
    default="",
    show_default=False,
    metavar="PREFIX",
    help='Write PREFIX + "clusters", and keep a record\'s own "clusters".',
)
@_options.workers
@click.option(
    "--engine", type=click.Choice(["local", "ray"]), default="local", help="Work in threads, or on Ray."
)
@click.option("--address", metavar="HOST:PORT", help="A running Ray cluster, instead of a new one.")
@_running.files
def resolve(**given: Any) -> None:
    """Find the clusters in texts, files or whole folders."""
    job = Job.of_flags(
        given, _options.reading_options(given), {name: given[name] for name in _options.LOADING}
    )
    start_engine = _engine(given["engine"], given["workers"], given["address"])
    run = _running.CorpusRun.planned(job, given)
    _running.conclude(run.execute(job.load_resolver, start_engine), run.plan)


def _engine(name: str, workers: int | None, address: str | None) -> StartEngine:
    if name == "ray":
        from fastcoref.corpus._ray import ray_engine

        return partial(ray_engine, workers=workers, address=address)
    if address is not None:
        raise UsageError("--address names a Ray cluster; add --engine ray")
    return partial(threads, workers=workers)
