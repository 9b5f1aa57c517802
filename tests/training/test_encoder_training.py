"""Training a student, and the agreement between it and its compiled form. These need the extra `train`."""

import os
from collections import Counter
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
import pytest
from support.story import STORY
from support.toy_corpus import toy_corpus

if not find_spec("torch") and not os.environ.get("FASTCOREF_NEEDS_TORCH"):
    pytest.skip("needs PyTorch", allow_module_level=True)

import pyarrow as pa
import torch

import fastcoref
from fastcoref import Document, UsageError
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._store.encoder_settings import GUM_TYPES, EncoderSettings
from fastcoref._store.model_file import read_model, write_model
from fastcoref.training._encoder import recipe
from fastcoref.training._encoder.assistant import Assistant, best_link_labels, chances_of
from fastcoref.training._encoder.corpus import SURE, Corpus, from_table, no_labels, with_text
from fastcoref.training._encoder.entity_types import fill_types, usual_types
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.finish import finished
from fastcoref.training._encoder.fit import ROW, Part, Schedule, fit
from fastcoref.training._encoder.labels import annotated, gold_corpus
from fastcoref.training._encoder.linker import NEVER, SIZES, Links
from fastcoref.training._encoder.losses import link_loss
from fastcoref.training._encoder.recipe import Sources
from fastcoref.training._encoder.restore import restored
from fastcoref.training._encoder.speakers import blank_speakers
from fastcoref.training._encoder.stream import Stream, Words
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.vocabulary import Spelled, Vocabulary

STEP = 4 * ROW


@pytest.fixture(scope="module")
def front_end(sparse):
    torch.set_num_threads(1)
    return sparse._model.front_end


def tokenized(document, front_end):
    doc = front_end.read_text(document.text)
    starts, ends = (offsets.tolist() for offsets in doc.token_offsets())
    words, bounds = [doc.text[slice(*span)] for span in zip(starts, ends, strict=True)], doc.sentence_array()
    clusters = [
        [(starts.index(start), ends.index(end) + 1) for start, end in own] for own in document.clusters
    ]
    return Document(
        sentences=[words[start:end] for start, end in pairwise(bounds)],
        clusters=clusters,
    )


@pytest.fixture(scope="module")
def corpus(front_end):
    corpus = Corpus.of_docs(
        "gum", (annotated(tokenized(own, front_end), front_end) for own in toy_corpus(200, 0))
    )
    corpus.labels["ontogum"] = corpus.labels["gum"]
    return corpus


def new_student(size, corpus, front_end):
    torch.manual_seed(0)
    return Student(
        size, Vocabulary.choose(Spelled.of(corpus.forms, front_end.lexicon), np.bincount(corpus.words))
    )


def test_a_student_learns_a_corpus_rule_and_becomes_a_model(corpus, front_end, tmp_path):
    student = new_student("small", corpus, front_end)
    fit(
        student,
        [Part(corpus, 1)],
        front_end.lexicon,
        Schedule(50 * STEP, 0.02, compiled=False),
        tmp_path / "run",
    )
    student.save(tmp_path / "student")
    network = network_arrays(Student.read(tmp_path / "student"), "ontogum", blank_speakers())
    write_model(
        tmp_path / "model",
        *finished(network, "small", EncoderSettings(), front_end, toy_corpus(3, 1), toy_corpus(9, 2)),
    )
    unseen, trained = toy_corpus(10, 3), fastcoref.load(tmp_path / "model")
    assert trained.info["scorer"] == "small"
    assert fastcoref.score(unseen, trained.resolve_many(unseen))["conll"] > 0.95
    assert fastcoref.score(unseen, fastcoref.load().resolve_many(unseen))["conll"] < 0.9


