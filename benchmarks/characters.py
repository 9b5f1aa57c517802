"""Who is who in five whole novels, against the casts of casts.toml."""

import argparse
import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from tables import print_table

import fastcoref
from fastcoref import Resolution

CASTS = tomllib.loads(Path(__file__).with_name("casts.toml").read_text("utf-8"))
N_LARGEST = 20
PRONOUNS = {
    word: sex
    for sex, words in {"he": "he him his", "she": "she her", "-": "they them their we us our"}.items()
    for word in words.split()
}


class Figures(NamedTuple):
    names: float  # B-cubed, in which each name weighs the same however often it is used
    pronouns: float  # of those in a man's or a woman's cluster, the share that fit
    n_distinct: int  # among the largest named clusters


def b_cubed(uses: dict[str, Counter[object]], bearers: dict[str, str]) -> float:
    cells = Counter[tuple[str, object]]()
    for name, clusters in uses.items():
        for cluster, count in clusters.items():
            cells[bearers[name], cluster] += count / clusters.total()

    def purity(side: int) -> float:
        sizes = Counter[object]()
        for cell, weight in cells.items():
            sizes[cell[side]] += weight
        return sum(weight**2 / sizes[cell[side]] for cell, weight in cells.items()) / len(uses)

    return 2 / (1 / purity(0) + 1 / purity(1))


def judged(result: Resolution, cast: list[str]) -> Figures:
    bearers = {name: own for own in cast for name in own.partition(": ")[2].split(", ")}
    uses, pronouns = defaultdict[str, Counter[object]](Counter), defaultdict[int, Counter[str]](Counter)
    layout, rows = result._layout, result._rows
    quoted = layout.notes.tokens["is_quoted"][rows["token_start"]]
    for (cluster, start, end), is_quoted in zip(
        rows[["cluster", "start", "end"]].tolist(), quoted, strict=True
    ):
        words = " ".join(result.text[start:end].split()).removeprefix("the ").removeprefix("The ")
        if words in bearers and not (is_quoted and words.split()[0] in ("I", "my")):
            uses[words][cluster] += 1
        elif words.lower() in PRONOUNS:
            pronouns[cluster][PRONOUNS[words.lower()]] += 1
    sexes = {own.most_common(1)[0][0]: bearers[name].partition(":")[0] for name, own in uses.items()}
    fits = [
        (pronouns[cluster][sex], pronouns[cluster].total()) for cluster, sex in sexes.items() if sex != "-"
    ]
    by_size = sorted(result.clusters, key=lambda own: len(own.mentions), reverse=True)
    largest = [own.name for own in by_size if own.name][:N_LARGEST]
    return Figures(
        b_cubed(uses, bearers),
        sum(own[0] for own in fits) / sum(own[1] for own in fits),
        len({bearers[name] for name in largest if name in bearers}),
    )


def figures(resolver: fastcoref.Resolver, data: Path) -> dict[str, Figures]:
    texts = {novel: fastcoref.read_text(data / "litbank" / "original" / f"{novel}.txt") for novel in CASTS}
    return {novel: judged(resolver.resolve(text), CASTS[novel]) for novel, text in texts.items()}


def summary(resolver: fastcoref.Resolver, data: Path) -> list[float]:
    names, pronouns, n_distinct = zip(*figures(resolver, data).values(), strict=True)
    return [100 * mean(names), 100 * mean(pronouns), sum(n_distinct)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--model", default="ontogum")
    arguments = parser.parse_args()
    print_table(
        "Whole novels",
        f" | Names, B-cubed | Pronouns that fit | Distinct, of the {N_LARGEST} largest named clusters",
        ([novel, *own] for novel, own in figures(fastcoref.load(arguments.model), arguments.data).items()),
    )


if __name__ == "__main__":
    main()
