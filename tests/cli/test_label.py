"""`label` with a model as the teacher. tests/training/test_adapting.py has the transformer."""

import json
import subprocess
import sys

import pytest

import fastcoref
from fastcoref._store.model_file import read_model, write_model

TEXT = "Mrs. Okafor repaired her bicycle."
WITHOUT_TORCH = """
import runpy, sys
sys.modules.update(torch=None, transformers=None)
runpy.run_module("fastcoref", run_name="__main__")
"""


@pytest.mark.parametrize("teacher", ["gum-small", "own.model"])
def test_a_model_labels_without_pytorch(tmp_path, teacher):
    write_model(tmp_path / "own.model", *read_model("gum-small"))
    (tmp_path / "raw.jsonl").write_text(json.dumps({"text": TEXT}))
    command = [sys.executable, "-c", WITHOUT_TORCH, "label", teacher, "raw.jsonl", "-o", "labels.jsonl"]
    subprocess.run(command, cwd=tmp_path, check=True)
    [labelled] = fastcoref.read(tmp_path / "labels.jsonl")
    assert [[TEXT[slice(*span)] for span in own] for own in labelled.clusters] == [
        ["Mrs. Okafor", "her"],
        ["her bicycle"],
    ]
