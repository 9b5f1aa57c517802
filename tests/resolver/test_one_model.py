"""A result depends on the resolver's own model, and on no other."""

import json
import subprocess
import sys

import pytest
from support.story import STORY

import fastcoref
from fastcoref._core.rules.rules import RULES
from fastcoref._store.model_file import model_files, read_model, write_model

TEXT = f'{STORY}\n\nAnna met Tom. They left. "I am tired," said Anna.'
PROGRAM = """
import json, pathlib, sys
import fastcoref._store.model_file as files
if len(sys.argv) > 3:
    files.SHIPPED_FOLDER = pathlib.Path(sys.argv[3])
import fastcoref
result = fastcoref.load(sys.argv[1]).resolve(sys.argv[2])
print(json.dumps([
    result.to_dict(details=True),
    [cluster.name for cluster in result.clusters],
    [(own.text, own.confidence) for own in result.replacements(min_confidence=0, persons=True)],
    [own.resolved_text for own in result.passages(20)],
    result.rename({"Anna": "P1"}),
    fastcoref.entities([result]),
    len(result.to_html()),
]))
"""


@pytest.mark.parametrize("name", ["ontogum", "gum-small", "ontogum-sparse"])
def test_with_every_other_shipped_model_gone_the_answers_are_the_same(name, tmp_path):
    for path in model_files(name):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    usual, alone = (
        json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM, name, TEXT, *folder]))
        for folder in ([], [str(tmp_path)])
    )
    assert alone == usual and all(usual)


def with_rules(path, switches):
    arrays, metadata = read_model("ontogum-small")
    write_model(path, arrays, metadata | {"rules": switches})
    return fastcoref.load(path)


def test_a_rules_switch_is_in_the_models_file(tmp_path):
    text = (
        "The National Harbour Office (NHO) opened. Rain fell. Ships called at the port, and NHO taxed them."
    )
    on, off = (
        with_rules(tmp_path / "model", dict.fromkeys(RULES, True) | {"acronyms": is_on}).resolve(text)
        for is_on in (True, False)
    )
    [[by_rule], by_score] = [
        [own for own in result.to_records() if own["start"] == text.rindex("NHO")] for result in (on, off)
    ]
    assert by_rule["main"].startswith("The National Harbour Office") and [by_rule] != by_score


@pytest.mark.parametrize(
    "switches", [None, {}, dict.fromkeys(RULES, 1), dict.fromkeys([*RULES, "luck"], True)]
)
def test_switches_that_do_not_fit_the_rules_are_refused(switches, tmp_path):
    with pytest.raises(fastcoref.ModelError, match="switch"):
        with_rules(tmp_path / "model", switches)
