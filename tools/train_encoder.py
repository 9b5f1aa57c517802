"""Train one student for the shipped encoders. `tools/ship_encoder.py` then makes the models of it."""

import argparse
import pickle
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from rebuild_models import HELD_OUT, gum_files, litbank_files
from rich.console import Console
from rich.progress import Progress

import fastcoref
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._engine.decoding import DECODERS
from fastcoref._engine.encoder import EncoderScorer, encoder_joining
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.model_file import read_model
from fastcoref._store.settings import Decoding
from fastcoref._util.atomic import atomic_write
from fastcoref.training._corpora import documents_of
from fastcoref.training._encoder.blend import Blend
from fastcoref.training._encoder.corpus import SCHEMES, Corpus, from_table, read_table, with_text
from fastcoref.training._encoder.entity_types import fill_types, usual_types
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.fit import Part, Schedule, fit
from fastcoref.training._encoder.labels import (
    Labeller,
    annotated,
    completed_gap,
    completed_people,
    gold_corpus,
    label,
    with_singletons,
)
from fastcoref.training._encoder.linker import SIZES
from fastcoref.training._encoder.restore import restored
from fastcoref.training._encoder.stream import merged_forms
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.vocabulary import Spelled, Vocabulary, word_vectors
from fastcoref.training._front_end.wordnet import WordNet
from fastcoref.training._generated.borrowed import first_names, nouns_below, phrases_in
from fastcoref.training._generated.grammar import Rules, generate, read_rules
from fastcoref.training._loop import reporter
from fastcoref.training._train import WORDNET

N_GENERATED = 100_000
GLOVE_SCALE = 0.4
ENDINGS = {"medium": "", "small": "-small"}  # of the shipped models' names
SHARES = {
    "taught": 0.46,
    "passages": 0.04,
    "further": 0.26,
    "gold": 0.05,
    "gap": 0.04,
    "litbank": 0.02,
    "generated": 0.1,
}
BLEND_DECODING = Decoding(head_offset=0.5, link_offset=1.5, cluster_offset=0.75)


def training_documents(data: Path, scheme: str, *, held_out: bool) -> list[fastcoref.Document]:
    paths = gum_files(data, "train", scheme)
    chosen = (path for number, path in enumerate(paths) if (number % HELD_OUT == 0) == held_out)
    return [document for path in chosen for document in fastcoref.read(path)]


def labeller_for(scheme: str, student: Student | None) -> Labeller:
    """The sparse model, or else a student with that as its second opinion."""
    sparse = fastcoref.load(f"{scheme}-sparse")._model
    if student is None:
        return sparse.scorer.read, sparse.decoder
    settings = EncoderSettings(
        sparse.metadata["design"]["singletons"], least_head_score=-3.0, least_link_score=-9.0
    )
    network = network_arrays(student, scheme, read_model(scheme)[0]["linker.speakers"])
    encoder = EncoderScorer.of(network, settings, sparse.front_end)
    return Blend(encoder, sparse.scorer).read, DECODERS["joint"](BLEND_DECODING, encoder_joining(settings))


def sample(texts: pa.Table, share: float) -> pa.Table:
    """Documents with several "he" and "she" are likelier, since those links are what users miss first."""
    counts = pc.count_substring_regex(texts["words"], r"(?i) (he|him|his|she|her) ").to_numpy()
    chances = 1.0 + 2 * (counts >= 3)
    random = np.random.default_rng(0)
    return texts.take(
        random.choice(len(texts), round(len(texts) * share), replace=False, p=chances / chances.sum())
    )


