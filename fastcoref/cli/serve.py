"""`fastcoref serve`"""

import signal
import socket
from importlib.util import find_spec
from typing import Any

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._terminal import tell
from fastcoref.corpus._engines import usable_cores
from fastcoref.errors import UsageError


@click.command()
@click.option("--host", default="127.0.0.1", metavar="HOST", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 takes a free one.")
@_options.loading
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="The number of cores to use, if not all."
)
@click.option("--max-body", type=click.IntRange(1), default=10_000_000, metavar="BYTES", help="Of a request.")
@click.option("--max-queue", type=click.IntRange(0), default=64, metavar="N", help="Requests that may wait.")
def serve(host: str, port: int, workers: int | None, max_body: int, max_queue: int, **loading: Any) -> None:
    """Resolve JSON records over HTTP."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise UsageError(
            'The service needs the extra "serve": run `pip install ".[serve]"` in fastcoref\'s folder.'
        )
    import uvicorn

    from fastcoref.service.app import create_app

    resolver = fastcoref.load(**loading)
    app = create_app(resolver, workers=workers or usable_cores(), max_body=max_body, max_queue=max_queue)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UsageError(
            f"cannot listen on {host}, port {port}: {error.strerror}; see --host and --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer's body waits 40 ms
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False))
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises them again once it has stopped
        signal.signal(number, server.handle_exit)
    tell(f"serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    server.run([listener])
