import numpy as np
import pytest
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref import Document, InputError, ModelError, UsageError
from fastcoref._core.sparse.linker import Linker
from fastcoref._engine.candidates import Candidates
from fastcoref._engine.model import Model
from fastcoref.cli import main
from fastcoref.evaluation._examples import prepare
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
    assert [trained.resolve(document.text).spans() for document in unseen] == [d.clusters for d in unseen]


def test_the_command_gives_the_same_file_for_the_same_seed(tmp_path, capsys):
    fastcoref.write(toy_corpus(20, 0), tmp_path / "corpus.jsonl")
    corpus, models = str(tmp_path / "corpus.jsonl"), []
    for seed in ("1", "1", "2"):
        with pytest.raises(SystemExit) as ended:
            main(["train", corpus, "--dev", corpus, "--seed", seed, "-o", str(tmp_path / "model")])
        assert ended.value.code == 0
        models.append((tmp_path / "model").read_bytes())
    assert models[0] == models[1] != models[2]
    assert "tuning on dev" in capsys.readouterr().err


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
    with pytest.raises(UsageError, match="overwrite the corpus"):
        fastcoref.train(tmp_path / "corpus.jsonl", dev=corpus, output=tmp_path / "corpus.jsonl")
    with pytest.raises(UsageError, match="both a treebank and"):
        fastcoref.train(corpus, dev=corpus, output=output, lexicons=tmp_path)
    assert not output.exists()


def test_training_and_inference_give_a_link_the_same_score(resolver):
    model = resolver._model
    example = prepare(toy_corpus(1, 0)[0], model.front_end)
    document = Prepared.of(example, Candidates(model.arrays, model.design).propose(example.text))
    links = collect_links([document], model.design.groups)
    tables = (model.arrays[name].astype(np.float32) for name in Scorers._fields)
    scorers, scores = Scorers(*(Table(table, table) for table in tables)), np.empty(len(links.antecedents))
    for anaphor in range(len(links.entities)):
        score_links(scorers, links, anaphor, scores[links.bounds[anaphor] :])
    assert len(scores) >= 3
    assert (
        scores.tolist() == Linker(model.arrays, model.design.groups).scores(document.shortlists)[1].tolist()
    )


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


@pytest.mark.parametrize("name", ["tagger", "mentions", "pairs", "boundaries", "lists.keys"])
def test_a_table_of_the_wrong_size_never_reaches_a_kernel(resolver, name):
    model = resolver._model
    with pytest.raises(ModelError, match="damaged"):
        Model({**model.arrays, name: model.arrays[name][:-1]}, model.metadata)


@pytest.mark.parametrize("value", [None, "1", 1e30, float("nan")])
def test_a_bad_setting_is_refused(resolver, value):
    model = resolver._model
    with pytest.raises(ModelError, match="link_offset"):
        Model(model.arrays, {**model.metadata, "joint": {**model.metadata["joint"], "link_offset": value}})
