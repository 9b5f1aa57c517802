"""Times the encoder's stages beside NumPy on the same shapes: pytest benchmarks/test_encoder.py"""

from types import SimpleNamespace

import numpy as np
import pytest
from support import plain_encoder as plain
from support.story import STORY

import fastcoref
from fastcoref._core.neural.layers import INSTRUCTION_SETS
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._util.arrays import section

SYSTEMS = [*INSTRUCTION_SETS, "numpy"]


@pytest.fixture(scope="module", params=SYSTEMS)
def own(request):
    model, is_numpy = fastcoref.load()._model, request.param == "numpy"
    settings = EncoderSettings(least_link_score=-1000.0)
    scorer = EncoderScorer.of(model.arrays, settings, model.front_end, None if is_numpy else request.param)
    doc = model.front_end.read_text(STORY)
    reading = scorer.read(doc)
    heads = reading.heads()
    scored, (words, states, _) = reading.score(heads), heads.states.arrays()
    return SimpleNamespace(
        **{part: section(model.arrays, part) for part in ("encoder", "linker")},
        is_numpy=is_numpy,
        scorer=scorer,
        doc=doc,
        reading=reading,
        heads=heads,
        scored=scored,
        words=plain.from_bytes(words),
        states=plain.from_bytes(states),
        lexicon=model.front_end.lexicon,
        mentions=scored.candidates.array()[["anchor", "start", "end"]].tolist(),
    )


@pytest.mark.benchmark(group="words and states")
def test_states(benchmark, own):
    def by_numpy():
        return plain.states(own.encoder, plain.words(own.encoder, own.doc, own.lexicon))

    def by_kernels():
        return plain.from_bytes(own.scorer.read(own.doc).heads().states.arrays()[1])

    assert np.abs(benchmark(by_numpy if own.is_numpy else by_kernels) - by_numpy()).mean() < 0.01


@pytest.mark.benchmark(group="heads")
def test_heads(benchmark, own):
    def by_numpy():
        return plain.head_scores(own.linker, own.states)

    def by_kernels():
        return own.reading.heads().head_scores() / plain.SCORE  # which keeps the states

    assert np.abs(benchmark(by_numpy if own.is_numpy else by_kernels) - by_numpy()).max() < 0.05


@pytest.mark.benchmark(group="boundaries, shortlists and links")
def test_links(benchmark, own):
    tokens, scored, pairs = own.doc.token_array(), own.scored, plain.Pairs(own.doc, own.lexicon)
    heads, later = (
        scored.candidates.array()["anchor"],
        np.repeat(np.arange(len(own.mentions)), np.diff(scored.bounds)),
    )

    def by_numpy():
        for head in heads:
            plain.side_scores(own.linker, own.states, tokens["sentence"], head)
        vectors = plain.mention_vectors(own.linker, own.words, own.states, own.mentions)
        coarse = plain.coarse_scores(
            own.linker, vectors, heads, tokens["norm"], scored.head_scores / plain.SCORE
        )
        facts = np.array(
            [
                pairs.rows(own.mentions[u], own.mentions[v])
                for v, u in zip(later, scored.antecedents, strict=True)
            ]
        )
        return plain.link_scores(
            own.linker, vectors, later, scored.antecedents, coarse[later, scored.antecedents], facts
        )

    def by_kernels():
        return own.reading.score(own.heads).link_scores / plain.SCORE

    errors = np.abs(benchmark(by_numpy if own.is_numpy else by_kernels) - by_numpy())
    assert errors.mean() < 0.06 and errors.max() < 0.3
