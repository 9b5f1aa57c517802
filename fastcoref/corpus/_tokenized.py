"""A result as the formats with a token on each line take it."""

from dataclasses import replace

from fastcoref._document import Document
from fastcoref._resolution import Resolution
from fastcoref.formats._columns import crossing_mentions
from fastcoref.formats._trees import syntax_of, without_heads


def for_columns(result: Resolution, format: str) -> tuple[Document, tuple[str, ...]]:
    """The result in tokens, and without what brackets cannot express. The notes say what was left out."""
    document = without_heads(result.to_document())
    if document.sentences is None:
        document = _tokenized(result, document)
    keeps_lines = document.source is not None and document.source.format == format
    if (
        format == "conllu"
        and document.syntax is None
        and not keeps_lines
        and result._layout.syntax is not None
    ):
        document.syntax = syntax_of(result._layout)  # or the writer would parse again
    clusters, notes = [], []
    for cluster in document.clusters or ():
        crossing = set(crossing_mentions(cluster))
        for span in sorted(crossing):
            notes.append(
                f"{document._label()}: left out the mention {span}, which crosses one of its cluster"
            )
        clusters.append([span for span in cluster if span not in crossing])
    return replace(document, clusters=clusters), tuple(notes)


def _tokenized(result: Resolution, of_text: Document) -> Document:
    layout, clusters = result._layout, result.token_spans()
    document = replace(of_text, text=None, sentences=result.sentences, clusters=clusters, hints={})
    document.split_antecedents = result._split_spans(in_tokens=True)
    document.entity_types = {
        tokens: of_text.entity_types[characters]
        for pair in zip(clusters, result.spans(), strict=True)
        for tokens, characters in zip(*pair, strict=True)
        if characters in of_text.entity_types
    }
    if of_text.hints.get("speakers") is not None:  # its turns count characters
        document.hints["speakers"] = list(map(layout.speaker_of, range(len(layout.token_starts))))
    touching = (layout.as_read.ends[:-1] == layout.as_read.starts[1:]).tolist()
    document.spacing = ["" if touches else " " for touches in [*touching, False]][: len(layout.token_starts)]
    return document
