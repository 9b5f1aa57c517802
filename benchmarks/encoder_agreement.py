"""CoNLL F1 on OntoGUM dev of a student in PyTorch and through the kernels: by best link, before any rule."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from tables import print_table

import fastcoref
from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._util.arrays import Array
from fastcoref.training._encoder.assistant import LINK_OFFSET, Assistant
from fastcoref.training._encoder.corpus import Corpus, no_labels
from fastcoref.training._encoder.fit import LEAST_HEAD_SCORE
from fastcoref.training._encoder.labels import NO_TYPE, labels_at
from fastcoref.training._encoder.stream import Stream
from fastcoref.training._encoder.student import Student


@torch.no_grad()
def in_floats(student: Student, doc: Doc, lexicon: Lexicon) -> Array:
    corpus, linker = Corpus.of_docs("ontogum", [(doc, no_labels(doc.n_tokens))]), student.linkers["ontogum"]
    stream = Stream([corpus], student.vocabulary, lexicon, torch.device("cpu"))
    inputs = stream.inputs(torch.arange(doc.n_tokens)[None])
    states, vectors = student(inputs)
    count = int((linker.head_scores(states) > LEAST_HEAD_SCORE).sum())
    links = linker(states, vectors, inputs.words, count, LEAST_HEAD_SCORE, torch.zeros(1, doc.n_tokens))
    heads, roots = links.heads[0].numpy(), np.arange(count)
    for later, (listed, scores) in enumerate(zip(links.shortlist[0], links.rounds[-1][0], strict=True)):
        if scores.max() > -LINK_OFFSET:
            roots[later] = roots[listed[scores.argmax()]]
    left, right = (side[0].argmax(-1).numpy() for side in links.sides)
    return labels_at(doc.n_tokens, heads, heads - left, heads + right + 1, roots, NO_TYPE)


def clustered(doc: Doc, labels: Array) -> fastcoref.Document:
    """Of two heads with the same boundaries, the last stands."""
    starts, ends = (offsets.tolist() for offsets in doc.token_offsets())
    sizes = np.bincount((np.arange(len(labels)) - labels["back"])[labels["back"] >= 0], minlength=len(labels))
    entities = {
        (starts[head - left], ends[head + right]): head - back
        for head, (back, left, right, _) in enumerate(labels.tolist())
        if back >= 0 and sizes[head - back] > 1
    }
    clusters = defaultdict(list)
    for span, entity in entities.items():
        clusters[entity].append(span)
    return fastcoref.Document(doc.text, clusters=[own for own in clusters.values() if len(own) > 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("student", type=Path, help="as tools/train_encoder.py wrote it")
    arguments = parser.parse_args()
    student, front_end = Student.read(arguments.student).eval(), fastcoref.load()._model.front_end
    key = list(fastcoref.read(arguments.data / "benchmark" / "ontogum-dev.jsonl"))
    docs, assistant = (
        [front_end.read_text(own.text or "") for own in key],
        Assistant(student, front_end.lexicon),
    )
    labels = {
        "Kernels": [assistant.label(doc).labels["ontogum"] for doc in docs],
        "PyTorch": [in_floats(student, doc, front_end.lexicon) for doc in docs],
    }
    print_table(
        f"The {student.size} student",
        "Scores | CoNLL F1",
        (
            [name, fastcoref.score(key, list(map(clustered, docs, own)))["conll"]]
            for name, own in labels.items()
        ),
    )


if __name__ == "__main__":
    main()
