"""From a request's body to its answer's. This is a worker's part."""

from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl

from fastcoref._document import Source
from fastcoref._resolver import Resolver, load
from fastcoref.corpus._job import Job
from fastcoref.corpus._work import Task, work
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats import _json
from fastcoref.formats._base import Options
from fastcoref.service.query import parameters_of

MOST_RECORDS = 10_000
OTHER_MODELS = 3  # that are kept loaded


class AnswerTooLong(FastcorefError):
    """Not an `InputError`, which would fail only one record."""


class Answerer:
    def __init__(self, resolver: Resolver, max_answer: int) -> None:
        self._max_answer, self._size = max_answer, 0
        self._resolver, self._load = resolver, lru_cache(OTHER_MODELS)(load)

    def _resolver_for(self, given: dict[str, Any]) -> Resolver:
        resolver, own = self._resolver, self._resolver._options
        options = own._replace(**{name: given[name] for name in own._fields if name in given})
        model = given.get("model", resolver._name)
        if (model, options.method, options.solver) != (resolver._name, own.method, own.solver):
            resolver = self._load(
                model, method=options.method, solver=options.solver, gazetteer=own.gazetteer
            )
        return Resolver(resolver._model, resolver._name, options)

    def resolve(self, body: bytes, given: dict[str, Any]) -> bytes:
        reading = {
            name: given[name] for name in ("unit", "text_field", "output_prefix", "markup") if name in given
        }
        job = Job.of_flags(given, Options(annotations=False, **reading))
        records, is_array = _records_in(body)
        self._size = 0
        if job.passages and len(body) > job.passages:  # a text's passages are cut before any is counted
            self._require_room(len(body) * (job.passages // (job.passages - job.overlap)))
        sources = (Source("json", "the request", 1, [own]) for own in records)
        tasks = [Task(own, "jsonl", len(own.lines[0]), None, self._count) for own in sources]
        lines: list[bytes] = []
        for number, answer in enumerate(work(job, self._resolver_for(given), tasks), 1):
            if answer.error and job.on_error != "return" and not (is_array and "on_error" in given):
                cause = answer.error.replace("the request, line 1: ", "")
                raise InputError(f"record {number}: {cause}" if is_array else cause)
            lines += (line.rstrip() for line in answer.contents if isinstance(line, bytes))
        return b"[%b]" % b",".join(lines) if is_array or job.passages else lines[0]

    def view(self, body: bytes, given: dict[str, Any]) -> bytes:
        form = dict(parse_qsl(body.decode("ascii", "replace"), keep_blank_values=True))
        text = form.pop("text", "").replace("\r\n", "\n")
        markup = (given | parameters_of(form.items())).get("markup")
        page = self._resolver.resolve(text, markup=markup).to_html().encode()
        self._require_room(len(page))
        return page

    def _count(self, line: bytes) -> None:
        self._size += len(line)
        self._require_room(self._size + 1)  # the line ends become commas and one of the brackets

    def _require_room(self, size: int) -> None:
        if size > self._max_answer:
            raise AnswerTooLong(
                f"the answer would be over the limit of {self._max_answer:,} bytes; "
                "send less at a time, or ask for longer passages with less overlap"
            )


def _records_in(body: bytes) -> tuple[list[str], bool]:
    try:
        text = body.decode("utf-8-sig")
        if not text.lstrip().startswith("["):
            return [text], False
        records = _json.loads(text)
    except ValueError as error:
        raise InputError(
            f"the body must be a record or an array of records, as JSON in UTF-8: {error}"
        ) from None
    if len(records) > MOST_RECORDS:
        raise InputError(
            f"the array has {len(records):,} records and the limit is {MOST_RECORDS:,}; split it"
        )
    return [_json.dumps(record, keep_nan=True) for record in records], True