def cached(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        made = make()
        with atomic_write(path) as stream:
            pickle.dump(made, stream)
    return pickle.loads(path.read_bytes())


def labelled(texts: pa.Table, labellers: dict[str, Labeller], front_end: FrontEnd, bar: Progress) -> Corpus:
    corpus = from_table(texts)
    task = bar.add_task("Labelling" if labellers else "Parsing", total=len(corpus.words))
    for n_tokens in label(corpus, front_end, labellers):
        bar.advance(task, n_tokens)
    return corpus


def generated(data: Path, texts: pa.Table, cache: Path, seed: int) -> Corpus:
    model = fastcoref.load("gum")._model

    def borrowed() -> Rules:
        prose = from_table(texts.take(np.arange(0, len(texts), 3)))
        uses = Counter(dict(zip(prose.forms, np.bincount(prose.words).tolist(), strict=True)))
        names, nouns = (
            first_names(data / "lexicons" / "ssa-names.tsv"),
            nouns_below(WordNet(Path(WORDNET)), uses),
        )
        return names | nouns | phrases_in(prose.docs(), model)

    documents = generate(read_rules() | cached(cache / "rules.pickle", borrowed), N_GENERATED, seed)
    marked = (annotated(document, model.front_end) for document in documents)
    corpus = Corpus.of_docs("gum", ((doc, with_singletons(doc, own, model)) for doc, own in marked))
    corpus.labels["ontogum"] = corpus.labels["gum"]  # its loss passes over the singletons
    return corpus


def parts_of(arguments: argparse.Namespace, bar: Progress) -> list[Part]:
    data, cache, sparse = arguments.data, arguments.cache, fastcoref.load("ontogum-sparse")._model
    front_end, texts = sparse.front_end, read_table(sorted((data / "text").glob("*.parquet")))
    shares = SHARES | {name: float(share) for name, share in (own.split("=") for own in arguments.share)}

    def taught(folder: str) -> Corpus:
        labels = read_table(sorted((arguments.labels / folder).glob("*.parquet")))
        return labelled(with_text(labels, texts), {}, front_end, bar)

    def further() -> Corpus:
        student = arguments.labeller and Student.read(arguments.labeller)
        labellers = {scheme: labeller_for(scheme, student) for scheme in SCHEMES}
        return labelled(sample(texts, arguments.text_share), labellers, front_end, bar)

    def gap() -> Corpus:
        rows = fastcoref.read(data / "gap" / "gap-development.tsv")
        return Corpus.of_docs("ontogum", completed_gap(rows, fastcoref.load()._model))

    def litbank() -> Corpus:
        books = documents_of(litbank_files(data, "train", "conll", ".conll"))
        return Corpus.of_docs("ontogum", completed_people(books, fastcoref.load()._model))

    makers = {
        "taught": lambda: taught("labels"),
        "passages": lambda: taught("passages"),
        "gap": gap,
        "litbank": litbank,
        "generated": lambda: generated(data, texts, cache, arguments.seed),
    }
    parts = [
        Part(cached(cache / f"{name}.pickle", make), shares[name])
        for name, make in makers.items()
        if shares[name]
    ]
    for scheme in SCHEMES:
        documents = training_documents(data, scheme, held_out=False)
        parts.append(Part(gold_corpus(scheme, documents, front_end), shares["gold"]))
    if shares["further"]:
        name = f"further-{arguments.labeller.stem if arguments.labeller else 'sparse'}-{arguments.text_share}"
        parts.append(Part(cached(cache / f"{name}.pickle", further), shares["further"], cheap=True))
    usual = usual_types([cached(cache / "taught.pickle", makers["taught"])])
    for part in parts:
        fill_types(part.corpus, usual, front_end.lexicon)
    return parts


def first_student(arguments: argparse.Namespace, parts: list[Part], lexicon: Lexicon) -> Student:
    torch.manual_seed(arguments.seed)
    forms, words = merged_forms([part.corpus for part in parts])
    if arguments.start == "shipped":
        models = {scheme: read_model(scheme + ENDINGS[arguments.size])[0] for scheme in SCHEMES}
        return restored(arguments.size, models, Spelled.of(forms, lexicon))
    if arguments.start:
        start = Student.read(Path(arguments.start))
        if start.size == arguments.size:
            return start
        student = Student(arguments.size, start.vocabulary)
        student.take_words_of(start)
        return student
    student = Student(arguments.size, Vocabulary.choose(Spelled.of(forms, lexicon), np.bincount(words)))
    rows, vectors = word_vectors(
        arguments.data / "lexicons" / "glove.6B.50d.top100k.txt.gz", student.vocabulary, lexicon
    )
    student.table.data[rows, : vectors.shape[1]] += GLOVE_SCALE * torch.from_numpy(vectors)
    return student


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--millions", type=float, required=True, help="of tokens to read")
    parser.add_argument(
        "--start", help='"shipped", or a student to go on from; of another size, only its words'
    )
    parser.add_argument("--labels", type=Path, default=Path("distillation"), help="the teacher's")
    parser.add_argument(
        "--share", action="append", default=[], metavar="PART=X", help=f"in place of {SHARES}"
    )
    parser.add_argument(
        "--labeller", type=Path, help="a student to label the other text, with the sparse models"
    )
    parser.add_argument("--text-share", type=float, default=0.67, help="of the other text, to label")
    parser.add_argument("--rate", type=float, default=Schedule(0).rate)
    parser.add_argument(
        "--rows", type=int, default=4, help="in a step: a multiple of 4, and about 64 on a GPU"
    )
    parser.add_argument("--average", action="store_true", help="keep the mean of the first and last weights")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=Path(".cache"), help="for labels and checkpoints")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    schedule = Schedule(round(arguments.millions * 1e6), arguments.rate, arguments.rows, arguments.seed)
    checkpoint, lexicon = (
        arguments.cache / f"{arguments.output.stem}.checkpoint",
        fastcoref.load()._model.front_end.lexicon,
    )
    with Progress(console=Console(stderr=True)) as bar:
        parts = parts_of(arguments, bar)
        student, task = first_student(arguments, parts, lexicon), bar.add_task("Training")
        log = reporter(bar.console.log)

        def watch(step: int, n_steps: int, loss: float) -> None:
            bar.update(task, completed=step, total=n_steps)
            log(step, n_steps, loss)

        first = {name: value.clone() for name, value in student.state_dict().items()}
        fit(student, parts, lexicon, schedule, checkpoint, watch)
    if arguments.average:
        student.load_state_dict({name: (own + first[name]) / 2 for name, own in student.state_dict().items()})
    student.save(arguments.output)
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
