"""A speech or a turn, with its speaker. Pickles name this module."""

from typing import Any, NamedTuple

from fastcoref._layout import Speaker
from fastcoref._mentions import Cluster, Mention


class Quotation(NamedTuple):
    """A speech holds its marks, and a turn lacks its label."""

    start: int
    end: int
    text: str
    speaker: Speaker | None
    mention: Mention | None
    cluster: Cluster | None
    confidence: float

    def _record(self) -> dict[str, Any]:
        mention = self.mention
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "speaker": None if self.speaker is None else str(self.speaker),
            "mention_start": mention and mention.start,
            "mention_end": mention and mention.end,
            "cluster": self.cluster and self.cluster.id,
            "name": self.cluster and self.cluster.name,
            "confidence": self.confidence,
        }
