"""The types of named mentions, split antecedents and short names, against GUM from raw text."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from rewriting import head_token
from tables import print_table

import fastcoref

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from rebuild_models import gum_files

OUR_TYPES = {"substance": "object", "plant": "object"}


def judge(resolver: fastcoref.Resolver, document: fastcoref.Document, counts: Counter[str]) -> None:
    assert document.syntax is not None
    (text, places), tags = document._written(flatten=True), document.syntax.tags
    result, entities = resolver.resolve(text), dict[int, set[int]]()  # by the first character of a head
    types = {
        (own.start, own.end): cluster.entity_type for cluster in result.clusters for own in cluster.mentions
    }
    for entity, cluster in enumerate(document.clusters or ()):
        for span in cluster:
            entities.setdefault(places[head := head_token(document, span)][0], set()).add(entity)
            found = types.get((places[span[0]][0], places[span[1] - 1][1]))
            if tags[head].startswith("NNP"):
                kind = document.entity_types[span]
                counts.update(named=1, typed=found is not None, right_type=found == OUR_TYPES.get(kind, kind))

    def entities_of(mention: fastcoref.Mention) -> set[int]:
        return {entity for start in range(*mention.head) for entity in entities.get(start, ())}

    owners = {span: entity for entity, cluster in enumerate(document.clusters or ()) for span in cluster}
    splits = {
        owners[plural]: {owners[own] for own in members} for plural, members in document.split_antecedents
    }
    counts["gold splits"] += len(splits)
    recalled = set()
    for mention, members, _ in result.split_antecedents:
        right = {
            plural
            for plural in entities_of(mention) & splits.keys()
            if len(splits[plural]) == len(members)
            and all(entities_of(own) & splits[plural] for own in members)
        }
        counts.update(splits=1, right_splits=bool(right))
        recalled |= right
    counts["recalled"] += len(recalled)
    for own in filter(lambda made: made.mention.kind == "name", result.replacements(spare=True)):
        short, full = entities_of(own.mention), entities_of(own.source)
        counts.update(short=bool(short and full), right_short=bool(short & full))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["train", "dev", "test"], default="dev")
    arguments = parser.parse_args()
    columns = {model: Counter[str]() for model in ("ontogum", "gum")}
    for path in gum_files(arguments.data, arguments.split, "gum"):
        for model, counts in columns.items():
            judge(fastcoref.load(model), next(fastcoref.read(path)), counts)
    rows = {
        "Named mentions that are found": ("typed", "named"),
        "Of those, with the right type": ("right_type", "typed"),
        "Split antecedents, precision": ("right_splits", "splits"),
        "Split antecedents, recall": ("recalled", "gold splits"),
        "Short names that are lengthened rightly": ("right_short", "short"),
    }

    def share(counts: Counter[str], *sides: str) -> str:
        part, whole = (counts[key] for key in sides)
        return f"{100 * part / max(whole, 1):.1f} ({part} of {whole})"

    cells = ([name, *(share(counts, *sides) for counts in columns.values())] for name, sides in rows.items())
    print_table(f"% on GUM {arguments.split}", " | ".join(["", *columns]), cells)


if __name__ == "__main__":
    main()
