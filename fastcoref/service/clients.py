"""How long the service waits for a client, and how much it holds for slow ones."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_WHEN_STOPPING = 2


class Client(H11Protocol):
    """A connection that is cut if its client stalls. uvicorn times neither headers nor sending.

    Each request finds it under "client" in its state.
    """

    def __init__(self, timeout: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.app_state = {**arguments["app_state"], "client": self}
        self._timeout = timeout
        self._clock: asyncio.TimerHandle | None = None

    def start_clock(self, grace: float = 0) -> None:
        self.stop_clock()
        if self in self.connections:
            self._clock = self.loop.call_later(self._timeout + grace, self.transport.abort)

    def stop_clock(self) -> None:
        """For as long as it is the client that waits."""
        if self._clock is not None:
            self._clock.cancel()
        self._clock = None

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self.start_clock()

    def on_response_complete(self) -> None:
        self.start_clock()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop_clock()
        super().connection_lost(exc)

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
