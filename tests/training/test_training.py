import re
import shutil

import numpy as np
import pytest
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref import Document, InputError, UsageError
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._store.model_file import model_files, write_model
from fastcoref.cli import main
from fastcoref.evaluation._examples import prepare
from fastcoref.training._corpora import split_off_dev
from fastcoref.training._linear.chunks import MARGIN, STEP, perceptron
from fastcoref.training._linear.kernels import Rows, Table
from fastcoref.training._sparse.links import Prepared, Scorers, collect_links, score_links
from fastcoref.training._sparse.objectives import OBJECTIVES


@pytest.mark.parametrize("singletons", [False, True])
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_each_objective_learns_the_corpus_rule(tmp_path, objective, singletons):
    corpus, dev, unseen = (toy_corpus(size, size, singletons) for size in (40, 6, 10))
    fastcoref.train(corpus, dev=dev, output=tmp_path / "model", objective=objective)
    trained = fastcoref.load(tmp_path / "model")
    shipped = fastcoref.score(dev, list(fastcoref.load().resolve_many(dev)))["conll"]
    assert trained.info["metadata"]["training"]["base_dev_conll"] == round(shipped, 4)
    assert [trained.resolve(document.text).spans() for document in unseen] == [d.clusters for d in unseen]


def test_the_command_gives_the_same_file_for_the_same_seed(tmp_path, capsys):
    fastcoref.write(toy_corpus(20, 0), tmp_path / "corpus.jsonl")
    corpus, models = str(tmp_path / "corpus.jsonl"), []
    for seed in ("1", "1", "2"):
        with pytest.raises(SystemExit) as ended:
            main(["train", corpus, "--seed", seed, "-o", str(tmp_path / "model")])
        assert ended.value.code == 0
        models.append((tmp_path / "model").read_bytes())
    assert models[0] == models[1] != models[2]
    messages = capsys.readouterr().err
    assert "tuning on dev" in messages and re.search(r"joint [\d.]+, .* against [\d.]+ for ontogum", messages)


def test_bad_requests_are_refused_before_any_work(tmp_path):
    corpus, output = toy_corpus(2, 0), tmp_path / "model"
    fastcoref.write(corpus, tmp_path / "corpus.jsonl")
    with pytest.raises(InputError, match="has no clusters"):
        fastcoref.train([Document("Anna left.")], dev=corpus, output=output)
    with pytest.raises(InputError, match="dev corpus has no cluster"):
        fastcoref.train(corpus, dev=[], output=output)
    with pytest.raises(UsageError, match="no objective"):
        fastcoref.train(corpus, dev=corpus, output=output, objective="best")
    with pytest.raises(UsageError, match="folder that exists"):
        fastcoref.train(corpus, dev=corpus, output=tmp_path / "missing" / "model")
    with pytest.raises(UsageError, match="also the input"):
        fastcoref.train(tmp_path / "corpus.jsonl", dev=corpus, output=tmp_path / "corpus.jsonl")
    with pytest.raises(UsageError, match="both a treebank and"):
        fastcoref.train(corpus, output=output, lexicons=tmp_path)
    assert not output.exists()


@pytest.mark.parametrize("role", ["corpus", "related"])
def test_a_dev_document_that_is_also_learned_is_refused_even_as_tokens(tmp_path, resolver, role):
    dev, corpora = toy_corpus(3, 1), {"corpus": toy_corpus(5, 0), "related": []}
    corpora[role].append(
        Document(sentences=resolver.resolve(dev[1].text).sentences, clusters=[[(0, 1), (6, 7)]])
    )
    with pytest.raises(InputError, match=r"1 of the 3 dev documents .* number 2"):
        fastcoref.train(**corpora, dev=dev, output=tmp_path / "model")


