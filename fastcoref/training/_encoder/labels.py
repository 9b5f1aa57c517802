"""A network's labels, from annotated documents and from a resolver's answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.mentions.heads import find_heads
from fastcoref._document import Document
from fastcoref._engine.model import Model
from fastcoref._engine.stages import Outcome, run_stages
from fastcoref._reading.documents import read_document
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.hints import apply_hints
from fastcoref._store.encoder_settings import GUM_TYPES
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError
from fastcoref.evaluation._examples import Given, prepare, token_offsets, token_span
from fastcoref.training._encoder.chats import Dialogue
from fastcoref.training._encoder.corpus import FURTHEST_LABEL, Corpus, no_labels, syntax_of

NO_TYPE = -1


def labels_at(
    n_tokens: int, heads: Array, starts: Array, ends: Array, clusters: Array, types: Array | int
) -> Array:
    """Of several mentions with one head, the first stands."""
    heads, chosen = np.unique(heads, return_index=True)
    reachable = (
        clusters[chosen].astype(np.int64) * n_tokens + heads // FURTHEST_LABEL
    )  # a book's start afresh
    _, firsts, numbers = np.unique(reachable, return_index=True, return_inverse=True)
    labels = no_labels(n_tokens)
    labels["back"][heads] = heads - heads[firsts][numbers]
    labels["left"][heads], labels["right"][heads] = heads - starts[chosen], ends[chosen] - 1 - heads
    labels["type"][heads] = types if isinstance(types, int) else types[chosen]
    return labels


def annotated(document: Document, front_end: FrontEnd) -> tuple[Doc, Array]:
    """A head is a conjunction, a name's last word, or else the highest word."""
    example = prepare(document, front_end, Given.TREES)
    analysis, offsets = example.analysis, token_offsets(example.analysis)
    # Where two share a head, a mention that is linked to others teaches more, and then the shorter.
    mentions = sorted(
        (len(cluster) == 1, end - start, start, end, number, document.entity_types.get(own, ""))
        for number, (cluster, written) in enumerate(zip(document.clusters or (), example.key, strict=True))
        for own, (start, end) in zip(cluster, (token_span(offsets, span) for span in written), strict=True)
        if start < end
    )
    *_, starts, ends, clusters = np.array([own[:-1] for own in mentions], np.int32).reshape(-1, 5).T
    spans, kinds = list(zip(starts.tolist(), ends.tolist(), strict=True)), [own[-1] for own in mentions]
    heads = np.array([end - 1 for _, end in find_heads(analysis, spans)], np.int32)
    types = np.array([GUM_TYPES.index(kind) if kind in GUM_TYPES else NO_TYPE for kind in kinds], np.int32)
    return analysis.doc, labels_at(analysis.doc.n_tokens, heads, starts, ends, clusters, types)


def predicted(outcome: Outcome) -> Array:
    rows, candidates = outcome.rows, outcome.scored.candidates
    heads = candidates.array()["head_end"][rows["candidate"]] - 1
    return labels_at(
        candidates.doc.n_tokens, heads, rows["token_start"], rows["token_end"], rows["cluster"], NO_TYPE
    )


def _hinted(document: Document, model: Model, hints: Mapping[str, object]) -> Iterator[tuple[Doc, Array]]:
    doc, layout = read_document(model.front_end, document)
    with suppress(InputError):  # the hints contradict each other
        checked = apply_hints(hints, doc, layout)
        labels = predicted(run_stages(model.scorer.read(doc), model.decoder, model.calibrator, checked))
        model.front_end.analyse(doc)
        yield doc, labels


def completed_gap(rows: Iterable[Document], model: Model) -> Iterator[tuple[Doc, Array]]:
    """GAP annotates three mentions of a text. A model labels the rest, within what those say."""
    for row in rows:
        linked, *others = sorted(row.clusters or (), key=len, reverse=True)
        if len(linked) > 1:
            names = [row.text[slice(*span)] for cluster in others for span in cluster] if row.text else []
            hints = {"must_link": [linked[:2]], "cannot_link": [(linked[-1], name) for name in names]}
            yield from _hinted(row, model, hints)


def completed_chats(dialogues: Iterable[Dialogue], model: Model) -> Iterator[tuple[Doc, Array]]:
    """Likewise, the rewritten questions tell only what some pronouns mean."""
    for document, links, _ in dialogues:
        if links:
            yield from _hinted(document, model, document.hints | {"must_link": links})


def with_singletons(doc: Doc, labels: Array, model: Model) -> Array:
    """The model's mentions join the labels where those have none, each as an entity of its own."""
    found, combined = predicted(run_stages(model.scorer.read(doc), model.decoder)), labels.copy()
    found["back"] = found["back"].clip(max=0)
    is_free = labels["back"] < 0
    combined[is_free] = found[is_free]
    return combined


def parsed(corpus: Corpus, front_end: FrontEnd) -> Corpus:
    """The same corpus, now with our parser's syntax."""
    corpus.syntax = np.zeros((len(corpus.words), 2), np.uint8)
    for place, doc in zip(corpus.places(), corpus.docs(), strict=True):
        front_end.lexicon.look_up(doc)
        front_end.parser.parse(doc)
        corpus.syntax[place] = syntax_of(doc.token_array())
    return corpus


def gold_corpus(scheme: str, documents: Sequence[Document], front_end: FrontEnd) -> Corpus:
    return Corpus.of_docs(scheme, (annotated(document, front_end) for document in documents))
