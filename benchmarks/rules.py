"""What each of an encoder's rules earns: the scores with all of them, and the change without each one."""

import argparse
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from accuracy import counted, gap_scores
from dialogue import figures
from rebuild_models import gum_files, litbank_files
from tables import print_table
from transcripts import written_out

import fastcoref
from fastcoref import Document, Resolution, Resolver
from fastcoref._engine.model import build_model
from fastcoref._store.model_file import read_model
from fastcoref.evaluation._metrics import Counts


def is_joined(result: Resolution, pair: list[list[int]]) -> bool:
    """Whether one cluster has two mentions whose heads overlap the two spans."""
    for cluster in result.clusters:
        one, other = (
            {own for own in cluster.mentions if own.head[0] < end and start < own.head[1]}
            for start, end in pair
        )
        if one and other and len(one | other) > 1:
            return True
    return False


def passes(resolver: Resolver, case: dict) -> bool:
    result = resolver.resolve(case["text"])
    wanted = [(pair, side == "same") for side in ("same", "different") for pair in case.get(side, ())]
    return all(is_joined(result, pair) == is_same for pair, is_same in wanted)


def conll_on(keys: list[Document]) -> Callable[[Resolver], float]:
    def conll(resolver: Resolver) -> float:
        responses = (result.to_document() for result in resolver.resolve_many(keys))
        return 100 * sum(counted(zip(keys, responses, strict=True)), Counts()).conll

    return conll


def exams(data: Path, cases: Path) -> dict[str, Callable[[Resolver], float]]:
    def read(paths: list[Path]) -> list[Document]:
        return [document for path in paths for document in fastcoref.read(path)]

    spoken = (
        own for own in read(gum_files(data, "dev", "ontogum")) if len({*own.hints.get("speakers", ())}) > 1
    )
    everyday = [json.loads(line) for line in cases.read_bytes().splitlines()]
    return {
        "OntoGUM dev": conll_on(read([data / "benchmark" / "ontogum-dev.jsonl"])),
        "As transcripts": conll_on([written_out(own, labels=True) for own in spoken]),
        "GAP validation": lambda resolver: 100 * gap_scores(resolver, data)["overall"]["f1"],
        "LitBank dev": conll_on(read(litbank_files(data, "dev", "conll", ".conll"))),
        "Its speakers": lambda resolver: 100 * figures(resolver, data, "dev")[2],
        "Everyday cases": lambda resolver: sum(passes(resolver, case) for case in everyday),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cases", type=Path, help="by default cases/everyday.jsonl, beside that folder")
    parser.add_argument("--model", default="ontogum")
    arguments = parser.parse_args()
    (arrays, metadata), options = read_model(arguments.model), fastcoref.load(arguments.model)._options
    tests = exams(arguments.data, arguments.cases or arguments.data.parent / "cases" / "everyday.jsonl")

    def scores(switches: Mapping[str, bool]) -> list[float]:
        model = build_model(arrays, metadata | {"rules": metadata["rules"] | switches})
        return [exam(Resolver(model, None, options)) for exam in tests.values()]

    def changes(name: str, switches: Mapping[str, bool]) -> list[str]:
        return [name, *(f"{own - usual:+.2f}" for own, usual in zip(scores(switches), with_all, strict=True))]

    with_all = scores({})
    rows = [["With all", *(f"{own:.2f}" for own in with_all)]]
    rows += [changes(f"Without `{rule}`", {rule: False}) for rule in metadata["rules"]]
    rows += [changes("With none", dict.fromkeys(metadata["rules"], False))]
    print_table(f"The rules of {arguments.model}", " | ".join(["", *tests]), rows)


if __name__ == "__main__":
    main()
