"""What each of an encoder's rules earns: the scores with all of them, and the change without each one."""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import mean

import numpy as np
from accuracy import counted, gap_scores
from characters import summary
from dialogue import figures
from rebuild_models import gum_files, litbank_files
from tables import print_table
from transcripts import written_out

import fastcoref
from fastcoref import Document, Resolution, Resolver
from fastcoref._engine.model import build_model
from fastcoref._store.model_file import read_model
from fastcoref.evaluation._metrics import Counts

N_ARTICLES = 40  # of Wikipedia, that define an acronym and use it
_DEFINITION = re.compile(r"(?P<words>(?:\b[A-Z][a-z]+ (?:(?:of|for|and) )?){2,6})\((?P<letters>[A-Z]{2,6})\)")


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


def acronyms_on(documents: Iterable[Document]) -> Callable[[Resolver], float]:
    """Of the later uses of an acronym that follows its words in brackets, the share that join those words."""
    pairs: dict[str, list[list[list[int]]]] = {}
    for text in (document.text or "" for document in documents):
        for found in _DEFINITION.finditer(text):
            if "".join(filter(str.isupper, found["words"])).endswith(found["letters"]):
                uses = re.compile(rf"\b{found['letters']}\b(?=[,.]| (?:is|was|has|had|and|in) )")
                for use in uses.finditer(text, found.end()):
                    pairs.setdefault(text, []).append([list(found.span("words")), list(use.span())])
        if len(pairs) == N_ARTICLES:
            break

    def share(resolver: Resolver) -> float:
        results = zip(resolver.resolve_many(list(pairs)), pairs.values(), strict=True)
        return 100 * mean(is_joined(result, pair) for result, own in results for pair in own)

    return share


def exams(data: Path, cases: Path) -> dict[str, Callable[[Resolver], float | list[float]]]:
    """By the headings of their columns."""

    def read(paths: list[Path]) -> list[Document]:
        return [document for path in paths for document in fastcoref.read(path)]

    def n_passing(path: Path) -> Callable[[Resolver], float]:
        listed = [json.loads(line) for line in path.read_bytes().splitlines()]
        return lambda resolver: sum(passes(resolver, case) for case in listed)

    spoken = (
        own for own in read(gum_files(data, "dev", "ontogum")) if len({*own.hints.get("speakers", ())}) > 1
    )
    return {
        "OntoGUM dev": conll_on(read([data / "benchmark" / "ontogum-dev.jsonl"])),
        "As transcripts": conll_on([written_out(own, labels=True) for own in spoken]),
        "GAP validation": lambda resolver: 100 * gap_scores(resolver, data)["overall"]["f1"],
        "LitBank dev": conll_on(read(litbank_files(data, "dev", "conll", ".conll"))),
        "Its speakers | By cluster": lambda resolver: [
            100 * own for own in figures(resolver, data, "dev")[1:]
        ],
        "Novels' names | Their pronouns | Distinct, of 100": lambda resolver: summary(resolver, data),
        "Acronyms": acronyms_on(fastcoref.read(data / "wikipedia" / "articles" / "part-00.jsonl.gz")),
        "Everyday cases": n_passing(cases / "everyday.jsonl"),
        "Reported cases": n_passing(cases / "reports" / "everyday.jsonl"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cases", type=Path, help="the folder of cases, by default cases/ beside that one")
    parser.add_argument("--model", default="ontogum")
    arguments = parser.parse_args()
    (arrays, metadata), options = read_model(arguments.model), fastcoref.load(arguments.model)._options
    tests = exams(arguments.data, arguments.cases or arguments.data.parent / "cases")

    def scores(switches: Mapping[str, bool]) -> list[float]:
        model = build_model(arrays, metadata | {"rules": metadata["rules"] | switches})
        return np.hstack([exam(Resolver(model, None, options)) for exam in tests.values()]).tolist()

    def changes(name: str, switches: Mapping[str, bool]) -> list[str]:
        return [name, *(f"{own - usual:+.2f}" for own, usual in zip(scores(switches), with_all, strict=True))]

    with_all = scores({})
    rows = [["With all", *(f"{own:.2f}" for own in with_all)]]
    rows += [changes(f"Without `{rule}`", {rule: False}) for rule in metadata["rules"]]
    rows += [changes("With none", dict.fromkeys(metadata["rules"], False))]
    print_table(f"The rules of {arguments.model}", " | ".join(["", *tests]), rows)


if __name__ == "__main__":
    main()
