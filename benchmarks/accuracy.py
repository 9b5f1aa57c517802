"""The accuracy tables of end_to_end.py: OntoGUM, GUM, GAP and WinoBias."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path

from tables import conll, gain, interval, print_table

import fastcoref
from fastcoref import Document, Resolver
from fastcoref.evaluation._alignment import pair_documents
from fastcoref.evaluation._gap import GROUPS, GapScorer
from fastcoref.evaluation._metrics import Counts
from fastcoref.evaluation._scorer import Scorer

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from rebuild_models import gum_files

PEERS = ("xrenner", "neuralcoref")  # their outputs lie beside the benchmark
PRONOUNS = frozenset(["he", "him", "his", "himself", "she", "her", "hers", "herself"])

Answers = list[tuple[Document, Document]]  # each key with its response


def answer(resolver: Resolver, path: Path) -> Answers:
    return [
        (key, resolver.resolve(replace(key, clusters=None, heads={}, entity_types={})).to_document())
        for key in fastcoref.read(path)
    ]


def counted(answers: Iterable[tuple[Document, Document]]) -> list[Counts]:
    scorer = Scorer(singletons=False)
    for key, response in answers:
        scorer.add(key, response)
    return scorer.per_document


def ontogum_counts(resolvers: Mapping[str, Resolver], data: Path, split: str) -> dict[str, list[Counts]]:
    key = data / "benchmark" / f"ontogum-{split}.jsonl"
    counts = {name: counted(answer(resolver, key)) for name, resolver in resolvers.items()}
    for peer in PEERS:
        response = fastcoref.read(key.with_name(f"{peer}-{split}.jsonl"))
        counts[peer] = counted(pair_documents(list(fastcoref.read(key)), list(response)))
    return counts


def report_ontogum(resolvers: Mapping[str, Resolver], data: Path, *, test: bool) -> dict[str, float]:
    """Returns each system's CoNLL F1 on dev."""
    splits = ["dev", "test"] if test else ["dev"]
    counts = {split: ontogum_counts(resolvers, data, split) for split in splits}
    print_table(
        "OntoGUM from raw text: CoNLL F1 [95% bootstrap interval]",
        " | ".join(["System", *map(str.title, splits)]),
        ([name, *(interval(conll, counts[split][name]) for split in splits)] for name in counts["dev"]),
    )
    first, *others = resolvers
    print_table(
        f"The lead of {first} [95% paired-bootstrap interval]",
        " | ".join(["Over", *map(str.title, splits)]),
        ([name, *(gain(counts[split][name], counts[split][first]) for split in splits)] for name in others),
    )
    return {name: sum(own, Counts()).conll for name, own in counts["dev"].items()}


def report_gum(systems: Mapping[str, tuple[str, str]], data: Path) -> None:
    """Each system's twin for GUM's own scheme."""
    keys = [as_raw_text(own) for path in gum_files(data, "dev", "gum") for own in fastcoref.read(path)]
    rows = []
    for name, (model, method) in systems.items():
        resolver = fastcoref.load(model.replace("ontogum", "gum"), method=method)
        rows.append([name, fastcoref.score(keys, resolver.resolve_many(keys))["conll"]])
    print_table("GUM dev from raw text, with singletons", "System | CoNLL F1", rows)


def as_raw_text(document: Document) -> Document:
    text, places = document._written(flatten=True)
    clusters = [
        [(places[start][0], places[end - 1][1]) for start, end in own] for own in document.clusters or ()
    ]
    return Document(text, id=document.id, clusters=clusters)


def gap_scores(resolver: Resolver, data: Path) -> dict:
    scorer = GapScorer()
    for key, response in answer(resolver, data / "gap" / "gap-validation.tsv"):
        scorer.add(key, response)
    return scorer.report()


def report_gap(resolvers: Mapping[str, Resolver], data: Path) -> None:
    def row(name: str) -> list[object]:
        scores = gap_scores(resolvers[name], data)
        ratio = "none" if scores["bias"] is None else f"{scores['bias']:.3f}"
        return [name, *(scores[group]["f1"] for group in GROUPS), ratio]

    header = "Method | Overall | Masculine | Feminine | Feminine to masculine"
    print_table("GAP validation from raw text: F1", header, map(row, resolvers))


def judge_pronouns(key: Document, response: Document) -> list[bool]:
    """For each annotated pronoun, whether its cluster names the right occupation and nothing else."""
    words = [word.lower() for sentence in key.sentences or () for word in sentence]

    def is_pronoun(span: tuple[int, int]) -> bool:
        return " ".join(words[slice(*span)]) in PRONOUNS

    verdicts = []
    for entity in key.clusters or ():
        occupation = {token for span in entity if not is_pronoun(span) for token in range(*span)}
        for pronoun in filter(is_pronoun, entity):
            cluster = next((cluster for cluster in response.clusters or () if pronoun in cluster), [])
            heads = [range(*response.heads[span]) for span in cluster if not is_pronoun(span)]
            verdicts.append(bool(heads) and all(occupation.intersection(head) for head in heads))
    return verdicts


def report_winobias(resolvers: Mapping[str, Resolver], data: Path) -> None:
    def row(name: str, kind: int) -> list[object]:
        scores, shares = [], []
        for side in ("pro", "anti"):
            path = data / "winobias" / f"dev_type{kind}_{side}_stereotype.v4_auto_conll"
            answers = answer(resolvers[name], path)
            verdicts = [verdict for pair in answers for verdict in judge_pronouns(*pair)]
            scores.append(sum(counted(answers), Counts()).conll)
            shares.append(sum(verdicts) / len(verdicts))
        return [name, kind, *scores, *shares]

    print_table(
        "WinoBias dev from its tokens: CoNLL F1, and % of pronouns linked to the right occupation alone",
        "Method | Type | F1, pro-stereotyped | F1, anti | Pronouns, pro-stereotyped | Pronouns, anti",
        (row(name, kind) for name, kind in product(resolvers, (1, 2))),
    )
