"""Tries an installed wheel: its command, models and kernels, and its links to CyLP, LAPACK and Numba."""

import json
import subprocess
import tempfile
from pathlib import Path

from support.toy_corpus import toy_corpus

import fastcoref

TEXT = "Mrs. Okafor repaired her bicycle."
CLUSTER = [(0, 11), (21, 24)]

record = json.loads(subprocess.check_output(["fastcoref", "resolve"], input=TEXT, text=True))
assert record["clusters"] == [[list(span) for span in CLUSTER]], record
for options in ({"solver": "cbc"}, {"method": "copa"}, {"model": "gum"}):
    assert CLUSTER in fastcoref.load(**options).resolve(TEXT).spans(), options

with tempfile.TemporaryDirectory() as folder:
    model, [unseen] = Path(folder, "toy.model"), toy_corpus(1, 2)
    fastcoref.train(toy_corpus(40, 0), dev=toy_corpus(6, 1), output=model)
    assert fastcoref.load(model).resolve(unseen.text).spans() == unseen.clusters
print(f"fastcoref works in {Path(fastcoref.__file__).parent}")
