"""The rewriter's grammar, given clusters, and its confidences, given raw text."""

import csv
import json
import pickle
import re
from pathlib import Path

import pytest

import fastcoref
from fastcoref import Resolution, UsageError

SENTENCE = "Mrs. Okafor repaired her bicycle."
REWRITTEN = "Mrs. Okafor repaired Mrs. Okafor's bicycle."


def given(marked):
    """A result whose clusters are marked as in "[1 Ann] left. [1 She] came back."."""
    text, clusters, open_mentions = "", {}, []
    for piece in re.split(r"(\[\d |\])", marked):
        if piece.startswith("["):
            open_mentions.append((piece, len(text)))
        elif piece == "]":
            cluster, start = open_mentions.pop()
            clusters.setdefault(cluster, []).append([start, len(text)])
        else:
            text += piece
    return Resolution.from_dict({"text": text, "clusters": list(clusters.values())})


def test_the_users_cases(unfetched):
    cases = [json.loads(line) for line in unfetched("user-cases.jsonl").read_text("utf-8").splitlines()]
    expected = {case["id"]: case["resolved_text"] for case in cases if "resolved_text" in case}
    assert len(expected) > 5
    assert {
        case["id"]: Resolution.from_dict(case).rewrite() for case in cases if case["id"] in expected
    } == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "[1 Ann] came. I gave [1 her] the key to [1 her] car.",
            "Ann came. I gave Ann the key to Ann's car.",
        ),
        ("[1 Ann] came. The car is [1 hers].", "Ann came. The car is Ann's."),
        ("[1 The children] ate [1 their] lunch.", "The children ate the children's lunch."),
        ("[1 James] didn’t find [1 his] hat.", "James didn’t find James’s hat."),
        ("I saw [1 a dog]. [1 It] barked.", "I saw a dog. The dog barked."),
        ("[1 Two men] came, and [1 they] sat.", "Two men came, and the two men sat."),
        ("[1 Dogs] bark when [1 they] are bored.", "Dogs bark when dogs are bored."),
        ("[1 French bakers] sing as [1 they] work.", "French bakers sing as French bakers work."),
        ("[1 Python] is a language. I use [1 it].", "Python is a language. I use Python."),
        ("[1 Water] is scarce. I save [1 it].", "Water is scarce. I save water."),
        ("We chose Rust. [1 Rust] is fast. I use [1 it].", "We chose Rust. Rust is fast. I use Rust."),
        (
            "[1 United Nations] staff left. [1 The United Nations] shut [1 its] office.",
            "United Nations staff left. The United Nations shut the United Nations' office.",
        ),
        ('[1 The crew of the "Ada"] left. [1 They] swam.', 'The crew of the "Ada" left. The crew swam.'),
        ("[1 Ann] came. WE SAW [1 HER] .", "Ann came. WE SAW ANN ."),
        ("[1 Mrs.\nLind] left, and [1 she] wept.", "Mrs.\nLind left, and Mrs. Lind wept."),
        ("[1 Ann's] dog died. [1 She] wept.", "Ann's dog died. Ann wept."),
        ("[1 Ann and Bo] left. [1 Their] dog stayed.", "Ann and Bo left. Ann and Bo's dog stayed."),
        ("[1 The man who called] left. [1 He] wept.", "The man who called left. The man wept."),
        ("[1 Ann Lee, the mayor,] left. [1 She] wept.", "Ann Lee, the mayor, left. Ann Lee wept."),
        ("I met [1 the mayor, Ann Lee]. [1 She] wept.", "I met the mayor, Ann Lee. Ann Lee wept."),
        ("[1 Ann] left. [1 The girl] ran. [1 She] fell.", "Ann left. The girl ran. Ann fell."),
        ("[1 The Bank of Canada] met. [1 It] acted.", "The Bank of Canada met. The Bank of Canada acted."),
        ("[1 One of the boys] ran. [1 He] fell.", "One of the boys ran. One of the boys fell."),
        ("[1 The team] won [1 their] match.", "The team won the team's match."),
        ("[1 Our Nation] lost [1 its] way.", "Our Nation lost the Nation's way."),
        ("I sold [1 my Toyota]. [1 It] was old.", "I sold my Toyota. The Toyota was old."),
        ("[1 Jobs'] fault was that [1 he] hurried.", "Jobs' fault was that Jobs hurried."),
        ("[1 Mother] said that [1 she] was tired.", "Mother said that Mother was tired."),
        ("[1 The Smiths] left. [1 Their] car was red.", "The Smiths left. The Smiths' car was red."),
        (
            "We run [1 Kubernetes]. [1 It] is hard to learn.",
            "We run Kubernetes. Kubernetes is hard to learn.",
        ),
        (
            "I have [1 Galaxy Buds Pro]. Are [1 they] good?",
            "I have Galaxy Buds Pro. Are Galaxy Buds Pro good?",
        ),
    ],
)
def test_a_replacement_fits_its_place(marked, expected):
    assert given(marked).rewrite() == expected


