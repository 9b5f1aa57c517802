"""A scorer with no parser goes through every stage, on plain arrays."""

import numpy as np
import pytest

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.joining import form_clusters
from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.mentions.candidates import (
    APPEARANCE_DTYPE,
    SCORE_ONE,
    TRAITS_DTYPE,
    Candidates,
    Described,
    Form,
    Kind,
)
from fastcoref._engine.decoding import DECODERS, Joining
from fastcoref._engine.linking import Linked
from fastcoref._engine.scoring import Scored
from fastcoref._engine.stages import run_stages
from fastcoref._store.settings import Decoding

WORDS = ["Ash", "and", "Elm", "met", "Ash", "by", "Oak", "and", "Elm"]


class SameWord:
    """Each capitalised word is a mention, and links to the same word."""

    def __init__(self):
        self.doc = Doc.from_sentences([WORDS])

    def heads(self):
        return np.flatnonzero([word.istitle() for word in WORDS])

    def score(self, heads):
        traits = np.zeros(len(heads), TRAITS_DTYPE)
        for name in ("head_start", "anchor", "root", "start"):
            traits[name] = heads
        traits["head_end"] = traits["end"] = heads + 1
        traits["same_as"], traits["kind"], traits["form"] = -1, Kind.KIND_NAME, Form.FORM_NAME
        later, earlier = np.tril_indices(len(heads), -1)
        words = np.array(WORDS)[heads]
        links = np.where(words[later] == words[earlier], SCORE_ONE, -SCORE_ONE)
        arrays = later.searchsorted(range(len(heads) + 1)), earlier, np.ones(len(heads)), links
        return Scored(Candidates.from_array(self.doc, traits), *(own.astype(np.int32) for own in arrays))

    def ruled(self, scored):
        return scored

    def describe(self, scored, clusters, **changes):
        traits, rows = scored.candidates.array(), np.zeros(len(clusters), APPEARANCE_DTYPE)
        columns = {name: traits[name] for name in ("start", "end", "head_start", "head_end")}
        for name, values in (columns | {"quoted_by": -1} | changes).items():
            rows[name] = values
        return Described.from_array(scored.candidates, rows)


@pytest.mark.parametrize("method", ["joint", "pipeline"])
def test_the_stages_need_no_tree(resolver, method):
    reading = SameWord()
    rows = run_stages(reading, DECODERS[method](Decoding(), Joining(False)), resolver._model.calibrator).rows
    assert not reading.doc.is_parsed
    assert rows[["cluster", "token_start", "antecedent"]].tolist() == [
        (0, 0, -1),
        (0, 4, 0),
        (1, 2, -1),
        (1, 8, 2),
    ]
    assert (rows["confidence"] > 0).tolist() == [False, True, False, True]


def test_arrays_that_point_outside_never_reach_a_kernel():
    reading = SameWord()
    scored = reading.score(reading.heads())
    numbers = np.arange(len(scored.candidates), dtype=np.int32)
    for change in ({"bounds": scored.bounds + 1}, {"antecedents": scored.antecedents + 1}):
        with pytest.raises(ValueError, match="candidate"):
            form_clusters(scored._replace(**change), np.ones(len(numbers), np.uint8), True, True)
    for change in ({"end": 99}, {"head_start": -1}, {"quoted_by": 2}):
        with pytest.raises(ValueError, match="out of range"):
            mention_rows(
                reading.describe(scored, numbers, **change), Linked.unranked(numbers, numbers - 1, True)
            )
    traits = scored.candidates.array().copy()
    traits["same_as"] = len(traits)
    with pytest.raises(ValueError, match="same_as"):
        Candidates.from_array(reading.doc, traits)
