"""What `resolve` and `label` share: a run over a corpus, with its progress, summary and exit status."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from fastcoref._util.paths import is_replaced
from fastcoref.cli import _options
from fastcoref.cli._output import Screen
from fastcoref.cli._progress import ProgressBar
from fastcoref.cli._terminal import tell
from fastcoref.corpus._job import Job
from fastcoref.corpus._plan import Places, Plan, make_plan
from fastcoref.corpus._run import Run, StartEngine
from fastcoref.corpus._search import Shard
from fastcoref.corpus._tally import Tally

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

output = _options.together(
    click.option(
        "-o", "--output", default="-", metavar="OUTPUT", help="A file, a folder, or - for standard output."
    ),
    _options.input_format,
    click.option(
        "--to",
        "output_format",
        type=click.Choice(_options.OUTPUT_FORMATS),
        help="The output's format, if not the input's.",
    ),
)
files = _options.together(
    click.option(
        "--glob",
        "globs",
        multiple=True,
        metavar="PATTERN",
        help="Read only a folder's files that match. Repeatable.",
    ),
    click.option("--overwrite", is_flag=True, help="Also replace files that no earlier run wrote so."),
    click.option("--shard", default="1/1", metavar="I/N", help="Take every Nth file, from the Ith."),
    click.option(
        "--max-errors", type=click.IntRange(0), metavar="N", help="Stop once more than N records have failed."
    ),
    click.option("--rejects", metavar="FILE", help="Keep bad records here, not in OUTPUT.rejects."),
    click.option("--summary", metavar="FILE", help="Write what was done and what failed, as JSON."),
    click.option("--progress/--no-progress", default=True, help="Whether a terminal shows a progress bar."),
)


class CorpusRun(NamedTuple):
    job: Job
    places: Places
    plan: Plan
    max_errors: int | None
    progress: bool

    @classmethod
    def planned(cls, job: Job, given: dict[str, Any]) -> "CorpusRun":
        """From a command's parameters. It writes nothing."""
        places = Places(
            given["inputs"] or ["-"],
            given["output"],
            given["globs"],
            Shard.parse(given["shard"]),
            given["rejects"],
            given["summary"],
            given["overwrite"],
        )
        return cls(job, places, make_plan(job, places), given["max_errors"], given["progress"])

    def execute(self, load: Callable[[], "Resolver"], start_engine: StartEngine) -> Tally:
        screen = Screen() if self.places.output == "-" and sys.stdout.isatty() else None
        tally, summary = Tally(), self.places.summary
        with closing(ProgressBar(wanted=self.progress and screen is None)) as bar:
            run = Run(self.job, self.plan, tally, bar, terminal=screen, max_errors=self.max_errors)
            try:
                resolver = load()
            except BaseException:
                with _summarised(tally, summary):  # an earlier run's summary must not stand for this one
                    raise
            run.prepare(resolver)
            with _summarised(tally, summary):
                run.execute(resolver, start_engine)
        return tally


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


def conclude(tally: Tally, plan: Plan) -> None:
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
