"""PreCo, and the JSON Lines of other resolvers."""

import pytest

SENTENCES = [["Dr.", "Varga", "lost", "her", "kite", "."], ["She", "sighed", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
CLUSTERS = [[[0, 1], [3, 3], [6, 6]]]
SPEAKERS = [["A"] * 6, ["B"] * 3]
PIECES = {
    "sentences": [
        ["[CLS]", "Dr", ".", "Var", "##ga", "lost", "her", "kit", "##e", ".", "[SEP]"],
        ["[CLS]", "She", "sighed", ".", "[SEP]"],
    ],
    "speakers": [["[SPL]", *"A" * 9, "[SPL]"], ["[SPL]", *"BBB", "[SPL]"]],
    "subtoken_map": [0, 0, 0, 1, 1, 2, 3, 4, 4, 5, 5, 5, 6, 7, 8, 8],
    "sentence_map": [0] * 10 + [1] * 5 + [2],
    "clusters": [[[1, 4], [6, 6], [12, 12]], []],
}
WORD_LEVEL = {"cased_words": WORDS, "sent_id": [0] * 6 + [1] * 3, "speaker": [*"AAAAAABBB"]}
PRECO = {
    "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
    "mention_clusters": [[[0, 0, 2], [0, 3, 4], [2, 0, 1]]],
}


@pytest.mark.parametrize(
    ("record", "rest"),
    [
        (PRECO, {}),
        ({"tokens": WORDS, "clusters": CLUSTERS, "speakers": [*"AAAAAABBB"]}, {"speakers": SPEAKERS}),
        ({"tokens": SENTENCES, "clusters": CLUSTERS}, {}),
        ({"document": WORDS, "clusters": CLUSTERS}, {}),
        (
            {**WORD_LEVEL, "document_id": "k", "part_id": 2, "span_clusters": [[[0, 2], [3, 4], [6, 7]]]},
            {"id": "k", "part": 2, "speakers": SPEAKERS},
        ),
        ({**WORD_LEVEL, "clusters": [[[0, 2], [3, 4], [6, 7]]]}, {"speakers": SPEAKERS}),
        (PIECES, {"speakers": SPEAKERS}),
        (
            {**PIECES, "tokens": WORDS, "predicted_clusters": [[[7, 8], [12, 12]]]},
            {"speakers": SPEAKERS, "predicted_clusters": [[[4, 4], [6, 6]]]},
        ),
    ],
)
def test_records_are_restated_in_our_form(run, save, record, rest):
    save("a.jsonl", {**record, "genre": "tale"})
    run("convert", "a.jsonl", "-o", "b.jsonl")
    expected = {"sentences": SENTENCES, "clusters": CLUSTERS, "genre": "tale", **rest}
    assert run("convert", "b.jsonl").records == [expected]
    assert run("resolve", "a.jsonl").records == run("resolve", save("c.jsonl", expected)).records


def test_pieces_without_a_map_are_joined(run, save):
    save("a.jsonl", {"sentences": [["[CLS]", "Var", "##ga", "ran", "[SEP]"]], "clusters": [[[1, 2]]]})
    assert run("convert", "a.jsonl").records == [{"sentences": [["Varga", "ran"]], "clusters": [[[0, 0]]]}]


@pytest.mark.parametrize("key", ["document", "tokens"])
@pytest.mark.parametrize(
    "own",
    [["a.pdf", "b.pdf"], ["legal"], [], [["a/bc"]], [f"tok_{n}" for n in range(9)], ["A plan"] * 9],
)
def test_a_list_of_the_users_own_is_not_taken_for_the_text(run, save, key, own):
    record = {"body": "Anna Berg left. She sat.", key: own}
    outcome = run("resolve", save("a.jsonl", record))
    assert (outcome.status, outcome.out) == (1, "") and "--text-field" in outcome.err
    assert run("resolve", "a.jsonl", "--text-field", "body").records[0].items() >= record.items()


def test_tokens_beside_a_title_are_the_text(run, save):
    save("a.jsonl", {"title": "A short tale", "tokens": WORDS})
    assert run("convert", "a.jsonl").records == [{"title": "A short tale", "sentences": SENTENCES}]


def test_a_text_keeps_its_own_tokens(run, save):
    record = {"text": "Rex ran.", "tokens": ["Rex", "ran", "."], "mention_clusters": []}
    assert run("convert", save("a.jsonl", record)).records == [record]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({**PRECO, "mention_clusters": [[[1, 0, 1]]]}, "holds no words"),
        ({**PRECO, "mention_clusters": [[[-1, 0, 1]]]}, "holds no words"),
        ({**PRECO, "mention_clusters": [[["0", 0, 1]]]}, "three whole numbers"),
        ({**WORD_LEVEL, "sent_id": [0]}, "one item for each of the 9 words"),
        ({**PIECES, "subtoken_map": [0]}, "one item for each of the 16 word pieces"),
        ({**PIECES, "clusters": [[[3, 16]]]}, "lies outside"),
        ({**PIECES, "sentences": [[101, 7, 102]]}, "give the words"),
    ],
)
def test_records_that_contradict_themselves_are_refused(run, save, record, message):
    outcome = run("convert", save("a.jsonl", record))
    assert outcome.status == 1 and message in outcome.err
