"""How many replacements name the right entity, and how many pronouns they cover, from raw text.

The judge is GUM's full annotation, by head: a replacement is right if the heads of its mention and its source
are those of one entity. Coverage is over all the third-person pronouns that are not reflexive.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tables import print_table

import fastcoref

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from rebuild_models import HELD_OUT, gum_files

PRONOUNS = {"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their", "theirs"}
THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9)


class Judged(NamedTuple):
    confidences: list[float]
    right: list[bool]
    n_pronouns: int

    def at(self, threshold: float) -> tuple[float, float]:
        """Precision and coverage."""
        made = [right for own, right in zip(self.confidences, self.right, strict=True) if own >= threshold]
        return sum(made) / max(len(made), 1), len(made) / self.n_pronouns


def judge(resolver: fastcoref.Resolver, paths: Sequence[Path]) -> Judged:
    confidences, right, n_pronouns = [], [], 0
    for document in (document for path in paths for document in fastcoref.read(path)):
        text, places = document._written(flatten=True)
        assert document.syntax is not None
        tagged = zip(document._words(), document.syntax.tags, strict=True)
        n_pronouns += sum(word.lower() in PRONOUNS and tag.startswith("PRP") for word, tag in tagged)
        entities_at: dict[int, set[int]] = {}  # by the first character of the head
        for entity, cluster in enumerate(document.clusters or ()):
            for span in cluster:
                entities_at.setdefault(places[head_token(document, span)][0], set()).add(entity)
        for replacement in resolver.resolve(text).replacements(min_confidence=0):
            own, source = (
                {entity for start in range(*mention.head) for entity in entities_at.get(start, ())}
                for mention in (replacement.mention, replacement.source)
            )
            confidences.append(replacement.confidence)
            right.append(not own.isdisjoint(source))
    return Judged(confidences, right, n_pronouns)


def head_token(document: fastcoref.Document, span: tuple[int, int]) -> int:
    """The first token that the annotated tree governs from outside the span."""
    assert document.syntax is not None
    heads, labels = document.syntax.heads, document.syntax.labels
    outer = [token for token in range(*span) if heads[token] == token or heads[token] not in range(*span)]
    return next((token for token in outer if labels[token] != "punct"), span[0])


def add_split(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["held-out", "dev", "test"], default="dev")
    parser.add_argument("--model", default="ontogum")


def split_files(data: Path, split: str) -> Sequence[Path]:
    return (
        gum_files(data, "train", "gum")[::HELD_OUT] if split == "held-out" else gum_files(data, split, "gum")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_split(parser)
    arguments = parser.parse_args()
    resolver = fastcoref.load(arguments.model)
    judged = judge(resolver, split_files(arguments.data, arguments.split))
    default = resolver.info["metadata"]["rewriting"]["min_confidence"]
    print_table(
        f"Replacements of {judged.n_pronouns:,} pronouns",
        "`min_confidence` | Right entity | Coverage",
        (
            [f"{own}{', the default' * (own == default)}", *judged.at(own)]
            for own in sorted({*THRESHOLDS, default})
        ),
    )


if __name__ == "__main__":
    main()
