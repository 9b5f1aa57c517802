"""A real Ray cluster, started once, on loopback only."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import fastcoref
from fastcoref._document import Source
from fastcoref.corpus import _ray
from fastcoref.corpus._ray_cluster import import_ray, local_cluster
from fastcoref.corpus._work import Answer, Task

TEXT = "Mrs. Okafor repaired her bicycle."
MANUAL = Path(__file__).parents[2] / "docs" / "corpus.md"

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 15), reason="Ray has no build for Python 3.15")


@pytest.fixture(scope="module")
def ray():
    with local_cluster(2):
        yield import_ray()


def test_starting_a_cluster_is_silent():
    command = [sys.executable, "-m", "fastcoref", "resolve", "--engine", "ray", "--address", "local"]
    done = subprocess.run([*command, "--workers", "1"], input=TEXT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["text"] == TEXT


def test_the_cluster_stays_on_this_machine(ray):
    from ray._common.usage import usage_lib

    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert not usage_lib.usage_stats_enabled()
    assert not ray._private.ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV
    sockets = [s for child in psutil.Process().children(recursive=True) for s in sockets_of(child)]
    addresses = {end.ip for socket in sockets for end in (socket.laddr, socket.raddr) if end}
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


def sockets_of(process):
    with suppress(psutil.NoSuchProcess):
        return process.net_connections()
    return []


def test_ray_writes_what_threads_write_and_loads_the_model_once(ray, run, save, monkeypatch):
    monkeypatch.setattr(_ray, "BATCH_CHARACTERS", 1000)
    save("in/a.jsonl", *({"id": n, "text": f"{TEXT} " * (n % 4)} for n in range(60)), "{broken")
    save("in/b.conll", "#begin document (b); part 000", "b 0 0 Ines - -", "", "#end document")
    save("in/c.txt", TEXT)
    save("in/d.csv", "id,text", f"1,{TEXT}")
    fastcoref.write([fastcoref.Document(TEXT)] * 3, "in/e.parquet")
    for engine in ("local", "ray"):
        assert run("resolve", "in", "-o", engine, "--engine", engine, "--workers", "1").status == 1
    for name in ("a.jsonl", "a.jsonl.rejects", "b.conll", "c.jsonl", "d.csv", "e.parquet"):
        assert Path("ray", name).read_bytes() == Path("local", name).read_bytes()

    def loads_and_uses():
        from fastcoref.corpus._ray import _resolver_of

        return _resolver_of.cache_info().misses, _resolver_of.cache_info().hits

    counts = ray.get([ray.remote(loads_and_uses).remote() for _ in range(6)])
    assert max(loads for loads, _ in counts) == 1 < max(uses for _, uses in counts)


def test_a_killed_worker_loses_nothing(ray, run, save):
    save("in.jsonl", *({"id": n, "text": f"{TEXT} " * 60} for n in range(250)))
    address = ray.get_runtime_context().gcs_address
    command = [sys.executable, "-m", "fastcoref", "resolve", "in.jsonl", "--engine", "ray", "--address"]
    with open("out.jsonl", "wb") as output, subprocess.Popen([*command, address], stdout=output) as process:
        while (worker := busy_worker()) is None:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        worker.kill()
    assert process.returncode == 0
    assert Path("out.jsonl").read_text().splitlines() == run("resolve", "in.jsonl").out.splitlines()


def test_a_document_that_kills_its_workers_costs_only_itself(ray):
    def start(tasks):
        lines.append([task.source.line for task in tasks])
        return lines[-1]

    def get(reference):
        if 2 in reference:
            raise ray.exceptions.OutOfMemoryError("killed")
        return [Answer([b"resolved"])]

    lines = []
    tasks = [Task(Source("jsonl", "in.jsonl", line, []), "jsonl", 0, None) for line in (1, 2, 3)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ray, "get", get)
        answers = _ray._answers(start, start(tasks), tasks)
    assert [list(answer.contents) for answer in answers] == [[b"resolved"], [], [b"resolved"]]
    assert "in.jsonl, line 2" in answers[1].error
    assert sum(2 in batch for batch in lines) == 4


def busy_worker():
    """One of our own cluster's workers that is in the middle of a batch. Ray says so in its title."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "".join(child.cmdline()).startswith("ray::_work_on_ray"):
                return child
    return None


def test_the_manuals_ray_data_example(ray, save, tmp_path, monkeypatch):
    [example] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    save("articles.jsonl", {"text": TEXT}, {"text": "Rain fell."}, {"text": None})
    monkeypatch.chdir(tmp_path)
    for name in ("articles.jsonl", "resolved"):  # the workers started in another folder
        example = example.replace(f'"{name}"', json.dumps(os.path.abspath(name)))
    exec(example, {"__name__": "example"})
    import pyarrow.parquet

    rows = {row["text"]: row for row in pyarrow.parquet.read_table("resolved").to_pylist()}
    assert rows[TEXT]["clusters"] == [[{"start": 0, "end": 11}, {"start": 21, "end": 24}]]
    assert rows[TEXT]["error"] is None
    assert rows["Rain fell."]["clusters"] == [] and rows[None]["clusters"] is None
