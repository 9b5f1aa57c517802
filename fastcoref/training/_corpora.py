"""Reads annotated corpora, and keeps the documents that a model is tuned on apart from those it learns."""

import hashlib
import os
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from fastcoref._document import Document
from fastcoref._store.model_file import SHIPPED_MODELS, PathLike
from fastcoref._util.paths import check_outputs
from fastcoref.corpus._reads import files_read
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import read

Corpus = PathLike | Document | Iterable[PathLike | Document]

DEV_SHARE = 10  # one in so many


def listed(corpus: Corpus | None) -> list[PathLike | Document]:
    if isinstance(corpus, str | os.PathLike | Document):
        return [corpus]
    return [] if corpus is None else [*corpus]


def documents_of(items: Iterable[PathLike | Document]) -> list[Document]:
    return [document for item in items for document in ([item] if isinstance(item, Document) else read(item))]


def check_output(
    output: PathLike,
    inputs: Iterable[PathLike],
    base: PathLike | None = None,
    gazetteer: PathLike | None = None,
) -> None:
    if not Path(output).absolute().parent.is_dir():
        raise UsageError(f"Cannot write the model to {output}. Name a file in a folder that exists.")
    if output in SHIPPED_MODELS:
        raise UsageError(f"The name {output} loads a shipped model. Choose another, such as {output}.model.")
    titles = None if gazetteer is None else os.fspath(gazetteer)
    model = base if base is None or isinstance(base, str) else os.path.abspath(base)
    check_outputs([output], files_read((os.fspath(path) for path in inputs), model=model, gazetteer=titles))


def require_clusters(documents: Sequence[Document], role: str) -> None:
    for document in documents:
        if document.clusters is None:
            raise InputError(f"{document._label()} has no clusters. Give annotated {role} documents.")
    if not any(map(has_links, documents)):
        raise InputError(f"The {role} corpus has no cluster of two mentions. Give annotated documents.")


def marks_singletons(documents: Sequence[Document]) -> bool:
    """A corpus without singletons may still hold a few by mistake, so ask for one cluster in ten."""
    sizes = [len(cluster) for document in documents for cluster in document.clusters or ()]
    return 10 * sizes.count(1) >= len(sizes)


def training_and_dev(
    corpus: Iterable[PathLike | Document], dev: Iterable[PathLike | Document] | None, seed: int
) -> tuple[list[Document], list[Document]]:
    require_clusters(training := documents_of(corpus), "training")
    if dev is None:
        return split_off_dev(training, seed)
    require_clusters(development := documents_of(dev), "dev")
    refuse_overlap(development, training)
    return training, development


def fingerprint(documents: Iterable[Document]) -> str:
    content = [(document.text, document.sentences, document.clusters) for document in documents]
    return hashlib.sha256(ascii(content).encode()).hexdigest()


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
