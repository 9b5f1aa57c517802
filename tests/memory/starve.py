"""Runs each job with its first C++ allocation failing, then its second, and so on until it has enough."""

import ctypes
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import fastcoref
from fastcoref._engine.model import ENCODER_METHODS, METHODS
from fastcoref._store.gazetteer import build_gazetteer
from fastcoref._store.model_file import SHIPPED_MODELS

LEFT = ctypes.c_long.in_dll(ctypes.CDLL(sys.argv[1]), "allocations_left")
TEXT = 'Ada Lind met the mayor of Oslo. "I like your hat," she told him. He gave it to her, and Lind left.'
HINTS = {"genders": {"Lind": "female"}, "must_link": [((0, 8), (75, 77))], "cannot_link": [("Oslo", "Lind")]}
TREE = fastcoref._document.Syntax(["NNP", "VBD", "PRP"], [1, 1, 1], ["nsubj", "root", "obj"])
PARSED = fastcoref.Document(sentences=[["Ada", "hurt", "herself"]], syntax=TREE, clusters=[[(0, 1), (2, 3)]])


def starve(name, job):
    expected = job()
    for allowed in count():
        LEFT.value = allowed
        try:
            answer = job()
        except MemoryError:
            continue
        finally:
            LEFT.value = -1
        # A `noexcept` function would swallow the failure, and go on with half its work done.
        assert answer == expected and not swallowed, (name, allowed, swallowed)
        assert allowed, f"no allocation failed in {name}"
        return print(name, allowed)


def records(resolver, item=TEXT, **options):
    return next(resolver.resolve_many([item], **options)).to_records()


def compiled_titles(folder):
    Path(folder, "titles.txt").write_text("Mayor of Oslo\nAda Lind\n")
    build_gazetteer(Path(folder, "titles.txt"), Path(folder, "titles"))
    return Path(folder, "titles").read_bytes()


def main():
    for model in SHIPPED_MODELS:
        for method in METHODS if model.endswith("-sparse") else ENCODER_METHODS:
            starve(f"{model} {method}", partial(records, fastcoref.load(model, method=method)))
    resolver = fastcoref.load()
    starve("hints", partial(records, resolver, fastcoref.Document(TEXT, hints=HINTS)))
    starve("given", partial(records, resolver, PARSED, syntax="given", gold_mentions=True))
    starve("rewriting", lambda: resolver.resolve(TEXT).rewrite())
    starve(
        "column", lambda: resolver._request().clusters_of([TEXT, "Zoë left.", "A: I am.\nB: Me too."]).lists()
    )
    starve("load", lambda: fastcoref.load().info)
    with tempfile.TemporaryDirectory() as folder:
        starve("gazetteer", partial(compiled_titles, folder))


swallowed = []
sys.unraisablehook = lambda failure: swallowed.append(failure.object)
ThreadPoolExecutor(1).submit(main).result()  # what holds off the main thread holds on it
