"""Which output each input goes to. Whatever would destroy something is refused before the run starts."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from fastcoref.corpus._job import Job
from fastcoref.corpus._search import Found, Search, Shard, identity, is_folder
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format
from fastcoref.formats._files import display_name, regular_file, uncompressed_name

STATE_FOLDER = ".fastcoref"
REJECTS_ENDING = ".rejects"  # no format's ending, so neither a later run nor `*.jsonl` takes it for results

_IGNORES_CASE = sys.platform in ("darwin", "win32")


@dataclass(frozen=True)
class Places:
    """The paths that a run is given."""

    inputs: Sequence[str]
    output: str = "-"
    globs: Sequence[str] = ()
    shard: Shard = field(default_factory=Shard)
    rejects: str | None = None
    summary: str | None = None


class Route(NamedTuple):
    """One output, and the inputs that fill it."""

    inputs: Sequence[str]
    output: str
    rejects: str | None
    name: str = ""  # the output's path below the output folder


class Plan(NamedTuple):
    routes: list[Route]
    folder: str | None  # the output folder, where each input has an output of its own
    ignored: list[str]
    faults: list[tuple[str, str]]


def make_plan(job: Job, places: Places) -> Plan:
    has_folder = any(map(is_folder, places.inputs))
    if places.globs and not has_folder:
        raise UsageError("--glob picks among a folder's files, but no input is a folder")
    folder = places.output if _is_output_folder(places.output, has_folder) else None
    search = Search(places.inputs, places.globs, any_ending=job.input_format is not None, avoid=folder)
    if folder is None:
        paths = [found.path for found in search.files[places.shard.positions()]]
        routes = everyones = [Route(paths, places.output, places.rejects or _rejects_beside(places.output))]
    else:
        _check_folder(folder, places, search)
        everyones = [_route_into(folder, found, job) for found in search.files]
        _refuse_clashes(everyones)
        routes = everyones[places.shard.positions()]
    if not search.files and not search.faults:
        remedy = "check --glob" if places.globs else "--glob or --from takes files with any ending"
        raise InputError(f"found no files to read in {', '.join(places.inputs)}; {remedy}")
    read = [found.path for found in search.files] + _model_files(job)
    _refuse_to_replace(read, _written(everyones, places.summary))
    return Plan(routes, folder, search.ignored, search.faults)


def _is_output_folder(output: str, has_folder: bool) -> bool:
    if output == "-" or os.path.exists(output):
        return is_folder(output)
    return output.endswith(("/", os.sep)) or (has_folder and _registry.format_of_ending(output) is None)


def _rejects_beside(output: str) -> str | None:
    """Standard output, pipes and devices have nothing beside them."""
    if output in ("-", "/dev/stdout") or (os.path.exists(output) and not os.path.isfile(output)):
        return None
    return output + REJECTS_ENDING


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
    return Route((found.path,), output, output + REJECTS_ENDING, name)


def _output_name(found: Found, job: Job) -> str:
    by_ending = _registry.format_of_ending(found.name)
    origin = job.format_to_read(found.path) or by_ending or _format_of_content(found.path, job)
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
    sources = _registry.read_sources(path, None, job.options)
    with suppress(InputError):  # it is reported when the run reaches the file
        next(sources, None)
    return sources.format


def _refuse_clashes(routes: Sequence[Route]) -> None:
    def key(name: str) -> str:
        return name.casefold() if _IGNORES_CASE else name

    owners: dict[str, Route] = {}
    for route in routes:
        if (other := owners.setdefault(key(route.name), route)) is not route:
            raise _clash(other, route)
    for route in routes:
        # An output can also stand where another has its rejects, or needs a folder.
        name = key(route.name)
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


def _model_files(job: Job) -> list[str]:
    return [path for name in ("model", "gazetteer") if (path := job.load.get(name)) not in (None, "-")]


def _written(routes: Sequence[Route], summary: str | None) -> Iterator[str]:
    reserved = None if summary is None else _location(summary)
    for route in routes:
        own = [route.output] if route.rejects is None else [route.output, route.rejects]
        places = [_location(path) for path in own] if summary or not route.name else own
        if reserved in places or len(set(places)) < len(places):
            raise UsageError("the output, the rejects and the summary each need a file of their own")
        yield from own
    if summary is not None:
        yield summary


def _location(path: str) -> str:
    return path if path == "-" else os.path.abspath(path)


def _refuse_to_replace(inputs: Sequence[str], outputs: Iterable[str]) -> None:
    existing = set()
    for output in outputs:
        if is_folder(output):
            raise UsageError(f"the output {output} is a folder; remove it, or choose another name")
        existing.add(regular_file(output, sys.stdout))
    existing.discard(None)
    for path in inputs if existing else ():
        if regular_file(path, sys.stdin) in existing:
            raise UsageError(f"the output is also the input {display_name(path)}; choose another name")
