"""Train one student for the shipped encoders. `tools/ship_encoder.py` then makes the models of it."""

import argparse
import pickle
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from rebuild_models import gum_files
from rich.console import Console
from rich.progress import Progress

import fastcoref
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._engine.decoding import DECODERS
from fastcoref._engine.encoder import EncoderScorer, encoder_joining
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.settings import Decoding
from fastcoref._util.atomic import atomic_write
from fastcoref.training._encoder.blend import Blend
from fastcoref.training._encoder.corpus import SCHEMES, Corpus, from_table, read_table, with_text
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.fit import Part, Schedule, fit
from fastcoref.training._encoder.generated import generate
from fastcoref.training._encoder.labels import Labeller, annotated, completed, gold_corpus, label
from fastcoref.training._encoder.linker import SIZES
from fastcoref.training._encoder.stream import merged_forms
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.vocabulary import Spelled, Vocabulary, word_vectors

HELD_OUT = 6  # every sixth training document is kept for the confidences
N_GENERATED = 12_000
GLOVE_SCALE = 0.4
GOLD_SHARE, GAP_SHARE, GENERATED_SHARE = 0.05, 0.08, 0.015  # of the rows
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
    encoder = EncoderScorer.of(network_arrays(student, scheme), settings, sparse.front_end)
    return Blend(encoder, sparse.scorer).read, DECODERS["joint"](BLEND_DECODING, encoder_joining(settings))


def sample(texts: pa.Table, share: float) -> pa.Table:
    """Documents with several "he" and "she" are likelier, since those links are what users miss first."""
    counts = pc.count_substring_regex(texts["words"], r"(?i) (he|him|his|she|her) ").to_numpy()
    chances = 1.0 + 2 * (counts >= 3)
    random = np.random.default_rng(0)
    return texts.take(
        random.choice(len(texts), round(len(texts) * share), replace=False, p=chances / chances.sum())
    )


def model_labelled(
    arguments: argparse.Namespace, texts: pa.Table, front_end: FrontEnd, bar: Progress
) -> Corpus:
    student, share = arguments.labeller and Student.read(arguments.labeller), arguments.text_share
    cache = arguments.cache / f"labels-{arguments.labeller.stem if student else 'sparse'}-{share}.pickle"
    if not cache.exists():
        corpus = from_table(sample(texts, share))
        task = bar.add_task("Labelling", total=len(corpus.words))
        for n_tokens in label(
            corpus, front_end, {scheme: labeller_for(scheme, student) for scheme in SCHEMES}
        ):
            bar.advance(task, n_tokens)
        with atomic_write(cache) as stream:
            pickle.dump(corpus, stream)
    return pickle.loads(cache.read_bytes())


def parts_of(arguments: argparse.Namespace, bar: Progress) -> list[Part]:
    data, sparse = arguments.data, fastcoref.load("ontogum-sparse")._model
    front_end, texts = sparse.front_end, read_table(sorted((data / "text").glob("*.parquet")))
    taught = from_table(with_text(read_table(sorted(arguments.labels.glob("*.parquet"))), texts))
    for _ in label(taught, front_end, {}):
        pass
    short_texts = generate(data / "lexicons" / "ssa-names.tsv", N_GENERATED, seed=0)
    generated = Corpus.of_docs("gum", (annotated(document, front_end) for document in short_texts))
    generated.labels["ontogum"] = generated.labels["gum"]  # its loss passes over the singletons
    gold = [
        gold_corpus(scheme, training_documents(data, scheme, held_out=False), front_end) for scheme in SCHEMES
    ]
    gap = Corpus.of_docs("ontogum", completed(fastcoref.read(data / "gap" / "gap-development.tsv"), sparse))
    rest = 1 - arguments.taught_share - GOLD_SHARE - GAP_SHARE - GENERATED_SHARE
    return [
        Part(taught, arguments.taught_share),
        Part(model_labelled(arguments, texts, front_end, bar), rest, cheap=True),
        *(Part(corpus, GOLD_SHARE) for corpus in gold),
        Part(gap, GAP_SHARE),
        Part(generated, GENERATED_SHARE),
    ]


def first_student(arguments: argparse.Namespace, parts: list[Part], lexicon: Lexicon) -> Student:
    torch.manual_seed(arguments.seed)
    if arguments.start:
        start = Student.read(arguments.start)
        if start.size == arguments.size:
            return start
        student = Student(arguments.size, start.vocabulary)
        student.take_words_of(start)
        return student
    forms, words = merged_forms([part.corpus for part in parts])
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
    parser.add_argument("--start", type=Path, help="a student to go on from; of another size, only its words")
    parser.add_argument("--labels", type=Path, default=Path("distillation/labels"), help="the teacher's")
    parser.add_argument(
        "--taught-share", type=float, default=0.45, help="of the rows, from the teacher's labels"
    )
    parser.add_argument(
        "--labeller", type=Path, help="a student to label the other text, with the sparse models"
    )
    parser.add_argument("--text-share", type=float, default=0.67, help="of the other text, to label")
    parser.add_argument("--rate", type=float, default=Schedule(0).rate)
    parser.add_argument(
        "--rows", type=int, default=4, help="in a step: a multiple of 4, and about 64 on a GPU"
    )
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
        student, task, losses = (
            first_student(arguments, parts, lexicon),
            bar.add_task("Training", total=schedule.tokens),
            [],
        )

        def report(n_tokens: int, loss: float) -> None:
            losses.append(loss)
            bar.update(task, completed=n_tokens)
            if len(losses) == schedule.steps_between_checkpoints:
                bar.console.log(f"{n_tokens / 1e6:.1f} million tokens: loss {np.mean(losses):.4f}")
                losses.clear()

        fit(student, parts, lexicon, schedule, checkpoint, report)
    student.save(arguments.output)
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
