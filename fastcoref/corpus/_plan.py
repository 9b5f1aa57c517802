"""Which output each input goes to. Whatever would destroy something is refused before the run starts."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from fastcoref._util.paths import (
    is_replaced,
    name_key,
    refuse_inputs,
    refuse_shared,
    refuse_unwritable,
    status_of,
)
from fastcoref.corpus._contents import holds_rejects, refuse_to_lose_text
from fastcoref.corpus._job import Job
from fastcoref.corpus._reads import files_read
from fastcoref.corpus._search import (
    REJECTS_ENDING,
    STATE_FOLDER,
    Found,
    Search,
    Shard,
    distinct_text_ids,
    identity,
    is_folder,
    text_id,
)
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format
from fastcoref.formats._files import uncompressed_name


@dataclass(frozen=True)
class Places:
    """The paths that a run is given."""

    inputs: Sequence[str]
    output: str = "-"
    globs: Sequence[str] = ()
    shard: Shard = field(default_factory=Shard)
    rejects: str | None = None
    summary: str | None = None
    overwrite: bool = False  # whether files that are not a run's own may be replaced


class Route(NamedTuple):
    """One output, and the inputs that fill it."""

    inputs: Sequence[str]
    ids: Sequence[str | None]  # for the inputs that are plain texts
    output: str
    rejects: str | None
    name: str = ""  # the output's path below the output folder


class Plan(NamedTuple):
    routes: list[Route]
    everyones: list[Route]  # those of all shards
    folder: str | None  # the output folder, where each input has an output of its own
    ignored: list[str]
    faults: list[tuple[str, str]]
    is_guarded: bool  # whether a file that turns up at an output's path during the run must stay


def make_plan(job: Job, places: Places) -> Plan:
    has_folder = any(map(is_folder, places.inputs))
    if places.globs and not has_folder:
        raise UsageError("--glob picks among a folder's files, but no input is a folder")
    folder = places.output if _is_output_folder(places.output, has_folder) else None
    search = Search(
        places.inputs,
        places.globs,
        any_ending=job.input_format is not None,
        input_format=job.input_format,
        avoid=folder,
    )
    if folder is None:
        own = places.shard.positions()
        paths, ids = [found.path for found in search.files[own]], distinct_text_ids(search.files)[own]
        everyones = [Route(paths, ids, places.output, places.rejects or _rejects_beside(places.output))]
        routes = everyones if paths else []
    else:
        _check_folder(folder, places, search)
        everyones = [_route_into(folder, found, job) for found in search.files]
        _refuse_clashes(everyones)
        routes = everyones[places.shard.positions()]
    if not search.files and not search.faults:
        remedy = "check --glob" if places.globs else "--glob or --from takes files with any ending"
        raise InputError(f"found no files to read in {', '.join(places.inputs)}; {remedy}")
    read = files_read(
        (found.path for found in search.files),
        job.input_format,
        model=job.load.get("model"),
        gazetteer=job.load.get("gazetteer"),
    )
    refuse_inputs(_written(everyones, places.summary), read)
    if places.summary is not None:
        refuse_unwritable(places.summary)
    if folder is None and routes:
        _check_single_output(routes[0], places, job)
    is_guarded = not places.overwrite and (folder is not None or places.shard.total > 1)
    return Plan(routes, everyones, folder, search.ignored, search.faults, is_guarded)


def check_route(route: Route, *, overwrite: bool) -> None:
    """Refuse what no ledger is needed to judge."""
    for path in (route.output, route.rejects):
        if path is not None and os.path.lexists(path):
            refuse_unwritable(path)
    beside = route.output + REJECTS_ENDING
    if route.rejects == beside and not overwrite and has_content(beside) and not holds_rejects(beside):
        raise UsageError(f"{beside} holds something else than bad records; move it away, or add --overwrite")


def has_content(path: str) -> bool:
    status = status_of(path)
    return status is not None and status.st_size > 0


def _check_single_output(route: Route, places: Places, job: Job) -> None:
    check_route(route, overwrite=places.overwrite)
    if places.overwrite:
        return
    if places.shard.total > 1 and is_replaced(route.output) and has_content(route.output):
        raise UsageError(
            f"{route.output} exists, and may be another shard's; "
            "give each shard its own file or all one folder, or add --overwrite"
        )
    writes_text = job.output_format == _registry.TEXT.name if job.output_format else job.rewrite
    for path in (None if writes_text else route.output, places.summary):
        if path is not None:
            refuse_to_lose_text(path)


def _is_output_folder(output: str, has_folder: bool) -> bool:
    if output == "-" or os.path.exists(output):
        return is_folder(output)
    return output.endswith(("/", os.sep)) or (has_folder and _registry.format_of_ending(output) is None)


def _rejects_beside(output: str) -> str | None:
    """Standard output, pipes and devices have nothing beside them."""
    return output + REJECTS_ENDING if is_replaced(output) else None


def _check_folder(folder: str, places: Places, search: Search) -> None:
    if "-" in places.inputs:
        raise UsageError(f"the output {folder} is a folder, but standard input has no name; name a file")
    if places.rejects is not None:
        raise UsageError("--rejects is for a single output; in a folder each output has its own rejects file")
    if identity(folder) is not None and identity(folder) in map(identity, places.inputs):
        raise UsageError(f"the output {folder} is also the input; choose another folder")
    # In this order, because a shard that starts meanwhile makes the state folder before any output.
    if search.met_avoided and os.listdir(folder) and not os.path.isdir(os.path.join(folder, STATE_FOLDER)):
        raise UsageError(
            f"the output {folder} is part of the input and holds files that could be replaced; "
            "choose a new or empty folder"
        )


def _route_into(folder: str, found: Found, job: Job) -> Route:
    name = _output_name(found, job)
    output = os.path.join(folder, *name.split("/"))
    return Route((found.path,), (text_id(found.name),), output, output + REJECTS_ENDING, name)


def _output_name(found: Found, job: Job) -> str:
    by_ending = _registry.format_of_ending(found.name)
    origin = _registry.FORMATS.get(job.input_format or "") or by_ending or _format_of_content(found.path, job)
    format = job.format_to_write("", origin, "")
    if (
        format is by_ending
        or not format.endings
        or (format is origin and not (by_ending or job.output_format))
    ):
        return found.name
    packing = os.path.basename(found.name).removeprefix(uncompressed_name(found.name))
    stem = found.name.removesuffix(packing)
    for ending in by_ending.endings if by_ending else ():
        if stem.lower().endswith(ending):
            stem = stem[: -len(ending)]
            break
    return stem + format.endings[0] + ("" if format.name == "parquet" else packing)


def _format_of_content(path: str, job: Job) -> Format:
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path} can be read only once, so name its format with --from")
    sources = _registry.Sources(path, None, job.options)
    with suppress(InputError, MemoryError):  # it is reported when the run reaches the file
        next(sources, None)
    return sources.format


def _refuse_clashes(routes: Sequence[Route]) -> None:
    owners: dict[str, Route] = {}
    for route in routes:
        if (other := owners.setdefault(name_key(route.name), route)) is not route:
            raise _clash(other, route)
    for route in routes:
        # An output can also stand where another has its rejects, or needs a folder.
        name = name_key(route.name)
        if name.endswith(REJECTS_ENDING) and name.removesuffix(REJECTS_ENDING) in owners:
            raise _clash(route, owners[name.removesuffix(REJECTS_ENDING)])
        while name := name.rpartition("/")[0]:
            if name in owners:
                raise _clash(owners[name], route)


def _clash(first: Route, second: Route) -> UsageError:
    return UsageError(
        f"{first.inputs[0]} and {second.inputs[0]} would share the output {first.output}; "
        "rename one, or leave one out with --glob"
    )


def _written(routes: Sequence[Route], summary: str | None) -> Iterator[str]:
    for route in routes:
        own = [path for path in (route.output, route.rejects, summary) if path is not None]
        # Comparing is slow beside a small file's work, and in a folder only the summary can collide.
        if not route.name or (summary and os.path.basename(summary) in map(os.path.basename, own[:2])):
            refuse_shared(own)
        yield from own[:2]
    if summary is not None:
        yield summary
