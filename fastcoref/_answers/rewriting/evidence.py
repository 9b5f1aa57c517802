"""Gathers what the choice of a source rests on: trees, names, and the opinions of the shipped models."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.base.symbols import Tag
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import NounClass
from fastcoref._engine.rereading import Opinion, doc_of, notes_for, shipped_model
from fastcoref._engine.trees import Excerpt
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster
from fastcoref._util.arrays import Array

from .slots import is_nominal_slot, is_pronoun_slot
from .sources import Option, Panel, list_options
from .words import NOMINAL, PRONOUN, Row, Words, read_rows

PANEL = ("ontogum", "gum", "gum-small")  # they err in different places


class Survey(NamedTuple):
    rows: list[Row]
    words: Words
    options: list[Option]


def words_around(layout: Layout, tokens: Array) -> Words:
    """With trees for the sentences of these tokens."""
    return Words(layout if layout.syntax is not None else Excerpt(layout, tokens, tokens + 1).parsed())


def _may_take_part(rows: Array, *, nominals: bool) -> Array:
    """Flags for the rows of each cluster that may have a mention to replace, and one to put there."""
    is_pronoun = rows["kind"] == PRONOUN
    slots = (is_pronoun & (rows["form"] > Form.FORM_YOU)) | (nominals & (rows["kind"] == NOMINAL))
    clusters = rows["cluster"]
    return np.asarray(
        ((np.bincount(clusters, slots) > 0) & (np.bincount(clusters, ~is_pronoun) > 0))[clusters]
    )


def _nouns_by_pronoun(notes: Array) -> dict[int, list[int]]:
    tags, is_person = notes["tag"], notes["noun_class"] == NounClass.CLASS_PERSON
    is_plural = (tags == Tag.TAG_NNS) | (tags == Tag.TAG_NNPS)
    is_noun = is_plural | (tags == Tag.TAG_NN) | (tags == Tag.TAG_NNP)
    is_last = is_noun & ~np.append(is_noun[1:], False)
    person, thing = is_person & ~is_plural, ~is_person & ~is_plural
    flags = {Form.FORM_HE: person, Form.FORM_SHE: person, Form.FORM_IT: thing, Form.FORM_THEY: is_plural}
    return {form: np.flatnonzero(own & is_last).tolist() for form, own in flags.items()}


def survey_of(
    layout: Layout, array: Array, clusters: list[Cluster], *, lacks_trees: bool, nominals: bool
) -> Survey | None:
    """None if nothing can be replaced."""
    wanted, panel = _may_take_part(array, nominals=nominals), None
    if not wanted.any():
        return None
    if lacks_trees:
        excerpt, doc = Excerpt.around(layout, array[wanted]), doc_of(layout, shipped_model(PANEL[0]))
        opinions = [Opinion.of(shipped_model(name).scorer, doc, nominals=nominals) for name in PANEL]
        owners = dict(array[["head_token_end", "cluster"]].tolist())
        heads = array["head_token_end"].tolist()
        panel = Panel(
            opinions,
            excerpt.second_opinion(array[wanted]),
            owners,
            heads,
            np.bincount(array["cluster"]).tolist(),
            _nouns_by_pronoun(notes_for(layout).tokens),
        )
        layout, array = excerpt.parsed(), excerpt.described(array, wanted)
    words, rows = Words(layout), read_rows(array)
    slots = [
        number
        for number in np.flatnonzero(wanted).tolist()
        if is_pronoun_slot(rows[number], words) or (nominals and is_nominal_slot(rows[number], words))
    ]
    return Survey(rows, words, list(list_options(rows, slots, words, clusters, panel)))
