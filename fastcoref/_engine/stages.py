"""The order of the stages. Resolving, tuning, calibration and error analysis all go through it."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.clusters.notes import take_notes
from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.mentions.candidates import Described
from fastcoref._engine.linking import Decoder, Demands, Linked
from fastcoref._engine.revision import revised
from fastcoref._engine.scoring import Heads, Reading, Scored
from fastcoref._engine.ties import Ties, with_tied
from fastcoref._layout import Notes
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.hints import NO_HINTS, Hints
from fastcoref._util.arrays import Array


class Outcome(NamedTuple):
    """What each stage gave."""

    scored: Scored
    linked: Linked
    described: Described
    rows: Array  # of MENTION_DTYPE

    def notes(self, front_end: FrontEnd) -> Notes:
        return Notes(*take_notes(self.scored, self.described, self.rows, front_end.titles))


def run_stages(
    reading: Reading,
    decoder: Decoder,
    calibrator: Calibrator | None = None,
    hints: Hints = NO_HINTS,
    link_threshold: float = 0.0,
) -> Outcome:
    """Without a calibrator, links get no confidences, and neither the threshold nor the hints revise them."""
    scored = reading.ruled(reading.score(_heads(reading, hints)))
    ties = None if hints.links is None else Ties(hints.links, scored.candidates, reading)
    linked = decoder.link(scored, Demands(hints.mentions is not None, ties))
    described = reading.describe(
        scored, linked.clusters if linked.widened else np.full_like(linked.clusters, -1)
    )
    confidences = None
    if calibrator is not None:
        confidences = calibrator.confidences(scored, linked, described)
        if ties is not None or link_threshold:
            linked, confidences = revised(linked, confidences, link_threshold, ties)
    return Outcome(scored, linked, described, mention_rows(described, linked, confidences))


def _heads(reading: Reading, hints: Hints) -> Heads:
    for name, gender in hints.genders:
        reading.set_gender(name, gender)
    heads = reading.heads()
    if hints.mentions is not None:
        return heads.replaced_by(hints.mentions.token_spans)
    return heads if hints.links is None else with_tied(heads, hints.links, reading)
