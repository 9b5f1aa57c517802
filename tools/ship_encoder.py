"""Round students to 8 bits, tune and calibrate them for each scheme, and write the shipped models."""

import argparse
import shutil
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from litbank_quotations import books
from rebuild_models import SHIPPED_COMMON, gum_files
from train_encoder import ENDINGS, training_documents

from fastcoref import Document
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._engine.model import build_model, shipped_model
from fastcoref._engine.stages import run_stages
from fastcoref._reading.documents import read_document
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import SIZES, EncoderSettings
from fastcoref._store.migrations import Content
from fastcoref._store.model_file import SHIPPED_FOLDER, read_model, write_model
from fastcoref._util.arrays import section
from fastcoref.evaluation._examples import prepare
from fastcoref.training._calibration.confidence import Output
from fastcoref.training._calibration.replacements import train_replacements
from fastcoref.training._corpora import documents_of
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.finish import finished
from fastcoref.training._encoder.fit import SCHEMES
from fastcoref.training._encoder.speakers import Conversation, blank_speakers, train_speakers
from fastcoref.training._encoder.student import Student

LEAST_LINK_SCORES = {"medium": -3.0, "small": -2.0}  # the highest that cost nothing on dev
SHORT_TEXTS = (1, 2, 3)  # sentences
PERSONAL = frozenset(["he", "him", "his", "she", "her", "they", "them", "their", "its"])


def save(folder: Path, scheme: str, size: str, content: Content) -> None:
    shared = {"common": folder / SHIPPED_COMMON.name, "encoder": folder / f"{size}.safetensors"}
    write_model(folder / f"{scheme}{ENDINGS[size]}.safetensors", *content, **shared)


def ship(student: Student, data: Path, folder: Path) -> None:
    front_end = FrontEnd(section(read_model("ontogum-sparse")[0], "front"), for_encoder=True)
    conversations = [
        Conversation(
            read_document(front_end, Document(sentences=own.sentences))[0], own.speakers, own.entities()
        )
        for own in books(data, "train")
        if own.speakers
    ]
    for name, scheme in SCHEMES.items():
        network, settings = (
            network_arrays(student, name, blank_speakers()),
            EncoderSettings(scheme.singletons, least_link_score=LEAST_LINK_SCORES[student.size]),
        )
        scorer = EncoderScorer.of(network, settings, front_end)
        network["linker.speakers"] = train_speakers(scorer, conversations)
        dev, unseen = (
            documents_of(gum_files(data, "dev", name)),
            training_documents(data, name, held_out=True),
        )
        arrays, metadata = finished(network, student.size, settings, front_end, dev, unseen)
        save(folder, name, student.size, (arrays, metadata))
        print(name, student.size, metadata["training"]["dev_conll"])


def short_texts(document: Document) -> Iterator[Document]:
    """Most first tries are this short. As there, each pronoun's entity must be named or described."""
    sentences, words = document.sentences or [], document._words()
    bounds = list(accumulate(map(len, sentences), initial=0))
    windows = ((first, first + size) for size in SHORT_TEXTS for first in range(0, len(sentences), size))
    for first, last in windows:
        start, end = bounds[first], bounds[min(last, len(sentences))]
        inside = [
            [(a - start, b - start) for a, b in own if start <= a < b <= end]
            for own in document.clusters or ()
        ]
        openings = (words[start + own[0][0] : start + own[0][1]] for own in map(sorted, inside) if own)
        if any(" ".join(own).lower() in PERSONAL for own in openings):
            continue
        spacing = document.spacing and document.spacing[start:end]
        yield Document(sentences=sentences[first:last], clusters=[*filter(None, inside)], spacing=spacing)


def refit_replacements(data: Path) -> None:
    """They weigh the shipped models' opinions, so they come last. GUM's own scheme judges for both."""
    shipped_model.cache_clear()
    documents = training_documents(data, "gum", held_out=True)
    documents += [text for document in documents for text in short_texts(document)]
    examples = [prepare(document, shipped_model("ontogum").front_end) for document in documents]
    for scheme in SCHEMES:
        for size in SIZES:
            arrays, metadata = read_model(scheme + ENDINGS[size])
            model = build_model(arrays, metadata)
            outcomes = (
                run_stages(model.scorer.read(own.analysis.doc), model.decoder, model.calibrator)
                for own in examples
            )
            arrays["replacements"] = train_replacements(map(Output, examples, outcomes), lacks_trees=True)
            save(SHIPPED_FOLDER, scheme, size, (arrays, metadata))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("students", type=Path, nargs="*", help="as tools/train_encoder.py wrote them")
    parser.add_argument("--folder", type=Path, default=SHIPPED_FOLDER, help="another place, for a trial")
    arguments = parser.parse_args()
    if not (arguments.folder / SHIPPED_COMMON.name).exists():
        arguments.folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(SHIPPED_COMMON, arguments.folder)
    for path in arguments.students:
        ship(Student.read(path), arguments.data, arguments.folder)
    if arguments.folder == SHIPPED_FOLDER:
        refit_replacements(arguments.data)


if __name__ == "__main__":
    main()
