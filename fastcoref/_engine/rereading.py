"""Reads a result's tokens again, for what its own model did not keep: notes, and other models' opinions."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.mentions.candidates import SCORE_ONE, Kind
from fastcoref._engine.model import Model, build_model
from fastcoref._engine.scoring import Scored, Scorer, notes_of
from fastcoref._layout import Layout, Notes
from fastcoref._reading.spelling import plain_text
from fastcoref._store.model_file import read_model

LEAST_CHANCE = 0.003
LARGEST_SCORE = 30


@cache
def shipped_model(name: str) -> Model:
    return build_model(*read_model(name))


def doc_of(layout: Layout, model: Model) -> Doc:
    text, starts, ends = layout.as_read
    firsts = layout.sentence_bounds[layout.sentence_bounds < len(starts)]
    doc = Doc.from_spans(plain_text(text), zip(starts.tolist(), ends.tolist(), strict=True), firsts.tolist())
    model.front_end.lexicon.look_up(doc)
    doc.set_labels(layout.labels)
    if layout.token_speakers is not None:
        doc.set_speakers(layout.token_speakers)
    doc.set_cast(list(map(str, layout.speakers)), layout.narrator)
    return doc


def _scored(scorer: Scorer, doc: Doc) -> Scored:
    reading = scorer.read(doc)
    return reading.score(reading.heads())


def notes_for(layout: Layout) -> Notes:
    """A sparse model takes none, so the default one then does."""
    if layout.notes is None:
        model = shipped_model("ontogum")
        layout.notes = notes_of(_scored(model.scorer, doc_of(layout, model)).candidates)
    assert layout.notes is not None
    return layout.notes


class Opinion(NamedTuple):
    """Chances by a model's link scores. Each mention is known by the last token of its head."""

    origins: dict[int, dict[int, float]]  # where a mention's links first reach something that is no pronoun
    links: dict[int, dict[int, float]]

    @classmethod
    def of(cls, scorer: Scorer, doc: Doc, *, nominals: bool) -> "Opinion":
        scored = _scored(scorer, doc)
        traits = scored.candidates.array()
        owners = np.repeat(np.arange(len(traits)), np.diff(scored.bounds))
        odds = np.exp(np.minimum(scored.link_scores / SCORE_ONE, LARGEST_SCORE))
        chances = odds / (1 + np.bincount(owners, odds, len(traits)))[owners]
        is_pronoun, tokens = traits["kind"] == Kind.KIND_PRONOUN, traits["head_end"] - 1
        telling = (chances > LEAST_CHANCE) & (nominals | is_pronoun[owners] | is_pronoun[scored.antecedents])
        later, earlier = owners[telling], scored.antecedents[telling]
        columns = tokens[later], tokens[earlier], is_pronoun[earlier], chances[telling]
        opinion = cls({}, {})
        for token, other, leads_on, chance in zip(*(own.tolist() for own in columns), strict=True):
            opinion.links.setdefault(token, {})[other] = chance
            found = opinion.origins.setdefault(token, {})
            for origin, share in (opinion.origins.get(other, {}) if leads_on else {other: 1.0}).items():
                if chance * share > LEAST_CHANCE:
                    found[origin] = found.get(origin, 0.0) + chance * share
        return opinion
