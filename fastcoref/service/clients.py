"""How long the service waits for a client, and how much it holds for slow ones."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

SECONDS_WHEN_STOPPING = 2
LONGEST_HEADER = 2**16


class _Parsing(HttpToolsProtocol):
    """httptools is the fast one of uvicorn's parsers, but leaves three things to its user.

    It takes a header of any length, reads any number of requests ahead, and drops the body of a request that
    offers another protocol, as Java's client does by default.
    """

    parser: Any
    _since_content = 0  # bytes

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        resume = self.flow.resume_reading
        self.flow.resume_reading = lambda: None if self.pipeline else resume()

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._since_content += len(data)
        try:
            while data:
                data = self._feed(data)
        except HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        else:
            if self._since_content > LONGEST_HEADER:
                self.send_400_response("The header is too long.")

    def _feed(self, data: bytes) -> bytes:
        """Gives what must be read again: the request without its offer."""
        try:
            self.parser.feed_data(data)
        except HttpParserUpgrade as stop:
            kept = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            if len(kept) == len(self.headers):  # the method CONNECT
                raise HttpParserError from None
            line = b"%b %b HTTP/%b" % (
                self.parser.get_method(),
                self.url,
                self.parser.get_http_version().encode(),
            )
            self.parser = HttpRequestParser(self)
            return b"\r\n".join([line, *kept, b"", data[stop.args[0] :]])
        return b""

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._since_content = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._since_content = 0
            super().on_message_complete()


class Client(_Parsing):
    """A connection that is cut if its client stalls. uvicorn times neither headers nor sending.

    Each request finds it under "client" in its state.
    """

    def __init__(self, timeout: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.app_state = {**arguments["app_state"], "client": self}
        self._timeout = timeout
        self._clock: asyncio.TimerHandle | None = None
        self._on_leaving: Callable[[], None] | None = None

    def start_clock(self, grace: float = 0) -> None:
        self._stop_clock()
        if self in self.connections:
            self._clock = self.loop.call_later(self._timeout + grace, self.transport.abort)

    def _stop_clock(self) -> None:
        if self._clock is not None:
            self._clock.cancel()
        self._clock = None

    @contextmanager
    def waiting(self, on_leaving: Callable[[], None]) -> Iterator[None]:
        """For as long as it is the client that waits."""
        self._stop_clock()
        self._on_leaving = on_leaving
        if self in self.connections:
            self.flow.resume_reading()  # or its leaving would go unheard
        else:
            on_leaving()
        try:
            yield
        finally:
            self._on_leaving = None
            self.start_clock()

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self.start_clock()

    def _start_asgi_task(self, cycle: Any, app: Any) -> None:
        self._answered = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        self.start_clock()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        if self.pipeline:  # uvicorn tells only the last request that it has read
            self._answered.disconnected = True
        super().connection_lost(exc)
        if self._on_leaving is not None:
            self._on_leaving()

    def shutdown(self) -> None:
        self._timeout = min(self._timeout, SECONDS_WHEN_STOPPING)
        if self._clock is not None:
            self.start_clock()
        super().shutdown()


class Buffers:
    """The bytes of bodies that are arriving and of answers that are leaving.

    Past the limit the client that began first is cut off, so slow clients cannot keep quick ones out.
    """

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._sizes: dict[Client, int] = {}

    @contextmanager
    def holding(self, client: Client) -> Iterator[None]:
        try:
            yield
        finally:
            self._room += self._sizes.pop(client, 0)

    def add(self, client: Client, size: int) -> None:
        self._sizes[client] = self._sizes.get(client, 0) + size
        self._room -= size
        while self._room < 0:
            slowest = next(iter(self._sizes))
            self._room += self._sizes.pop(slowest)
            slowest.transport.abort()
