"""From the bodies of requests to those of their answers. This is a worker's part."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from fastcoref._document import Source
from fastcoref._resolver import Resolver, load
from fastcoref.corpus._answers import rewritten_fields
from fastcoref.corpus._job import Job
from fastcoref.corpus._work import Answer, Task, work
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats import _json
from fastcoref.formats._base import Options
from fastcoref.service.query import READING, REWRITING, parameters_of

MOST_RECORDS = 10_000
OTHER_MODELS = 3  # that are kept loaded

Outcome = bytes | Exception

_load = lru_cache(OTHER_MODELS)(load)


class Order(NamedTuple):
    route: str
    query: str
    body: bytes


class AnswerTooLong(FastcorefError):
    """Not an `InputError`, which would fail only one record."""


class _Room:
    """What is left of the limit on one answer."""

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 1  # the line ends become commas and only one of the brackets

    def require(self, size: int) -> None:
        if size > self._limit:
            raise AnswerTooLong(
                f"the answer would be over the limit of {self._limit:,} bytes; "
                "send less at a time, or ask for longer passages with less overlap"
            )

    def take(self, content: bytes) -> None:
        self._size += len(content)
        self.require(self._size)


class Answerer:
    def __init__(self, resolver: Resolver, max_answer: int) -> None:
        self._resolver, self._max_answer = resolver, max_answer

    def answer(self, orders: list[Order]) -> list[Outcome]:
        """Neighbours that ask for the same share the kernels. If one fails, each is tried by itself."""
        outcomes: list[Outcome] = []
        for (route, query), alike in groupby(orders, lambda order: order[:2]):
            bodies = [order.body for order in alike]
            if len(together := self._attempt(route, query, bodies)) == len(bodies):
                outcomes += together
            else:
                outcomes += (own for body in bodies for own in self._attempt(route, query, [body]))
        return outcomes

    def _attempt(self, route: str, query: str, bodies: list[bytes]) -> list[Outcome]:
        try:
            given = parameters_of(route, query)
            if route == "/resolve":
                return [*self._resolve(bodies, given)]
            make: Callable[..., bytes] = self._view if route == "/view" else self._follow_up
            answers = [make(body, given) for body in bodies]
            _Room(self._max_answer).require(max(map(len, answers)))
            return [*answers]
        except (FastcorefError, MemoryError) as error:
            return [error.with_traceback(None)]

    def _resolver_for(self, given: dict[str, Any]) -> Resolver:
        resolver, own = self._resolver, self._resolver._options
        options = own._replace(**{name: given[name] for name in own._fields if name in given})
        model = given.get("model", resolver._name)
        if (model, options.method, options.solver) != (resolver._name, own.method, own.solver):
            resolver = _load(model, method=options.method, solver=options.solver, gazetteer=own.gazetteer)
        return Resolver(resolver._model, resolver._name, options)

    def _resolve(self, bodies: list[bytes], given: dict[str, Any]) -> Iterator[bytes]:
        reading = {name: given[name] for name in READING if name in given}
        job = Job.of_flags(given, Options(annotations=False, **reading))
        requests, tasks = list(map(_records_in, bodies)), []
        for body, (records, _) in zip(bodies, requests, strict=True):
            room = _Room(self._max_answer)
            if job.passages and len(body) > job.passages:  # a text's passages are cut before any is counted
                room.require(len(body) * (job.passages // (job.passages - job.overlap)))
            for record in records:
                source = Source("json", "the request", 1, [record])
                tasks.append(Task(source, "jsonl", len(record), None, room.take))
        answers = iter(work(job, self._resolver_for(given), tasks))
        for records, is_array in requests:
            goes_on = job.on_error == "return" or (is_array and "on_error" in given)
            lines = list(_lines_of(islice(answers, len(records)), is_array, goes_on))
            yield b"[%b]" % b",".join(lines) if is_array or job.passages else lines[0]

    def _follow_up(self, body: bytes, given: dict[str, Any]) -> bytes:
        try:
            messages = _json.loads(body.decode("utf-8-sig"))["messages"]
        except (KeyError, TypeError, ValueError):
            raise InputError('the body must be {"messages": [...]}, as JSON in UTF-8') from None
        rewriting = {name: given[name] for name in REWRITING if name in given}
        passage = self._resolver_for(given).follow_up(messages, **rewriting)
        return _json.dumps({"text": passage.text, **rewritten_fields(passage)}).encode()

    def _view(self, body: bytes, given: dict[str, Any]) -> bytes:
        form = dict(parse_qsl(body.decode("ascii", "replace"), keep_blank_values=True))
        text = form.pop("text", "").replace("\r\n", "\n")
        markup = (given | parameters_of.__wrapped__("/view", urlencode(form))).get("markup")
        return self._resolver.resolve(text, markup=markup).to_html().encode()


def _records_in(body: bytes) -> tuple[list[str], bool]:
    try:
        text = body.decode().removeprefix("\ufeff")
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


def _lines_of(answers: Iterator[Answer], is_array: bool, goes_on: bool) -> Iterator[bytes]:
    for number, answer in enumerate(answers, 1):
        if answer.error and not goes_on:
            cause = answer.error.replace("the request, line 1: ", "")
            raise InputError(f"record {number}: {cause}" if is_array else cause)
        yield from (line.rstrip() for line in answer.contents if isinstance(line, bytes))
