"""Quotations and their speakers on LitBank, from its tokens."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from tables import print_table

import fastcoref

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from litbank_quotations import Book, books


def b_cubed(pairs: list[tuple[object, object]]) -> float:
    """Of a true and a predicted group for each item."""
    both, (true, found) = Counter(pairs), map(Counter, zip(*pairs, strict=True))
    recall = sum(both[pair] / true[pair[0]] for pair in pairs) / len(pairs)
    precision = sum(both[pair] / found[pair[1]] for pair in pairs) / len(pairs)
    return 2 * recall * precision / (recall + precision)


def judged(resolver: fastcoref.Resolver, book: Book) -> tuple[Counter[str], list[tuple[object, object]]]:
    result, entities = resolver.resolve_tokens(book.sentences), book.entities()
    found = {result._layout.tokens_at((own.start, own.end)): own for own in result.quotations}
    counts, groups = Counter(gold=len(book.speakers), found=len(found)), []
    for span, speaker in book.speakers.items():
        own = found.get(span)
        counts["matched"] += own is not None
        if own is not None and own.mention is not None:
            counts["right"] += entities.get(own.mention._field("head_token_end") - 1) == speaker
        groups.append(((id(book), speaker), (id(book), (own and (own.cluster or own.mention)) or span)))
    return counts, groups


def figures(resolver: fastcoref.Resolver, data: Path, split: str) -> list[float]:
    total, groups = Counter[str](), []
    for book in list(books(data, split)):
        counts, own = judged(resolver, book)
        total, groups = total + counts, groups + own
    return [
        2 * total["matched"] / (total["gold"] + total["found"]),
        total["right"] / total["gold"],
        b_cubed(groups),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    parser.add_argument("--model", default="ontogum")
    arguments = parser.parse_args()
    print_table(
        f"LitBank {arguments.split}",
        "Found, F1 by exact span | Given to a mention of the right character | B-cubed of the speakers",
        [figures(fastcoref.load(arguments.model), arguments.data, arguments.split)],
    )


if __name__ == "__main__":
    main()
