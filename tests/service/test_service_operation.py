"""What an operator relies on: the log, the metrics, the description, batches, and HTTP's rarer forms."""

import json
import subprocess
from contextlib import ExitStack
from http.client import HTTPResponse

import jsonschema
import openapi_spec_validator
import psutil
import pytest
from support.service import (
    CLUSTERS,
    TEXT,
    connect,
    frozen_worker,
    holds,
    metrics,
    rest_of,
    send,
    serving,
    soon,
    status,
)

from fastcoref.cli.resolve import resolve
from fastcoref.service.app import routes

CHAT = {"messages": [{"role": "user", "content": TEXT}, {"role": "user", "content": "Is she well?"}]}
BODIES = {
    "/resolve": {"json": [{"text": f'"I will," said Ann. {TEXT}'}]},
    "/follow-up": {"json": CHAT},
    "/view": {"data": {"text": TEXT}},
}
NEEDS = {name: {"rewrite": True} for name in ("min_confidence", "nominals", "spare", "persons")}
NEEDS["overlap"] = {"passages": 9}


@pytest.fixture(scope="module")
def service():
    with serving("--workers", "1", "--max-answer", "100000") as running:
        yield running


def answer_on(connection):
    answer = HTTPResponse(connection)
    answer.begin()
    return answer.status, json.loads(answer.read())


def test_the_log_has_a_line_for_each_request_and_no_text():
    with serving(stdout=subprocess.PIPE) as (process, client):
        size = len(client.post("/resolve?output_prefix=Okafor", json={"text": TEXT}).content)
        assert "Okafor" in client.post("/resolve", json={"text": [TEXT]}).json()["error"]
        client.get("/a%0D%0Ab%1B%E2%80%A8" + "c" * 500)
        process.terminate()
        log = process.stdout.read()
    good, bad, odd = map(json.loads, log.splitlines())
    assert "Okafor" not in log and log.isascii() and "\x1b" not in log
    assert {
        "client": "127.0.0.1",
        "method": "POST",
        "path": "/resolve",
        "bytes": size,
    }.items() <= good.items()
    assert [own["status"] for own in (good, bad, odd)] == [200, 400, 404]
    assert odd["path"] == "/a\r\nb\x1b\u2028".ljust(100, "c")


