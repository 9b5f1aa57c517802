"""`fastcoref serve`"""

import signal
import socket
from functools import partial
from importlib.util import find_spec
from typing import Any

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._terminal import tell
from fastcoref.corpus._engines import usable_cores
from fastcoref.errors import UsageError

SECONDS_TO_STOP = 8  # for the requests in hand; container runtimes kill after 10


@click.command()
@click.option("--host", default="127.0.0.1", metavar="HOST", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 takes a free one.")
@_options.loading
@_options.workers
@click.option("--max-body", type=click.IntRange(1), default=10_000_000, metavar="BYTES", help="Of a request.")
@click.option(
    "--max-answer", type=click.IntRange(1), default=100_000_000, metavar="BYTES", help="Of its answer."
)
@click.option("--max-queue", type=click.IntRange(0), default=64, metavar="N", help="Requests that may wait.")
@click.option(
    "--timeout",
    type=click.IntRange(1),
    default=60,
    metavar="SECONDS",
    help="For a client to send, or to read.",
)
def serve(host: str, port: int, **given: Any) -> None:
    """Resolve JSON records over HTTP."""
    if not all(map(find_spec, ("httptools", "prometheus_client", "starlette", "uvicorn"))):
        raise UsageError(
            'The service needs the extra "serve": run `pip install ".[serve]"` in fastcoref\'s folder.'
        )
    import uvicorn

    from fastcoref.service.app import Limits, create_app
    from fastcoref.service.clients import Client

    given["workers"] = given["workers"] or usable_cores()
    limits = Limits(*map(given.pop, Limits._fields))
    app = create_app(fastcoref.load(**given), limits)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UsageError(
            f"cannot listen on {host}, port {port}: {error.strerror}; see --host and --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer's body waits 40 ms
    config = uvicorn.Config(
        app,
        http=partial(Client, limits.timeout),
        ws="none",
        proxy_headers=False,  # they would put a client's own words in the log
        timeout_graceful_shutdown=SECONDS_TO_STOP,
        log_level="warning",
        access_log=False,  # the app keeps its own, without the query
    )
    server = uvicorn.Server(config)
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises them again once it has stopped
        signal.signal(number, server.handle_exit)
    tell(f"serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    server.run([listener])
