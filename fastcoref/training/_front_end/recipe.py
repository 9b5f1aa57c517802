"""The front end that a model embeds, and those that read its training documents as if they were new."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fastcoref._core.text.analysis import Analysis
from fastcoref._document import Document
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.gazetteer import open_gazetteer
from fastcoref._store.model_file import PathLike, read_model
from fastcoref._util.arrays import Array, Arrays, prefixed, section
from fastcoref.training._front_end.cache import cached
from fastcoref.training._front_end.collocations import train_collocations
from fastcoref.training._front_end.lexicon import compile_lexicon
from fastcoref.training._front_end.names import train_name_tagger
from fastcoref.training._front_end.segmentation import train_splitter
from fastcoref.training._front_end.syntax.treebank import annotated_doc
from fastcoref.training._front_end.titles import compact_titles
from fastcoref.training._front_end.word_lists import train_tokenizer
from fastcoref.training._sparse.fit import Progress

N_FOLDS = 2
EPOCHS, FOLD_EPOCHS = 22, 14  # of the full parser, and of those that parse held-out training documents
TITLE_BYTES = 1_000_000
TITLE_TEXTS = 10_000  # unlabelled documents that are parsed to find the commonest titles


@dataclass
class FrontEnds:
    full: FrontEnd
    held_out: dict[str, FrontEnd] = field(default_factory=dict)  # by document id

    def for_document(self, document: Document) -> FrontEnd:
        return self.held_out.get(document.id or "", self.full)


@dataclass
class Recipe:
    treebank: Sequence[Document]
    lexicons: Path
    wordnet: Path
    names: Sequence[Document]  # besides the treebank's own entity types
    unlabelled: Sequence[str]
    gazetteer: Path | None
    seed: int
    cache: Path | None
    distil: bool = False


def text_of(document: Document) -> str:
    return document._written()[0] if document.text is None else document.text


def titles_in(texts: Sequence[str], gazetteer: PathLike, front_end: FrontEnd) -> dict[str, Array]:
    def analysed(text: str) -> Analysis:
        doc = front_end.read_text(text)
        front_end.parser.parse(doc)
        return Analysis(doc, front_end.lexicon)

    return prefixed("titles", compact_titles(open_gazetteer(gazetteer), map(analysed, texts), TITLE_BYTES))


def borrowed_front_ends(model: PathLike, gazetteer: PathLike | None, texts: Sequence[str]) -> FrontEnds:
    """A gazetteer's titles that the texts use take the place of the model's own."""
    arrays = section(read_model(model)[0], "front")
    if gazetteer is not None:
        arrays |= titles_in(texts, gazetteer, FrontEnd(arrays))
    return FrontEnds(FrontEnd(arrays))


def train_front_ends(recipe: Recipe, training_ids: set[str], progress: Progress) -> FrontEnds:
    """Treebank documents that also train the resolver are each left out of one further front end."""
    for document in recipe.treebank:
        annotated_doc(document)  # a missing tree should fail before any work
    shared = sorted(training_ids & {document.id or "" for document in recipe.treebank})
    folds = [shared[fold::N_FOLDS] for fold in range(N_FOLDS) if shared[fold::N_FOLDS]]
    annotated = [*recipe.treebank, *recipe.names]
    labels = [[list(document.entity_types.items()), document.spacing] for document in annotated]
    files = sorted(path for path in recipe.lexicons.glob("*") if path.is_file())
    if recipe.gazetteer is not None:
        files.append(recipe.gazetteer)
    arrays = cached(
        recipe.cache,
        "front",
        [recipe.seed, folds],
        [*annotated, *labels, *recipe.unlabelled, *files],
        lambda: _train_all(recipe, folds, progress),
    )
    full, *others = (
        FrontEnd(section(arrays, "all") | section(arrays, str(number))) for number in range(1 + len(folds))
    )
    if recipe.distil:
        full = _with_student(recipe, full, others, progress)
    return FrontEnds(full, {name: other for fold, other in zip(folds, others, strict=True) for name in fold})


def _with_student(recipe: Recipe, full: FrontEnd, others: list[FrontEnd], progress: Progress) -> FrontEnd:
    """The front end with a smaller parser, which has learned from its own and from the held-out ones."""

    def train() -> dict[str, Array]:
        from fastcoref.training._front_end.syntax.student import train_student  # it needs PyTorch

        parsers, texts = [front_end.parser for front_end in (full, *others)], recipe.unlabelled
        return train_student(
            recipe.treebank, texts, full.read_text, parsers, recipe.lexicons, recipe.seed, progress
        )

    # The teachers' weights stand for the treebank and the lexicons.
    teachers = [front_end.arrays["parser.output.bias"].tolist() for front_end in (full, *others)]
    student = cached(recipe.cache, "student", [recipe.seed, teachers], recipe.unlabelled, train)
    kept = {name: array for name, array in full.arrays.items() if not name.startswith("parser.")}
    return FrontEnd(kept | prefixed("parser", student))


def _train_all(recipe: Recipe, folds: list[list[str]], progress: Progress) -> dict[str, Array]:
    """What the front ends share is under "all", and what is each one's own is under its number."""
    progress("compiling the lexicon")
    common = prefixed("lexicon", compile_lexicon(recipe.lexicons, recipe.wordnet))
    own = [_train_one(recipe, common, left_out, progress) for left_out in ([], *folds)]
    full = FrontEnd(common | own[0])
    if recipe.unlabelled:
        progress("counting collocations")
        common |= prefixed("collocations", train_collocations(map(full.read_text, recipe.unlabelled)))
    if recipe.gazetteer is not None:
        progress("choosing the titles to keep in the model")
        texts = [*recipe.unlabelled[:TITLE_TEXTS], *map(text_of, recipe.treebank)]
        common |= titles_in(texts, recipe.gazetteer, full)
    arrays = prefixed("all", common)
    for number, part in enumerate(own):
        arrays |= prefixed(str(number), part)
    return arrays


def _train_one(recipe: Recipe, common: Arrays, left_out: list[str], progress: Progress) -> dict[str, Array]:
    documents = [document for document in recipe.treebank if document.id not in left_out] or recipe.treebank
    label, epochs = ("held-out ", FOLD_EPOCHS) if left_out else ("", EPOCHS)

    def train() -> dict[str, Array]:
        from fastcoref.training._front_end.syntax.train import train_parser  # it needs PyTorch

        return train_parser(
            documents, recipe.lexicons, epochs, recipe.seed, lambda step: progress(label + step)
        )

    inputs = [*documents, *sorted(recipe.lexicons.glob("*.gz"))]
    parser = cached(recipe.cache, "parser", [recipe.seed, epochs], inputs, train)
    progress(f"training the {label}tokenizer and sentence splitter")
    arrays = prefixed("parser", parser) | prefixed("tokenizer", train_tokenizer(documents))
    arrays |= prefixed("splitter", train_splitter(documents, section(common, "lexicon"), seed=recipe.seed))
    if named := [document for document in (*recipe.names, *documents) if document.entity_types]:
        progress(f"training the {label}named-entity tagger")
        arrays |= prefixed("names", train_name_tagger(named, FrontEnd({**common, **arrays}), recipe.seed))
    return arrays
