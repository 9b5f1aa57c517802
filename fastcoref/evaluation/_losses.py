"""The tables of an error analysis. A loss is the gain from putting something right."""

import re
from collections import defaultdict
from typing import Any

from fastcoref._document import Document
from fastcoref.evaluation._metrics import Counts

_GENRE_IN_ID = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_|([a-z]{2})/")  # as GUM and OntoNotes name documents


class Losses:
    def __init__(self) -> None:
        self.steps = defaultdict[str, Counts](Counts)  # put right in turn, so that their losses add up
        self.kinds = defaultdict[str, Counts](Counts)  # with one kind of mention put right
        self._genres, self._perfect = defaultdict[str, Counts](Counts), defaultdict[str, Counts](Counts)

    def add(self, key: Document, found: Counts, perfect: Counts) -> None:
        named = _GENRE_IN_ID.match(key.id or "")
        genre = str(key.fields.get("genre") or (named[1] or named[2] if named else "other"))
        self._genres[genre] += found
        self._perfect[genre] += perfect

    def report(self, steps_title: str) -> dict[str, Any]:
        conll = sum(self._genres.values(), Counts()).conll
        before = [conll, *(own.conll for own in self.steps.values())]

        def gain_with_perfect(genre: str) -> float:
            return sum((self._genres | {genre: self._perfect[genre]}).values(), Counts()).conll - conll

        return {
            "conll": conll,
            steps_title: {
                name: {"conll": own.conll, "loss": own.conll - before[step]}
                for step, (name, own) in enumerate(self.steps.items())
            },
            "kinds": {
                name: {"conll": own.conll, "loss": own.conll - conll} for name, own in self.kinds.items()
            },
            "genres": {
                name: {"conll": own.conll, "loss": gain_with_perfect(name)}
                for name, own in sorted(self._genres.items())
            },
        }
