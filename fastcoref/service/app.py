"""The routes, and the limits on what waits."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from typing import TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from fastcoref._resolver import Resolver
from fastcoref._version import __version__
from fastcoref.errors import FastcorefError
from fastcoref.service.answering import Answerer
from fastcoref.service.query import parameters_of

SECONDS_FOR_A_BODY = 60

_Made = TypeVar("_Made")


def _refusal(status: int, cause: str) -> Response:
    content = {"error": cause.encode(errors="backslashreplace").decode()}
    return JSONResponse(content, status, {"Retry-After": "1"} if status == 503 else None)


class _Service:
    def __init__(self, resolver: Resolver, workers: int, max_queue: int) -> None:
        self._answerer, self._pool = Answerer(resolver), ThreadPoolExecutor(workers)
        self._max_queue, self._room = max_queue, workers + max_queue

    async def _work(self, request: Request, job: Callable[[bytes], _Made]) -> _Made:
        """A request takes its place before its body is read, so the bodies in memory are bounded too."""
        if not self._room:
            raise HTTPException(503, f"{self._max_queue} requests are waiting already; try again soon")
        self._room -= 1
        try:
            body = await asyncio.wait_for(request.body(), SECONDS_FOR_A_BODY)
            return await asyncio.get_running_loop().run_in_executor(self._pool, job, body)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, f"the body did not arrive within {SECONDS_FOR_A_BODY} seconds") from None
        finally:
            self._room += 1

    async def resolve(self, request: Request) -> Response:
        given = parameters_of(request.query_params.multi_items())
        answer = await self._work(request, partial(self._answerer.resolve, given=given))
        return Response(answer, media_type="application/json")

    async def view(self, request: Request) -> Response:
        return HTMLResponse(await self._work(request, self._answerer.view))

    @asynccontextmanager
    async def lifespan(self, app: Starlette) -> AsyncIterator[None]:
        with self._pool:
            yield


def create_app(resolver: Resolver, *, workers: int, max_body: int, max_queue: int) -> Starlette:
    service, page = (
        _Service(resolver, workers, max_queue),
        files(__package__).joinpath("form.html").read_bytes(),
    )

    async def form(request: Request) -> Response:
        return HTMLResponse(page)

    async def health(request: Request) -> Response:
        return JSONResponse({"status": "ok", "version": __version__})

    async def refused(request: Request, error: Exception) -> Response:
        if not isinstance(error, HTTPException):
            return _refusal(400, str(error))
        too_long = f"the body is over the limit of {max_body:,} bytes; send less at a time"
        response = _refusal(error.status_code, too_long if error.status_code == 413 else error.detail)
        response.headers.update(error.headers or {})
        return response

    routes = [
        Route("/", form),
        Route("/health", health),
        Route("/resolve", service.resolve, methods=["POST"]),
        Route("/view", service.view, methods=["POST"]),
    ]
    handlers = {FastcorefError: refused, HTTPException: refused}
    return Starlette(
        routes=routes, exception_handlers=handlers, lifespan=service.lifespan, max_body_size=max_body
    )
