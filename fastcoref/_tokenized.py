"""A result as the formats with a token on each line take it."""

from dataclasses import replace

from fastcoref._document import Document
from fastcoref._resolution import Resolution
from fastcoref.formats._columns import crossing_mentions


def for_columns(result: Resolution) -> tuple[Document, tuple[str, ...]]:
    """The result in tokens, and without what brackets cannot express. The notes say what was left out."""
    document = _tokenized(result) if result.document.sentences is None else result.to_document()
    clusters, notes = [], []
    for cluster in document.clusters or ():
        crossing = crossing_mentions(cluster)
        for span in crossing:
            notes.append(
                f"{document._label()}: left out the mention {span}, which crosses one of its cluster"
            )
        clusters.append([span for span in cluster if span not in crossing])
    return replace(document, clusters=clusters), tuple(notes)


def _tokenized(result: Resolution) -> Document:
    document = replace(result.document, text=None, sentences=result.sentences, clusters=result.token_spans())
    document.heads, document.entity_types = {}, {}
    rows, layout = result._rows, result._layout
    for record, head_start, head_end in zip(
        result.to_records(), rows["head_token_start"].tolist(), rows["head_token_end"].tolist(), strict=True
    ):
        span = (record["token_start"], record["token_end"])
        document.heads[span] = (head_start, head_end)
        if record["entity_type"]:
            document.entity_types[span] = record["entity_type"]
    touching = (layout.token_ends[:-1] == layout.token_starts[1:]).tolist()
    document.spacing = ["" if touches else " " for touches in [*touching, False]]
    return document
