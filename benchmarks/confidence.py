"""The calibration of link confidences, and what `link_threshold` trades, on OntoGUM from raw text."""

import argparse
import sys
from pathlib import Path

from tables import print_table

import fastcoref

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.calibration import calibration, judged_links

THRESHOLDS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9)


def calibration_row(method: str, key: list[fastcoref.Document]) -> list[object]:
    results = fastcoref.load(method=method).resolve_many(key)
    measured = calibration(link for own in results for link in judged_links(own, own.document.clusters or ()))
    return [method, measured.n_links, *(f"{value:.3f}" for value in measured[1:])]


def threshold_row(threshold: float, key: list[fastcoref.Document]) -> list[object]:
    scores = fastcoref.score(key, fastcoref.load(link_threshold=threshold).resolve_many(key))
    return [str(threshold), scores["muc"]["precision"], scores["muc"]["recall"], scores["conll"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    arguments = parser.parse_args()
    key = list(fastcoref.read(arguments.data / "benchmark" / f"ontogum-{arguments.split}.jsonl"))
    print_table(
        "Calibration",
        "Method | Links | Share right | Expected calibration error | Brier score | That of the base rate",
        (calibration_row(method, key) for method in ("joint", "pipeline", "copa")),
    )
    print_table(
        "Thresholds",
        "`link_threshold` | MUC precision | MUC recall | CoNLL F1",
        (threshold_row(threshold, key) for threshold in THRESHOLDS),
    )


if __name__ == "__main__":
    main()
