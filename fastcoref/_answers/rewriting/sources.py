"""What each pronoun or description could stand for, with a learned probability of being right."""

from collections.abc import Sequence
from typing import NamedTuple

from fastcoref._core.clusters.sources import Bearing, list_options
from fastcoref._core.marks.aliases import core_of, shortens
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster
from fastcoref._util.arrays import Array


class Option(NamedTuple):
    mention: int  # numbers of rows
    source: int
    is_name: bool
    confidence: float


def _needs_more(short: str, full: str, entity_type: str | None) -> bool:
    """An acronym, one word of a person's name, or a firm's first word. "Oslo" is not "Radio Oslo"."""
    own = [word for word in core_of(short) if len(word) > 1]
    if len(own) != 1 or shortens(full, short):
        return False
    is_first = entity_type == "organization" and own[0] == core_of(full)[0]
    return entity_type == "person" or is_first or own[0] not in core_of(full)


def _bearings(cluster: Cluster, *, short_names: bool) -> bytes:
    name, aliases, borne = cluster._naming
    if name is None:
        return bytes(len(borne))
    if len(aliases) == 1:  # as most have
        return bytes([Bearing.FULL_FORM if own else Bearing.NOT_ITS_NAME for own in borne])
    texts = {own.text for own in borne if own}
    usual = next((own for own in (name, *aliases) if own in texts), name)

    def bearing(text: str) -> Bearing:
        if text == name:
            return Bearing.FULL_FORM
        if short_names and shortens(text, name) and _needs_more(text, name, cluster.entity_type):
            return Bearing.SHORT_FORM
        return Bearing.SOME_FORM if shortens(text, usual) or shortens(usual, text) else Bearing.NOT_ITS_NAME

    by_text = {text: bearing(text) for text in texts}
    return bytes([by_text[own.text] if own else Bearing.NOT_ITS_NAME for own in borne])


def survey(
    layout: Layout, rows: Array, clusters: Sequence[Cluster], *, nominals: bool, short_names: bool
) -> tuple[Array, Array]:
    """Each option's row, its source's and whether that gives a name; and its features."""
    bearings = b"".join([_bearings(cluster, short_names=short_names) for cluster in clusters])
    return list_options(rows, layout.notes, bearings, nominals)
