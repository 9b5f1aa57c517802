"""Train one student for the shipped encoders. `tools/ship_encoder.py` then makes the models of it."""

import argparse
from pathlib import Path

from rebuild_models import HELD_OUT, gum_files
from rich.console import Console

import fastcoref
from fastcoref._store.model_file import read_model
from fastcoref.training._encoder.chats import dialogues
from fastcoref.training._encoder.corpus import SCHEMES, read_table
from fastcoref.training._encoder.fit import Schedule, fit
from fastcoref.training._encoder.linker import SIZES
from fastcoref.training._encoder.pretrained import BASE
from fastcoref.training._encoder.recipe import ASSISTED_SHARES, Sources, new_student
from fastcoref.training._encoder.restore import restored
from fastcoref.training._encoder.stream import merged_forms
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.vocabulary import Spelled
from fastcoref.training._loop import checkpoint_of, reporter
from fastcoref.training._train import WORDNET

ENDINGS = {size: "" if size == "medium" else f"-{size}" for size in SIZES}  # of the shipped models' names


def training_documents(data: Path, scheme: str, *, held_out: bool) -> list[fastcoref.Document]:
    paths = gum_files(data, "train", scheme)
    chosen = (path for number, path in enumerate(paths) if (number % HELD_OUT == 0) == held_out)
    return [document for path in chosen for document in fastcoref.read(path)]


def sources_in(data: Path, labels: Path, cache: Path) -> Sources:
    unread = {
        name for path in labels.glob("unread/*.parquet") for name in read_table([path])["id"].to_pylist()
    }
    cache.mkdir(parents=True, exist_ok=True)
    return Sources(
        read_table(sorted((data / "text").glob("*.parquet"))),
        read_table(sorted(labels.glob("*/*.parquet"))),
        {scheme: training_documents(data, scheme, held_out=False) for scheme in SCHEMES},
        list(fastcoref.read(data / "gap" / "gap-development.tsv")),
        list(dialogues(data / "canard" / "dev.json.gz", calibrating=False)),
        data / "lexicons" / "ssa-names.tsv",
        Path(WORDNET),
        cache,
        Console(stderr=True).log,
    ).without(unread)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--millions", type=float, required=True, help="of tokens to read")
    parser.add_argument("--start", help='"shipped", or a student of this size, to go on from')
    parser.add_argument("--base", default=BASE, help="the BERT that a new student starts from")
    parser.add_argument("--labels", type=Path, default=Path("distillation"), help="the teacher's")
    parser.add_argument("--assistant", type=Path, help="a student to label all the text")
    parser.add_argument(
        "--share", action="append", default=[], metavar="PART=X", help=f"of {', '.join(ASSISTED_SHARES)}"
    )
    parser.add_argument("--rate", type=float, help="by default the size's own")
    parser.add_argument("--rows", type=int, default=4, help="in a step: a multiple of 4, and 64 on a GPU")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=Path(".cache"), help="for parsed and labelled text")
    given = parser.parse_args()
    sources, lexicon = (
        sources_in(given.data, given.labels, given.cache),
        fastcoref.load()._model.front_end.lexicon,
    )
    shares = {name: float(share) for name, share in (own.split("=") for own in given.share)}
    parts = sources.parts(given.assistant, shares, given.seed)
    corpora = [part.corpus for part in parts]
    if given.start == "shipped":
        models = {scheme: read_model(scheme + ENDINGS[given.size])[0] for scheme in SCHEMES}
        student = restored(given.size, models, Spelled.of(merged_forms(corpora)[0], lexicon))
    elif given.start:
        student = Student.read(Path(given.start))
    else:
        student = new_student(given.size, corpora, given.base, given.seed)
    if student.size != given.size:
        parser.error(f"{given.start} is a {student.size} student")
    schedule = Schedule(
        round(given.millions * 1e6), given.rate or SIZES[given.size].rate, given.rows, given.seed
    )
    checkpoint, settings = checkpoint_of(given.output), [given.start, str(given.assistant), shares]
    fit(student, parts, lexicon, schedule, checkpoint, reporter(sources.progress), settings=settings)
    student.save(given.output)
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
