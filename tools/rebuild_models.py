"""Rebuild the shipped models from the corpora, with `fastcoref train`."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from fastcoref._model_file import SHIPPED_COMMON, SHIPPED_MODELS, model_path, read_model, write_model

LAYERS = {"ontogum": "coref/ontogum/conllu", "gum": "dep"}


def gum_files(data: Path, split: str, layer: str) -> list[Path]:
    """Reddit's documents are left out, because GUM distributes them without their text."""
    sections = re.split(
        r"^## *", (data / "gum" / "splits.md").read_text(encoding="utf-8"), flags=re.MULTILINE
    )
    listing = next(section for section in sections if section.split()[0].lower() == split)
    names = sorted(name for name in re.findall(r"GUM_\w+", listing) if "reddit" not in name)
    return [data / "gum" / LAYERS[layer] / f"{name}.conllu" for name in names]


def treebank_files(data: Path) -> list[Path]:
    return [data / "ewt" / "en_ewt-ud-train.conllu", *gum_files(data, "train", "gum")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cache", type=Path, help="keep the trained parsers here, and reuse them next time")
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as scratch:
        for name in SHIPPED_MODELS:
            whole = Path(scratch, name)
            command = [
                sys.executable,
                "-m",
                "fastcoref",
                "train",
                *gum_files(data, "train", name),
                "-o",
                whole,
            ]
            command += [f"--dev={path}" for path in gum_files(data, "dev", name)]
            command += [f"--treebank={path}" for path in treebank_files(data)]
            command += ["--lexicons", data / "lexicons", "--cache", arguments.cache or scratch]
            subprocess.run(command, check=True)
            write_model(model_path(name), *read_model(whole), common=SHIPPED_COMMON)


if __name__ == "__main__":
    main()
