"""`rename` replaces an entity's names, and lists what is left of them."""

import pytest

from fastcoref import UsageError

TEXT = "ANNA BERG: I met Tom Berg.\nBOB: Anna, write to anna.berg@example.org. Ms. Berg's idea is good."


def test_labels_and_mentions_go_and_the_rest_is_listed(resolver):
    result = resolver.resolve(TEXT)
    [anna] = [cluster for cluster in result.clusters if "Anna" in cluster.aliases]
    for key in (anna, "Anna Berg", "anna  berg"):
        text, leftovers = result.rename({key: "P1"})
        assert text == "P1: I met Tom Berg.\nBOB: P1, write to anna.berg@example.org. P1's idea is good."
        assert [text[slice(*span)] for span in leftovers] == ["Berg", "anna", "berg"]


def test_a_name_in_no_cluster_goes_too(resolver):
    result = resolver.resolve("We hired Ida Quist. Rain fell. Ask @idaquist.")
    assert result.rename({"Ida Quist": "P1", "Nobody Here": "P2"}) == (
        "We hired P1. Rain fell. Ask @idaquist.",
        [(29, 37)],
    )


def test_a_plural_or_a_name_without_its_marks_is_a_leftover(resolver):
    text, leftovers = resolver.resolve("Tom O'Neil met Ida Berg. The Bergs wrote to @oneil.").rename(
        {"Tom O'Neil": "P1", "Ida Berg": "P2"}
    )
    assert [text[slice(*span)] for span in leftovers] == ["Bergs", "oneil"]


def test_markup_stays_whole(resolver):
    result = resolver.resolve('<p><b>Ida</b> Quist wrote <a href="/quist">this</a>.</p>', markup="html")
    text, leftovers = result.rename({"Ida Quist": "<P1>"})
    assert text == '<p><b>&lt;P1&gt;</b> wrote <a href="/quist">this</a>.</p>'.replace("</b> ", "</b>  ")
    assert [text[slice(*span)] for span in leftovers] == ["quist"]


def test_every_voice_tag_goes(resolver):
    cues = "".join(
        f"00:0{n}.000 --> 00:0{n}.900\n<v Ida Quist>{words}\n\n" for n, words in enumerate(["I am", "here."])
    )
    renamed = resolver.resolve(f"WEBVTT\n\n{cues}").rename({"Ida Quist": "P1"})
    assert renamed == (f"WEBVTT\n\n{cues}".replace("Ida Quist", "P1"), [])


@pytest.mark.parametrize("names", [["Anna"], {"Anna": 1}, {3: "P1"}, {" ": "P1"}])
def test_wrong_arguments_are_refused(resolver, names):
    with pytest.raises(UsageError):
        resolver.resolve(TEXT).rename(names)


def test_another_results_cluster_is_refused(resolver):
    with pytest.raises(UsageError, match="another result"):
        resolver.resolve(TEXT).rename({resolver.resolve(TEXT).clusters[0]: "P1"})
