"""`fastcoref evaluate --errors`."""

import json

import pytest

import fastcoref


def test_each_stage_scores_as_a_plain_run_with_that_annotation_does(run, data, resolver):
    names = ("GUM_bio_byron", "GUM_conversation_grounded", "GUM_news_iodine")
    paths = [str(data / "gum/coref/ontogum/conllu" / f"{name}.conllu") for name in names]
    report = json.loads(run("evaluate", *paths, "--errors", "--json").out)
    stages = report["stages"]
    assert list(stages) == ["tokens", "sentences", "speakers", "trees", "candidates", "boundaries", "links"]
    for stage, flags in (("speakers", []), ("trees", ["--syntax", "given"])):
        plain = json.loads(run("evaluate", *paths, "--json", *flags).out)  # which drops the tokens' spacing
        assert stages[stage]["conll"] == pytest.approx(plain["conll"], abs=0.01)
    assert stages["trees"]["conll"] < stages["candidates"]["conll"] < stages["boundaries"]["conll"]
    assert list(report["genres"]) == ["bio", "conversation", "news"]
    assert all(row["loss"] > 0 for part in ("kinds", "genres") for row in report[part].values())
    raw = [own for own in fastcoref.read(data / "benchmark/ontogum-dev.jsonl") if own.id in names]
    assert report["conll"] == pytest.approx(
        fastcoref.score(raw, resolver.resolve_many(raw))["conll"], abs=0.003
    )


def test_a_wrong_link_is_charged_to_its_kind_and_genre(run, save):
    right = {"genre": "easy", "text": "Mr. Pell lost his hat.", "clusters": [[[0, 8], [14, 17]]]}
    wrong = {"genre": "odd", "text": "Mr. Pell lost his hat.", "clusters": []}
    report = json.loads(run("evaluate", save("gold.jsonl", right, wrong), "--errors", "--json").out)
    assert list(report["stages"]) == ["candidates", "boundaries", "links"]
    assert report["conll"] == pytest.approx(2 / 3)
    losses = {
        name: round(row["loss"], 2) for part in ("kinds", "genres") for name, row in report[part].items()
    }
    assert losses == {"name": 0, "nominal": 0, "pronoun": 0.33, "easy": 0, "odd": 0.33}
    assert "Kind of mention" in run("evaluate", "gold.jsonl", "--errors").out


@pytest.mark.parametrize("flags", [["--gold-mentions"], ["--method", "copa"], ["--match", "head"]])
def test_options_that_do_not_fit_are_refused(run, save, flags):
    assert (
        run("evaluate", save("gold.jsonl", {"text": "Hi.", "clusters": []}), "--errors", *flags).status == 2
    )
