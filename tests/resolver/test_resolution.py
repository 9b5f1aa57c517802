import json

import pytest

import fastcoref
from fastcoref import Document, InputError, Resolution

TEXT = "Mrs. Okafor repaired her bicycle."
SENTENCES = [["Ms.", "Roux", "left", "."], ["She", "smiled", "."]]


def with_cluster(text, *phrases):
    spans = [[text.index(phrase), text.index(phrase) + len(phrase)] for phrase in phrases]
    return Resolution.from_dict({"text": text, "clusters": [spans]})


def test_a_texts_record_counts_characters_and_keeps_other_fields(resolver):
    result = resolver.resolve(Document(TEXT, id="a", fields={"year": 1999}), speakers=["A"])
    assert result.to_dict() == {
        "id": "a",
        "year": 1999,
        "text": TEXT,
        "speakers": [[0, 33, "A"]],
        "clusters": [[[0, 11], [21, 24]]],
    }


def test_a_record_of_sentences_counts_tokens_with_inclusive_ends(resolver):
    assert resolver.resolve_tokens(SENTENCES, speakers=["A", None]).to_dict() == {
        "sentences": SENTENCES,
        "speakers": [["A"] * 4, ["-"] * 3],
        "clusters": [[[0, 1], [4, 4]]],
    }


@pytest.mark.parametrize("details", [False, True])
@pytest.mark.parametrize(
    "document",
    [
        Document(TEXT, id="a", part=2, fields={"year": 1999}, hints={"speakers": [(12, 33, "A")]}),
        Document(sentences=[[], *SENTENCES], hints={"speakers": [1, 2, 3]}),
        Document(sentences=[], hints={"speakers": []}),
        Document(""),
    ],
)
def test_a_record_survives_json(resolver, document, details):
    result = resolver.resolve(document)
    restored = Resolution.from_dict(json.loads(json.dumps(result.to_dict(details))))
    assert restored.to_dict(details) == result.to_dict(details)
    assert (restored.spans(), restored.sentences) == (result.spans(), result.sentences)


def test_rows_for_a_data_frame_say_what_the_mentions_say(resolver):
    result = resolver.resolve(f"{TEXT} She sold it to her brother, and he broke it.")
    mentions = [(cluster, mention) for cluster in result.clusters for mention in cluster.mentions]
    assert len(mentions) > 2
    for row, (cluster, mention) in zip(result.to_records(), mentions, strict=True):
        assert [row.pop(key) for key in ("cluster", "name", "main")] == [
            cluster.id,
            cluster.name,
            cluster.main.text,
        ]
        assert (row.pop("head_start"), row.pop("head_end")) == mention.head
        assert row.pop("entity_type") == cluster.entity_type
        link = row.pop("antecedent")
        assert mention.antecedent == (None if link is None else mentions[link][1])
        assert row == {name: getattr(mention, name) for name in row}


def test_bare_clusters_are_ordered_and_described():
    result = Resolution.from_dict({"text": TEXT, "clusters": [[[21, 32]], [], [[21, 24], [0, 11], [21, 32]]]})
    assert result.spans() == [[(0, 11), (21, 24)], [(21, 32)]]
    assert [row["kind"] for row in result.to_records()] == ["name", "pronoun", "nominal"]
    assert result.clusters[1].main.head == (25, 32)


def test_the_main_mention_is_a_full_name_then_a_nominal_then_a_pronoun():
    text = "She smiled. The doctor left. Smith, who lives in New York, waved. We all thanked Mary Smith."
    phrases = ["She", "The doctor", "Smith, who lives in New York", "Mary Smith"]
    for count in range(1, 5):
        assert with_cluster(text, *phrases[:count]).clusters[0].main.text == phrases[count - 1]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ([], "must be a dictionary"),
        ({"text": TEXT}, "clusters"),
        ({"clusters": []}, "either a text or sentences"),
        ({"text": TEXT, "clusters": "none"}, "list of lists"),
        ({"text": TEXT, "clusters": [[0, 11]]}, "two integers"),
        ({"text": TEXT, "clusters": [[[0, 34]]]}, "outside"),
        ({"sentences": SENTENCES, "clusters": [[[6, 7]]]}, "outside"),
        ({"text": TEXT, "clusters": [[[4, 5]]]}, "white space"),
        (
            {"text": TEXT, "clusters": [[[0, 11]]], "mentions": [{"head_start": 0, "antecedent": 1}]},
            "do not describe",
        ),
    ],
)
def test_a_bad_record_is_refused(record, message):
    with pytest.raises(InputError, match=message):
        Resolution.from_dict(record)


@pytest.mark.parametrize("model", ["ontogum", "ontogum-sparse"])
def test_a_record_keeps_the_sentences_of_the_model_that_wrote_it(model):
    result = fastcoref.load(model).resolve("Marie Curie worked in Paris. Curie won a prize, and she kept it.")
    restored = fastcoref.Resolution.from_dict(result.to_dict(details=True))
    assert (restored.sentences, restored.to_records()) == (result.sentences, result.to_records())
