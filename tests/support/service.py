"""The service as its own process on loopback, and clients of it."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

TEXT = "Mrs. Okafor repaired her bicycle."
CLUSTERS = [[[0, 11], [21, 24]]]
MAX_BODY = 100_000


@contextmanager
def serving(*flags, stdout=subprocess.DEVNULL):
    command = [sys.executable, "-m", "fastcoref", "serve", "--port", "0", "--max-body", str(MAX_BODY), *flags]
    with subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(
                base_url=process.stderr.readline().split()[-1], trust_env=False, timeout=60
            ) as client:
                yield process, client
        finally:
            with suppress(psutil.NoSuchProcess):
                for worker in psutil.Process(process.pid).children():
                    worker.kill()
            process.kill()


def connect(client, sent):
    connection = socket.socket()
    connection.settimeout(60)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect((client.base_url.host, client.base_url.port))
    connection.sendall(sent)
    return connection


def begin_request(client, length, query="", body=b""):
    header = f"POST /resolve?{query} HTTP/1.1\r\nHost: a\r\nContent-Length: {length}\r\n\r\n"
    return connect(client, header.encode() + body)


def send(client, record, query=""):
    body = json.dumps(record).encode()
    return begin_request(client, len(body), query, body)


def rest_of(connection):
    """What arrives until the service ends the connection."""
    pieces = []
    with suppress(ConnectionResetError):
        while piece := connection.recv(2**16):
            pieces.append(piece)
    return b"".join(pieces)


def soon(condition):
    deadline = time.monotonic() + 60
    while not (is_met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return is_met


def status(client):
    return client.post("/resolve", json={"text": TEXT}).status_code


def metrics(client):
    """By each series' name and the values of its labels."""
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(own.name, *own.labels.values()): own.value for family in families for own in family.samples}


def holds(client, count):
    """A new connection may be read after a later request on an open one, so only the service can tell."""
    return soon(lambda: metrics(client)["fastcoref_requests_in_hand",] == count)


def frozen_worker(process, client):
    """The service's one worker, stopped as if some work never ended."""
    assert status(client) == 200 and holds(client, 0)
    [worker] = psutil.Process(process.pid).children()
    worker.suspend()
    return worker
