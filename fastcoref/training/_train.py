"""From annotated corpora to a model file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from fastcoref._arrays import prefixed
from fastcoref._candidates import Candidates
from fastcoref._document import Document
from fastcoref._model import METHODS
from fastcoref._model_file import PathLike, write_model
from fastcoref._settings import Design
from fastcoref._version import __version__
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import read

from ._boundaries import train_boundaries
from ._examples import Example, prepare
from ._front_ends import FrontEnds, Progress, Recipe, borrowed_front_ends, train_front_ends
from ._heads import held_out_candidates, train_sources
from ._links import Prepared, collect_links
from ._objectives import OBJECTIVES, train_scorers
from ._tuning import HeldOut

Corpus = PathLike | Document | Iterable[PathLike | Document]

WORDNET = "/usr/share/wordnet"


def train(
    corpus: Corpus,
    *,
    dev: Corpus,
    output: PathLike,
    singletons: bool | None = None,
    objective: str = "ranking",
    seed: int = 0,
    base: PathLike = "ontogum",
    treebank: Corpus = (),
    lexicons: PathLike | None = None,
    wordnet: PathLike = WORDNET,
    cache: PathLike | None = None,
    progress: Progress = lambda message: None,
) -> dict[str, Any]:
    """Train a model on files or documents with clusters, write it to `output`, and return its metadata.

    The front end is that of the model `base`, unless a `treebank` and `lexicons` are given to train one.
    """
    if objective not in OBJECTIVES:
        raise UsageError(f"There is no objective {objective!r}. Choose from: {', '.join(OBJECTIVES)}.")
    if isinstance(seed, bool) or not isinstance(seed, int) or seed < 0:
        raise UsageError(f"The seed must be a whole number from 0, not {seed!r}.")
    training, development, trees = (_read_corpus(part, Path(output)) for part in (corpus, dev, treebank))
    _require_clusters(training, "training")
    _require_clusters(development, "dev")
    if not Path(output).absolute().parent.is_dir() or Path(output).is_dir():
        raise UsageError(f"Cannot write the model to {output}. Name a file in a folder that exists.")
    if bool(trees) != (lexicons is not None):
        raise UsageError(
            "A new front end needs both a treebank and the folder of lexicons. Give both or neither."
        )

    if lexicons is None:
        front_ends = borrowed_front_ends(base)
    else:
        recipe = Recipe(trees, Path(lexicons), Path(wordnet), seed, None if cache is None else Path(cache))
        front_ends = train_front_ends(recipe, {document.id for document in training if document.id}, progress)
    if singletons is None:
        singletons = _marks_singletons(training)
    design = Design(singletons=bool(singletons))

    progress(f"reading {len(training)} training and {len(development)} dev documents")
    examples = _examples(training, front_ends, with_speakers=True)
    dev_examples = _examples(development, front_ends, with_speakers=False)
    progress("training the sources of candidates")
    arrays = train_sources(examples, design, seed)
    prepared = held_out_candidates(examples, design, seed)
    progress("training the head and pair scorers")
    links = collect_links(prepared, design.groups)
    arrays |= train_scorers(links, np.arange(len(prepared)), OBJECTIVES[objective], seed)
    progress("training the boundary classifier")
    arrays["boundaries"] = train_boundaries(prepared, design, seed)

    progress("tuning on dev")
    candidates = Candidates(arrays, design)
    held_out = HeldOut(
        [Prepared.of(example, candidates.propose(example.text)) for example in dev_examples], arrays, design
    )
    decodings = {method: held_out.tune(method) for method in METHODS}
    metadata: dict[str, Any] = {
        "design": asdict(design),
        **{method: asdict(decoding) for method, decoding in decodings.items()},
        "training": {
            "version": __version__,
            "objective": objective,
            "seed": seed,
            "documents": len(training),
            "dev_conll": {method: round(held_out.conll(method, decodings[method]), 4) for method in METHODS},
        },
    }
    write_model(output, prefixed("front", front_ends.full.arrays) | arrays, metadata)
    return metadata


def _read_corpus(corpus: Corpus, output: Path) -> list[Document]:
    documents = []
    for item in [corpus] if isinstance(corpus, str | os.PathLike | Document) else corpus:
        if isinstance(item, Document):
            documents.append(item)
            continue
        documents.extend(read(item))
        if output.exists() and output.samefile(item):
            raise UsageError(f"The model would overwrite the corpus {item}. Choose another output.")
    return documents


def _require_clusters(documents: Sequence[Document], role: str) -> None:
    for document in documents:
        if document.clusters is None:
            raise InputError(f"{document._label()} has no clusters. Give annotated {role} documents.")
    if not any(len(cluster) > 1 for document in documents for cluster in document.clusters or ()):
        raise InputError(f"The {role} corpus has no cluster of two mentions. Give annotated documents.")


def _marks_singletons(documents: Sequence[Document]) -> bool:
    """A corpus without singletons may still hold a few by mistake, so ask for one cluster in ten."""
    sizes = [len(cluster) for document in documents for cluster in document.clusters or ()]
    return 10 * sizes.count(1) >= len(sizes)


def _examples(documents: Sequence[Document], front_ends: FrontEnds, *, with_speakers: bool) -> list[Example]:
    """A dialogue is read twice, as raw text and with its speakers, since a caller may give either."""
    examples = []
    for origin, document in enumerate(documents):
        has_dialogue = document.sentences is not None and len(set(document.hints.get("speakers") or ())) > 1
        for raw in (True, False) if has_dialogue and with_speakers else (True,):
            examples.append(prepare(document, front_ends.for_document(document), raw=raw))
            examples[-1].origin = origin
    return examples
