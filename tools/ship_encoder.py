"""Round students to 8 bits, tune and calibrate them for each scheme, and write the shipped models."""

import argparse
import shutil
from pathlib import Path

from litbank_quotations import books
from rebuild_models import SHIPPED_COMMON, gum_files
from train_encoder import ENDINGS, training_documents

from fastcoref import Document
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._engine.model import build_model
from fastcoref._reading.documents import read_document
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.model_file import SHIPPED_FOLDER, read_model, write_model
from fastcoref._util.arrays import section
from fastcoref.training._calibration.replacements import train_replacements
from fastcoref.training._corpora import documents_of
from fastcoref.training._encoder import chats, unread
from fastcoref.training._encoder.corpus import from_table, read_table, with_text
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.finish import finished
from fastcoref.training._encoder.fit import SCHEMES
from fastcoref.training._encoder.speakers import Conversation, blank_speakers, train_speakers
from fastcoref.training._encoder.student import Student

LEAST_LINK_SCORES = {"large": -3.0, "medium": -3.0, "small": -2.0}  # lower links are not listed
# Chosen on dev and on held-out train, by benchmarks/rewriting.py.
MIN_CONFIDENCES = {"large": 0.82, "medium": 0.85, "small": 0.84}
OF_FOLLOW_UPS = 0.3  # chosen on the dialogues that calibrate them


def ship(student: Student, data: Path, labels: Path, folder: Path) -> None:
    size = student.size
    front_end = FrontEnd(section(read_model("ontogum-sparse")[0], "front"), for_encoder=True)
    conversations = [
        Conversation(
            read_document(front_end, Document(sentences=own.sentences))[0], own.speakers, own.entities()
        )
        for own in books(data, "train")
        if own.speakers
    ]
    texts = read_table(sorted((data / "text").glob("*.parquet")))
    taught = from_table(with_text(read_table(sorted(labels.glob("unread/*.parquet"))), texts))
    questions = list(chats.dialogues(data / "canard" / "dev.json.gz", calibrating=True))
    shared = {"common": folder / SHIPPED_COMMON.name, "encoder": folder / f"{size}.safetensors"}
    for name, scheme in SCHEMES.items():
        network = network_arrays(student, name, blank_speakers())
        settings = EncoderSettings(scheme.singletons, least_link_score=LEAST_LINK_SCORES[size])
        scorer = EncoderScorer.of(network, settings, front_end)
        network["linker.speakers"] = train_speakers(scorer, conversations, front_end.lexicon)
        dev, unseen = (
            documents_of(gum_files(data, "dev", name)),
            training_documents(data, name, held_out=True),
        )
        arrays, metadata = finished(network, size, settings, front_end, dev, unseen)
        model = build_model(arrays, metadata)
        arrays["replacements"] = train_replacements(unread.options_of(model, taught))
        arrays["follow_ups"] = train_replacements(chats.options_of(model, questions), arrays["replacements"])
        metadata["rewriting"] = {"min_confidence": MIN_CONFIDENCES[size], "of_follow_ups": OF_FOLLOW_UPS}
        write_model(folder / f"{name}{ENDINGS[size]}.safetensors", arrays, metadata, **shared)
        print(name, size, metadata["training"]["dev_conll"], flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("students", type=Path, nargs="+", help="as tools/train_encoder.py wrote them")
    parser.add_argument("--labels", type=Path, default=Path("distillation"), help="the teacher's")
    parser.add_argument("--folder", type=Path, default=SHIPPED_FOLDER, help="another place, for a trial")
    arguments = parser.parse_args()
    if not (arguments.folder / SHIPPED_COMMON.name).exists():
        arguments.folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(SHIPPED_COMMON, arguments.folder)
    for path in arguments.students:
        ship(Student.read(path), arguments.data, arguments.labels, arguments.folder)


if __name__ == "__main__":
    main()
