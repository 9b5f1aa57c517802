"""Round a student to 8 bits, tune and calibrate it for each scheme, and write it as the shipped models."""

import argparse
import shutil
from pathlib import Path

from litbank_quotations import books
from rebuild_models import SHIPPED_COMMON, gum_files
from train_encoder import ENDINGS, training_documents

import fastcoref
from fastcoref import Document
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._reading.documents import read_document
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.model_file import SHIPPED_FOLDER, write_model
from fastcoref._util.arrays import section
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.finish import finished
from fastcoref.training._encoder.fit import SCHEMES
from fastcoref.training._encoder.speakers import Conversation, blank_speakers, train_speakers
from fastcoref.training._encoder.student import Student


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("student", type=Path, help="as tools/train_encoder.py wrote it")
    parser.add_argument("--folder", type=Path, default=SHIPPED_FOLDER, help="another place for the models")
    arguments = parser.parse_args()
    student, folder = Student.read(arguments.student), arguments.folder
    if not (folder / SHIPPED_COMMON.name).exists():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(SHIPPED_COMMON, folder)
    shared = {"common": folder / SHIPPED_COMMON.name, "encoder": folder / f"{student.size}.safetensors"}
    front_end = fastcoref.load("ontogum-sparse")._model.front_end
    conversations = [
        Conversation(
            read_document(front_end, Document(sentences=own.sentences))[0], own.speakers, own.entities()
        )
        for own in books(arguments.data, "train")
        if own.speakers
    ]
    for name, scheme in SCHEMES.items():
        network = network_arrays(student, name, blank_speakers())
        scorer = EncoderScorer.of(network, EncoderSettings(scheme.singletons), front_end)
        network["linker.speakers"] = train_speakers(scorer, section(network, "linker"), conversations)
        dev = [
            document for path in gum_files(arguments.data, "dev", name) for document in fastcoref.read(path)
        ]
        unseen = training_documents(arguments.data, name, held_out=True)
        arrays, metadata = finished(
            network, student.size, EncoderSettings(scheme.singletons), front_end, dev, unseen
        )
        write_model(folder / f"{name}{ENDINGS[student.size]}.safetensors", arrays, metadata, **shared)
        print(name, metadata["training"]["dev_conll"])


if __name__ == "__main__":
    main()
