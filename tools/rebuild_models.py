"""Rebuild the shipped sparse models from the corpora, with `fastcoref train`."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from fastcoref._store.model_file import SHIPPED_FOLDER, model_path, read_model, write_model

SHIPPED_COMMON = SHIPPED_FOLDER / "common.safetensors"
HELD_OUT = 6  # an encoder leaves every sixth training document for its confidences
LAYERS = {"ontogum": "coref/ontogum/conllu", "gum": "dep"}


def gum_files(data: Path, split: str, layer: str) -> list[Path]:
    """Reddit's documents are left out, because GUM distributes them without their text."""
    sections = re.split(
        r"^## *", (data / "gum" / "splits.md").read_text(encoding="utf-8"), flags=re.MULTILINE
    )
    listing = next(section for section in sections if section.split()[0].lower() == split)
    names = sorted(name for name in re.findall(r"GUM_\w+", listing) if "reddit" not in name)
    return [data / "gum" / LAYERS[layer] / f"{name}.conllu" for name in names]


def litbank_files(data: Path, split: str, folder: str, ending: str) -> list[Path]:
    names = (data / "litbank" / "splits" / f"{split}.ids").read_text(encoding="utf-8").split()
    return [data / "litbank" / "coref" / folder / Path(name).with_suffix(ending) for name in sorted(names)]


def front_end_files(data: Path) -> dict[str, list[Path]]:
    """By the option of `fastcoref train` that takes them."""
    return {
        "treebank": [data / "ewt" / "en_ewt-ud-train.conllu", *gum_files(data, "train", "gum")],
        "names": [*sorted((data / "ner").iterdir()), *litbank_files(data, "train", "tsv", ".ann")],
        "unlabelled": sorted((data / "wikipedia" / "articles").glob("*.jsonl.gz")),
    }


def related_files(data: Path) -> list[Path]:
    return [*litbank_files(data, "train", "conll", ".conll"), data / "gap" / "gap-development.tsv"]


def run(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "fastcoref", *map(str, arguments)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument(
        "--cache", type=Path, help="keep the trained front ends here, and reuse them next time"
    )
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as scratch:
        titles = Path(scratch, "titles")
        run("gazetteer", "build", data / "wikipedia" / "titles.txt.gz", "-o", titles)
        shared = [f"--{option}={path}" for option, paths in front_end_files(data).items() for path in paths]
        shared += [f"--related={path}" for path in related_files(data)]
        shared += [
            "--distil",
            f"--gazetteer={titles}",
            f"--lexicons={data / 'lexicons'}",
            f"--cache={arguments.cache or scratch}",
        ]
        for name in LAYERS:
            dev = [f"--dev={path}" for path in gum_files(data, "dev", name)]
            run("train", *gum_files(data, "train", name), *dev, *shared, "-o", Path(scratch, name))
        for name in LAYERS:
            write_model(model_path(f"{name}-sparse"), *read_model(Path(scratch, name)), common=SHIPPED_COMMON)


if __name__ == "__main__":
    main()
