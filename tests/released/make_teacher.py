"""Saves the folder `0.2.0/teacher/`: a teacher, its base, and what that release labelled with them.

Run it with the release installed (commit 5de229f, with the extra `train`), and never with a later version:

    PYTHONPATH=tests python tests/released/make_teacher.py

All texts are invented. Private names serve to keep the file small, and to store the teacher's own scores.
"""

import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import torch
from support.tiny_base import save_base
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref._store.model_file import read_model, write_model
from fastcoref.training._teacher import teach
from fastcoref.training._teacher.network import Taught, Teacher
from fastcoref.training._teacher.scorer import opinion_of

OUT = Path(__file__).resolve().with_name("0.2.0") / "teacher"
LARGE, KEPT_SHARE = 10_000, 0.01  # of a larger matrix, all other weights stay 0


def sparse_teacher(base, singletons):
    teacher = Teacher(base, singletons)
    for weights in teacher.linker.parameters():
        if weights.numel() > LARGE:
            kept = torch.rand_like(weights) < KEPT_SHARE
            weights.data *= kept * KEPT_SHARE**-0.5
            weights.register_hook(kept.mul)
    return teacher


def main():
    assert fastcoref.__version__ == "0.2.0"
    OUT.mkdir()
    os.chdir(OUT)
    training, texts = toy_corpus(60, 0), [own.text for own in toy_corpus(6, 2)]
    save_base("base", [own.text for own in training])
    teach.Teacher = sparse_teacher
    settings = {"base": "base", "singletons": False, "epochs": 4, "seed": 0, "progress": print}
    teach.teach(training, toy_corpus(6, 1), "own.teacher", **settings)
    arrays, metadata = read_model("own.teacher")
    write_model("own.teacher", arrays, metadata | {"base": "base"})  # in place of this machine's path

    Path("texts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [sys.executable, "-m", "fastcoref", "label", "own.teacher", "texts.jsonl"]
    Path("labels.jsonl").write_bytes(subprocess.check_output(command))
    front_end, teacher = fastcoref.load("gum")._model.front_end, Taught.read("own.teacher").teacher
    opinions = [opinion_of(teacher, front_end.lexicon, front_end.read_text(text)) for text in texts]
    Path("mentions.json").write_text(json.dumps([own.mentions.tolist() for own in opinions]) + "\n")
    Path("own.teacher.xz").write_bytes(lzma.compress(Path("own.teacher").read_bytes()))
    os.remove("own.teacher")


if __name__ == "__main__":
    main()
