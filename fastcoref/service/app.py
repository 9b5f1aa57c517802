"""The routes, and the limits on a request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from fastcoref._resolver import Resolver
from fastcoref._version import __version__
from fastcoref.errors import FastcorefError
from fastcoref.service import monitoring
from fastcoref.service.answering import AnswerTooLong, Order
from fastcoref.service.clients import Buffers, Client
from fastcoref.service.description import description
from fastcoref.service.query import OF_ROUTE, parameters_of
from fastcoref.service.workers import Workers

PIECE = 2**18  # bytes that are sent at a time


class Limits(NamedTuple):
    workers: int
    max_body: int
    max_answer: int
    max_queue: int
    timeout: float


class _Resolving:
    """The routes that work. A request has a place from when its body is whole until its answer has left."""

    def __init__(self, workers: Workers, limits: Limits) -> None:
        self._workers, self._limits = workers, limits
        self._places, self._taken = limits.workers + limits.max_queue, 0
        self._buffers = Buffers(self._places * limits.max_body + limits.max_answer)
        monitoring.IN_HAND.set_function(lambda: self._taken)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route, query, client = (
            scope["path"],
            scope["query_string"].decode("latin-1"),
            scope["state"]["client"],
        )
        parameters_of(route, query)  # a bad one is refused before the body is read
        try:
            body = await self._body(Request(scope, receive), client)
        except ClientDisconnect:
            return
        if self._taken == self._places:
            cause = f"{self._limits.max_queue} requests are waiting already; try again soon"
            raise HTTPException(503, cause, {"Retry-After": "1"})
        monitoring.BODY_BYTES.inc(len(body))
        self._taken += 1
        try:
            if answer := await self._answer(Order(route, query, body), client):
                media_type = "text/html" if route == "/view" else "application/json"
                await self._send(Response(answer, media_type=media_type), send, client)
        finally:
            self._taken -= 1

    async def _body(self, request: Request, client: Client) -> bytes:
        """Starlette has a limit of its own, but answers in plain text."""
        body, seconds = bytearray(), self._limits.timeout
        self._require_room(int(request.headers.get("content-length", 0)))
        client.start_clock(grace=1)  # so that the 408 comes first
        try:
            async with asyncio.timeout(seconds):
                with self._buffers.holding(client):
                    async for piece in request.stream():
                        body += piece
                        self._require_room(len(body))
                        self._buffers.add(client, len(piece))
        except TimeoutError:
            cause = f"the body did not arrive within {seconds:g} seconds"
            raise HTTPException(408, cause, {"Connection": "close"}) from None
        return bytes(body)

    def _require_room(self, size: int) -> None:
        if size > (limit := self._limits.max_body):
            raise HTTPException(413, f"the body is over the limit of {limit:,} bytes; send less at a time")

    async def _answer(self, order: Order, client: Client) -> bytes | None:
        """None if the client leaves first."""
        ticket = self._workers.submit(order)
        try:
            with client.waiting(partial(self._workers.withdraw, ticket)):
                outcome = await ticket.outcome
        except asyncio.CancelledError:
            raise HTTPException(503, "the service stopped before the answer was ready") from None
        if isinstance(outcome, FastcorefError):
            raise outcome
        if isinstance(outcome, Exception):
            raise HTTPException(500, "the worker died, perhaps for want of memory; send less at a time")
        return outcome

    async def _send(self, response: Response, send: Send, client: Client) -> None:
        """In pieces, since uvicorn waits for the client only between two of them."""
        size = len(response.body)
        with self._buffers.holding(client):
            self._buffers.add(client, size)
            await send({"type": "http.response.start", "status": 200, "headers": response.raw_headers})
            for start in range(0, size, PIECE):
                piece, is_last = response.body[start : start + PIECE], start + PIECE >= size
                await send({"type": "http.response.body", "body": piece, "more_body": not is_last})
                if not is_last:
                    await asyncio.sleep(0)  # the others' turn, and a lost connection is noticed


async def _refused(request: Request, error: Any) -> Response:
    if isinstance(error, FastcorefError):
        error = HTTPException(413 if isinstance(error, AnswerTooLong) else 400, str(error))
    content = {"error": error.detail.encode(errors="backslashreplace").decode()}
    return JSONResponse(content, error.status_code, error.headers)


async def _metrics(request: Request) -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def routes(resolving: ASGIApp) -> list[Route]:
    return [
        *(Route(path, resolving, methods=["POST"]) for path in OF_ROUTE),
        Route("/", HTMLResponse(files(__package__).joinpath("form.html").read_bytes()), methods=["GET"]),
        Route("/health", JSONResponse({"status": "ok", "version": __version__}), methods=["GET"]),
        Route("/metrics", _metrics),
        Route("/openapi.json", JSONResponse(description()), methods=["GET"]),
    ]


def create_app(resolver: Resolver, limits: Limits) -> ASGIApp:
    """It must be served through `Client`."""
    workers, log = Workers(resolver, limits.workers, limits.max_answer), monitoring.RequestLog()

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        log.start()
        yield
        await workers.close()
        log.close()

    refusals = dict.fromkeys((FastcorefError, HTTPException), _refused)
    app = Starlette(
        routes=routes(_Resolving(workers, limits)), exception_handlers=refusals, lifespan=lifespan
    )
    return monitoring.Monitored(app, {route.path for route in app.routes}, log)
