"""A chat's last message as a passage whose offsets index that message."""

from dataclasses import replace

import numpy as np

from fastcoref._layout import Layout
from fastcoref._mentions import Mention, clusters_in
from fastcoref._passages import Passage
from fastcoref._util.arrays import Array

_CHARACTERS = ("start", "end", "head_start", "head_end", "speaker_start", "speaker_end")


def on_its_own(passage: Passage, layout: Layout, rows: Array) -> Passage:
    """The text is turned so that the passage, which ends it, comes first. Its history then lies after it."""
    start, text = passage.start, layout.text

    def turned(offsets: Array) -> Array:
        return np.where(offsets >= start, offsets - start, offsets + len(text) - start).astype(np.int32)

    def turned_rows(own: Array) -> Array:
        own = own.copy()
        for name in _CHARACTERS:
            own[name] = turned(own[name])
        return own

    view = replace(
        layout,
        text=text[start:] + text[:start],
        token_starts=turned(layout.token_starts),
        token_ends=turned(layout.token_ends),
        prose=layout.as_read,
    )
    view_rows = turned_rows(rows)

    def moved(mention: Mention) -> Mention:
        return Mention(view, view_rows if mention._rows is rows else turned_rows(mention._rows), mention._row)

    clusters = clusters_in(view, view_rows)
    return passage._replace(
        start=0,
        end=passage.end - start,
        replacements=[
            own._replace(mention=moved(own.mention), source=moved(own.source)) for own in passage.replacements
        ],
        unresolved=list(map(moved, passage.unresolved)),
        clusters=[clusters[own.id] for own in passage.clusters],
    )