@pytest.mark.parametrize("seed", range(5))
def test_a_split_keeps_parts_and_copies_together(seed):
    def document(text, **names):
        return Document(f"{text} hid; it ran.", clusters=[[(0, 1), (2, 3)]], **names)

    parts = [
        document(f"Fox {book}.{part}", id=f"b{book}", part=part) for book in range(10) for part in range(3)
    ]
    copies = [document(f"Hen {number}") for number in range(10)] * 3
    training, dev = split_off_dev([*parts, *copies], seed)
    assert (len(training), len(dev)) == (54, 6)
    assert not {own.id or own.text for own in training} & {own.id or own.text for own in dev}
    with pytest.raises(InputError, match="one document"):
        split_off_dev(parts[:3], seed)


@pytest.mark.parametrize(
    "output", ["titles", "gum.safetensors", "common.safetensors", "a.txt", "raw.txt", "gum"]
)
def test_the_output_is_no_file_that_training_reads(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    for path in model_files("gum"):
        shutil.copy(path, tmp_path)
    for name in ("titles", "a.txt", "a.ann", "raw.txt"):
        (tmp_path / name).write_text("T1\tperson 0 4\tAnna\n" if name == "a.ann" else "Anna")
    with pytest.raises(UsageError, match="shipped model" if output == "gum" else "also the input"):
        fastcoref.train(
            "a.ann", output=output, base="gum.safetensors", gazetteer="titles", unlabelled="raw.txt"
        )


@pytest.mark.parametrize(
    ("text", "n_priors"),
    [(toy_corpus(1, 0)[0].text, 0), ("When he woke, Mr. Reed called a taxi and paid its driver.", 1)],
)
def test_training_and_inference_give_a_link_the_same_score_but_for_its_prior(sparse, text, n_priors):
    model = sparse._model
    example, groups = (
        prepare(Document(text, clusters=[]), model.front_end),
        model.metadata["design"]["groups"],
    )
    document = Prepared.of(example, model.scorer.propose(example.analysis))
    links = collect_links([document], groups)
    tables = (model.arrays[name].astype(np.float32) for name in Scorers._fields)
    scorers, scores = (
        Scorers(*(Table(own, own, 0.0, 0.0) for own in tables)),
        np.empty(len(links.antecedents)),
    )
    for anaphor in range(len(links.entities)):
        score_links(scorers, links, anaphor, scores[links.bounds[anaphor] :])
    assert len(scores) >= 3
    priors = model.scorer.tables.score(document.shortlists).link_scores - scores
    assert priors[priors != 0].tolist() == [2 * SCORE_ONE] * n_priors


def test_a_transcript_is_read_for_training_as_it_is_for_resolving(resolver):
    text = "ANNA: I am ready.\nBOB: I am not.\nANNA: I will wait."
    tokens = prepare(Document(text, clusters=[]), resolver._model.front_end).analysis.doc.token_array()
    assert [token["speaker"] for token in tokens if text[token["start"] : token["end"]] == "I"] == [0, 1, 0]


def test_the_perceptron_averages_as_a_plain_one_does():
    random = np.random.default_rng(0)
    features = np.array([random.choice(30, 4, replace=False) for _ in range(50)], np.uint32)
    labels, order = random.integers(0, 3, 50), random.integers(0, 50, 40)
    weights, total = np.zeros((30, 3), np.float32), np.zeros((30, 3))
    for row in order:
        scores = weights[features[row]].sum(axis=0)
        scores[labels[row]] -= MARGIN
        if scores.argmax() != labels[row]:
            weights[features[row], labels[row]] += np.float64(STEP)
            weights[features[row], scores.argmax()] -= np.float64(STEP)
        total += weights
    rows = Rows(np.arange(0, 201, 4), features.ravel())
    assert np.allclose(perceptron(rows, labels, order, 30, 3), total / len(order), atol=1e-5)


@pytest.mark.parametrize("line", ["teach a -o b", "label teacher a.txt", "train a --fine-tune gum -o b"])
def test_without_the_extra_each_command_says_how_to_install_it(run, monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Rain fell.")
    write_model(tmp_path / "teacher", {"weights": np.zeros(1, np.float32)}, {"scorer": "teacher"})
    monkeypatch.setattr("fastcoref.training._extra.find_spec", lambda name: None)
    outcome = run(*line.split())
    assert outcome.status == 2 and 'pip install ".[train]"' in outcome.err