def test_a_stopped_run_goes_on_to_the_same_weights(corpus, front_end, tmp_path, monkeypatch):
    monkeypatch.setattr("fastcoref.training._loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
    schedule, seen = Schedule(4 * STEP, compiled=False), []

    def trained(name, stop_at=None, schedule=schedule):
        def progress(step, n_steps, loss):
            seen.append(step)
            if seen[-1] == stop_at:
                raise KeyboardInterrupt

        student = new_student("small", corpus, front_end)
        fit(student, [Part(corpus, 1)], front_end.lexicon, schedule, tmp_path / name, progress)
        return student.state_dict()

    with pytest.raises(KeyboardInterrupt):
        trained("stopped", stop_at=3)
    with pytest.raises(UsageError, match="other settings"):
        trained("stopped", schedule=schedule._replace(rate=1.0))
    resumed, whole = trained("stopped"), trained("whole")
    assert seen == [1, 2, 3, 4, 1, 2, 3, 4]
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


@pytest.mark.parametrize("size", SIZES)
def test_the_kernels_compute_what_the_network_does(front_end, size):
    doc = front_end.read_text(STORY)
    doc.set_speakers(np.arange(doc.n_tokens) // 50 % 3 - 1)
    corpus = Corpus.of_docs("gum", [(doc, no_labels(doc.n_tokens))])
    student = new_student(size, corpus, front_end).eval()
    student.vocabulary.keys[5:25] += 1  # some words are then unknown
    linker = student.linkers["gum"]
    for own in linker.rounds:  # so that a wrong fact shows
        torch.nn.init.normal_(own.facts.weight, std=1.0)
    for weights in linker.edge_offsets:  # so that no two boundaries are close
        weights.data *= 30
    stream = Stream([corpus], student.vocabulary, front_end.lexicon, torch.device("cpu"))
    inputs = stream.inputs(torch.arange(doc.n_tokens)[None])
    student.calibrate([inputs])
    settings = EncoderSettings(least_head_score=-100.0, least_link_score=-1000.0)
    reading = EncoderScorer.of(network_arrays(student, "gum", blank_speakers()), settings, front_end).read(
        doc
    )
    scored = reading.score(reading.heads())

    with torch.no_grad():
        links = linker(*student(inputs), inputs.words, doc.n_tokens, NEVER, torch.zeros(1, doc.n_tokens))
    assert np.abs(scored.head_scores / SCORE_ONE - links.g[0].numpy()).max() < 0.02
    traits = scored.candidates.array()
    lefts, rights = (side[0].argmax(-1).numpy() for side in links.sides)
    alike = (traits["start"] == traits["anchor"] - lefts) & (traits["end"] == traits["anchor"] + rights + 1)
    assert alike.mean() > 0.95
    own = dict(
        zip(
            zip(np.repeat(range(doc.n_tokens), np.diff(scored.bounds)), scored.antecedents, strict=True),
            scored.link_scores / SCORE_ONE,
            strict=True,
        )
    )
    errors = [
        abs(own[later, earlier] - score)
        for later, listed in enumerate(
            zip(links.shortlist[0].tolist(), links.rounds[-1][0].tolist(), strict=True)
        )
        for earlier, score in zip(*listed, strict=True)
        if own.get((later, earlier), NEVER) > -100 and alike[later] and alike[earlier]
    ]
    assert len(errors) > 0.9 * len(own) and np.percentile(errors, 99) < 0.06


def test_labels_stand_at_the_heads(front_end):
    words = ["Ada", "Lind", "and", "Tom", "sold", "her", "boat", "."]
    clusters = [[(0, 2), (5, 6)], [(0, 4)], [(5, 7)]]
    _, labels = annotated(
        Document(sentences=[words], clusters=clusters, entity_types={(5, 7): "object"}), front_end
    )
    assert {words[token]: own for token, own in enumerate(labels.tolist()) if own[0] >= 0} == {
        "Lind": (0, 1, 0, -1),
        "and": (0, 2, 1, -1),
        "her": (4, 0, 0, -1),
        "boat": (0, 1, 0, 3),
    }


def test_files_of_labels_find_their_text():
    texts = pa.table(
        {
            "id": ["a", "b"],
            "words": ["Hi .", "Bo hid his hat ."],
            "flags": [b"\4\0", b"\4\1\1\3\0"],
            "speakers": [bytes(2), b"\1" * 5],
        }
    )
    columns = {"head": [0, 2], "back": [0, 2], "left": [0, 0], "right": [0, 0], "type": [0, 0]}
    corpus = from_table(
        with_text(pa.table({"id": ["b"]} | {f"gum_{name}": [own] for name, own in columns.items()}), texts)
    )
    [doc] = corpus.docs()
    assert (doc.text, doc.token_array()["speaker"].tolist()) == ("Bo hid his\n\nhat.", [0] * 5)
    assert corpus.labels["gum"]["back"].tolist() == [0, -1, 2, -1, -1]


def test_an_assistant_labels_as_its_best_links_say(front_end):
    models = {scheme: read_model(scheme)[0] for scheme in ("ontogum", "gum")}
    doc = front_end.read_text("Mrs. Okafor repaired her bicycle. She rode to Leeds.")
    assistant = Assistant(
        restored("medium", models, Spelled.of(["her"], front_end.lexicon)), front_end.lexicon
    )
    person, place, thing = map(GUM_TYPES.index, ("person", "place", "object"))
    linked = {1: (0, 1, 0, person), 3: (2, 0, 0, person), 6: (5, 0, 0, person)}
    assert {
        scheme: {token: own for token, own in enumerate(labels.tolist()) if own[0] >= 0}
        for scheme, labels in assistant.label(doc).labels.items()
    } == {"ontogum": linked, "gum": linked | {4: (0, 1, 0, thing), 9: (0, 0, 0, place)}}


def test_the_chance_of_a_cluster_is_that_of_its_links(resolver):
    doc = resolver._model.front_end.read_text(STORY)
    reading = resolver._model.scorer.read(doc)
    scored = reading.score(reading.heads())
    labels = best_link_labels(scored, np.zeros(doc.n_tokens, np.int16), singletons=False)
    heads, chances = scored.candidates.array()["anchor"], chances_of(scored, labels)
    for head, links in zip(heads, pairwise(scored.bounds), strict=True):
        odds, expected = np.exp(scored.link_scores[slice(*links)] / SCORE_ONE), Counter()
        for earlier, own in zip(heads[scored.antecedents[slice(*links)]], odds, strict=True):
            expected[head - earlier + max(labels["back"][earlier], 0)] += SURE * own / (1 + odds.sum())
        found = list(zip(*chances[head].reshape(2, -1), strict=True))[: len(expected)]
        assert all(abs(expected[back] - chance) < 1.01 for back, chance in found)
        assert [own for _, own in found] == pytest.approx(sorted(expected.values())[::-1][:3], abs=1.01)
    assert (chances[:, -1] > 0).any()


def test_the_loss_is_least_where_the_links_have_the_given_chances():
    """The third of three candidates may join either of the others."""
    scores = torch.zeros(2, requires_grad=True)
    labels = torch.tensor([[[0, 0, 0, 0], [-1] * 4, [2, 0, 0, 0]]])
    chances = torch.tensor([[[0] * 6, [0] * 6, [2, 1, 0, SURE // 2, SURE // 5, 0]]])
    optimiser, heads, none = torch.optim.Adam([scores], 0.05), torch.arange(3)[None], torch.full((3,), NEVER)
    words = Words(*[torch.zeros(1, 3, dtype=torch.long)] * len(Words._fields))
    for _ in range(300):
        table = torch.stack([none, none, torch.cat([scores, none[:1]])])[None]
        sides, shortlist = [torch.zeros(1, 3, 1)] * 2, heads.expand(3, 3)[None]
        links = Links(torch.zeros(1, 3), heads, heads >= 0, sides, table, shortlist, [table])
        optimiser.zero_grad()
        link_loss(links, words, labels, False, chances).backward()
        optimiser.step()
    assert (scores.exp() / (1 + scores.exp().sum())).tolist() == pytest.approx([0.5, 0.2], abs=0.005)


def test_unread_texts_and_their_passages_are_left_out():
    texts, labels = pa.table({"id": ["a", "ab", "b"]}), pa.table({"id": ["a", "a@0@9", "ab@0@9"]})
    sources = Sources(texts, labels, *[None] * 7).without({"a"})
    assert (sources.texts["id"].to_pylist(), sources.labels["id"].to_pylist()) == (["ab", "b"], ["ab@0@9"])


def test_a_new_transformer_computes_what_its_base_does(corpus, front_end, tmp_path, monkeypatch):
    """Its words are narrower than the base's, which here vary in few directions."""
    transformers = pytest.importorskip("transformers")
    monkeypatch.setattr("fastcoref.training._encoder.pretrained.SPREAD", 0.02)  # so that no unit is clipped
    pieces = ["[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]", *sorted({form.lower() for form in corpus.forms})]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    size = SIZES["large"]
    widths = {"vocab_size": len(pieces), "hidden_size": size.state, "intermediate_size": 4 * size.state}
    config = transformers.BertConfig(**widths, num_hidden_layers=size.layers, num_attention_heads=size.heads)
    base = transformers.BertModel(config).eval()
    base.embeddings.word_embeddings.weight.data[:, size.word :] = 0
    base.save_pretrained(tmp_path)
    student = recipe.new_student("large", [corpus], str(tmp_path), seed=0).eval()
    forms = [corpus.forms[word] for word in corpus.words[:20]]
    rows = student.vocabulary.rows(Spelled.of(forms, front_end.lexicon).keys)[:, 0]
    with torch.no_grad():
        own = student.transformer(student.table[rows].tanh()[None], torch.zeros(1, 20))
        numbers = torch.tensor([[pieces.index(form.lower()) for form in forms]])
        expected = base(numbers, position_ids=torch.arange(1, 21)[None]).last_hidden_state
    assert (own - expected).abs().max() < 0.02 * expected.std()


def test_a_name_takes_the_type_of_its_descriptions(front_end):
    def corpus_of(text, clusters, types=None):
        document = Document(sentences=[text.split()], clusters=clusters, entity_types=types or {})
        return gold_corpus("gum", [document], front_end)

    known = {(0, 1): "organization", (1, 2): "organization", (2, 3): "object", (3, 4): "place"}
    usual = usual_types([corpus_of("lender lender it it", [[span] for span in known], known)])
    corpus = corpus_of(
        "Zorn sued the lender and it pleased a giraffe", [[(0, 1), (2, 4)], [(5, 6)], [(7, 9)]]
    )
    fill_types(corpus, usual, front_end.lexicon)
    types = {
        corpus.forms[word]: GUM_TYPES[kind]
        for word, kind in zip(corpus.words, corpus.labels["gum"]["type"], strict=True)
        if kind >= 0
    }
    assert types == {"Zorn": "organization", "lender": "organization", "giraffe": "animal"}


@pytest.mark.parametrize("size", ["small", "medium"])
def test_a_restored_student_rounds_to_the_same_model(resolver, size):
    model = fastcoref.load("gum" if size == "medium" else "gum-small")._model
    student = restored(size, {"gum": model.arrays}, Spelled.of(STORY.split(), model.front_end.lexicon))
    arrays = network_arrays(student, "gum", model.arrays["linker.speakers"])
    doc = model.front_end.read_text(STORY)
    again = EncoderScorer.of(arrays, EncoderSettings(), model.front_end).read(doc).heads().head_scores()
    assert np.abs(again - model.scorer.read(doc).heads().head_scores()).mean() < 0.1 * SCORE_ONE


def test_a_large_model_is_restored_and_fine_tuned(corpus, front_end, tmp_path):
    student = new_student("large", corpus, front_end)
    with pytest.raises(ValueError, match="calibrated"):
        network_arrays(student, "gum", blank_speakers())
    stream = Stream([corpus], student.vocabulary, front_end.lexicon, torch.device("cpu"))
    inputs = stream.inputs(torch.arange(300)[None])
    student.calibrate([inputs])
    network = network_arrays(student, "gum", blank_speakers())
    again = restored("large", {"gum": network}, Spelled.of(corpus.forms, front_end.lexicon)).eval()
    with torch.no_grad():
        g, g_again = (own.linkers["gum"].head_scores(own(inputs)[0]) for own in (student, again))
    assert (g - g_again).abs().mean() < 0.1 * g.std()

    arrays, metadata = read_model("gum")
    arrays = {name: own for name, own in arrays.items() if not name.startswith(("encoder.", "linker."))}
    write_model(tmp_path / "large", arrays | network, metadata | {"scorer": "large"})
    for name, documents in (("train", toy_corpus(8, 0)), ("dev", toy_corpus(1, 1))):
        fastcoref.write(documents, tmp_path / f"{name}.jsonl")
    fastcoref.train(
        tmp_path / "train.jsonl",
        dev=tmp_path / "dev.jsonl",
        fine_tune=tmp_path / "large",
        epochs=1,
        output=tmp_path / "tuned",
    )
    tuned = fastcoref.load(tmp_path / "tuned")
    assert tuned.info["scorer"] == "large"
    assert not np.array_equal(
        tuned._model.arrays["encoder.block5.up.weights"], network["encoder.block5.up.weights"]
    )
