"""What users get from an encoder, which has no trees until something needs them."""

import pickle
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from support.story import STORY

import fastcoref
from fastcoref._core.encoder.spellings import quotation_numbers
from fastcoref._engine.annotated import describing_model
from fastcoref._engine.trees import Excerpt
from fastcoref._store.gazetteer import build_gazetteer

TEXT = "Mrs. Okafor repaired her bicycle."


def test_resolving_imports_neither_pytorch_nor_the_parser():
    program = (
        f"import sys, fastcoref; assert fastcoref.load().resolve({TEXT!r}).to_records(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fastcoref._core.encoder.links" in modules
    assert not {"torch", "numba", "fastcoref._core.text.parser"} & set(modules)


def test_rewriting_parses_only_the_sentences_that_it_needs(monkeypatch):
    resolver, front_end, parsed = fastcoref.load(), describing_model().front_end, set()
    analyse = front_end.analyse
    monkeypatch.setattr(front_end, "analyse", lambda doc: parsed.add(doc.n_sentences) or analyse(doc))
    result = resolver.resolve(f"Rain fell. {TEXT} Birds sang. Days passed.")
    assert result.spans() and not parsed
    assert result.rewrite() == result.text.replace("her", "Mrs. Okafor's") and parsed == {1}
    parsed.clear()
    assert resolver.resolve("I know that I am late.").replacements() == [] and not parsed


def test_a_pronoun_finds_the_unknown_name_of_its_hinted_gender(resolver):
    names = ["Quill", "Brex", "Tuuli", "Zorvan", "Bunty", "Oske"]
    right = [
        resolver.resolve(
            f"{man} met {woman}. Later she left.", genders={man: "male", woman: "female"}
        ).token_spans()
        == [[(2, 3), (5, 6)]]
        for man, woman in permutations(names, 2)
    ]
    assert sum(right) >= 0.9 * len(right)


def test_a_link_that_the_sparse_model_disputes_is_less_sure(resolver, monkeypatch):
    result = resolver.resolve(TEXT)
    [agreed] = result.replacements(min_confidence=0)
    monkeypatch.setattr(Excerpt, "second_opinion", lambda *_: np.arange(len(result.tokens)))
    [disputed] = resolver.resolve(TEXT).replacements(min_confidence=0)
    assert disputed.confidence < agreed.confidence - 0.02


def test_the_sparse_model_is_told_of_a_hinted_gender(resolver):
    result = resolver.resolve("Peter repaired her bicycle.", genders={"Peter": "female"})
    opinion = Excerpt.around(result._layout, result._rows).second_opinion(result._rows)
    assert opinion[0] == opinion[2] >= 0


@pytest.mark.parametrize("name", ["ontogum", "gum-small"])
def test_a_pickled_result_finds_its_own_trees(name):
    result = fastcoref.load(name).resolve(STORY)
    content = pickle.dumps(result)
    assert len(content) < 50_000
    assert pickle.loads(content).rewrite() == result.rewrite() != STORY
    assert pickle.loads(content).to_html() == result.to_html()


def test_a_replacements_mention_is_the_results_own(resolver):
    result = resolver.resolve(TEXT)
    [replacement] = result.replacements()
    assert [replacement.source, replacement.mention] == result.clusters[0].mentions


def test_heads_kinds_and_types():
    text = "Ada Okafor and her old uncle sold a boat to the Bank of Norway."
    phrases = ["Ada Okafor", "Ada Okafor and her old uncle", "her", "a boat", "the Bank of Norway"]
    spans = [(text.index(phrase), text.index(phrase) + len(phrase)) for phrase in phrases]
    rows = fastcoref.load("gum").resolve(text, mentions=spans).to_records()
    found = {
        row["text"]: (text[row["head_start"] : row["head_end"]], row["kind"], row["entity_type"])
        for row in rows
    }
    assert found["Ada Okafor"] == ("Ada Okafor", "name", "person")
    assert found["Ada Okafor and her old uncle"] == ("Ada Okafor", "nominal", "person")
    assert found["her"] == ("her", "pronoun", "person")
    assert found["a boat"] == ("boat", "nominal", "object")
    assert found["the Bank of Norway"][:2] == ("Bank", "name")


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('He said "go" and "stay".', ['"go"', '"stay"']),
        ("“Go,” he said. “Now.”", ["“Go,”", "“Now.”"]),
        ("‘Don’t take the boys’ hats,’ she said.", ["‘Don’t take the boys’ hats,’"]),
        ('"One\n\n"Two" three', ['"One', '"Two"']),
        ("It's the boys' 'em.", []),
    ],
)
def test_quotations_are_found_by_their_marks(resolver, text, quoted):
    doc = resolver._model.front_end.read_text(text)
    numbers, (starts, ends) = quotation_numbers(doc), doc.token_offsets()
    own = [numbers == number for number in range(1, numbers.max() + 1)]
    assert [text[starts[tokens][0] : ends[tokens][-1]] for tokens in own] == quoted


@pytest.mark.parametrize(
    "text",
    [
        '"I lost my map," said Nora Vance.',
        '"I lost my map," Nora Vance replied.',
        'Nora Vance had said, "I lost my map."',
    ],
)
def test_a_quotation_belongs_to_the_mention_beside_its_verb(resolver, text):
    [cluster] = resolver.resolve(text).clusters
    assert {mention.text: mention.speaker for mention in cluster.mentions} == {
        "I": "Nora Vance",
        "my": "Nora Vance",
        "Nora Vance": None,
    }


def test_a_title_in_a_gazetteer_is_not_cut(tmp_path):
    title = "Oslo to Bergen"
    (tmp_path / "list.txt").write_text(f"{title}\nHe Said\n")
    build_gazetteer(tmp_path / "list.txt", tmp_path / "titles")
    text = f"Tom left. He said that they had sailed from {title}."
    plain, listed = (
        {row["text"] for row in fastcoref.load("gum", gazetteer=path).resolve(text).to_records()}
        for path in (None, tmp_path / "titles")
    )
    assert "He" in plain & listed
    assert title in listed - plain


@pytest.mark.parametrize("name", ["ontogum", "ontogum-sparse"])
def test_documents_in_a_group_get_what_each_gets_alone(name):
    resolver = fastcoref.load(name)
    hinted = fastcoref.Document(TEXT, hints={"cannot_link": [("her", "Okafor")]})
    items = [
        *STORY.split(". "),
        "",
        hinted,
        None,
        STORY * 2,
        fastcoref.Document(sentences=[TEXT.split()]),
        TEXT,
    ]
    alone, grouped = (
        [
            (result.to_records(), str(result.error))
            for result in resolver.resolve_many(items, workers=workers, on_error="return")
        ]
        for workers in (1, 3)
    )
    assert grouped == alone and alone[-1][0]
