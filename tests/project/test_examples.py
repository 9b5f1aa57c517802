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


def test_rewriting_helps_retrieval(example):
    plain, rewritten, with_names = (float(line.split()[-1]) for line in example("retrieval.py")[1][1:])
    assert plain < rewritten <= with_names == 1


def test_the_network_of_speakers_is_drawn(example, tmp_path):
    _, lines = example("who_speaks_to_whom.py", tmp_path / "network.svg")
    assert [line.split() for line in lines] == [
        ["2", "Martha", "and", "Thomas"],
        ["1", "Martha", "and", "Peter"],
    ]
    assert "Thomas" in (tmp_path / "network.svg").read_text()


def test_promises_name_who_made_them(example):
    first, second = example("meeting_promises.py")[1]
    assert first.startswith("Anna Berg: Anna Berg will send ")
    assert second == "Carla Ruiz: Carla Ruiz will call the owner today."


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
