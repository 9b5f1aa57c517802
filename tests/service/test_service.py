"""The service as its own process, through a real client on loopback."""

import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from support.browser import browser  # noqa: F401

TEXT = "Mrs. Okafor repaired her bicycle."
CLUSTERS = [[[0, 11], [21, 24]]]
MAX_BODY = 100_000


@contextmanager
def serving(*flags):
    command = [sys.executable, "-m", "fastcoref", "serve", "--port", "0", "--max-body", str(MAX_BODY), *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(
                base_url=process.stderr.readline().split()[-1], trust_env=False, timeout=60
            ) as client:
                yield process, client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with serving() as (_, client):
        yield client


def begin_request(client, length):
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)
    connection.sendall(f"POST /resolve HTTP/1.1\r\nHost: a\r\nContent-Length: {length}\r\n\r\n".encode())
    return connection


def test_it_listens_on_loopback_and_answers_in_kind(client):
    assert client.base_url.host == "127.0.0.1" and client.get("/health").status_code == 200
    record = {"id": 7, "text": TEXT}
    assert client.post("/resolve", json=record).json() == record | {"clusters": CLUSTERS}
    assert client.post("/resolve", json=[record] * 2).json() == [record | {"clusters": CLUSTERS}] * 2
    assert client.post("/resolve", json=[]).json() == []


def test_the_parameters_are_the_commands_flags(client, resolver):
    def post(query, record={"text": TEXT}):  # noqa: B006
        return client.post(f"/resolve?{query}", json=record).json()

    assert post("rewrite=true&min-confidence=0")["resolved_text"] == resolver.resolve(TEXT).rewrite(
        min_confidence=0
    )
    assert post("details")["mentions"] == resolver.resolve(TEXT).to_records()
    assert post("link_threshold=1")["clusters"] == [] != post("")["clusters"]
    assert len(post("model=gum")["clusters"]) == 2
    assert [own["text"] for own in post("passages=3")] == ["Mrs. Okafor repaired", "her bicycle."]
    assert post("text-field=body&markup=html", {"body": f"<p>{TEXT}"})["clusters"] == [[[3, 14], [24, 27]]]
    bad, good = post("on-error=return", [{"id": "a", "text": 3}, {"text": TEXT}])
    assert (bad["id"], "must be a string" in bad["error"], good["clusters"]) == ("a", True, CLUSTERS)


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("", b"{", "broken JSON"),
        ("", b"", "broken JSON"),
        ("", b"\xff", "UTF-8"),
        ("", b"[" * 50_000, "array"),
        ("", b'[{"text": "a"}, 3]', "record 2"),
        ("", b'{"body": "\\ud800"}', '"text"'),
        ("", b'{"text": "a", "must_link": [[[0, 9], [0, 1]]]}', "outside"),
        ("rewrite=maybe", b"{}", "true or false"),
        ("min_confidence=nan", b"{}", "from 0 to 1"),
        ("passages=0", b"{}", "from 1"),
        ("method=guess", b"{}", "no method"),
        ("model=/etc/hostname", b"{}", "must be ontogum or"),
        ("gazetteer=titles", b"{}", "no parameter"),
    ],
    ids=range(13),
)
def test_a_bad_request_is_told_its_cause(client, query, body, cause):
    answer = client.post(f"/resolve?{query}", content=body)
    assert answer.status_code == 400 and cause in answer.json()["error"]


def test_a_long_body_is_refused_before_it_is_sent(client):
    with begin_request(client, MAX_BODY + 1) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert client.post("/resolve", content=iter([b" " * MAX_BODY] * 2)).status_code == 413
    assert (client.get("/resolve").status_code, client.get("/other").status_code) == (405, 404)


def status_soon(client, wanted):
    for _ in range(200):
        if client.post("/resolve", json={"text": TEXT}).status_code == wanted:
            return True
        time.sleep(0.02)
    return False


def test_a_full_queue_refuses_and_a_stop_finishes_the_work():
    with serving("--workers", "1", "--max-queue", "1") as (process, client), ExitStack() as stack:
        first, second = (stack.enter_context(begin_request(client, 13)) for _ in range(2))
        assert status_soon(client, 503) and client.get("/health").status_code == 200
        second.close()
        assert status_soon(client, 200)
        process.send_signal(signal.SIGTERM)
        first.sendall(b'{"text": "a"}')
        assert first.recv(100).startswith(b"HTTP/1.1 200")
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_a_taken_port_is_one_line(client, run):
    outcome = run("serve", "--port", str(client.base_url.port))
    assert outcome.status == 2 and "cannot listen" in outcome.err


def test_the_page_shows_what_is_pasted(client, browser):  # noqa: F811
    page = browser.new_page()
    page.goto(str(client.base_url))
    page.get_by_role("textbox").fill(f"<img src=x> “Yes,” said Zoë. {TEXT}")
    page.get_by_role("button", name="Resolve").click()
    frame = page.frame_locator("iframe")
    frame.locator(".mention").first.wait_for()
    assert frame.locator(".mention").all_inner_texts()[-2:] == ["Mrs. Okafor", "her"]
    assert frame.locator(".speech").get_attribute("data-name") == "Zoë"
    assert frame.locator("img").count() == 0 and "<img src=x>" in frame.locator("main").inner_text()
