"""Direct speech and the turns of a transcript, with their speakers."""

import itertools
from typing import Any

import numpy as np

from fastcoref._core.clusters.output import FULL_CONFIDENCE
from fastcoref._core.marks.aliases import shortens
from fastcoref._core.mentions.candidates import Form
from fastcoref._layout import NO_SPEAKER, Layout, Speaker
from fastcoref._mentions import Cluster, Mention, loose_mention
from fastcoref._mentions.naming import names_in
from fastcoref._quotations import Quotation
from fastcoref._util.arrays import Array


def quotations_in(layout: Layout, rows: Array, clusters: list[Cluster]) -> list[Quotation]:
    found = _turns(layout, rows, clusters) + _speeches(layout, rows, clusters)
    return sorted(found, key=lambda own: (own.start, -own.end))


def _quotation(layout: Layout, tokens: tuple[int, int], *about: Any) -> Quotation:
    start, end = layout.to_characters(tokens)
    return Quotation(start, end, layout.text[start:end], *about)


def _speeches(layout: Layout, rows: Array, clusters: list[Cluster]) -> list[Quotation]:
    speeches, found = layout.notes.speeches.tolist(), []
    if not speeches:
        return []
    longest_first = np.argsort(rows["token_start"] - rows["token_end"], kind="stable")
    row_at = dict(zip((rows["head_token_end"][longest_first]).tolist(), longest_first.tolist(), strict=True))
    for start, end, first, last, head_start, head_end, kind, confidence in speeches:
        mention, cluster, speaker = None, None, None
        if head_end in row_at:
            mention = Mention(layout, rows, row_at[head_end])
            cluster = clusters[mention._field("cluster")]
            speaker = cluster.name
        elif first < last:
            mention = loose_mention(layout, (first, last), (head_start, head_end), kind)
            name = names_in(layout, rows).at.get(head_end - 1)
            speaker = name and name.text
        found.append(
            _quotation(layout, (start, end), speaker, mention, cluster, confidence / FULL_CONFIDENCE)
        )
    return found


def _turns(layout: Layout, rows: Array, clusters: list[Cluster]) -> list[Quotation]:
    if layout.token_speakers is None:
        return []
    voices = layout.token_speakers.copy()
    for span in layout.labels:
        voices[slice(*span)] = NO_SPEAKER
    says_i = (rows["form"] == Form.FORM_I) & (layout.notes.tokens["is_quoted"][rows["token_start"]] == 0)
    owners: dict[Speaker | None, Mention] = {}
    for row in np.flatnonzero(says_i).tolist():
        owners.setdefault(layout.speaker_of(rows["token_start"][row]), Mention(layout, rows, row))
    silent = [name for name in layout.speakers if isinstance(name, str) and name not in owners]
    by_word = {word: name for name in silent for word in name.casefold().split()}
    for cluster in clusters if silent else ():
        for word in (cluster.name or "").casefold().split():
            if (name := by_word.get(word)) and (
                shortens(name, cluster.name or "") or shortens(cluster.name or "", name)
            ):
                owners.setdefault(name, cluster.main)
    bounds, found = np.flatnonzero(np.diff(voices, prepend=NO_SPEAKER, append=NO_SPEAKER)).tolist(), []
    for start, end in itertools.pairwise(bounds):
        if voices[start] != NO_SPEAKER:
            mention = owners.get(speaker := layout.speaker_of(start))
            owner = mention and clusters[mention._field("cluster")]
            found.append(_quotation(layout, (start, end), speaker, mention, owner, 1.0))
    return found