@pytest.mark.parametrize(
    "marked",
    [
        "[1 Ann] hurt [1 herself].",
        "[1 The sailors] left. [1 They]'re at sea.",
        "[1 Ann] left. [1 She]'ll write.",
        "[1 Every sailor] folded [1 his] hammock.",
        "[1 Most doctors] say [1 they] are tired.",
        "Which [1 girl] lost [1 her] hat?",
        "Call [1 open]() first. [1 It] returns a list.",
        "[1 The door] stuck. [1 It] is hard to open doors.",
        "[1 The team] won. [1 They] are happy.",
        "[1 Bo] lives on [1 his] own.",
        "[1 The soup] is hot, isn't [1 it]?",
        "If [1 a guest] calls, ask [1 him] or [1 her] to wait.",
        "[1 She] left. [1 She] came back.",
        "Ann [1 resigned]. [1 It] was a shock.",
        '"[1 My dog] is ill," said Ann. [1 It] died.',
        '"[1 I] am ill," said [1 Ann].',
    ],
)
def test_what_cannot_be_replaced_well_is_left_alone(marked):
    result = given(marked)
    assert result.rewrite(min_confidence=0) == result.text


def test_nominals_are_replaced_only_on_request():
    result = given("[1 Acme] grew. [1 The company's] staff left, and [1 the firm] closed.")
    assert result.rewrite() == result.text
    assert result.rewrite(nominals=True) == "Acme grew. Acme's staff left, and Acme closed."


def test_tokens_stay_tokens(resolver):
    result = resolver.resolve_tokens([["Ms.", "Roux", "lost", "her", "hat", "."]])
    assert result.rewrite() == "Ms. Roux lost Ms. Roux 's hat ."


@pytest.mark.parametrize("nominals", [False, True])
def test_replacements_map_offsets_and_change_nothing_else(resolver, data, nominals):
    n_made = 0
    for result in resolver.resolve_many(fastcoref.read(data / "benchmark" / "ontogum-dev.jsonl")):
        options = {"min_confidence": 0.2, "nominals": nominals}
        text = result.rewrite(**options)
        for made in reversed(result.replacements(**options)):
            assert text[made.new_start : made.new_end] == made.text
            assert 0.2 <= made.confidence <= 1
            assert any({made.mention, made.source} <= set(cluster.mentions) for cluster in result.clusters)
            text = text[: made.new_start] + made.mention.text + text[made.new_end :]
            n_made += 1
        assert text == result.text
    assert n_made > 400


def test_a_stored_result_is_rewritten_alike(resolver):
    result = resolver.resolve(SENTENCE)
    assert pickle.loads(pickle.dumps(result)).rewrite() == REWRITTEN
    restored = Resolution.from_dict(result.to_dict(details=True))
    assert restored.replacements()[0][2:] == result.replacements()[0][2:]
    assert result.rewrite(min_confidence=1) == SENTENCE


def test_a_failed_or_empty_result_has_no_replacements(resolver):
    results = resolver.resolve_many([None, ""], on_error="return")
    assert [(result.rewrite(), result.replacements()) for result in results] == [("", [])] * 2


def test_min_confidence_is_a_probability(resolver):
    with pytest.raises(UsageError, match="from 0 to 1"):
        resolver.resolve(SENTENCE).rewrite(min_confidence=50)


def test_the_command_rewrites(run, save):
    assert run("resolve", "--rewrite", stdin=SENTENCE).records[0]["resolved_text"] == REWRITTEN
    assert run("resolve", "--to", "text", stdin=f"{SENTENCE}\r\n").out == f"{REWRITTEN}\r\n"
    assert run("resolve", "--to", "text", "--min-confidence", "1", stdin=SENTENCE).out == SENTENCE
    assert run("resolve", "--link-threshold", "1", stdin=SENTENCE).records[0]["clusters"] == []
    records = save("in/a.jsonl", {"text": SENTENCE}, {"text": "Hi."})
    assert run("resolve", records, "--to", "text").out == f"{REWRITTEN}\nHi.\n"
    assert run("resolve", save("in/b.txt", SENTENCE), "--rewrite", "-o", "b.txt").status == 0
    assert run("resolve", "in", "--to", "text", "-o", "out").status == 0
    assert Path("b.txt").read_text() == Path("out/b.txt").read_text() == REWRITTEN
    assert Path("out/a.txt").read_text().startswith(REWRITTEN)


def test_a_rewritten_cell_is_no_formula(run, save):
    assert (
        run("resolve", save("in.csv", "text", f"=1+1 {SENTENCE}"), "--rewrite", "-o", "out.csv").status == 0
    )
    [row] = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert row["resolved_text"].startswith("'=1+1 ")


@pytest.mark.parametrize(
    "flags",
    [
        ["--min-confidence", "0.5"],
        ["--rewrite", "--to", "conll"],
        ["--link-threshold", "nan"],
        ["--to=text", "--details"],
    ],
)
def test_the_command_refuses_flags_that_do_not_fit(run, flags):
    assert run("resolve", *flags, stdin=SENTENCE)[:2] == (2, "")
