"""`teach`, `label` and `train --fine-tune` from end to end, on a tiny transformer that is made here."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.toy_corpus import toy_corpus

if not find_spec("peft") and not os.environ.get("FASTCOREF_NEEDS_TORCH"):
    pytest.skip("needs peft", allow_module_level=True)

import torch
import transformers
from support.tiny_base import save_base

import fastcoref
from fastcoref.cli import main
from fastcoref.training._teacher import labelling
from fastcoref.training._teacher.base import Base
from fastcoref.training._teacher.network import Teacher

TRAIN, DEV, UNSEEN = toy_corpus(60, 0), toy_corpus(6, 1), toy_corpus(30, 2)


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    torch.set_num_threads(1)
    save_base(folder / "base", [own.text for own in TRAIN])
    fastcoref.write(TRAIN, folder / "train.jsonl")
    fastcoref.write(DEV, folder / "dev.jsonl")
    with pytest.raises(SystemExit, match="0"):
        corpora = f"{folder}/train.jsonl --dev {folder}/dev.jsonl"
        main(f"teach {corpora} --base {folder}/base -o {folder}/own".split())
    return str(folder / "own")


def texts(documents):
    return [{"id": str(number), "text": own.text} for number, own in enumerate(documents)]


def test_a_corpus_rule_passes_from_gold_to_teacher_to_encoder(run, save, teacher):
    outcome = run("label", teacher, save("raw.jsonl", *texts(UNSEEN), "{"), "-o", "labels.jsonl")
    assert (
        outcome.status == 1
        and Path("labels.jsonl.rejects").exists()
        and not Path("labels.jsonl.journal").exists()
    )
    assert fastcoref.score(UNSEEN, "labels.jsonl")["conll"] > 0.95
    dev, general = (
        str(Path(teacher).with_name("dev.jsonl")),
        save("general.txt", "Mrs. Okafor repaired her bicycle."),
    )
    flags = ["--fine-tune", "ontogum-small", "--unlabelled", general, "--epochs", "150", "--dev", dev]
    outcome = run("train", "labels.jsonl", *flags, "-o", "own.model")
    after, before = map(float, re.search(r"joint ([\d.]+).*against ([\d.]+)", outcome.err).groups())
    assert before < 90 < 95 < after
    assert fastcoref.load("own.model").resolve(Path(general).read_text()).spans() == [[(0, 11), (21, 24)]]


def test_a_long_document_is_stitched_from_its_windows(run, save, teacher):
    text = " ".join(own.text for own in toy_corpus(200, 3))
    [record] = run("label", teacher, save("long.txt", text), "--to", "jsonl").records
    assert max(cluster[-1][1] - cluster[0][0] for cluster in record["clusters"]) > 0.8 * len(text)


def test_a_stopped_labelling_run_goes_on(run, save, teacher, monkeypatch):
    documents, seen, compute = list({own.text: own for own in UNSEEN}.values())[:6], [], labelling.opinion_of

    def counted(*arguments):
        seen.append(arguments[-1].text)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return compute(*arguments)

    expected = run("label", teacher, save("raw.jsonl", *texts(documents))).out
    monkeypatch.setattr(labelling, "opinion_of", counted)
    assert run("label", teacher, "raw.jsonl", "-o", "out.jsonl").status == 130
    assert "had labelled 3" in run("label", teacher, "raw.jsonl", "-o", "out.jsonl").err
    assert len(seen) == 7 and Path("out.jsonl").read_text() == expected


def test_each_mistake_is_one_line(run, save, teacher, tmp_path):
    train = str(Path(teacher).with_name("train.jsonl"))
    for arguments, cause in [
        (["teach", train, "--base", str(tmp_path), "-o", "a"], "cannot be loaded"),
        (["label", "no.model", save("a.txt", "Hi."), "-o", "b.jsonl"], "does not exist"),
        (["resolve", "a.txt", "--model", teacher], "is a teacher"),
        (["train", train, "--fine-tune", "gum-sparse", "-o", "a"], "sparse model"),
    ]:
        outcome = run(*arguments)
        assert outcome.status > 0 and cause in outcome.err and outcome.err.count("\n") == 1


def test_sentencepiece_gets_a_space_only_where_the_text_has_one(sparse, teacher):
    base, text = Base(str(Path(teacher).with_name("base")), joins_words=True), "Ann's (old) boat, isn't it?"
    doc = sparse._model.front_end.read_text(text)
    [window] = base.windows(doc, slice(0, doc.n_tokens))
    assert "".join(base._tokenizer.convert_ids_to_tokens(window.pieces)) == f" {text}".replace(" ", "▁")


def test_a_base_with_no_limit_on_positions_reads_in_windows(sparse, tmp_path):
    save_base(tmp_path, ["Ann rows."], transformers.XLNetConfig(d_model=16, n_layer=2, n_head=2, d_inner=16))
    base, doc = Base(str(tmp_path), joins_words=True), sparse._model.front_end.read_text("Ann rows. " * 200)
    windows = base.windows(doc, slice(0, doc.n_tokens))
    assert len(windows) == 2 and base(windows, {}).shape == (doc.n_tokens, 16)


def test_a_lack_of_memory_is_one_line(run, teacher, monkeypatch):
    monkeypatch.setattr(Teacher, "forward", lambda *arguments: torch.empty(1 << 58))
    folder = Path(teacher).parent
    outcome = run("teach", f"{folder}/train.jsonl", "--base", f"{folder}/base", "-o", "a", "--quiet")
    assert outcome.status == 1 and "out of memory" in outcome.err and outcome.err.count("\n") == 1
