"""Transcripts and quotations get their speakers without a hint."""

import pytest

from fastcoref import Resolution

TURNS = [("ANNA", "I lost my key."), ("BEN", "I found my hat."), ("ANNA", "I am glad.")]


def by_speaker(result):
    return [[(mention.text, mention.speaker) for mention in cluster.mentions] for cluster in result.clusters]


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n", " "])
def test_each_speaker_of_a_transcript_has_their_own_i(resolver, between):
    result = resolver.resolve(between.join(f"{name}: {words}" for name, words in TURNS))
    assert by_speaker(result) == [
        [("I", "ANNA"), ("my", "ANNA"), ("I", "ANNA")],
        [("I", "BEN"), ("my", "BEN")],
    ]
    assert result.sentences[:2] == [["ANNA", ":"], ["I", "lost", "my", "key", "."]]
    assert by_speaker(Resolution.from_dict(result.to_dict())) == by_speaker(result)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Anna: I left.\nDr. Bo Lind: I stayed.", ["Anna", "Dr. Bo Lind"]),
        ("[00:01] SPEAKER 1: Hello.\n[00:04] SPEAKER 2: Hi.", ["SPEAKER 1", "SPEAKER 2"]),
        ("A hearing.\n\nQ: Where?\nA: At home: in bed.", ["Q", "A"]),
        ("Title: Tides\nAuthor: Anon", []),
        ("Note: I left.\nIt rained.\nIt stopped.\nWarning: I am back.", []),
        ("She had one rule: I win. He had another: I lose.", []),
        ("NOTE: see below.\n" + "It rained all day. " * 200 + "\nTIP: stay in.", []),
    ],
)
def test_labels_are_told_from_headings(resolver, text, names):
    assert [own.speaker for own in resolver.resolve(text).quotations] == names


def test_a_hint_overrules_the_labels(resolver):
    text = "A: I left.\nB: I stayed."
    assert by_speaker(resolver.resolve(text, speakers=[(0, len(text), "Bo")])) == [[("I", "Bo"), ("I", "Bo")]]


@pytest.mark.parametrize(
    "text", ['"I lost my ticket," said Anna Berg.', 'Anna Berg sighed. "I lost my ticket," she said.']
)
def test_a_quotation_is_spoken_by_whoever_reports_it(resolver, text):
    result = resolver.resolve(text)
    speakers = dict(by_speaker(result)[0])
    assert (speakers["I"], speakers["my"], speakers["Anna Berg"]) == ("Anna Berg", "Anna Berg", None)
    assert by_speaker(Resolution.from_dict(result.to_dict(details=True))) == by_speaker(result)
