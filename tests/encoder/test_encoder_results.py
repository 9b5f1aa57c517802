"""What users get from an encoder, which needs no trees."""

import pickle
import subprocess
import sys
from itertools import permutations

import pytest
from support.story import STORY

import fastcoref
from fastcoref._core.text.quotations import quotation_numbers
from fastcoref._store.gazetteer import build_gazetteer

TEXT = "Mrs. Okafor repaired her bicycle."


def test_the_answers_import_neither_pytorch_nor_the_parser():
    program = (
        f"import sys, fastcoref; result = fastcoref.load().resolve({TEXT!r}); assert result.to_records(); "
        "result.rewrite(persons=True), result.passages(), result.to_html(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fastcoref._core.encoder.links" in modules
    assert not {"torch", "numba", "fastcoref._core.text.parser"} & set(modules)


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


def test_a_link_with_a_rival_is_less_sure(resolver):
    texts = "Anna Berg smiled. She left.", "Anna Berg met Maria Lind. She left."
    [alone], [disputed] = (resolver.resolve(text).replacements(min_confidence=0) for text in texts)
    assert disputed.confidence < alone.confidence - 0.1


@pytest.mark.parametrize("name", ["ontogum", "gum-small"])
def test_a_pickled_result_answers_alike(name):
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
