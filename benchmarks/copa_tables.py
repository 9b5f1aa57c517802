"""COPA on OntoGUM from raw text: the paper's five metrics, the weights, and what each part contributes.

Every system is trained on train and tuned on dev. Brackets hold 95% paired-bootstrap intervals.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from experiments import Corpus, gum_files, shipped_front_ends
from tables import conll, gain, interval, print_table

import fastcoref
from fastcoref._core.copa.relations import RELATIONS
from fastcoref._engine.copa import ALL_RELATIONS, COPA_METHODS, Copa
from fastcoref._explanation import Edges
from fastcoref._store.settings import CopaSettings
from fastcoref._util.arrays import Array
from fastcoref.evaluation._metrics import Counts
from fastcoref.training._sparse.copa import ALPHAS, BETAS, Labelled, count, labelled, tune
from fastcoref.training._sparse.fit import Corpora, Fitted, fit
from fastcoref.training._sparse.objectives import OBJECTIVES

METRICS = {"MUC": "muc", "B3": "bcub", "CEAF-m": "ceafm", "CEAF-e": "ceafe", "BLANC": "blanc"}
N_NEGATIVE = 6  # the first relations, which forbid edges and have no weight
SMALL_SHARE = 0.3


@dataclass(frozen=True)
class BestLink(Copa):
    """Each mention takes the earlier one with which its edges weigh most, if that reaches beta."""

    def partition(self, n_vertices: int, edges: Edges) -> Array:
        weights: list[dict[int, float]] = [{} for _ in range(n_vertices)]
        for edge, weight in enumerate(edges.weights.tolist()):
            members = edges.members[edges.bounds[edge] : edges.bounds[edge + 1]].tolist()
            for earlier, later in combinations(members, 2):
                weights[later][earlier] = weights[later].get(earlier, 0) + weight
        parts = np.arange(n_vertices, dtype=np.int32)
        for later, own in enumerate(weights):
            weight, earlier = max(((weight, earlier) for earlier, weight in own.items()), default=(0, later))
            if weight >= self.settings.beta:
                parts[later] = parts[earlier]
        return parts


@dataclass
class System:
    copa: Copa
    dev: list[Labelled]
    report: list[Labelled]

    @classmethod
    def of(cls, method: str, fitted: Fitted, corpus: Corpus) -> "System":
        dev, report = fitted.held_out(corpus.dev), fitted.held_out(corpus.report)
        copa = Copa.read(method, fitted.arrays, fitted.settings(), dev.boundaries, fitted.design.singletons)
        return cls(copa, labelled(method, dev), labelled(method, report))

    def counts(self, **changes: object) -> list[Counts]:
        return count(replace(self.copa, **changes), self.report)

    def with_settings(self, **changes: float) -> list[Counts]:
        return self.counts(settings=replace(self.copa.settings, **changes))

    def best_link(self) -> list[Counts]:
        greedy = tune(BestLink(**vars(self.copa)), {"beta": (*BETAS, 0.5, 0.7)}, self.dev)
        return count(greedy, self.report)


def metric_rows(systems: dict[str, System]) -> Iterator[list[object]]:
    for method, system in systems.items():
        counts = count(system.copa, system.report, conll_only=False)
        total = sum(counts, Counts()).to_dict()
        cells = (
            " / ".join(f"{100 * value:.1f}" for value in total[key].values()) for key in METRICS.values()
        )
        yield [method, *cells, interval(conll, counts)]


def relation_rows(systems: dict[str, System]) -> Iterator[list[object]]:
    whole = {method: system.counts() for method, system in systems.items()}
    for number, name in enumerate(RELATIONS):
        published, by_context = (systems[method].copa.table[number] for method in ("copa-paper", "copa"))
        weights = [f"{published[0]:.3f}", f"{by_context.min():.3f} to {by_context.max():.3f}"]
        without = {"relations": ALL_RELATIONS & ~(1 << number)}
        changes = [gain(whole[method], system.counts(**without)) for method, system in systems.items()]
        yield [name, *(weights if number >= N_NEGATIVE else ["", ""]), *changes]


def departure_rows(default: System) -> Iterator[list[object]]:
    whole, own = default.counts(), vars(default.copa.settings)
    for name, published in vars(CopaSettings()).items():
        if own[name] != published and name != "head_offset":
            yield [
                name,
                str(own[name]),
                str(published),
                gain(whole, default.with_settings(**{name: published})),
            ]


def comparison_rows(systems: dict[str, System], corpus: Corpus, shipped: Fitted) -> Iterator[list[object]]:
    origins = sorted({example.origin for example in corpus.train})
    chosen = set(random.Random(0).sample(origins, round(SMALL_SHARE * len(origins))))
    few = [example for example in corpus.train if example.origin in chosen]
    small = fit(Corpora(few, corpus.dev), shipped.design, OBJECTIVES["ranking"], seed=0)
    for method, system in systems.items():
        whole, less = system.counts(), System.of(method, small, corpus).counts()
        yield [method, conll(sum(whole, Counts())), gain(whole, system.best_link()), gain(whole, less)]
    whole, less = (joint_counts(fitted, corpus) for fitted in (shipped, small))
    yield ["joint", conll(sum(whole, Counts())), "", gain(whole, less)]


def joint_counts(fitted: Fitted, corpus: Corpus) -> list[Counts]:
    report = fitted.held_out(corpus.report)
    return report.counts(report.rows(report.link("joint", fitted.decodings["joint"])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cache", type=Path, default=Path(".cache"), help="of tools/rebuild_models.py")
    parser.add_argument("--split", choices=["dev", "test"], default="dev", help="the documents to report on")
    arguments = parser.parse_args()
    front_ends = shipped_front_ends(arguments.data, arguments.cache)
    corpus = Corpus.read(partial(gum_files, arguments.data, layer="ontogum"), front_ends, arguments.split)
    model = fastcoref.load()._model
    settings = {method: copa.settings for method, copa in model.copas.items()}
    decodings = {method: decoder.decoding for method, decoder in model.decoders.items()}
    shipped = Fitted(dict(model.arrays), model.design, decodings, 0.0, settings)
    systems = {method: System.of(method, shipped, corpus) for method in COPA_METHODS}
    names = " | ".join(systems)

    print_table(
        f"Recall / precision / F1 on {arguments.split}",
        f"Method | {' | '.join(METRICS)} | CoNLL F1",
        metric_rows(systems),
    )
    print_table(
        "Each relation's weight, and the change in CoNLL F1 without it",
        f"Relation | Weight in copa-paper | Weights in copa | {names}",
        relation_rows(systems),
    )
    print_table(
        "CoNLL F1 by alpha*",
        f"Method | {' | '.join(map(str, ALPHAS))}",
        (
            [method, *(conll(sum(system.with_settings(alpha=alpha), Counts())) for alpha in ALPHAS)]
            for method, system in systems.items()
        ),
    )
    print_table(
        "The change in copa when one setting is as published",
        "Setting | Ours | Published | Change",
        departure_rows(systems["copa"]),
    )
    print_table(
        "Greedy decoding, and less training data",
        f"Method | CoNLL F1 | Best link on the same graph | {SMALL_SHARE:.0%} of the training documents",
        comparison_rows(systems, corpus, shipped),
    )


if __name__ == "__main__":
    main()
