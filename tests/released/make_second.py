"""Saves the folder `0.2.0/`: what that release added to the things that a user may have stored.

Run it with the release installed (commit 5de229f, with PyTorch), and never with a later version:

    python tests/released/make_second.py

All texts are invented. Private names serve only to cut the shipped model down to a small file.
"""

import json
import lzma
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import answers
import numpy as np

import fastcoref
from fastcoref._core.text.parser import spelling_keys
from fastcoref._store.model_file import read_model, write_model
from fastcoref._util.arrays import prefixed, section
from fastcoref.training._encoder.vocabulary import N_FIELDS, Spelled

RELEASE = "0.2.0"
OUT = Path(__file__).resolve().with_name(RELEASE)
FIRST = OUT.with_name("0.1.0")
KEPT_WEIGHTS = 6000  # of each table of hashed weights

INPUTS = {
    "story": (
        "Ines Duarte founded a bakery. Duarte still runs it.\n\n“I like the bakery,” Peter Lind said. "
        "Then she thanked him.",
        {},
    ),
    "pair": ("Anna met Tom. They left.", {}),
    "markdown": (
        "# Ann Berg\n\n**Ann Berg** is a painter. She wrote `it()`.\n\n## Career\n\nShe studied in Paris.",
        {"markup": "markdown"},
    ),
    "html": (
        "<h1>Zo&euml; Reed</h1><p>Zo&euml; Reed sold <a href='/her'>her</a> lamp.</p>",
        {"markup": "html"},
    ),
    "transcript": ("Anna Berg: I am ready.\nBob: Anna, can you pay?\nAnna Berg: I will pay.", {}),
    "subtitles": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>I paint.\n\n00:02.000 --> 00:03.000\n<v Bob>I sing.\n",
        {},
    ),
    "narrator": ("I went to sea. I sold my drum.", {"narrator": "Ishmael"}),
}


def save(name, content):
    path = OUT / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(content) if name.endswith(".xz") else content)


