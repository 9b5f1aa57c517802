"""CoNLL F1 on OntoGUM dev with the compiled encoder's scores, and with those of its PyTorch network."""

import argparse
from pathlib import Path

import numpy as np
import torch
from tables import print_table

import fastcoref
from fastcoref._core.base.doc import Doc
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._engine.encoder import EncoderScorer, encoder_joining
from fastcoref._engine.scoring import Scored, ScoredOnce
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.settings import Decoding
from fastcoref.evaluation._examples import prepare
from fastcoref.training._calibration.tuning import Tuner
from fastcoref.training._encoder.corpus import Corpus, no_labels
from fastcoref.training._encoder.linker import NEVER
from fastcoref.training._encoder.stream import Stream
from fastcoref.training._encoder.student import Student

OFFSETS = (0.0, 0.25, 0.5, 0.75, 1.0)


@torch.no_grad()
def in_floats(student: Student, scorer: EncoderScorer, doc: Doc, least: float) -> ScoredOnce:
    """The network's own heads, boundaries and links. The kernels add only what the cluster rules read."""
    corpus, linker = Corpus.of_docs("ontogum", [(doc, no_labels(doc.n_tokens))]), student.linkers["ontogum"]
    stream = Stream([corpus], student.vocabulary, scorer.front_end.lexicon, torch.device("cpu"))
    inputs = stream.inputs(torch.arange(doc.n_tokens)[None])
    states, vectors = student(inputs)
    count = int((linker.head_scores(states) > least).sum())
    links = linker(states, vectors, inputs.words, count, least, torch.zeros(1, doc.n_tokens))
    heads = links.heads[0]
    starts, ends = heads - links.sides[0][0].argmax(-1), heads + links.sides[1][0].argmax(-1) + 1
    numbers = {span: number for number, span in enumerate(zip(starts.tolist(), ends.tolist(), strict=True))}
    reading = scorer.read(doc)
    given = reading.heads().replaced_by(numbers)
    candidates = reading.score(given).candidates
    order = [numbers[span] for span in candidates.array()[["start", "end"]].tolist()]
    places, rows = {number: place for place, number in enumerate(order)}, []
    for later, number in enumerate(order):
        listed = zip(links.shortlist[0, number].tolist(), links.rounds[-1][0, number].tolist(), strict=True)
        rows += [
            (later, places[own], f) for own, f in listed if f > NEVER / 2 and places.get(own, later) < later
        ]
    laters, earliers, scores = np.array(sorted(rows, key=lambda row: (row[0], -row[1]))).T
    arrays = (
        laters.searchsorted(range(len(order) + 1)),
        earliers,
        links.g[0, heads[order]].numpy() * SCORE_ONE,
        scores * SCORE_ONE,
    )
    return ScoredOnce(reading, given, Scored(candidates, *(own.astype(np.int32) for own in arrays)))


def in_integers(scorer: EncoderScorer, doc: Doc, least: float) -> ScoredOnce:
    """Without the further candidates that the rules for speakers and names add, which PyTorch lacks."""
    reading = scorer.read(doc)
    scored = reading.score(heads := reading.heads())
    own = scored.candidates.array()[scored.head_scores > least * SCORE_ONE]
    given = heads.replaced_by(dict.fromkeys(own[["start", "end"]].tolist()))
    return ScoredOnce(reading, given, reading.score(given))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("student", type=Path, help="that the shipped model of its size was made of")
    arguments = parser.parse_args()
    student, settings = Student.read(arguments.student).eval(), EncoderSettings()
    model = fastcoref.load("ontogum" if student.size == "medium" else "ontogum-small")._model
    front_end, scorer = model.front_end, model.scorer
    examples = [
        prepare(own, front_end) for own in fastcoref.read(arguments.data / "benchmark" / "ontogum-dev.jsonl")
    ]
    readings = [in_floats(student, scorer, own.analysis.doc, settings.least_head_score) for own in examples]
    tuners = {
        "Kernels": Tuner(
            examples,
            [in_integers(scorer, own.analysis.doc, settings.least_head_score) for own in examples],
            encoder_joining(settings),
        ),
        "PyTorch": Tuner(examples, readings, encoder_joining(settings)),
    }
    print_table(
        "CoNLL F1 with every candidate kept, by the offset toward joining",
        " | ".join(["Scores", *map(str, OFFSETS)]),
        (
            [name, *(own.merit("gold", Decoding(cluster_offset=offset)) for offset in OFFSETS)]
            for name, own in tuners.items()
        ),
    )


if __name__ == "__main__":
    main()