def test_a_log_that_nobody_reads_stops_nothing():
    with serving(stdout=subprocess.PIPE) as (process, client):
        last = b"GET /health HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
        for _ in range(20):
            with connect(client, b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n" * 999 + last) as connection:
                assert rest_of(connection).count(b"HTTP/1.1 200") == 1000
        assert status(client) == 200 and metrics(client)["fastcoref_log_lines_dropped_total",] > 0
        process.terminate()
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_the_metrics_count_by_route_and_status(service):
    _, client = service
    before = metrics(client)
    for body in (b'{"text": "a"}', b'{"text": "b"}', b"{"):
        client.post("/resolve", content=body)
    client.get("/Okafor")
    added = {key: value - before.get(key, 0) for key, value in metrics(client).items()}
    series = ("/resolve", "200"), ("/resolve", "400"), ("other", "404")
    assert [added["fastcoref_requests_total", *own] for own in series] == [2, 1, 1]
    assert (added["fastcoref_request_seconds_count", "/resolve"], added["fastcoref_body_bytes_total",]) == (
        3,
        27,
    )
    assert "Okafor" not in client.get("/metrics").text


def test_the_description_is_valid_and_has_the_real_routes(service):
    description = service[1].get("/openapi.json").json()
    openapi_spec_validator.validate(description)
    assert {path: set(own) for path, own in description["paths"].items()} == {
        route.path: {method.lower() for method in route.methods} - {"head"} for route in routes(object())
    }


def test_the_described_parameters_are_the_commands_flags(service):
    parameters = service[1].get("/openapi.json").json()["paths"]["/resolve"]["post"]["parameters"]
    flags = {flag.name: flag.type for flag in resolve.params}
    for name, schema in ((own["name"], own["schema"]) for own in parameters):
        assert (schema.get("type") == "boolean") == (flags[name].name == "boolean"), name
        assert flags[name].name != "choice" or set(schema["enum"]) <= set(flags[name].choices), name


@pytest.mark.parametrize("path", BODIES)
def test_each_described_parameter_is_taken_and_each_answer_fits_its_schema(service, path):
    _, client = service
    description = client.get("/openapi.json").json()
    operation = description["paths"][path]["post"]

    def check(value, content):
        jsonschema.validate(value, content["schema"] | {"components": description["components"]})

    check(*BODIES[path].values(), *operation["requestBody"]["content"].values())
    examples = {"boolean": True, "integer": 5, "number": 0.5, "string": "text"}
    names = [own["name"] for own in operation["parameters"]]
    for name, schema in ((own["name"], own["schema"]) for own in operation["parameters"]):
        query = {name: schema["enum"][0] if "enum" in schema else examples[schema["type"]]}
        answer = client.post(
            path, params=query | (NEEDS.get(name, {}) if "rewrite" in names else {}), **BODIES[path]
        )
        assert answer.status_code == 200, answer.text
        content = operation["responses"]["200"]["content"][answer.headers["content-type"].split(";")[0]]
        check(answer.text if path == "/view" else answer.json(), content)
    refusal = client.post(path, params={"other": 1}, **BODIES[path]).json()
    check(refusal, operation["responses"]["400"]["content"]["application/json"])
    assert refusal["error"].endswith(f"choose from {', '.join(names)}")


def queued(stack, client, requests):
    """Behind a first request, which a frozen worker has."""
    connections = []
    for request in [({"text": TEXT}, ""), *requests]:
        connections.append(stack.enter_context(send(client, *request)))
        assert holds(client, len(connections))
    return connections[1:]


@pytest.mark.parametrize(
    "faults", [[], [({"text": 3}, ""), ({"text": "a " * 900, "b": "c" * 900}, "passages=1")]]
)
def test_waiting_requests_share_a_batch_and_get_their_own_answers(service, faults):
    process, client = service
    requests = [({"id": 1, "text": TEXT}, ""), ([], ""), ([{"text": "Go."}, {"text": TEXT}], ""), *faults]
    requests += [({"text": TEXT}, query) for query in ("passages=1", "rewrite", "rewrite", "")]
    alone = [client.post(f"/resolve?{query}", content=json.dumps(record)) for record, query in requests]
    worker, batches = frozen_worker(process, client), metrics(client)["fastcoref_batch_requests_count",]
    with ExitStack() as stack:
        connections = queued(stack, client, requests)
        assert metrics(client)["fastcoref_requests_waiting",] == len(requests)
        worker.resume()
        assert list(map(answer_on, connections)) == [(own.status_code, own.json()) for own in alone]
    assert metrics(client)["fastcoref_batch_requests_count",] == batches + 2
    assert sum(own.status_code != 200 for own in alone) == len(faults)


@pytest.mark.parametrize("mishap", ["death", "departure"])
def test_a_batch_that_loses_its_worker_is_answered_one_by_one(service, mishap):
    process, client = service
    worker = frozen_worker(process, client)
    with ExitStack() as stack:
        first, *others = queued(stack, client, [({"id": n, "text": TEXT}, "") for n in range(3)])
        worker.kill()
        while not (started := set(psutil.Process(process.pid).children()) - {worker}):
            pass
        [successor] = started  # it has the batch, and is still loading the model
        assert soon(lambda: "fastcoref._util.processes" in " ".join(successor.cmdline()))
        successor.suspend()
        (successor.kill if mishap == "death" else first.close)()
        assert [answer_on(own) for own in others] == [
            (200, {"id": n, "text": TEXT, "clusters": CLUSTERS}) for n in (1, 2)
        ]
        assert not successor.is_running()


def test_a_request_that_offers_another_protocol_keeps_its_body(service):
    body = json.dumps({"text": TEXT}).encode()
    header = b"POST /resolve HTTP/1.1\r\nHost: a\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
    header += b"Content-Length: %d\r\n\r\n" % len(body)
    with connect(service[1], header + body) as connection:
        assert answer_on(connection)[1]["clusters"] == CLUSTERS
        connection.sendall(header)
        service[1].get("/health")
        connection.sendall(body)
        assert answer_on(connection)[1]["clusters"] == CLUSTERS


def test_a_header_that_is_too_long_is_refused(service):
    with connect(service[1], b"GET /health HTTP/1.1\r\nHost: " + b"a" * 2**16) as connection:
        assert rest_of(connection).startswith(b"HTTP/1.1 400")
