"""Each layer of the compiled encoder beside a plain NumPy one, which is given the kernel's own inputs."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from support import plain_encoder as plain
from support.random_encoder import with_random_network
from support.story import STORY

from fastcoref import ModelError
from fastcoref._core.base.symbols import Tag
from fastcoref._core.neural.layers import INSTRUCTION_SETS
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.model_file import SHIPPED_MODELS, read_model
from fastcoref._util.arrays import section

MODELS = ["ontogum", "gum-small", "transformer", "lstm"]  # the last two have other widths, and seeded weights
UNPRUNED = EncoderSettings(least_link_score=-1000.0)


@cache
def arrays_of(name):
    return read_model(name)[0] if name in SHIPPED_MODELS else with_random_network(arrays_of("ontogum"), name)


def run(arrays, front_end, instruction_set, text=STORY):
    doc = front_end.read_text(text)
    doc.set_speakers(np.arange(doc.n_tokens) // 50 % 3 - 1)
    reading = EncoderScorer.of(arrays, UNPRUNED, front_end, instruction_set).read(doc)
    heads = reading.heads()
    scored, (words, states, tags) = reading.score(heads), heads.states.arrays()
    return SimpleNamespace(
        doc=doc,
        words=words,
        states=states,
        tags=tags,
        g=heads.head_scores(),
        traits=scored.candidates.array(),
        bounds=scored.bounds,
        antecedents=scored.antecedents,
        f=scored.link_scores,
    )


@pytest.fixture(
    scope="module", params=[(name, path) for name in MODELS for path in INSTRUCTION_SETS], ids="-".join
)
def found(request, resolver):
    (name, instruction_set), front_end = request.param, resolver._model.front_end
    arrays = arrays_of(name)
    own = run(arrays, front_end, instruction_set)
    own.encoder, own.linker, own.lexicon = (
        section(arrays, "encoder"),
        section(arrays, "linker"),
        front_end.lexicon,
    )
    own.words, own.states = plain.from_bytes(own.words), plain.from_bytes(own.states)
    own.mentions = own.traits[["anchor", "start", "end"]].tolist()
    assert len(own.mentions) > 30
    return own


def test_words(found):
    assert np.abs(found.words - plain.words(found.encoder, found.doc, found.lexicon)).max() < 0.01


def test_states(found):
    errors = np.abs(found.states - plain.states(found.encoder, found.words))
    assert errors.mean() < (0.008 if "places" in found.encoder else 0.006) and errors.max() < 0.15


def test_tags(found):
    scores = plain.layer(found.encoder, "tags", found.states)
    assert (scores.max(axis=1) - scores[np.arange(len(scores)), found.tags]).max() < 0.01


def test_heads(found):
    assert np.abs(found.g / plain.SCORE - plain.head_scores(found.linker, found.states)).max() < 0.05
    likely, anchors = (
        np.flatnonzero(found.g > UNPRUNED.least_head_score * plain.SCORE),
        found.traits["anchor"],
    )
    assert set(likely) <= set(anchors)
    may_speak = (Tag.TAG_NN, Tag.TAG_NNS, Tag.TAG_NNP, Tag.TAG_NNPS, Tag.TAG_PRP, Tag.TAG_PRP_POSSESSIVE)
    assert np.isin(found.tags[np.setdiff1d(anchors, likely)], may_speak).all()


def test_boundaries(found):
    sentences = found.doc.token_array()["sentence"]
    for head, start, end in found.mentions:
        for chosen, scores in zip(
            (start, end - 1), plain.side_scores(found.linker, found.states, sentences, head), strict=True
        ):
            assert scores[chosen] > max(scores.values()) - 0.05


def test_shortlists_and_links(found):
    heads, later = found.traits["anchor"], np.repeat(np.arange(len(found.mentions)), np.diff(found.bounds))
    vectors = plain.mention_vectors(found.linker, found.words, found.states, found.mentions)
    coarse = plain.coarse_scores(
        found.linker, vectors, heads, found.doc.token_array()["norm"], found.g[heads] / plain.SCORE
    )
    listed, _ = plain.shortlist(found.linker)
    assert np.diff(found.bounds).tolist() == np.isfinite(coarse).sum(axis=1).clip(max=listed).tolist()
    assert (coarse[later, found.antecedents] > np.sort(coarse)[later, -listed] - 0.2).all()

    pairs = plain.Pairs(found.doc, found.lexicon)
    facts = np.array(
        [
            pairs.rows(found.mentions[u], found.mentions[v])
            for v, u in zip(later, found.antecedents, strict=True)
        ]
    )
    assert len(np.unique(facts)) > 45  # of 65
    expected = plain.link_scores(
        found.linker, vectors, later, found.antecedents, coarse[later, found.antecedents], facts
    )
    errors = np.abs(found.f / plain.SCORE - expected)
    assert errors.mean() < 0.06 and errors.max() < 0.3


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("scrambled", [False, True])
def test_every_instruction_set_gives_the_same_integers(resolver, name, scrambled):
    arrays, random = dict(arrays_of(name)), np.random.default_rng(0)
    for key in sorted(arrays) if scrambled else ():  # so that sums saturate and wrap
        if key.endswith((".multipliers", "facts", "edge_offsets")):
            arrays[key] = (arrays[key] * random.integers(-40, 40, arrays[key].shape)).astype(
                arrays[key].dtype
            )
    first, *others = (run(arrays, resolver._model.front_end, path, STORY * 7) for path in INSTRUCTION_SETS)
    assert len(first.f) > 100
    for other in others:
        assert [
            key
            for key in vars(first)
            if key != "doc" and not np.array_equal(getattr(first, key), getattr(other, key))
        ] == []


def test_a_long_document_is_read_in_pieces_as_if_whole(resolver):
    arrays = resolver._model.arrays
    found = run(arrays, resolver._model.front_end, None, STORY * 7)
    whole = plain.states(section(arrays, "encoder"), plain.from_bytes(found.words))
    assert len(whole) > 1024
    assert np.abs(plain.from_bytes(found.states) - whole).mean(axis=1).max() < 0.04


def test_words_that_are_not_kept_give_the_same_links(resolver):
    """A book's words are worked out again for its mentions. A narrower model keeps them all."""
    arrays, front_end = dict(arrays_of("gum-small")), resolver._model.front_end
    for name in ("encoder.table", "encoder.facts"):  # units that count for nothing, but take up room
        arrays[name] = np.pad(arrays[name], [(0, 0), (0, 448)])
    for name, rows in (("encoder.lstm0", [64]), ("encoder.lstm1", [64]), ("linker.mention", [320, 384, 448])):
        arrays[f"{name}.weights"] = np.insert(arrays[f"{name}.weights"], np.repeat(rows, 448), 0, axis=0)
    wide, usual = (run(own, front_end, None, STORY * 180) for own in (arrays, arrays_of("gum-small")))
    assert wide.words.nbytes > 2**24 > usual.words.nbytes
    assert np.array_equal(wide.states, usual.states) and np.array_equal(wide.f, usual.f)


