"""The routes, and the limits on a request."""

import asyncio
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

from anyio import BrokenWorkerProcess
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from fastcoref._resolver import Resolver
from fastcoref._version import __version__
from fastcoref.errors import FastcorefError
from fastcoref.service.answering import Answerer, AnswerTooLong
from fastcoref.service.clients import Buffers, Client
from fastcoref.service.query import parameters_of
from fastcoref.service.workers import Work, Workers

PIECE = 2**18  # bytes that are sent at a time

_WORK = {"/resolve": (Answerer.resolve, "application/json"), "/view": (Answerer.view, "text/html")}


class Limits(NamedTuple):
    workers: int
    max_body: int
    max_answer: int
    max_queue: int
    timeout: float


class _Resolving:
    """The routes that work. A request has a place from when its body is whole until its answer has left."""

    def __init__(self, resolver: Resolver, limits: Limits) -> None:
        self._limits, self._places = limits, limits.workers + limits.max_queue
        self._workers = Workers(resolver, limits.workers, limits.max_answer)
        self._buffers = Buffers(self._places * limits.max_body + limits.max_answer)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        (method, media_type), client = _WORK[scope["path"]], request.state.client
        given = parameters_of(request.query_params.multi_items())
        try:
            body = await self._body(request, client)
        except ClientDisconnect:
            return
        if not self._places:
            cause = f"{self._limits.max_queue} requests are waiting already; try again soon"
            raise HTTPException(503, cause, {"Retry-After": "1"})
        self._places -= 1
        try:
            if answer := await self._answer(partial(method, body=body, given=given), receive, client):
                await self._send(Response(answer, media_type=media_type), send, client)
        finally:
            self._places += 1

    async def _body(self, request: Request, client: Client) -> bytes:
        """Starlette has a limit of its own, but answers in plain text."""
        body, limit, seconds = bytearray(), self._limits.max_body, self._limits.timeout
        too_long = HTTPException(413, f"the body is over the limit of {limit:,} bytes; send less at a time")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_long
        client.start_clock(grace=1)  # so that the 408 comes first
        try:
            async with asyncio.timeout(seconds):
                with self._buffers.holding(client):
                    async for piece in request.stream():
                        body += piece
                        if len(body) > limit:
                            raise too_long
                        self._buffers.add(client, len(piece))
        except TimeoutError:
            cause = f"the body did not arrive within {seconds:g} seconds"
            raise HTTPException(408, cause, {"Connection": "close"}) from None
        return bytes(body)

    async def _answer(self, work: Work, receive: Receive, client: Client) -> bytes | None:
        client.stop_clock()
        try:
            return await self._workers.answer(work, departure=receive)  # the only message that is left
        except (BrokenWorkerProcess, MemoryError):
            raise HTTPException(
                500, "the worker died, perhaps for want of memory; send less at a time"
            ) from None
        except asyncio.CancelledError:
            raise HTTPException(503, "the service stopped before the answer was ready") from None
        finally:
            client.start_clock()

    async def _send(self, response: Response, send: Send, client: Client) -> None:
        """In pieces, since uvicorn waits for the client only between two of them."""
        size = len(response.body)
        with self._buffers.holding(client):
            self._buffers.add(client, size)
            await send({"type": "http.response.start", "status": 200, "headers": response.raw_headers})
            for start in range(0, size, PIECE):
                piece, is_last = response.body[start : start + PIECE], start + PIECE >= size
                await send({"type": "http.response.body", "body": piece, "more_body": not is_last})
                await asyncio.sleep(0)  # the others' turn, and a lost connection is noticed


async def _refused(request: Request, error: Any) -> Response:
    if isinstance(error, FastcorefError):
        error = HTTPException(413 if isinstance(error, AnswerTooLong) else 400, str(error))
    content = {"error": error.detail.encode(errors="backslashreplace").decode()}
    return JSONResponse(content, error.status_code, error.headers)


def create_app(resolver: Resolver, limits: Limits) -> Starlette:
    """It must be served through `Client`."""
    resolving = _Resolving(resolver, limits)
    routes = [
        Route("/", HTMLResponse(files(__package__).joinpath("form.html").read_bytes()), methods=["GET"]),
        Route("/health", JSONResponse({"status": "ok", "version": __version__}), methods=["GET"]),
        *(Route(path, resolving, methods=["POST"]) for path in _WORK),
    ]
    return Starlette(routes=routes, exception_handlers={FastcorefError: _refused, HTTPException: _refused})
