"""From annotated corpora to a model file."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fastcoref._document import Document
from fastcoref._resolver import load
from fastcoref._store.gazetteer import open_gazetteer
from fastcoref._store.model_file import SHIPPED_MODELS, PathLike, write_model
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arrays import prefixed
from fastcoref._util.paths import check_outputs
from fastcoref._version import __version__
from fastcoref.corpus._reads import files_read
from fastcoref.errors import InputError, UsageError
from fastcoref.evaluation._examples import Example, Given, prepare
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.formats import read
from fastcoref.training._dev_split import characters_of, has_links, refuse_overlap, split_off_dev
from fastcoref.training._front_end.name_corpora import read_name_corpus
from fastcoref.training._front_end.recipe import (
    FrontEnds,
    Recipe,
    borrowed_front_ends,
    text_of,
    train_front_ends,
)
from fastcoref.training._sparse.fit import Corpora, Progress, fit
from fastcoref.training._sparse.objectives import OBJECTIVES

Corpus = PathLike | Document | Iterable[PathLike | Document]

WORDNET = "/usr/share/wordnet"


def train(
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    output: PathLike,
    singletons: bool | None = None,
    objective: str = "ranking",
    seed: int = 0,
    related: Corpus = (),
    base: PathLike = "ontogum",
    treebank: Corpus = (),
    names: Sequence[PathLike] = (),
    unlabelled: Corpus = (),
    distil: bool = False,
    gazetteer: PathLike | None = None,
    lexicons: PathLike | None = None,
    wordnet: PathLike = WORDNET,
    cache: PathLike | None = None,
    progress: Progress = lambda message: None,
) -> dict[str, Any]:
    """Train a model on files or documents with clusters, write it to `output`, and return its metadata.

    Without `dev`, a tenth of the corpus is set aside to tune on.
    Of the `related` corpora, which may follow any scheme, only the links from "he" and "she" are learned.
    The front end is that of the model `base`, unless a `treebank` and `lexicons` are given to train one.
    """
    if objective not in OBJECTIVES:
        raise UsageError(f"There is no objective {objective!r}. Choose from: {', '.join(OBJECTIVES)}.")
    if isinstance(seed, bool) or not isinstance(seed, int) or seed < 0:
        raise UsageError(f"The seed must be a whole number from 0, not {seed!r}.")
    given = {"corpus": corpus, "dev": dev, "related": related, "treebank": treebank, "unlabelled": unlabelled}
    sources = {role: _listed(part) for role, part in given.items()}
    paths = [item for part in sources.values() for item in part if not isinstance(item, Document)]
    _check_output(output, [*paths, *_files_beside(names, lexicons, wordnet)], base, gazetteer)
    training, others, trees = (_documents(sources[role]) for role in ("corpus", "related", "treebank"))
    _require_clusters(training, "training")
    if others:
        _require_clusters(others, "related")
    if dev is None:
        training, development = split_off_dev(training, seed)
        held_out = set(map(characters_of, development))
        others = [document for document in others if characters_of(document) not in held_out]
    else:
        _require_clusters(development := _documents(sources["dev"]), "dev")
        refuse_overlap(development, [*training, *others])
    if bool(trees) != (lexicons is not None):
        raise UsageError(
            "A new front end needs both a treebank and the folder of lexicons. Give both or neither."
        )

    if gazetteer is not None:
        open_gazetteer(gazetteer)  # a bad file should fail now, and not after the parser has been trained
    texts = [text_of(document) for document in _documents(sources["unlabelled"])]
    if distil and not (trees and texts):
        raise UsageError("Distilling the parser needs a treebank and unlabelled text. Give both.")
    if lexicons is None:
        if names or (texts and gazetteer is None):
            raise UsageError(
                "Names and unlabelled text train a new front end. Give a treebank and lexicons too."
            )
        front_ends = borrowed_front_ends(base, gazetteer, [*texts, *map(text_of, training)])
    else:
        recipe = Recipe(
            treebank=trees,
            lexicons=Path(lexicons),
            wordnet=Path(wordnet),
            names=[document for path in names for document in read_name_corpus(path)],
            unlabelled=texts,
            gazetteer=None if gazetteer is None else Path(gazetteer),
            seed=seed,
            cache=None if cache is None else Path(cache),
            distil=distil,
        )
        front_ends = train_front_ends(recipe, {document.id for document in training if document.id}, progress)

    progress(f"reading {len(training)} training and {len(development)} dev documents")
    corpora = Corpora(
        read_examples(training, front_ends, with_speakers=True),
        read_examples(development, front_ends, with_speakers=False),
        read_examples(others, front_ends, with_speakers=False),
    )
    base_conll = round(_conll_of(base, corpora.dev), 4)
    progress(f"CoNLL F1 of {base} on dev: {100 * base_conll:.1f}")
    sparse = SparseSettings(
        singletons=_marks_singletons(training) if singletons is None else bool(singletons)
    )
    fitted = fit(corpora, sparse, OBJECTIVES[objective], seed, progress)
    dev_scores = fitted.held_out(corpora.dev)
    metadata = fitted.settings()
    metadata["training"] = {
        "version": __version__,
        "objective": objective,
        "lambda": fitted.decay,
        "seed": seed,
        "documents": len(training),
        "dev_conll": {
            method: round(dev_scores.merit(method, fitted.decodings[method]), 4)
            for method in ("joint", "pipeline")
        },
    }
    if lexicons is None:  # a model with its own front end must not depend on the one that it replaces
        metadata["training"]["base_dev_conll"] = base_conll
    write_model(output, prefixed("front", front_ends.full.arrays) | fitted.arrays, metadata)
    return metadata


def _listed(corpus: Corpus | None) -> list[PathLike | Document]:
    return (
        [corpus] if isinstance(corpus, str | os.PathLike | Document) else [] if corpus is None else [*corpus]
    )


def _documents(items: Iterable[PathLike | Document]) -> list[Document]:
    return [document for item in items for document in ([item] if isinstance(item, Document) else read(item))]


def _files_beside(names: Sequence[PathLike], lexicons: PathLike | None, wordnet: PathLike) -> list[Path]:
    """What a new front end reads besides its corpora. LitBank keeps the text beside the names."""
    files = [*map(Path, names), *(Path(path).with_suffix(".txt") for path in names)]
    return files if lexicons is None else [*files, *Path(lexicons).glob("*"), *Path(wordnet).glob("*")]


def _check_output(
    output: PathLike, inputs: list[PathLike], base: PathLike, gazetteer: PathLike | None
) -> None:
    if not Path(output).absolute().parent.is_dir():
        raise UsageError(f"Cannot write the model to {output}. Name a file in a folder that exists.")
    if output in SHIPPED_MODELS:
        raise UsageError(f"The name {output} loads a shipped model. Choose another, such as {output}.model.")
    titles = None if gazetteer is None else os.fspath(gazetteer)
    model = base if isinstance(base, str) else os.path.abspath(base)
    check_outputs([output], files_read((os.fspath(path) for path in inputs), model=model, gazetteer=titles))


def _conll_of(model: PathLike, examples: Sequence[Example]) -> float:
    """From raw text, as the new model is scored."""
    results = load(model).resolve_many(example.analysis.doc.text for example in examples)
    counts = (
        count_document(example.key, result.spans(), conll_only=True)
        for example, result in zip(examples, results, strict=True)
    )
    return sum(counts, Counts()).conll


def _require_clusters(documents: Sequence[Document], role: str) -> None:
    for document in documents:
        if document.clusters is None:
            raise InputError(f"{document._label()} has no clusters. Give annotated {role} documents.")
    if not any(map(has_links, documents)):
        raise InputError(f"The {role} corpus has no cluster of two mentions. Give annotated documents.")


def _marks_singletons(documents: Sequence[Document]) -> bool:
    """A corpus without singletons may still hold a few by mistake, so ask for one cluster in ten."""
    sizes = [len(cluster) for document in documents for cluster in document.clusters or ()]
    return 10 * sizes.count(1) >= len(sizes)


def read_examples(
    documents: Sequence[Document], front_ends: FrontEnds, *, with_speakers: bool
) -> list[Example]:
    """A dialogue is read twice, as raw text and with its speakers, since a caller may give either."""
    examples = []
    for origin, document in enumerate(documents):
        has_dialogue = document.sentences is not None and len(set(document.hints.get("speakers") or ())) > 1
        for given in (Given.NOTHING, Given.SPEAKERS) if has_dialogue and with_speakers else (Given.NOTHING,):
            examples.append(prepare(document, front_ends.for_document(document), given))
            examples[-1].origin = origin
    return examples
