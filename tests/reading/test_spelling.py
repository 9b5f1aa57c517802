"""What is written around words changes no mention, and comes back as it was given."""

import json

import pytest

import fastcoref

PLAIN = ['The pilot ( Nora Vance ) said " I lost my map " .', "Did she find it ?", "Vance & Sons paid her ."]
ESCAPED = [
    "The pilot -LRB- Nora Vance -RRB- said `` I lost my map '' /.",
    "Did she find it /?",
    "Vance -AMP- Sons paid \x1b[1mher\x1b[0m /.",
]


def mentions(result):
    return [[mention.text for mention in cluster.mentions] for cluster in result.clusters]


@pytest.mark.parametrize("model", ["ontogum", "gum"])
def test_a_treebanks_escapes_are_read_as_their_marks(model):
    resolver, sentences = fastcoref.load(model), [sentence.split() for sentence in ESCAPED]
    plain, escaped = resolver.resolve_tokens(map(str.split, PLAIN)), resolver.resolve_tokens(sentences)
    assert escaped.token_spans() == plain.token_spans() != []
    confidences = [[row["confidence"] for row in result.to_records()] for result in (plain, escaped)]
    assert confidences[0] == confidences[1]
    assert (escaped.sentences, escaped.text) == (sentences, " ".join(ESCAPED))


@pytest.mark.parametrize(
    "name",
    [
        "Nora Vance 🎉🎉",
        "🌟 Nora Vance ❤️",
        "Nora Vance²",
        "Nora Vance†",
        "\u2067Nora Vance\u2069",
        "\u202bNora Vance\u202c",
        "\x1b[1;31mNora Vance\x1b[0m",
        "\x1b]8;;file:///Crew\x1b\\Nora Vance\x1b]8;;\x1b\\",
        "\0Nora Vance\a\x9c",
    ],
)
@pytest.mark.parametrize("method", ["joint", "copa"])
def test_a_name_comes_without_what_surrounds_it(name, method):
    result = fastcoref.load(method=method).resolve(f"{name} sold her boat.")
    assert mentions(result) == [["Nora Vance", "her"]]
    assert result.rewrite(min_confidence=0.5) == f"{name} sold Nora Vance's boat."


def test_an_ornament_is_a_mention_only_if_the_caller_says_so():
    resolver, words = fastcoref.load("gum"), ["Nora", "saw", "🐙", "and", "\x1b[0m", "with", "\x02", "."]
    assert mentions(resolver.resolve_tokens([words])) == [["Nora"]]
    assert mentions(resolver.resolve_tokens([words], mentions=[(2, 3)])) == [["🐙"]]


@pytest.mark.parametrize("name", ["Z" + "o" * 9000, "Nora" + " " * 9000 + "Vance"], ids=["word", "gap"])
def test_a_huge_name_is_not_repeated_for_each_mention(resolver, name):
    result = resolver.resolve(f'{name} said, "' + "I ran. " * 50 + '" ' + "She rested. " * 50)
    assert len(json.dumps(result.to_records())) < 50_000
