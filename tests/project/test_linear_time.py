"""No text makes a public call, or any regular expression, take more than linear time."""

import importlib
import random
import re
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT))  # last, so that it cannot hide another build

from fuzz.answers import LANGUAGES, OPENINGS, PIECES, check_text, time_limit  # noqa: E402

SIZE = 8000  # characters
SECONDS_PER_CHARACTER = 0.0005  # of CPU time, and many times what these texts need


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_answer_comes_within_a_budget_for_each_character(language):
    chance = random.Random(str(language))
    check_text("Anna Berg came.\n\nShe left.", language)  # imports are not timed
    for _ in range(16):
        unit = "".join(chance.choices(PIECES, k=chance.randint(1, 3)))
        text = (
            chance.choice(OPENINGS)
            + chance.choice(PIECES)
            + unit * (SIZE // len(unit))
            + chance.choice(PIECES)
        )
        with time_limit(SECONDS_PER_CHARACTER * len(text)):
            check_text(text, language)


def patterns_in(path):
    """Each with the way it is used: one that only ever matches at one place is not searched for."""
    source = path.read_text(encoding="utf-8")
    if "re.compile" in source:
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for key, own in vars(importlib.import_module(name.replace("csrc", "fastcoref._core"))).items():
            if isinstance(own, re.Pattern) and isinstance(own.pattern, str):
                uses = set(re.findall(rf"\b{key}\.(\w+)", source))
                is_anchored = uses and uses <= {"match", "fullmatch"}
                yield f"{name}.{key}", own, getattr(own, min(uses)) if is_anchored else own.findall


def seconds(call, text, least=0.0):
    """Of this thread, since other tests leave threads behind. Short calls repeat, since clocks tick."""
    start, n_calls = time.thread_time(), 0
    while n_calls == 0 or time.thread_time() - start < least:
        call(text)
        n_calls += 1
    return (time.thread_time() - start) / n_calls


def grows_too_fast(call, opening, unit):
    """Eight times the text takes about 8 times as long, or else about 64."""
    short, long = (opening + unit * (size // len(unit)) + "\0" for size in (2000, 16_000))
    if seconds(call, short) < 0.0005:
        return False
    if seconds(call, long) < 20 * seconds(call, short):
        return False
    return all(seconds(call, long, 0.02) > 28 * seconds(call, short, 0.02) for _ in range(3))


def test_every_pattern_grows_linearly_on_its_own_characters():
    paths = [own for own in sorted(ROOT.glob("fastcoref/**/*.py")) if "training" not in own.parts]
    paths += sorted(ROOT.glob("csrc/*/*.pyx"))
    found, slow = [own for path in paths for own in patterns_in(path)], []
    assert len(found) > 50
    for name, pattern, call in found:
        chance = random.Random(name)
        letters = sorted(
            {*re.sub(r"\\[a-zA-Z]|\(\?P<\w+>|\{[0-9,]+\}|(?<=\w)\w", "", pattern.pattern), *" \na1A"}
        )
        cases = [("", own) for own in letters]
        cases += [
            ["".join(chance.choices(letters, k=size)) for size in (2, chance.randint(1, 2))]
            for _ in range(40)
        ]
        with time_limit(60):
            slow += [(name, *case) for case in cases if grows_too_fast(call, *case)][:1]
    assert not slow
