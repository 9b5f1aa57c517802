"""The service as its own process, through a real client on loopback."""

import signal
from contextlib import ExitStack

import psutil
import pytest
from support.browser import browser  # noqa: F401
from support.service import (
    CLUSTERS,
    MAX_BODY,
    TEXT,
    begin_request,
    connect,
    frozen_worker,
    holds,
    rest_of,
    send,
    serving,
    soon,
    status,
)

ALONE = "--workers", "1", "--max-queue", "1"
AMPLIFIED = {
    "text": "word " * 200,
    "html": "x" * 90_000,
}  # its passages of one word outgrow a socket's buffers


@pytest.fixture(scope="module")
def client():
    with serving() as (_, client):
        yield client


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


def test_the_form_is_answered_with_the_librarys_page(client, resolver):
    assert "<form" in client.get("/").text
    answer = client.post("/view", data={"text": TEXT, "markup": "none"})
    assert answer.text == resolver.resolve(TEXT, markup="none").to_html()
    assert answer.headers["content-type"].startswith("text/html")


def test_a_follow_up_question_is_the_librarys(client, resolver):
    turns = [
        ("user", "Who was Marie Curie?"),
        ("assistant", "A physicist."),
        ("user", "Where did she study?"),
    ]
    messages = [{"role": role, "content": content} for role, content in turns]
    answer = client.post("/follow-up", json={"messages": messages}).json()
    assert answer["resolved_text"] == resolver.follow_up(messages).resolved_text != answer["text"]
    doubtful = client.post("/follow-up?min_confidence=1", json={"messages": messages}).json()
    assert (doubtful["unresolved"], list(doubtful["names"])) == ([[10, 13]], ["Marie Curie"])
    for query, body in (("", messages), ("", {"messages": []}), ("?passages=5", {"messages": messages})):
        assert client.post(f"/follow-up{query}", json=body).status_code == 400


def test_a_bad_record_is_skipped_on_request(client):
    records = [{"text": 3}, {"text": TEXT}]
    assert client.post("/resolve?on_error=skip", json=records).json() == [records[1] | {"clusters": CLUSTERS}]
    assert client.post("/resolve?on_error=skip", json=records[0]).status_code == 400


def test_a_long_body_is_refused_before_it_is_sent(client):
    with begin_request(client, MAX_BODY + 1) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    for body in (b" " * 2 * MAX_BODY, iter([b" " * MAX_BODY] * 2)):
        answer = client.post("/resolve", content=body)
        assert answer.status_code == 413 and "100,000 bytes" in answer.json()["error"]
    assert (client.get("/resolve").status_code, client.get("/other").status_code) == (405, 404)


def test_a_long_answer_is_refused_before_it_is_built():
    with serving(*ALONE, "--max-answer", "1000000") as (process, client):
        assert len(client.post("/resolve?passages=20", json=AMPLIFIED).json()) == 10
        [worker] = psutil.Process(process.pid).children()
        worker.rlimit(psutil.RLIMIT_AS, (worker.memory_info().vms + 2**27,) * 2)
        for query, record in (
            ("passages=1", {"text": "word " * 9000, "html": "x" * 50_000}),
            (
                "passages=1&on_error=return",
                {"text": "word " * 5000} | dict.fromkeys(map(str, range(5000)), 0),
            ),
            ("passages=9000&overlap=8999", {"text": "Go. " * 24_000}),
            ("details", [{"text": "She saw her. " * 70}] * 100),
        ):
            answer = client.post(f"/resolve?{query}", json=record)
            assert answer.status_code == 413 and "1,000,000 bytes" in answer.json()["error"], query


def test_work_that_never_ends_stops_neither_health_nor_the_next_request_nor_sigterm():
    with serving(*ALONE) as (process, client):
        worker = frozen_worker(process, client)
        with send(client, {"text": TEXT}), send(client, {"text": TEXT}):
            assert holds(client, 2) and client.get("/health").status_code == 200 and status(client) == 503
        assert soon(lambda: status(client) == 200) and not worker.is_running()
        worker = frozen_worker(process, client)
        with send(client, {"text": TEXT}) as waiting:
            assert holds(client, 1)
            process.terminate()
            assert process.wait(60) == 0 and rest_of(waiting).startswith(b"HTTP/1.1 503")
        assert not worker.is_running() and "Traceback" not in process.stderr.read()


def test_a_client_that_leaves_gives_up_its_place_in_the_queue():
    with serving(*ALONE) as (process, client):
        worker = frozen_worker(process, client)
        with send(client, {"text": TEXT}) as first:
            for _ in range(5):
                assert holds(client, 1)
                with send(client, {"text": TEXT}):
                    assert holds(client, 2)
            assert holds(client, 1)
            with send(client, {"text": TEXT}) as last:
                assert holds(client, 2)
                worker.resume()
                assert first.recv(12) == last.recv(12) == b"HTTP/1.1 200"


def test_a_worker_that_dies_costs_one_request():
    with serving(*ALONE) as (process, client):
        worker = frozen_worker(process, client)
        with send(client, {"text": TEXT}) as doomed:
            assert holds(client, 1)
            with send(client, {"text": TEXT}) as other:
                assert holds(client, 2) and status(client) == 503
                worker.kill()
                assert (doomed.recv(12), other.recv(12)) == (b"HTTP/1.1 500", b"HTTP/1.1 200")


def test_slow_clients_time_out():
    with serving("--timeout", "1") as (process, client), ExitStack() as stack:
        unread = stack.enter_context(send(client, AMPLIFIED, "passages=1"))
        assert unread.recv(12) == b"HTTP/1.1 200"
        health, half = b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n", b"POST /resolve HTTP/1.1\r\nHo"
        stalled = [*(connect(client, own) for own in (b"", half, health + half)), begin_request(client, 9)]
        ends = [rest_of(stack.enter_context(own))[:12] for own in stalled]
        assert ends == [b"", b"", b"HTTP/1.1 200", b"HTTP/1.1 408"]
        assert len(rest_of(unread)) < 200 * 90_000
        process.terminate()
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_stalled_uploads_keep_nobody_out_and_the_oldest_gives_way():
    with serving(*ALONE, "--max-answer", "1000") as (_, client), ExitStack() as stack:
        stalled = [
            stack.enter_context(begin_request(client, MAX_BODY, body=b" " * 90_000)) for _ in range(66)
        ]
        assert status(client) == 200 and rest_of(stalled[0]) == b""


def test_unread_answers_fill_the_queue_and_a_stop_finishes_the_rest():
    with serving(*ALONE) as (process, client), ExitStack() as stack:
        unread = [stack.enter_context(send(client, AMPLIFIED, "passages=1")) for _ in range(2)]
        assert [own.recv(12) for own in unread] == [b"HTTP/1.1 200"] * 2 and status(client) == 503
        unread[0].close()
        late = stack.enter_context(begin_request(client, 13))
        assert soon(lambda: status(client) == 200)
        for own in (*psutil.Process(process.pid).children(), process):  # as a service manager does
            own.send_signal(signal.SIGTERM)
        late.sendall(b'{"text": "a"}')
        assert late.recv(100).startswith(b"HTTP/1.1 200")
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
