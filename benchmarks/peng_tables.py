"""Our versions of tables 1 to 5 of Peng, Chang and Roth (2015), with ablations and a score on LitBank.

Every system is trained on train and tuned on dev. Brackets hold 95% paired-bootstrap intervals.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from experiments import Corpus, Scores, Variant, gum_files, litbank_files, shipped_front_ends
from tables import conll, gain, interval, print_table

import fastcoref
from fastcoref._core.base.symbols import Label
from fastcoref._core.linear.features import FeatureGroup
from fastcoref._core.mentions.candidates import Source
from fastcoref._core.mentions.heads import Heads
from fastcoref._store.settings import Decoding, SparseSettings
from fastcoref.evaluation._examples import Example
from fastcoref.evaluation._metrics import Counts
from fastcoref.training._front_end.recipe import FrontEnds
from fastcoref.training._sparse.objectives import OBJECTIVES

UNITS = {"span": 0, "head": 1}  # fields of Scores
KEEP_ALL = Decoding(head_offset=100.0, link_offset=0.5)


def shipped_variant(name: str, corpus: Corpus) -> Variant:
    """The shipped design without the entity ranker and the related corpora, which the paper lacks."""
    model = fastcoref.load(f"{name}-sparse")._model
    recipe = model.metadata["training"]
    variant = Variant(corpus, SparseSettings(**model.metadata["design"]), OBJECTIVES[recipe["objective"]])
    return variant.but(decay=recipe["lambda"], ranked_entities=False)


def paper_systems(shipped: Variant) -> dict[str, Scores]:
    gold = shipped.but(adapt=lambda example, heads: heads.replaced_by(example.extents()))
    trees = shipped.but(sources=int(Source.FROM_TREES), learned_boundaries=False)
    return {
        "Gold": gold.scores("gold"),
        "Predicted": trees.scores("pipeline", trees.tune("pipeline", KEEP_ALL, ["link_offset"])),
        "H-M-MD": shipped.scores("mentions"),
        "H-M-Coref": shipped.scores("pipeline"),
        "H-Joint-M": shipped.scores("joint"),
    }


def coreference_rows(systems: dict[str, Scores]) -> Iterator[list[object]]:
    for unit, index in UNITS.items():
        for name in ("Gold", "Predicted", "H-M-Coref", "H-Joint-M")[index:]:
            counts = systems[name][index]
            total = sum(counts, Counts())
            yield [name, unit, total.muc.f1, total.bcub.f1, total.ceafe.f1, interval(conll, counts)]


def detection_rows(systems: dict[str, Scores]) -> Iterator[list[object]]:
    for unit, index in UNITS.items():
        for name in ("Predicted", "H-M-MD", "H-Joint-M"):
            counts = systems[name][index]
            found = sum(counts, Counts()).mentions
            yield [
                name,
                unit,
                found.precision,
                found.recall,
                interval(lambda total: total.mentions.f1, counts),
            ]


def error_reduction(baseline: Counts, before: Counts, after: Counts) -> float:
    return (after.mentions.f1 - before.mentions.f1) / (1 - baseline.mentions.f1)


def gap_reduction(gold: Counts, baseline: Counts, before: Counts, after: Counts) -> float:
    return (after.conll - before.conll) / (gold.conll - baseline.conll)


def improvement_rows(systems: dict[str, Scores]) -> Iterator[list[object]]:
    for unit, index in UNITS.items():
        gold, baseline, detector, pipeline, joint = (scores[index] for scores in systems.values())
        steps = {
            "Head": ((baseline, detector), (baseline, pipeline)),
            "Joint": ((detector, joint), (pipeline, joint)),
            "H-Joint-M": ((baseline, joint), (baseline, joint)),
        }
        for name, (detection, linking) in steps.items():
            mder, pgr = (
                interval(error_reduction, baseline, *detection),
                interval(gap_reduction, gold, baseline, *linking),
            )
            yield [name, unit, mder, pgr, gain(*linking)]


def print_paper_tables(corpora: dict[str, dict[str, Scores]]) -> None:
    gaps = (
        [
            name,
            *(interval(conll, systems[key].by_span) for key in ("Gold", "Predicted")),
            gain(systems["Predicted"].by_span, systems["Gold"].by_span),
        ]
        for name, systems in corpora.items()
    )
    print_table("Table 1: gold against predicted mentions", "Corpus | Gold | Predicted | Gap", gaps)
    for number, (name, systems) in enumerate(corpora.items(), start=2):
        print_table(
            f"Table {number}: coreference on {name}",
            "System | By | MUC | B3 | CEAF-e | CoNLL",
            coreference_rows(systems),
        )
    for title, header, rows in (
        ("Table 4: mention detection", "System | By | Precision | Recall | F1", detection_rows),
        ("Table 5: where the gains come from", "Step | By | MDER | PGR | CoNLL gain", improvement_rows),
    ):
        print_table(
            title,
            f"Corpus | {header}",
            ([name, *row] for name, systems in corpora.items() for row in rows(systems)),
        )


def without_conjunctions(example: Example, heads: Heads) -> Heads:
    labels = example.analysis.doc.token_array()["label"]
    return heads.without(
        (start, end) for start, end, anchor in heads.spans() if labels[anchor] == Label.DEP_CC
    )


def ablations(shipped: Variant, clean_trees: Corpus) -> dict[str, Variant]:
    sparse = shipped.sparse
    four_sources = shipped.but(sources=sum(Source) - Source.FROM_TREES, tagger_offset=3.0)
    rows = {"The paper's four sources alone": four_sources}
    for source, name in zip(
        Source, ("BILOU tagger", "named entities", "titles", "known heads"), strict=False
    ):
        rows[f"... without the {name}"] = four_sources.but(sources=four_sources.sparse.sources & ~source)
    rows["... without sub-sampled negative heads"] = four_sources.but(negative_heads=False)
    for source in Source:
        name, present = source.name.removeprefix("FROM_").lower().replace("_", " "), sparse.sources & source
        if sparse.sources ^ source:
            rows[f"{'Without' if present else 'With'} the source: {name}"] = shipped.but(
                sources=sparse.sources ^ source
            )
    for group in FeatureGroup:
        name, present = group.name.lower().replace("_", " "), sparse.groups & group
        rows[f"{'Without' if present else 'With'} the features: {name}"] = shipped.but(
            groups=sparse.groups ^ group
        )
    for name, objective in OBJECTIVES.items():
        if objective.steps is not shipped.objective.steps:
            rows[f"Objective: {name}"] = shipped.but(objective=objective)
    paper = shipped.but(objective=OBJECTIVES["paper"])
    return rows | {
        "Objective: paper, with no dummy and no loss between invalid heads": paper.but(as_printed=True),
        "Objective: paper, with its lambda of 0.2": paper.but(decay=0.2),
        "Candidates for training not held out": shipped.but(held_out_sources=False),
        "Trees and names for training not held out": shipped.but(corpus=clean_trees),
        "No heads for coordinations": shipped.but(adapt=without_conjunctions),
        "The 40 nearest mentions added to each shortlist": shipped.but(n_nearest=40),
        "No constraints on clusters": shipped.but(constrained=False),
        "Boundaries grown token by token": shipped.but(ranked_boundaries=False),
        "Boundaries read off the tree": shipped.but(learned_boundaries=False),
    }


def ablation_rows(shipped: Variant, variants: dict[str, Variant]) -> Iterator[list[object]]:
    tuned = shipped.tune("joint")
    reference = shipped.scores("joint", tuned).by_span

    def row(name: str, scores: Scores) -> list[object]:
        return [name, sum(scores.by_span, Counts()).conll, gain(reference, scores.by_span)]

    yield ["The joint system", sum(reference, Counts()).conll, ""]
    yield row("The program as printed, without y_uv <= y_u", shipped.scores("printed", tuned))
    yield row("No tuned offsets or scale", shipped.scores("joint", Decoding()))
    while variants:  # dropping each in turn frees its weights
        name = next(iter(variants))
        variant = variants.pop(name)
        same_loss = variant.objective.steps is shipped.objective.steps
        decoding = variant.tune("joint", tuned, ["link_offset"]) if same_loss else variant.tune("joint")
        yield row(name, variant.scores("joint", decoding))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cache", type=Path, default=Path(".cache"), help="of tools/rebuild_models.py")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="for tables 1 to 5")
    arguments = parser.parse_args()
    data, front_ends = arguments.data, shipped_front_ends(arguments.data, arguments.cache)

    def gum(layer: str, split: str, readers: FrontEnds = front_ends) -> Corpus:
        return Corpus.read(partial(gum_files, data, layer=layer), readers, split)

    names = {"GUM": "gum", "OntoGUM": "ontogum"}
    print_paper_tables(
        {
            name: paper_systems(shipped_variant(layer, gum(layer, arguments.split)))
            for name, layer in names.items()
        }
    )
    shipped = shipped_variant("ontogum", gum("ontogum", "dev"))
    variants = ablations(shipped, gum("ontogum", "dev", FrontEnds(front_ends.full)))
    print_table("Ablations on OntoGUM dev", "Change | CoNLL | Difference", ablation_rows(shipped, variants))

    novels = Corpus.read(partial(litbank_files, data, folder="conll", ending=".conll"), front_ends, "dev")
    scores = shipped_variant("gum", novels).scores("joint")
    rows = ([unit, interval(conll, scores[index])] for unit, index in UNITS.items())
    print_table("LitBank dev, trained on LitBank, with singletons", "By | CoNLL", rows)


if __name__ == "__main__":
    main()
