import json
import runpy
import sys
from pathlib import Path

import pytest

import fastcoref

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def example(capsys, monkeypatch):
    def example(name, *arguments):
        """The program's variables, and the lines that it printed."""
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        variables = runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return variables, capsys.readouterr().out.splitlines()

    return example


def test_retrieval_carries_a_name_into_a_later_passage(example):
    variables, lines = example("retrieval.py")
    _, second = map(json.loads, lines)
    assert variables["SAMPLE"][second["start"] : second["end"]].startswith("She won")
    assert second["text"].startswith("Maria Okafor won")


def test_retrieval_loses_no_word_of_a_file(example, resolver, tmp_path):
    text = "\r\n Peter missed\r\nhis train. \r\n \r\nHe walked."
    (tmp_path / "text").write_bytes(text.encode())
    passages = [json.loads(line)["text"] for line in example("retrieval.py", tmp_path / "text")[1]]
    assert len(passages) == 2
    assert " ".join(passages).split() == resolver.resolve(text).rewrite().split()


def test_the_pandas_column_keeps_its_rows(example):
    variables, _ = example("pandas_column.py")
    notes, mentions = variables["notes"], variables["mentions"]
    assert notes["resolved"][101] == "Mrs. Okafor repaired Mrs. Okafor's bicycle."
    assert notes["resolved"].isna().tolist() == [False, True, False, False]
    assert [notes["text"][m.note][m.start : m.end] for m in mentions.itertuples()] == list(mentions["text"])


def test_the_characters_are_listed_with_their_pronouns(example):
    cast = dict(line.split(maxsplit=1)[1].split(": ") for line in example("novel_characters.py")[1])
    assert "She" in cast["Martha Quill"].split(", ") and "He" in cast["Thomas Reed"].split(", ")


def test_training_learns_the_notes(example, tmp_path):
    _, lines = example("train_your_own.py", tmp_path / "model")
    shipped, trained = (float(line.split()[-1]) for line in lines)
    assert trained >= max(shipped, 95)
    assert fastcoref.load(tmp_path / "model").info["metadata"]["training"]["documents"] == 24
