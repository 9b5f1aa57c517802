"""Prints samples of default replacements, or of split antecedents, for a reader to judge.

A replacement is right if it names what its pronoun stands for, and the sentence stays grammatical.
A split antecedent is right if its members are just those that the plural stands for.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from entity_samples import pieces_of, wikipedia

import fastcoref
from fastcoref import Resolution

BEFORE, AFTER = 190, 35  # characters
MOST_FROM_A_TEXT = 2


def shown(result: Resolution, mention: fastcoref.Mention, answer: str) -> str:
    before, after = result.text[: mention.start][-BEFORE:], result.text[mention.end :][:AFTER]
    return " ".join(f"{before}[{mention.text} => {answer}]{after}".split())


def replacements(result: Resolution) -> list[str]:
    return [shown(result, own.mention, own.text) for own in result.replacements()]


def splits(result: Resolution) -> list[str]:
    return [
        shown(result, own.mention, f"{' + '.join(member.text for member in own.members)}, {own.confidence}")
        for own in result.split_antecedents
    ]


def texts_of(data: Path, source: str) -> Iterator[str]:
    if source == "wikipedia":
        return wikipedia(data)
    if Path(source).is_dir():
        return (path.read_text("utf-8") for path in sorted(Path(source).rglob("*.md")))
    return pieces_of(data / "text" / f"{source}.parquet")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("answer", choices=["replacements", "splits"])
    parser.add_argument("source", help='"wikipedia", a part of text/ such as "news", or a folder of Markdown')
    parser.add_argument("--model", default="ontogum")
    parser.add_argument("--size", type=int, default=100)
    given = parser.parse_args()
    chance, answers = random.Random(0), replacements if given.answer == "replacements" else splits
    hints = {"markup": "markdown"} if Path(given.source).is_dir() else {}
    resolver = fastcoref.load(given.model)
    found = (answers(resolver.resolve(text, **hints)) for text in texts_of(given.data, given.source))
    sample = (line for own in found for line in chance.sample(own, min(len(own), MOST_FROM_A_TEXT)))
    for number, line in enumerate(islice(sample, given.size), 1):
        print(number, line)


if __name__ == "__main__":
    main()
