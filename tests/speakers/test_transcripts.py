"""Speakers are entities, in every layout of a transcript."""

import random

import pytest

from fastcoref import Resolution
from fastcoref._reading.transcripts import find_labels

LAYOUTS = {
    "capitals": "{upper}: {words}\n",
    "time after": "{name} (00:0{n}): {words}\n",
    "time before": "[00:00:0{n}] {name}: {words}\r\n",
    "own line": "{name} Berg{n_letters}  0:0{n}\n{words}\n\n",
    "line and clock": "{name} [10:1{n} AM]\n{words}\n",
    "name alone": "{upper}\n{words}\n\n",
    "bold": "**{name}:** {words}\n\n",
    "bold name": "**{name}**: {words}\n\n",
    "chat": "[10:1{n}] <{lower}> {words}\n",
    "phone": "12/03/2024, 10:1{n} - {name}: {words}\n",
    "srt": "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{upper}: {words}\n\n",
    "vtt": "00:0{n}.000 --> 00:0{n}.900\n<v {name}>{words}</v>\n\n",
}


def written(layout, turns):
    spelled = (
        LAYOUTS[layout].format(
            name=name, upper=name.upper(), lower=name.lower(), n=n, n_letters=name.lower(), words=words
        )
        for n, (name, words) in enumerate(turns, 1)
    )
    return "WEBVTT\n\n" * (layout == "vtt") + "".join(spelled)


def named(result):
    return [((own.name or "").lower().split()[:1], [m.text for m in own.mentions]) for own in result.clusters]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_speaker_is_joined_to_their_name(resolver, layout):
    turns = [("Anna", "I am ready."), ("Bob", "Anna, can you pay?"), ("Anna", "I will pay.")]
    result = resolver.resolve(written(layout, turns))
    assert named(result) == [(["anna"], ["I", "Anna", "you", "I"])]
    assert [(own.speaker.split()[0].title(), own.text) for own in result.quotations] == turns
    assert [own.cluster for own in result.quotations] == [result.clusters[0], None, result.clusters[0]]
    assert (
        "Anna" not in (renamed := result.rename({result.clusters[0]: "P1"})).text.title()
        and not renamed.leftovers
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_you_is_whoever_is_called_and_one_i_is_attributed(resolver, layout):
    turns = [("Anna", "Bob, you pay."), ("Carla", "I will write."), ("Anna", "Good.")]
    assert named(resolver.resolve(written(layout, turns))) == [(["bob"], ["Bob", "you"]), (["carla"], ["I"])]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_cluster_holds_two_speakers_i_and_you_is_never_the_speaker(resolver, layout):
    chance, names = random.Random(layout), ["Anna", "Bob", "Carla"]
    lines = [
        "I lost my key.",
        "Can you help me?",
        "{}, you know I will.",
        "I told {} that you agree.",
        "We won.",
    ]
    for _ in range(5):
        speakers = [*names, *chance.choices(names, k=6)]
        turns = [(name, chance.choice(lines).format(chance.choice(names))) for name in speakers]
        result = resolver.resolve(written(layout, [("Anna", "I am here."), *turns[1:]]))
        assert len(result.quotations) == len(turns)
        for cluster in result.clusters:
            firsts, seconds = (
                {own.speaker for own in cluster.mentions if own.text in words}
                for words in (("I", "my", "me"), ("you",))
            )
            assert len(firsts) <= 1 and not firsts & seconds


def test_two_companies_keep_their_own_we(resolver):
    result = resolver.resolve(
        "ACME: We make anvils. Our prices are low.\nGLOBEX: We make rockets. Our staff is large."
    )
    assert [{own.speaker for own in cluster.mentions} for cluster in result.clusters] == [
        {"ACME"},
        {"GLOBEX"},
    ]


def test_a_hint_joins_and_names_as_a_label_does(resolver):
    result = resolver.resolve_tokens(
        [["I", "left", "."], ["Ann", "is", "right", "."]], speakers=["Ann Lee", "Bo"]
    )
    assert [(own.name, len(own.mentions)) for own in result.clusters] == [("Ann Lee", 2)]


def test_must_link_takes_labels(resolver):
    text = "SPEAKER 1: I agree.\nSPEAKER 2: Anna Berg wrote it. I like it.\nSPEAKER 3: I said so."
    result = resolver.resolve(text, must_link=[("SPEAKER 1", "Anna Berg"), ("SPEAKER 1", "SPEAKER 3")])
    voices = {
        own.name: [m.speaker for m in own.mentions if m.text == "I"] for own in result.clusters if own.name
    }
    assert voices == {"Anna Berg": ["SPEAKER 1", "SPEAKER 3"], "SPEAKER 2": ["SPEAKER 2"]}


def test_an_interview_gives_the_full_name_once(resolver):
    result = resolver.resolve("Ann Berg: I paint.\nTom Lind: Why?\nBerg: I must.\nLind: I see.")
    assert [own.speaker for own in result.quotations] == ["Ann Berg", "Tom Lind"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "History\nI came first.\n\nClimate\nIt rains.\n\nSports\nWe won.",
        "<b> I am bold\n<i> I am slanted\n",
        "title: Tides\nauthor: Anon\nyear: 1999",
    ],
)
def test_headings_and_tags_are_no_speakers(text):
    assert find_labels(text) == []


def test_a_record_keeps_the_turns(resolver):
    record = resolver.resolve(written("vtt", [("Anna", "I am ready."), ("Bob", "So am I.")])).to_dict(
        details=True
    )
    assert [(own["speaker"], own["cluster"]) for own in record["quotations"]] == [("Anna", 0), ("Bob", 1)]
    assert Resolution.from_dict(record).to_dict(details=True) == record
