"""The stages with Python between them, for any scorer, decoder and hints. The driver has their order."""

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.clusters.notes import take_notes
from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.driver.stages import Stages
from fastcoref._core.mentions.candidates import Described
from fastcoref._engine.linking import Decoder, Demands, Linked
from fastcoref._engine.revision import revised
from fastcoref._engine.scoring import Heads, Reading, Scored
from fastcoref._engine.ties import Ties, with_tied
from fastcoref._layout import Notes
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.hints import NO_HINTS, Hints
from fastcoref._util.arrays import Array


class Outcome(Stages):
    """What each stage gave."""

    scored: Scored
    linked: Linked
    described: Described
    rows: Array  # of MENTION_DTYPE
    _confidences: Array | None = None

    def __init__(
        self,
        reading: Reading,
        decoder: Decoder,
        calibrator: Calibrator | None,
        hints: Hints,
        threshold: float,
    ) -> None:
        self._reading, self._decoder, self._calibrator = reading, decoder, calibrator
        self._hints, self._threshold = hints, threshold

    def _score(self) -> None:
        self.scored = self._reading.score(_heads(self._reading, self._hints))

    def _apply_rules(self) -> None:
        self.scored = self._reading.ruled(self.scored)

    def _link(self) -> None:
        links = self._hints.links
        self._ties = None if links is None else Ties(links, self.scored.candidates, self._reading)
        self.linked = self._decoder.link(self.scored, Demands(self._hints.mentions is not None, self._ties))

    def _describe(self) -> None:
        clusters = self.linked.clusters if self.linked.widened else np.full_like(self.linked.clusters, -1)
        self.described = self._reading.describe(self.scored, clusters)

    def _calibrate(self) -> None:
        if self._calibrator is not None:
            found = self._calibrator.confidences(self.scored, self.linked, self.described)
            if self._ties is not None or self._threshold:
                self.linked, found = revised(self.linked, found, self._threshold, self._ties)
            self._confidences = found

    def _list_mentions(self) -> None:
        self.rows = mention_rows(self.described, self.linked, self._confidences)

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
    return Outcome(reading, decoder, calibrator, hints, link_threshold).finish()


def _heads(reading: Reading, hints: Hints) -> Heads:
    for name, gender in hints.genders:
        reading.set_gender(name, gender)
    heads = reading.heads()
    if hints.mentions is not None:
        return heads.replaced_by(hints.mentions.token_spans)
    return heads if hints.links is None else with_tied(heads, hints.links, reading)
