import json
import math
import pickle
from itertools import combinations

import numpy as np
import pytest

import fastcoref
from fastcoref import InputError, ModelError, UsageError
from fastcoref.integrations.fcoref import FCoref

TEXT = "Mrs. Okafor repaired her bicycle."
WORDS = ["Mrs.", "Okafor", "repaired", "her", "bicycle", "."]
STORY = "Mrs. Okafor repaired her bicycle. Then she went home. Peter missed his train, so he walked."


@pytest.fixture(scope="module")
def model():
    return FCoref("biu-nlp/f-coref", device="cuda:0", nlp="en_core_web_sm", enable_progress_bar=False)


def test_one_text_gives_one_result(model):
    result = model.predict(texts=TEXT)
    assert result.text == TEXT
    assert result.get_clusters() == [["Mrs. Okafor", "her"]]
    assert result.get_clusters(as_strings=False) == [[(0, 11), (21, 24)]]
    assert repr(result) == f"""CorefResult(text="{TEXT}", clusters=[['Mrs. Okafor', 'her']])"""


@pytest.mark.parametrize("series", [list, tuple, iter, np.array])
def test_several_texts_give_a_list_in_order(model, resolver, series):
    texts = [STORY, "", TEXT]
    results = model.predict(series(texts), max_tokens_in_batch=1)
    assert [(result.text_idx, result.text) for result in results] == list(enumerate(texts))
    assert [result.get_clusters(False) for result in results] == [resolver.resolve(t).spans() for t in texts]
    assert model.predict(series([])) == []


def test_spans_of_words_count_the_callers_words_even_blank_ones(model):
    result = model.predict(WORDS, is_split_into_words=True)
    assert (result.text, result.get_clusters()) == (WORDS, [[["Mrs.", "Okafor"], ["her"]]])
    results = model.predict([WORDS, [], ["\n", *WORDS[:2], "", *WORDS[2:]]], is_split_into_words=True)
    assert [r.get_clusters(False) for r in results] == [[[(0, 2), (3, 4)]], [], [[(1, 3), (5, 6)]]]
    assert model.predict([], is_split_into_words=True).get_clusters() == []


def test_words_are_split_into_sentences(model, resolver):
    given = resolver.resolve_tokens(resolver.resolve(STORY).sentences)
    result = model.predict(given.tokens, is_split_into_words=True)
    assert len(given.sentences) == 3 and result._result.sentences == given.sentences
    assert result.get_clusters(False) == given.token_spans()


def test_logits_are_the_log_odds_of_the_links(model, resolver):
    result = pickle.loads(pickle.dumps(model.predict(STORY)))
    okafor, peter = resolver.resolve(STORY).clusters

    def probability(first, second):
        return 1 / (1 + math.exp(-result.get_logit((first.start, first.end), [second.start, second.end])))

    for first, second in combinations(okafor.mentions, 2):
        assert probability(first, second) == probability(second, first) > 0
    name, her, she = okafor.mentions
    assert probability(name, her) == pytest.approx(her.confidence)
    through_her = her.confidence if she.antecedent == her else 1
    assert probability(name, she) == pytest.approx(she.confidence * through_her)
    assert probability(name, peter.main) == 0
    for span in ((0, 3), None, [[0], [11]]):
        with pytest.raises(UsageError, match="not a mention"):
            result.get_logit(span_i=(0, 11), span_j=span)


def test_the_output_file_has_a_line_for_each_text(model, tmp_path):
    model.predict([TEXT, ""], output_file=tmp_path / "out")
    assert [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()] == [
        {"text": TEXT, "clusters": [[[0, 11], [21, 24]]], "clusters_strings": [["Mrs. Okafor", "her"]]},
        {"text": "", "clusters": [], "clusters_strings": []},
    ]


@pytest.mark.parametrize(
    ("texts", "is_split"),
    [(None, False), (b"a", False), (["a", None], False), ([WORDS], False), ("a", True), ([["a", 1]], True)],
)
def test_bad_texts_are_refused(model, texts, is_split):
    with pytest.raises(InputError, match="is_split_into_words"):
        model.predict(texts, is_split)


def test_models_and_options_are_those_of_load(tmp_path):
    expected = fastcoref.load("gum", link_threshold=1).resolve(STORY).spans()
    assert FCoref("gum", link_threshold=1).predict(STORY).get_clusters(False) == expected
    with pytest.raises(ModelError, match="does not exist"):
        FCoref(tmp_path / "missing")
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(ModelError, match="transformer model"):
        FCoref(tmp_path)


def test_clusters_are_keys_of_char_map():
    result = FCoref().predict("Mrs. Okafor sold her van. Tomas fed his dog.")
    assert result.clusters == [((0, 1), (3, 3)), ((6, 6), (8, 8))]
    spans = [[result.char_map[mention][1] for mention in cluster] for cluster in result.clusters]
    assert spans == result.get_clusters(as_strings=False) == [[(0, 11), (17, 20)], [(26, 31), (36, 39)]]
    assert result.reverse_char_map[26, 31] == (2, (6, 6))
