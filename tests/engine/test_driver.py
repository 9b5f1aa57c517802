"""The compiled driver gives what the same stages give with Python between them."""

import random
import re

import pytest
from support.story import STORY

import fastcoref
from fastcoref import Document
from fastcoref._engine import encoder
from fastcoref._reading import plain_layout, transcripts
from fastcoref._resolver import Resolver
from fastcoref._store.model_file import read_model, write_model

SENTENCES = re.split(r"(?<=[.?!”\"]) ", STORY)
PIECES = [
    *(
        "Ann Berg ",
        "met ",
        "her ",
        "she ",
        "I am",
        "Pem",
        "berton",
        "well",
        "é",
        "😀",
        "\u0a3a",
        "\u3a0a",
        "NHS",
    ),
    *(
        "ANN: ",
        "BOB: ",
        "Q. ",
        "A. ",
        "[0:01] ",
        "00:01.000 --> 00:02.000",
        "\x1b[1m",
        "\x1fBo: ",
        "\\n",
        "ﬁ",
    ),
    *(
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        "\r\n\r\n",
        "\f",
        "\xa0",
        "\xad",
        "e\u0301",
        "- ",
        "-",
        ">",
        ". ",
        ", ",
        " ",
    ),
]


def texts(seed, count):
    chance = random.Random(seed)
    return [
        " ".join(chance.choices(SENTENCES, k=chance.choice([1, 1, 1, 2, 40])))
        if chance.random() < 0.4
        else "".join(chance.choices(PIECES, k=chance.randrange(12)))
        for _ in range(count)
    ]


def without_driver(resolver):
    return Resolver(resolver._model._replace(driver=None), resolver._name, resolver._options)


def all_of(result):
    return result.to_dict(details=True), result._rows.tobytes(), result._layout.notes, result.optimal


@pytest.mark.parametrize(
    ("model", "count"), [("ontogum", 1500), ("gum", 300), ("ontogum-small", 300), ("ontogum-large", 40)]
)
def test_every_way_in_gives_the_same(model, count):
    resolver, sample = fastcoref.load(model), texts(count, count)
    expected = list(without_driver(resolver).resolve_many(sample))
    for workers in (1, 2):
        assert list(map(all_of, resolver.resolve_many(sample, workers=workers))) == list(
            map(all_of, expected)
        )
    assert resolver._request().clusters_of(sample).lists() == [own.spans() for own in expected]
    assert {resolver._model.driver.begin_text(text) is None for text in sample} == {True, False}


def test_a_text_that_is_taken_for_plain_has_nothing_to_clean(resolver, monkeypatch):
    plain = [text for text in texts(1, 6000) if resolver._model.driver.begin_text(text)]
    monkeypatch.setattr(plain_layout, "may_need_cleaning", lambda text: True)
    for result in without_driver(resolver).resolve_many(plain):
        assert (result._layout.prose, result._layout.markup) == (None, None), result.text
        assert not transcripts.find_labels(result.text, resolver._model.front_end.lexicon)


def test_a_program_that_the_search_cannot_prove_goes_to_python(monkeypatch, tmp_path):
    arrays, metadata = read_model("ontogum")
    doubting = metadata["joint"] | {"head_offset": -2.0, "head_scale": 1.0}  # so that there is much to search
    write_model(tmp_path / "doubting", arrays, metadata | {"joint": doubting})
    resolver = fastcoref.load(tmp_path / "doubting")
    monkeypatch.setattr(encoder, "NODES_PER_CANDIDATE", 0)
    hasty, chance = fastcoref.load(tmp_path / "doubting"), random.Random(0)
    sample = [" ".join(chance.choices(STORY.split(), k=size)) for size in (5, 5, 600) * 40]
    passes = list(filter(None, map(hasty._model.driver.begin_text, sample)))
    hasty._model.driver.run(passes)
    assert {own.is_finished for own in passes} == {True, False}
    expected = list(resolver.resolve_many(sample))
    assert list(map(all_of, hasty.resolve_many(sample))) == list(map(all_of, expected))
    assert hasty._request().clusters_of(sample).lists() == [own.spans() for own in expected]


def test_speakers_and_markup_go_through_it_too(resolver):
    documents = [
        Document(f"# Notes\n\n{STORY}", hints={"markup": "markdown"}),
        Document(sentences=[["I", "left"], ["I", "saw", "you"]], hints={"speakers": ["Ann", "Bo"]}),
    ]
    for document in documents:
        assert resolver._request()._read(document).compiled
        assert all_of(resolver.resolve(document)) == all_of(without_driver(resolver).resolve(document))


def test_python_is_asked_only_about_what_needs_it(resolver, monkeypatch):
    asked, request = [], resolver._request()
    monkeypatch.setattr(
        type(request), "resolve", lambda _, own: asked.append(own.text) or request._finish(request._read(own))
    )
    request.clusters_of([STORY, "Zoë met Tom.", "", "ANN: I am.\nBOB: So am I.", "A lone \ud800 stays."])
    assert asked == ["ANN: I am.\nBOB: So am I."]
