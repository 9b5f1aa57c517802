"""Keeps the documents that a model is tuned on apart from those that it learns from."""

import random
from collections.abc import Iterable, Sequence

from fastcoref._document import Document
from fastcoref.errors import InputError

DEV_SHARE = 10  # one in so many


def characters_of(document: Document) -> str:
    """Without white space, so that a text equals its tokens."""
    return "".join("".join([document.text or "", *document._words()]).split())


def refuse_overlap(dev: Sequence[Document], learned: Iterable[Document]) -> None:
    seen = set(map(characters_of, learned)) - {""}
    if shared := [number for number, document in enumerate(dev) if characters_of(document) in seen]:
        first = dev[shared[0]]
        name = f"number {shared[0] + 1}" if first.id is None and first.source is None else first._label()
        raise InputError(
            f"{len(shared)} of the {len(dev)} dev documents are also trained on, such as {name}, so tuning "
            "would reward memorising them. Remove them, or give no dev set and let one be split off."
        )


def split_off_dev(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Training and dev documents. The parts of a document stay together, and so do copies of a text."""
    first_copies: dict[str, tuple[str | None, int]] = {}
    works = [
        first_copies.setdefault(
            characters_of(document),
            (document.id, -1) if document.id and document.part is not None else (None, place),
        )
        for place, document in enumerate(documents)
    ]
    linked = list(dict.fromkeys(work for work, own in zip(works, documents, strict=True) if has_links(own)))
    if len(linked) < 2:
        raise InputError(
            "A dev set cannot be split off one document. Give more annotated documents, or a dev set."
        )
    held_out = set(random.Random(seed).sample(linked, max(1, len(linked) // DEV_SHARE)))
    sides: tuple[list[Document], list[Document]] = [], []
    for work, document in zip(works, documents, strict=True):
        sides[work in held_out].append(document)
    return sides


def has_links(document: Document) -> bool:
    return any(len(cluster) > 1 for cluster in document.clusters or ())
