"""The front end that a model embeds, and those that read its training documents as if they were new."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from threadpoolctl import threadpool_limits

from fastcoref._arrays import Array, Arrays, prefixed, section
from fastcoref._document import Document
from fastcoref._front_end import FrontEnd
from fastcoref._model_file import PathLike, read_model, write_model
from fastcoref._version import __version__
from fastcoref.errors import InputError

from ._lexicon import compile_lexicon
from ._segmentation import train_splitter, train_tokenizer
from ._syntax import EPOCHS, FOLD_EPOCHS, train_parser

Progress = Callable[[str], None]

N_FOLDS = 2


@dataclass
class FrontEnds:
    full: FrontEnd
    held_out: dict[str | None, FrontEnd] = field(default_factory=dict)  # by document id

    def for_document(self, document: Document) -> FrontEnd:
        return self.held_out.get(document.id, self.full)


@dataclass
class Recipe:
    treebank: Sequence[Document]
    lexicons: Path
    wordnet: Path
    seed: int
    cache: Path | None


def borrowed_front_ends(model: PathLike) -> FrontEnds:
    return FrontEnds(FrontEnd(section(read_model(model)[0], "front")))


def train_front_ends(recipe: Recipe, training_ids: set[str], progress: Progress) -> FrontEnds:
    """Treebank documents that also train the resolver are each left out of one further front end."""
    for document in recipe.treebank:
        if document.syntax is None:
            raise InputError(f"{document._label()} has no dependency trees. Give a CoNLL-U treebank.")
    shared = sorted(training_ids & {document.id or "" for document in recipe.treebank})
    folds = [shared[fold::N_FOLDS] for fold in range(N_FOLDS) if shared[fold::N_FOLDS]]
    progress("compiling the lexicon")
    lexicon = compile_lexicon(recipe.lexicons, recipe.wordnet)
    # The folds together take about as long as the full parser, so two threads finish at once.
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(_front_end, recipe, lexicon, left_out, progress) for left_out in ([], *folds)]
        full, *others = [job.result() for job in jobs]
    return FrontEnds(full, {name: other for fold, other in zip(folds, others, strict=True) for name in fold})


def _front_end(recipe: Recipe, lexicon: Arrays, left_out: list[str], progress: Progress) -> FrontEnd:
    documents = [document for document in recipe.treebank if document.id not in left_out] or recipe.treebank
    label = "held-out " if left_out else ""
    parser = _cached_parser(
        recipe, documents, FOLD_EPOCHS if left_out else EPOCHS, lambda message: progress(label + message)
    )
    progress(f"training the {label}tokenizer and sentence splitter")
    return FrontEnd(
        prefixed("lexicon", lexicon)
        | prefixed("tokenizer", train_tokenizer(documents))
        | prefixed("splitter", train_splitter(documents, lexicon, seed=recipe.seed))
        | prefixed("parser", parser)
    )


def _cached_parser(
    recipe: Recipe, documents: Sequence[Document], epochs: int, progress: Progress
) -> dict[str, Array]:
    path = None
    if recipe.cache is not None:
        digest = hashlib.sha256(json.dumps([__version__, recipe.seed, epochs]).encode())
        for document in documents:
            digest.update(
                json.dumps([document.sentences, document.syntax and asdict(document.syntax)]).encode()
            )
        for source in sorted(recipe.lexicons.glob("*.gz")):
            digest.update(source.read_bytes())
        path = recipe.cache / f"parser-{digest.hexdigest()[:16]}.safetensors"
        if path.exists():
            progress(f"parser read from {path}")
            return read_model(path)[0]
        recipe.cache.mkdir(parents=True, exist_ok=True)
    arrays = train_parser(documents, recipe.lexicons, seed=recipe.seed, epochs=epochs, progress=progress)
    if path is not None:
        write_model(path, arrays, {})
    return arrays
