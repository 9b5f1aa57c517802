"""Tries an installed wheel: its command, models and kernels, and its use of each required dependency."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.metadata import requires
from pathlib import Path

import fastcoref
from fastcoref.cli import _highlight, _progress, main

sys.path.append(str(Path(__file__).parents[1]))
from support.toy_corpus import toy_corpus

TEXT = "Mrs. Okafor repaired her bicycle."
CLUSTER = [(0, 11), (21, 24)]
ACE = """<source_file><document><entity><entity_mention>
<extent><charseq START="21" END="23">her</charseq></extent>
</entity_mention></entity></document></source_file>"""


class Terminal(io.StringIO):
    def isatty(self):
        return True


def resolve():
    record = json.loads(subprocess.check_output(["fastcoref", "resolve"], input=TEXT, text=True))
    assert record["clusters"] == [[list(span) for span in CLUSTER]], record
    for options in ({"solver": "cbc"}, {"method": "copa"}, {"model": "gum"}):
        assert CLUSTER in fastcoref.load(**options).resolve(TEXT).spans(), options
    for markup, opening in (("markdown", "> "), ("html", "<svg><title/></svg><p>")):
        spans = fastcoref.load().resolve(opening + TEXT, markup=markup).spans()
        assert spans == [[(start + len(opening), end + len(opening)) for start, end in CLUSTER]], markup


def run_over_a_folder():
    os.mkdir("in")
    fastcoref.write([fastcoref.Document(TEXT)] * 200, "in/a.jsonl.zst")
    Path("in/b.txt").write_text(TEXT)
    _progress.FIRST_DRAWN_AFTER = 0
    try:
        with redirect_stderr(Terminal()) as shown:
            main(["resolve", "in", "--glob", "*.zst", "-o", "out.jsonl.zst"])
    except SystemExit as stop:
        assert not stop.code and "documents" in shown.getvalue(), shown.getvalue()
    assert [own.clusters for own in fastcoref.read("out.jsonl.zst")] == [[CLUSTER]] * 200
    with redirect_stdout(io.StringIO()) as shown:
        _highlight.show(None, TEXT, [CLUSTER])
    assert "[Mrs. Okafor]1 repaired [her]1" in shown.getvalue()


def read_and_score():
    Path("a.apf.xml").write_text(ACE)
    Path("a.sgm").write_text(TEXT)
    assert next(fastcoref.read("a.apf.xml")).clusters == [CLUSTER[1:]]
    a, b, c, d = ((n, n + 1) for n in range(4))
    sides = (fastcoref.Document(TEXT, clusters=own) for own in ([[a, b], [c, d]], [[a, c], [b, d]]))
    assert fastcoref.score(*sides)["ceafm"]["f1"] == 0.5


def train():
    [unseen] = toy_corpus(1, 2)
    fastcoref.train(toy_corpus(40, 0), dev=toy_corpus(6, 1), output="toy.model")
    assert fastcoref.load("toy.model").resolve(unseen.text).spans() == unseen.clusters


with tempfile.TemporaryDirectory() as folder, chdir(folder):
    for step in (resolve, run_over_a_folder, read_and_score, train):
        step()
required = {re.match(r"[\w.]+", own)[0] for own in requires("fastcoref-native") if "extra ==" not in own}
unreached = required - sys.modules.keys() - ({"backports.zstd"} if sys.version_info >= (3, 14) else set())
assert not unreached, f"add a step that uses {unreached}"
print(f"fastcoref works in {Path(fastcoref.__file__).parent}")
