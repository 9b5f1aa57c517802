"""Split antecedents, in results and in CoNLL-U."""

from pathlib import Path

import pytest

import fastcoref
from fastcoref import Document

TEXT = "Nora met Peter. They went to the station."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TEXT, [("They", "Nora", "Peter")]),
        ("Mr. Pell married Ada Lind, and their son was born in Oslo.", [("their", "Mr. Pell", "Ada Lind")]),
        ("Nora thanked the doctor. The two parted.", [("The two", "Nora", "the doctor")]),
        ("Nora rang Peter yesterday. Both were ill.", [("Both", "Nora", "Peter")]),
        ("Google sued Microsoft. The two companies settled.", [("The two companies", "Google", "Microsoft")]),
        ("Nora left France for Spain. Both countries were warm.", [("Both countries", "France", "Spain")]),
        ("Nora met Peter. The two cars were gone.", []),
        ("Nora gave Peter the apples. They were sour.", []),
        ("Nora and Peter met. They left.", []),
        ("Nora rang the bank, but they were closed.", []),
        ("Nora met Peter with Maria. They left.", []),
    ],
)
def test_a_plural_takes_up_two_entities(resolver, text, expected):
    found = resolver.resolve(text).split_antecedents
    assert [(own.mention.text, *(member.text for member in own.members)) for own in found] == expected
    assert all(0.5 < own.confidence < 1 for own in found)


def test_they_feed_rewriting(resolver):
    assert resolver.resolve(TEXT).rewrite() == "Nora met Peter. Nora and Peter went to the station."
    assert resolver.resolve(TEXT).rewrite(spare=True) == TEXT
    assert resolver.resolve(TEXT).passage(16, len(TEXT)).resolved_text.startswith("Nora and Peter went")


@pytest.mark.parametrize("model", ["ontogum", "gum"])
def test_conllu_holds_them_and_the_clusters_stay_as_they_were(run, save, model):
    assert run("resolve", save("in.txt", TEXT), "--model", model, "-o", "out.conllu").status == 0
    assert Path("out.conllu").read_text().count("SplitAnte=") == 1
    [document] = fastcoref.read("out.conllu")
    assert document.split_antecedents == [((4, 5), [(0, 1), (2, 3)])]
    assert document.clusters == fastcoref.load(model).resolve(TEXT).token_spans()


def test_they_can_be_edited_in_a_file(tmp_path):
    words, clusters = [["A", "met", "B", "and", "they", "left"]], [[(0, 1)], [(2, 3)], [(4, 5)]]
    document = Document(sentences=words, clusters=clusters, split_antecedents=[((4, 5), [(0, 1), (2, 3)])])
    fastcoref.write(document, tmp_path / "a.conllu")
    assert "SplitAnte=e1<e3,e2<e3" in (tmp_path / "a.conllu").read_text()
    [copy] = fastcoref.read(tmp_path / "a.conllu")
    copy.split_antecedents = []
    fastcoref.write(copy, tmp_path / "b.conllu")
    assert "SplitAnte" not in (tmp_path / "b.conllu").read_text()


def test_gums_own_are_read(data):
    path = data / "gum" / "dep" / "GUM_fiction_beast.conllu"
    [document] = fastcoref.read(path)
    n_members = sum(len(members) for _, members in document.split_antecedents)
    links = [cell.partition("SplitAnte=")[2].partition("|")[0] for cell in path.read_text().splitlines()]
    assert n_members == sum(own.count("<") for own in links) > 0