@pytest.mark.parametrize("model", ["gum-small", "transformer"])
def test_an_array_of_the_wrong_size_never_reaches_a_kernel(resolver, model):
    arrays = arrays_of(model)
    names = [name for name in arrays if name.startswith(("encoder.", "linker."))]
    assert len(names) > 40
    for name in names:
        with pytest.raises(ModelError, match="damaged"):
            EncoderScorer.of(arrays | {name: arrays[name][:-1]}, UNPRUNED, resolver._model.front_end)


@pytest.mark.parametrize(
    ("name", "array"),
    [
        *(("linker.shortlist", own) for own in ([0, 256], [33, 256], [8, 0], [8, 1025], [8, -1])),
        *((f"linker.{own}.bias", [0] * 2048) for own in ("head", "mention", "key", "round0.product")),
        ("encoder.lstm0.bias", [0] * 8192),
        ("encoder.lstm0.bias", [0] * 128),
    ],
)
def test_a_width_beyond_its_limits_is_refused(resolver, name, array):
    with pytest.raises(ModelError, match=r"damaged: the width of .*, not a multiple"):
        EncoderScorer.of(
            arrays_of("ontogum") | {name: np.array(array, np.int32)}, UNPRUNED, resolver._model.front_end
        )


def test_a_link_to_an_antecedent_that_is_far_back(resolver):
    arrays, front_end = arrays_of("gum-small"), resolver._model.front_end
    found = run(arrays, front_end, None, "The giraffe slept. " + "She saw him. " * 2200 + "The giraffe woke.")
    linker, chosen = section(arrays, "linker"), [0, len(found.traits) - 1]
    assert chosen[1] > 4096 and found.antecedents[-1] == 0
    mentions, heads = (
        found.traits[["anchor", "start", "end"]][chosen].tolist(),
        found.traits["anchor"][chosen],
    )
    vectors = plain.mention_vectors(linker, *map(plain.from_bytes, (found.words, found.states)), mentions)
    coarse = plain.coarse_scores(
        linker, vectors, heads, found.doc.token_array()["norm"], found.g[heads] / plain.SCORE
    )
    facts = [plain.Pairs(found.doc, front_end.lexicon).rows(*mentions)]
    [expected] = plain.link_scores(linker, vectors, [1], [0], coarse[1, :1], facts)
    assert found.f[-1] / plain.SCORE == pytest.approx(expected, abs=0.15)
