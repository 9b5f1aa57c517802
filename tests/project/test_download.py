"""The corpora come from a server on loopback, which lays its archives out as GitHub does."""

import functools
import http.server
import importlib
import json
import sys
import tarfile
import threading
from pathlib import Path

import pytest

# Where each repository keeps what the folder of corpora has elsewhere.
UPSTREAM = {
    "litbank/splits": lambda name: f"data/litbank_tenfold_splits/0/{name}",
    "litbank": lambda name: name.replace("quotations/", "quotations/tsv/"),
    "winobias": lambda name: f"WinoBias/wino/data/conll_format/{name}",
}
UNWANTED = [
    "README.md",
    "gap-test.tsv",
    "dep/GENTLE_poetry_road.conllu",
    "coref/conll/1_held_back_brat.conll",
]


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    return importlib.import_module("download_corpora")


@pytest.fixture
def download(tool, tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")

        def download(*options):
            address = f"http://127.0.0.1:{server.server_port}"
            monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "data"), "--server", address, *options])
            tool.main()

        yield download
        server.shutdown()


def publish(corpus, folder, tmp_path):
    path = tmp_path / "served" / corpus.repository / "archive" / f"{corpus.revision}.tar.gz"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for file in filter(Path.is_file, folder.rglob("*")):
            name = UPSTREAM.get(corpus.folder, str)(file.relative_to(folder).as_posix())
            archive.add(file, f"repository-{corpus.revision}/{name}")
        for name in UNWANTED:
            archive.add(__file__, f"repository-{corpus.revision}/{name}")
    return path


def test_the_layout_is_rebuilt(tool, download, data, tmp_path):
    for corpus in tool.CORPORA:
        publish(corpus, data / corpus.folder, tmp_path)
    download()
    made = [own.relative_to(tmp_path / "data") for own in (tmp_path / "data").rglob("*") if own.is_file()]
    assert {own.parts[0] for own in made} == {"benchmark", "ewt", "gap", "gum", "litbank", "winobias"}
    for name in made:
        read = (lambda own: [*map(json.loads, own.splitlines())]) if name.suffix == ".jsonl" else bytes
        assert read((tmp_path / "data" / name).read_bytes()) == read((data / name).read_bytes()), name


@pytest.mark.parametrize(
    ("fault", "message"),
    [("changed", "not the pinned ones"), ("cut", "Cannot download"), ("missing", "Cannot download .*404")],
)
def test_a_bad_download_leaves_nothing(tool, download, tmp_path, fault, message):
    (tmp_path / "gap").mkdir()
    (tmp_path / "gap" / "gap-validation.tsv").write_text("ID\tText\n")
    archive = publish(next(own for own in tool.CORPORA if own.folder == "gap"), tmp_path / "gap", tmp_path)
    if fault == "cut":
        archive.write_bytes(archive.read_bytes()[:20])
    elif fault == "missing":
        archive.unlink()
    with pytest.raises(SystemExit, match=message):
        download("--only", "gap")
    assert not any((tmp_path / "data").iterdir())
