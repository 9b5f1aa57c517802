"""A teacher that release 0.2.0 saved opens, and labels as it did. These tests need the extra `train`."""

import json
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

if not find_spec("peft") and not os.environ.get("FASTCOREF_NEEDS_TORCH"):
    pytest.skip("needs peft", allow_module_level=True)

from fastcoref.training._teacher.network import Taught
from fastcoref.training._teacher.scorer import opinion_of

from .stored import SECOND, content, stored


@pytest.fixture(autouse=True)
def teacher_files(empty_folder, tmp_path):
    shutil.copytree(SECOND / "teacher", tmp_path, dirs_exist_ok=True)
    Path("own.teacher").write_bytes(content(Path("own.teacher.xz")))


def field(lines, name):
    return [json.loads(line)[name] for line in lines.splitlines()]


def test_it_labels_the_same_clusters(command):
    expected = field(Path("labels.jsonl").read_text(), "clusters")
    assert all(expected) and field(command("label own.teacher texts.jsonl").out, "clusters") == expected


def test_it_gives_each_mention_the_same_score(sparse):
    front_end, teacher = sparse._model.front_end, Taught.read("own.teacher").teacher
    texts = field(Path("texts.jsonl").read_text(), "text")
    for text, expected in zip(texts, stored("teacher/mentions.json", SECOND), strict=True):
        mentions = opinion_of(teacher, front_end.lexicon, front_end.read_text(text)).mentions
        assert mentions[["start", "end"]].tolist() == [(start, end) for start, end, _ in expected]
        assert np.abs(mentions["score"] - np.array(expected)[:, 2]).max() <= 1  # processors round differently
