"""`fastcoref label`"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fastcoref._util.paths import is_replaced
from fastcoref.cli import _options, _running
from fastcoref.cli._terminal import tell
from fastcoref.corpus._engines import Engine, threads
from fastcoref.corpus._job import Job
from fastcoref.corpus._search import STATE_FOLDER
from fastcoref.corpus._tally import Tally
from fastcoref.corpus._work import work
from fastcoref.errors import UsageError
from fastcoref.training._extra import require_extra

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver


@click.command()
@click.argument(
    "teacher",
    metavar="TEACHER",
    callback=_options.checked_model,
    help="A model, such as ontogum-large, or a file that `teach` wrote.",
)
@_options.inputs
@_running.output
@_options.reading
@_options.markup
@_options.workers
@_running.files
def label(teacher: str, **given: Any) -> None:
    """Label texts with a teacher, for `train`."""
    if given["output_format"] == "text":
        raise UsageError("plain text cannot hold labels; choose another format with --to")
    from fastcoref._store.model_file import SHIPPED_MODELS, read_model  # NumPy would slow `--help`

    teacher = teacher if teacher in SHIPPED_MODELS else os.path.abspath(teacher)
    formats = {name: given[name] for name in ("input_format", "output_format")}
    job = Job({"model": teacher}, _options.reading_options(given), **formats)
    run = _running.CorpusRun.planned(job, given)
    if teacher in SHIPPED_MODELS or read_model(teacher)[1].get("scorer") != "teacher":
        tally = run.execute(job.load_resolver, partial(threads, workers=given["workers"]))
    else:
        tally = _by_transformer(teacher, run)
    _running.conclude(tally, run.plan)


def _by_transformer(teacher: str, run: _running.CorpusRun) -> Tally:
    require_extra("Labelling with a file that `teach` wrote", "transformers", "peft")
    from fastcoref.training._teacher.labelling import journal_at, labeller
    from fastcoref.training._teacher.network import Taught

    taught = Taught.read(teacher)
    with journal_at(_journal_of(run), teacher) as journal:
        tally = run.execute(partial(labeller, taught, teacher, journal), _one_by_one)
    if journal.n_recalled:
        tell(f"note: a stopped run had labelled {journal.n_recalled} of the documents")
    return tally


def _journal_of(run: _running.CorpusRun) -> Path | None:
    """Standard output cannot be resumed."""
    if run.plan.folder is not None:
        shard = run.places.shard
        return Path(run.plan.folder, STATE_FOLDER, f"{shard.number}-of-{shard.total}.journal")
    return Path(f"{run.places.output}.journal") if is_replaced(run.places.output) else None


@contextmanager
def _one_by_one(job: Job, resolver: "Resolver") -> Iterator[Engine]:
    """PyTorch itself uses all the cores."""
    yield Engine(partial(map, partial(work, job, resolver)), batch_characters=0)
