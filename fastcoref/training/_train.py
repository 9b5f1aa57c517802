"""From annotated corpora to a model file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastcoref._document import Document
from fastcoref._store.gazetteer import open_gazetteer
from fastcoref._store.migrations import SPARSE_MIN_CONFIDENCE, rewriting_at
from fastcoref._store.model_file import PathLike, write_model
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arguments import is_integer
from fastcoref._util.arrays import prefixed
from fastcoref._version import __version__
from fastcoref.errors import UsageError
from fastcoref.evaluation._examples import Example, Given, prepare
from fastcoref.training._calibration.tuning import conll_of
from fastcoref.training._corpora import (
    Corpus,
    characters_of,
    check_output,
    documents_of,
    listed,
    marks_singletons,
    refuse_overlap,
    require_clusters,
    training_and_dev,
)
from fastcoref.training._extra import require_extra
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

WORDNET = "/usr/share/wordnet"


def train(
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    output: PathLike,
    fine_tune: PathLike | None = None,
    epochs: int | None = None,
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
    With `fine_tune`, it goes on from that encoder, which also labels the `unlabelled` text for itself.
    Otherwise it makes a sparse model.
    Of the `related` corpora, which may follow any scheme, only the links from "he" and "she" are learned.
    The front end is that of the model `base`, unless a `treebank` and `lexicons` are given to train one.
    """
    if objective not in OBJECTIVES:
        raise UsageError(f"There is no objective {objective!r}. Choose from: {', '.join(OBJECTIVES)}.")
    if isinstance(seed, bool) or not isinstance(seed, int) or seed < 0:
        raise UsageError(f"The seed must be a whole number from 0, not {seed!r}.")
    given = {"corpus": corpus, "dev": dev, "related": related, "treebank": treebank, "unlabelled": unlabelled}
    sources = {role: listed(part) for role, part in given.items()}
    paths = [item for part in sources.values() for item in part if not isinstance(item, Document)]
    if epochs is not None and (fine_tune is None or not is_integer(epochs) or epochs < 1):
        raise UsageError("The epochs are a whole number from 1, and only for fine-tuning an encoder.")
    if fine_tune is not None:
        sparse_only = {"objective": objective != "ranking", "base": base != "ontogum", "distil": distil}
        sparse_only |= {name: bool(sources[name]) for name in ("related", "treebank")}
        others_given = {"names": names, "gazetteer": gazetteer, "lexicons": lexicons, "cache": cache}
        if refused := [name for name, value in {**sparse_only, **others_given}.items() if value]:
            raise UsageError(f"The option {refused[0]} is for a sparse model. Leave it out when fine-tuning.")
        require_extra("Fine-tuning")
    check_output(output, [*paths, *_files_beside(names, lexicons, wordnet)], fine_tune or base, gazetteer)
    training, development = training_and_dev(sources["corpus"], None if dev is None else sources["dev"], seed)
    singletons = marks_singletons(training) if singletons is None else bool(singletons)
    if fine_tune is not None:
        from fastcoref.training._encoder.fine_tune import Adaptation

        general = documents_of(sources["unlabelled"])
        return Adaptation(fine_tune, training, development, general, singletons, epochs, seed).run(
            output, progress
        )

    others, trees = (documents_of(sources[role]) for role in ("related", "treebank"))
    if others:
        require_clusters(others, "related")
    if dev is None:
        held_out = set(map(characters_of, development))
        others = [document for document in others if characters_of(document) not in held_out]
    else:
        refuse_overlap(development, others)
    if bool(trees) != (lexicons is not None):
        raise UsageError(
            "A new front end needs both a treebank and the folder of lexicons. Give both or neither."
        )

    if gazetteer is not None:
        open_gazetteer(gazetteer)  # a bad file should fail now, and not after the parser has been trained
    texts = [text_of(document) for document in documents_of(sources["unlabelled"])]
    if distil and not (trees and texts):
        raise UsageError("Distilling the parser needs a treebank and unlabelled text. Give both.")
    if lexicons is None:
        if names or (texts and gazetteer is None):
            raise UsageError(
                "Names and unlabelled text train a new front end. Give a treebank and lexicons too."
            )
        front_ends = borrowed_front_ends(base, gazetteer, [*texts, *map(text_of, training)])
    else:
        require_extra("Training a front end")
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
    base_conll = round(conll_of(base, corpora.dev), 4)
    progress(f"CoNLL F1 of {base} on dev: {100 * base_conll:.1f}")
    fitted = fit(corpora, SparseSettings(singletons=singletons), OBJECTIVES[objective], seed, progress)
    dev_scores = fitted.held_out(corpora.dev)
    metadata = fitted.settings() | {"rewriting": rewriting_at(SPARSE_MIN_CONFIDENCE)}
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


def _files_beside(names: Sequence[PathLike], lexicons: PathLike | None, wordnet: PathLike) -> list[Path]:
    """What a new front end reads besides its corpora. LitBank keeps the text beside the names."""
    files = [*map(Path, names), *(Path(path).with_suffix(".txt") for path in names)]
    return files if lexicons is None else [*files, *Path(lexicons).glob("*"), *Path(wordnet).glob("*")]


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
