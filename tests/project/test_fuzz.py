"""Keeps the fuzz targets working, on a few of their seeds and mutations of those."""

import importlib
import random
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[2]))  # last, so that it cannot hide another build

from fuzz import TARGETS


def mutated(seed, chance):
    start = chance.randrange(len(seed))
    return seed[:start] + chance.randbytes(chance.randrange(3)) + seed[start + chance.randrange(3) :]


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_finds_no_fault(name):
    target, chance = importlib.import_module(f"fuzz.{name}"), random.Random(0)
    for seed in target.seeds()[: 8 if name == "model" else None]:  # loading a model is slow
        target.check(seed)
        target.check(mutated(seed, chance))
