"""The shipped parser on GUM dev, given the tokens and sentences."""

import argparse
import sys
from pathlib import Path

from tables import print_table

import fastcoref
from fastcoref._store.model_file import read_model
from fastcoref._util.arrays import section
from fastcoref.training._front_end.syntax.treebank import evaluate_parser

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from rebuild_models import gum_files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    documents = [
        own for path in gum_files(parser.parse_args().data, "dev", "gum") for own in fastcoref.read(path)
    ]
    scores = evaluate_parser(section(read_model("ontogum")[0], "front.parser"), documents)
    print_table("% right on GUM dev", " | ".join(scores._fields), [scores])


if __name__ == "__main__":
    main()
