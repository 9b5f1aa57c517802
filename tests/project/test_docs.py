"""The examples of the README and docs/ run, their shown results are right, and their links lead somewhere."""

import ast
import gzip
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tokenize
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from support.manual import PAGES, ROOT, anchors, blocks, inline, links, shell_lines
from support.toy_corpus import toy_corpus

import fastcoref

# Shell lines and Python blocks that cannot run in seconds: a pattern, and what covers them instead.
NOT_RUN = {
    r"^python3 -m venv .*/pytest$": ".ci/run runs this very line",
    r"^python3 -m venv .*/fastcoref resolve$": ".ci/install-wheel installs a wheel and resolves this text",
    r"^pip install ": "an install needs a registry; .ci/run makes several",
    r"--engine ray": "tests/corpus/test_corpus_ray.py starts a cluster, and joins it by its address",
    r"\bray\.data\.": "tests/corpus/test_corpus_ray.py runs this very block",
    r"^articles\.mapInArrow": "Spark needs Java and 500 MB; the block before runs its function",
    r"\bpytest benchmarks": "minutes when timed; .ci/run runs them untimed",
    r"^python benchmarks/": "minutes to hours, on the corpora",
    r"^python tools/(train|ship)_encoder\.py": "hours; tests/training/ trains a student on a toy corpus",
    r"^python tools/download_corpora\.py": "it needs GitHub; test_download.py serves the archives itself",
    r"^fastcoref serve|^curl ": "it runs until it is stopped; tests/service/ starts it and sends this",
    r"^fastcoref (teach|label)|--fine-tune": "tests/training/test_adapting.py",
    r"^python tools/rebuild_models\.py": "the full training; tests/training/ trains on a toy corpus",
}
TEXT = "Mrs. Okafor repaired her bicycle."
GAP = [
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL",
    "one\tAnna met Peter, and she smiled.\tshe\t20\tAnna\t0\tTRUE\tPeter\t9\tFALSE\t-",
]


def runs(code):
    return not any(re.search(pattern, code) for pattern in NOT_RUN)


@pytest.fixture
def stand_ins(tmp_path, monkeypatch, save):
    """Works in a folder with a small file for each name that the examples use."""
    save("shared/data/gap/gap-validation.tsv", *GAP)
    save("clone/story.txt", TEXT)
    for name in ("articles.jsonl", *(f"corpus/{number}.jsonl" for number in range(8))):
        save(f"clone/{name}", {"id": "a", "text": TEXT}, {"id": "b", "text": "Rain fell."})
    monkeypatch.chdir(tmp_path / "clone")
    Path("articles.jsonl.gz").write_bytes(gzip.compress(Path("articles.jsonl").read_bytes()))
    Path("enwiki-latest-all-titles-in-ns0.gz").write_bytes(gzip.compress(b"page_title\nRoad_bicycle\n"))
    fastcoref.write(toy_corpus(8, 0), "train.jsonl")
    fastcoref.write(toy_corpus(2, 1), "dev.jsonl")
    tokens = fastcoref.Document(sentences=[["Ines", "fed", "her", "goat", "."]], clusters=[[(0, 1), (2, 3)]])
    save("clone/resolved.jsonl", {"text": "Ines fed her goat.", "clusters": [[[0, 4], [9, 12]]]})
    for name in ("dev.conllu", "key.conllu", "response.conllu", "other.conllu"):
        fastcoref.write([tokens], name)


def run_python(code, variables):
    """A comment after an expression shows its value."""
    words = tokenize.generate_tokens(io.StringIO(code).readline)
    comments = {word.start[0]: word.string[1:].strip() for word in words if word.type == tokenize.COMMENT}

    class CheckResults(ast.NodeTransformer):
        def visit_Expr(self, node):
            if node.end_lineno not in comments:
                return node
            value, shown = ast.unparse(node.value), comments[node.end_lineno]
            return ast.parse(f"assert (_ := repr(({value}))) == {shown!r}, {value!r} + ' gives ' + _").body

    exec(ast.unparse(CheckResults().visit(ast.parse(code))), variables)


def test_a_wrong_result_is_noticed():
    run_python("x = 1  # prose\n[x, '#']  # [1, '#']", {})
    with pytest.raises(AssertionError, match="x \\+ 1 gives 2"):
        run_python("for x in [1]:\n    x + 1  # 3", {})


def python_of(page):
    return [block.content for block in blocks(page, "python")]


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(runs, python_of(page)))])
def test_python_examples(page, stand_ins):
    variables = {}
    for example in filter(runs, python_of(page)):
        run_python(example, variables)


def lines_of(page):
    return [line for block in blocks(page, "sh") for line in shell_lines(block)]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if any(map(runs, lines_of(page)))])
def test_shell_examples(page, stand_ins):
    prelude = 'set -eo pipefail; fastcoref() { "$0" -m fastcoref "$@"; }; '
    for line in filter(runs, lines_of(page)):
        command = ["bash", "-c", prelude + line, sys.executable]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
        assert done.returncode == 0, f"{line}\n{done.stderr.decode()}"
        for output in re.findall(r" (?:-o|--summary) (\S+)", line):
            assert Path(output).exists(), f"{line} did not write {output}"


def commands_of(page):
    """The shell lines, run or not, and the code within sentences and tables."""
    spans = [span.content for span in inline(page, "code_inline")]
    return [
        part.strip() for line in lines_of(page) + spans for part in re.split(r"&&|\|", line.split(" #")[0])
    ]


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def test_every_flag_of_the_command_exists(run):
    pattern = r"(?:\S*/|python -m )?fastcoref (gazetteer build|[a-z]+) (.*)"
    uses = [use for page in PAGES for line in commands_of(page) if (use := re.fullmatch(pattern, line))]
    assert uses
    for use in uses:
        usage = run(*use[1].split(), "--help")
        assert usage.status == 0 and flags_in(use[2]) <= flags_in(usage.out), use[0]


@pytest.mark.skipif(not (ROOT / "benchmarks").is_dir(), reason="an sdist has no benchmarks or tools")
def test_every_script_and_its_flags_exist():
    pattern = r"\b((?:benchmarks|tools|examples)/\w+\.py)(.*)"
    uses = [use for page in PAGES for line in commands_of(page) if (use := re.search(pattern, line))]
    assert uses
    for use in uses:
        source = (ROOT / use[1]).read_text(encoding="utf-8")
        assert "pytest" in use.string or all(f'"{flag}"' in source for flag in flags_in(use[2])), use[0]


def test_no_example_escapes():
    assert {block.info for page in PAGES for block in blocks(page)} <= {"python", "sh", "json", ""}
    examples = [code for page in PAGES for code in lines_of(page) + python_of(page)]
    assert [pattern for pattern in NOT_RUN if not any(re.search(pattern, code) for code in examples)] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "json")])
def test_json_examples_are_json_lines(page):
    for block in blocks(page, "json"):
        assert all(isinstance(json.loads(line), dict) for line in block.content.splitlines())


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()
