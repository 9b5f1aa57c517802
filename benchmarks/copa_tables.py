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

from fastcoref._core.copa.relations import RELATIONS
from fastcoref._engine.copa import ALL_RELATIONS, BY_RULE, Copa
from fastcoref._engine.decoding import DECODERS
from fastcoref._explanation import Edges
from fastcoref._store.model_file import read_model
from fastcoref._store.settings import CopaSettings, Decoding, SparseSettings
from fastcoref._util.arrays import Array
from fastcoref.evaluation._metrics import Counts
from fastcoref.training._sparse.copa import ALPHAS, BETAS, tune, vertices_for
from fastcoref.training._sparse.fit import Corpora, Fitted, fit
from fastcoref.training._sparse.held_out import HeldOut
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
    dev: HeldOut
    report: HeldOut

    @classmethod
    def of(cls, method: str, fitted: Fitted, corpus: Corpus) -> "System":
        dev, report = fitted.held_out(corpus.dev), fitted.held_out(corpus.report)
        copa = Copa.read(method, fitted.arrays, fitted.settings(), fitted.sparse.singletons)
        return cls(copa, vertices_for(method, dev), vertices_for(method, report))

    def counts(self, **changes: object) -> list[Counts]:
        return self.report.counts(replace(self.copa, **changes))

    def with_settings(self, **changes: float) -> list[Counts]:
        return self.counts(settings=replace(self.copa.settings, **changes))

    def best_link(self) -> list[Counts]:
        greedy = tune(BestLink(**vars(self.copa)), {"beta": (*BETAS, 0.5, 0.7)}, self.dev)
        return self.report.counts(greedy)


def metric_rows(systems: dict[str, System]) -> Iterator[list[object]]:
    for method, system in systems.items():
        counts = system.report.counts(system.copa, conll_only=False)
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
    small = fit(Corpora(few, corpus.dev), shipped.sparse, OBJECTIVES["ranking"], seed=0)
    for method, system in systems.items():
        whole, less = system.counts(), System.of(method, small, corpus).counts()
        yield [method, conll(sum(whole, Counts())), gain(whole, system.best_link()), gain(whole, less)]
    whole, less = (joint_counts(fitted, corpus) for fitted in (shipped, small))
    yield ["joint", conll(sum(whole, Counts())), "", gain(whole, less)]


def joint_counts(fitted: Fitted, corpus: Corpus) -> list[Counts]:
    report = fitted.held_out(corpus.report)
    return report.counts(report.decoder("joint", fitted.decodings["joint"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cache", type=Path, default=Path(".cache"), help="of tools/rebuild_models.py")
    parser.add_argument("--split", choices=["dev", "test"], default="dev", help="the documents to report on")
    arguments = parser.parse_args()
    front_ends = shipped_front_ends(arguments.data, arguments.cache)
    corpus = Corpus.read(partial(gum_files, arguments.data, layer="ontogum"), front_ends, arguments.split)
    arrays, metadata = read_model("ontogum-sparse")
    decodings = {name: Decoding(**metadata[name]) for name in DECODERS}
    settings = {method: CopaSettings(**metadata[method]) for method in BY_RULE}
    shipped = Fitted(arrays, SparseSettings(**metadata["design"]), decodings, 0.0, settings)
    systems = {method: System.of(method, shipped, corpus) for method in BY_RULE}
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