def save_json(name, value):
    lines = (f"{json.dumps(key)}: {json.dumps(answers.plain(item))}" for key, item in value.items())
    save(name, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def command(line):
    subprocess.run([sys.executable, "-m", "fastcoref", *line.split()], check=True)


def make_pickles():
    stored = {}
    for model in ("ontogum", "ontogum-sparse"):
        for name, (text, hints) in INPUTS.items():
            result = fastcoref.load(model).resolve(text, **hints)
            save(f"results/{model}-{name}.pickle", pickle.dumps(result))  # before it has computed anything
            stored[f"{model}-{name}"] = answers.of_second_result(result)
    save_json("results.json", stored)

    results = {name: fastcoref.load().resolve(text, **hints) for name, (text, hints) in INPUTS.items()}
    objects = {
        "passage": results["markdown"].passages(size=50)[-1],
        "quotation": results["story"].quotations[0],
        "quotation-turn": results["transcript"].quotations[0],
        "split": results["pair"].split_antecedents[0],
        "renamed": results["transcript"].rename({"Anna Berg": "P1"}),
        "named": results["story"].clusters[0],
        "named-sparse": fastcoref.load("ontogum-sparse").resolve(INPUTS["story"][0]).clusters[0],
    }
    for name, value in objects.items():
        save(f"objects/{name}.pickle", pickle.dumps(value))
    ask = {name: getattr(answers, f"of_{name.partition('-')[0]}") for name in objects}
    save_json("objects.json", {name: ask[name](value) for name, value in objects.items()})


def make_records():
    Path("texts").mkdir()
    for name in ("story", "pair", "transcript"):
        Path(f"texts/{name}.txt").write_text(INPUTS[name][0], encoding="utf-8")
    command("resolve texts -o resolved --workers 1")
    command("resolve texts --details --rewrite -o details.jsonl --workers 1")
    for folder in ("texts", "resolved"):
        shutil.copytree(folder, OUT / "folder" / folder)
    shutil.copy("details.jsonl", OUT)


def largest_of(weights):
    sizes = np.abs(weights.astype(np.int32))
    return weights * (sizes >= np.sort(sizes, axis=None)[-KEPT_WEIGHTS])


def write_small_base(path, texts):
    """The small encoder, with only these texts' words."""
    arrays, metadata = read_model("ontogum-small")
    front_end = fastcoref.load("ontogum-small")._model.front_end
    docs = list(map(front_end.read_text, texts))
    tokens = np.concatenate([doc.token_array() for doc in docs])
    known = np.unique(tokens["lexeme"][tokens["lexeme"] > 0]) - 1
    columns = section(arrays, "front.lexicon")
    arrays |= prefixed("front.lexicon", {name: column[known] for name, column in columns.items()})
    used = np.isin(
        arrays["front.parser.keys"], np.concatenate([tokens["norm"], spelling_keys(tokens).ravel()])
    )
    for name in ("front.parser.keys", "front.parser.embeddings"):
        arrays[name] = arrays[name][used]
    for name in ("front.splitter.weights", "front.names.weights"):
        arrays[name] = largest_of(arrays[name])
    first = read_model_of_first_release()
    arrays |= {name: first[name] for name in first if name.startswith(("front.collocations", "front.titles"))}
    forms = sorted({doc.text[start:end] for doc in docs for start, end in zip(*doc.token_offsets())})  # noqa: B905
    used = np.isin(arrays["encoder.keys"], Spelled.of(forms, front_end.lexicon).keys)
    arrays["encoder.keys"] = arrays["encoder.keys"][used]
    arrays["encoder.table"] = arrays["encoder.table"][np.concatenate([np.ones(N_FIELDS, bool), used])]
    write_model(path, arrays, metadata)


def read_model_of_first_release():
    Path("first.model").write_bytes(lzma.decompress((FIRST / "small.model.xz").read_bytes()))
    return read_model("first.model")[0]


def make_model():
    train, dev = (list(fastcoref.read(FIRST / name)) for name in ("train.jsonl", "dev.jsonl"))
    write_small_base(
        "base.model", [*(own.text for own in train + dev), *(text for text, _ in INPUTS.values())]
    )
    fastcoref.train(train, dev=dev, fine_tune="base.model", output="tuned.model")
    save("tuned.model.xz", Path("tuned.model").read_bytes())
    resolver = fastcoref.load("tuned.model")
    stored = {
        name: {
            "text": text,
            "hints": hints,
            "result": answers.of_second_result(resolver.resolve(text, **hints)),
        }
        for name, (text, hints) in INPUTS.items()
    }
    save_json("tuned.json", stored | {"metadata": resolver.info["metadata"]})


def make_rewritings():
    """It names a person in one way throughout, where 0.1.0 took the nearest name. So its answers stand."""

    def opened(name):
        content = (FIRST / name).read_bytes()
        return pickle.loads(lzma.decompress(content) if name.endswith(".xz") else content)

    shutil.copy(FIRST / "titles.gazetteer", ".")
    text = json.loads((FIRST / "model.json").read_bytes())["text"]
    results = {path.stem: opened(f"results/{path.name}") for path in sorted(FIRST.glob("results/*.pickle"))}
    results["own"] = opened("resolvers/own.pickle.xz").resolve(text)
    found = {name: answers.of_rewriting(result) for name, result in results.items()}
    nlp, text = (
        opened("spacy/own.pickle.xz"),
        json.loads((FIRST / "spacy.json").read_bytes())["own"]["doc"]["text"],
    )
    save_json("rewritings.json", found | {"spacy": {"resolved_text": nlp(text)._.resolved_text}})


def main():
    if fastcoref.__version__ != RELEASE or OUT.parents[2] in Path(fastcoref.__file__).resolve().parents:
        raise SystemExit(f"Run this with release {RELEASE} installed, and not with this checkout.")
    shutil.rmtree(OUT, ignore_errors=True)
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for make in (make_pickles, make_records, make_model, make_rewritings):
            make()
        os.chdir(OUT)


if __name__ == "__main__":
    main()
