"""How many of the names that passages lack are gained or offered, and how many of those are right.

A passage lacks a name if it mentions an entity that was named before it, other than by "I" or "you", and
holds none of its names. A name is the capitalised last word of a short mention. The judge is GUM's full
annotation.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rewriting import PRONOUNS, add_split, split_files
from tables import print_table

import fastcoref

SIZE, SHORT_MENTION = 60, 4  # words
SPEAKERS = {"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "you", "your", "yours"}
THRESHOLDS = (None, 0.5, 0.6, 0.7, 0.8, 0.9)


def names_among(mentions: list[str], text: str) -> set[str]:
    lasts = {words[-1] for words in map(str.split, mentions) if len(words) <= SHORT_MENTION}
    capitalised = (word for word in lasts if word.istitle() and word.isalpha() and len(word) > 2)
    return {
        word
        for word in capitalised
        if word.lower() not in PRONOUNS and not re.search(rf"\b{word.lower()}\b", text)
    }


def count(resolver: fastcoref.Resolver, document: fastcoref.Document, least: float | None) -> Counter[str]:
    text, places = document._written(flatten=True)
    clusters = [
        [(places[start][0], places[end - 1][1]) for start, end in own] for own in document.clusters or ()
    ]
    entities = {span: number for number, cluster in enumerate(clusters) for span in cluster}
    mentions = [[text[start:end] for start, end in cluster] for cluster in clusters]
    names, counts = [names_among(own, text) for own in mentions], Counter[str]()

    def entity_of(mention: fastcoref.Mention) -> int | None:
        covering = [
            (end - start, own) for (start, end), own in entities.items() if start < mention.head[1] <= end
        ]
        return min(covering, key=lambda found: found[0])[1] if covering else None

    for passage in resolver.resolve(text).passages(SIZE, min_confidence=least):
        inside = [
            (text[start:end], own)
            for (start, end), own in entities.items()
            if passage.start <= start and end <= passage.end
        ]
        indexed = " ".join([passage.resolved_text, *passage.names])
        for own in (
            names[number] for number in {own for said, own in inside if said.lower() not in SPEAKERS}
        ):
            if any(name in text[: passage.start] for name in own) and not any(
                name in passage.text for name in own
            ):
                counts["lacking"] += 1
                counts["gained"] += any(name in passage.resolved_text for name in own)
                counts["offered"] += any(name in indexed for name in own)
        for change in passage.replacements:
            counts["replaced"] += 1
            counts["replaced rightly"] += entity_of(change.mention) == entity_of(change.source) is not None
        for name in passage.names:
            counts["listed"] += 1
            counts["listed rightly"] += any(name in own for _, number in inside for own in mentions[number])
    return counts


def figures(resolver: fastcoref.Resolver, paths: Sequence[Path], least: float | None) -> list[object]:
    counts = sum((count(resolver, own, least) for path in paths for own in fastcoref.read(path)), Counter())
    shares = [
        counts["replaced rightly"] / counts["replaced"],
        counts["gained"] / counts["lacking"],
        counts["offered"] / counts["lacking"],
        counts["listed rightly"] / max(counts["listed"], 1),
        (counts["replaced rightly"] + counts["listed rightly"]) / (counts["replaced"] + counts["listed"]),
    ]
    return ["The default" if least is None else f"{least:g}", *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_split(parser)
    arguments = parser.parse_args()
    resolver, paths = fastcoref.load(arguments.model), split_files(arguments.data, arguments.split)
    print_table(
        f"Passages of {len(paths)} documents",
        "`min_confidence` | Replacements right | Names gained | With `names` | `names` right | Both right",
        (figures(resolver, paths, least) for least in THRESHOLDS),
    )


if __name__ == "__main__":
    main()
