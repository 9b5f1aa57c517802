"""The page's content and the command, without a browser."""

import json
import os
import random
from html.parser import HTMLParser

import pytest

import fastcoref
from fastcoref import Document, Resolution

TEXT = "Mrs. Okafor repaired her bicycle."


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.scripts = [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)


def documents_of(page):
    return json.loads(Parsed(page).scripts[0])["documents"]


def shown_mentions(content):
    units = content["text"].encode("utf-16-le", "surrogatepass")
    spans = zip(content["mentions"]["start"], content["mentions"]["end"], strict=True)
    return [units[2 * start : 2 * end].decode("utf-16-le", "surrogatepass") for start, end in spans]


def test_users_text_adds_no_markup(resolver):
    odd = '</script><!--<script> "$data" \x1b[2J \ud800 \0'
    page = resolver.resolve(Document(TEXT + odd, id=odd, hints={"speakers": [(0, 11, odd)]})).to_html()
    assert Parsed(page).tags == Parsed(resolver.resolve(TEXT).to_html()).tags
    assert page.isascii() and page.replace("\n", "").isprintable()
    [content] = documents_of(page)
    assert (content["text"], content["title"], content["turns"]["0"]) == (TEXT + odd, odd, odd)


def test_tokens_are_shown_with_their_spacing_and_gold_counts_tokens(resolver):
    sentences = [["😀", "!"], [], ["Mrs.", "Okafor", "fed", "her", "goat", "."]]
    for spacing, text in [
        (None, "😀 !\nMrs. Okafor fed her goat .\n"),
        (["", "\n\n", " ", " ", " ", " ", "", ""], "😀!\n\nMrs. Okafor fed her goat."),
    ]:
        document = Document(sentences=sentences, spacing=spacing, clusters=[[(2, 4), (5, 6)], [(6, 8)]])
        [content] = documents_of(resolver.resolve(document).to_html())
        assert content["text"] == text
        assert shown_mentions(content) == ["Mrs. Okafor", "her", "goat ." if spacing is None else "goat."]


def test_differences_agree_with_the_scorer():
    rng, sentences = random.Random(0), [list("abcdefghijkl")]

    def clusters():
        spans = [(start, start + 1) for start in rng.sample(range(12), 9)]
        return [spans[:2], spans[2:6], spans[6:]]

    for _ in range(25):
        gold, found = clusters(), clusters()
        record = {"sentences": sentences, "clusters": [[[s, s] for s, _ in cluster] for cluster in found]}
        result = Resolution.from_dict(record)
        [content] = documents_of(result.to_html(gold=gold))
        scores = fastcoref.score([Document(sentences=sentences, clusters=gold)], [result])
        entities = content["gold"]["entities"]
        assert 1 - len(content["gold"]["missed_links"]) / 6 == pytest.approx(scores["muc"]["recall"])
        assert 1 - len(content["gold"]["wrong_links"]) / 6 <= scores["muc"]["precision"] + 1e-9
        assert 1 - entities.count(-1) / 9 == pytest.approx(scores["mentions"]["precision"])
        assert 1 - (len(entities) - 9) / 9 == pytest.approx(scores["mentions"]["recall"])


def test_copa_links_carry_the_relations_of_explain():
    result = fastcoref.load(method="copa").resolve(
        "Ines Duarte fed her goat. Ines Duarte said that she left."
    )
    [content] = documents_of(result.to_html())
    mentions = [(cluster, mention) for cluster in result.clusters for mention in cluster.mentions]
    expected = {
        str(number): [
            [relation, round(weight, 2)]
            for relation, weight, members in result.explain(cluster)
            if {mention, mention.antecedent} <= set(members)
        ]
        for number, (cluster, mention) in enumerate(mentions)
        if mention.antecedent
    }
    assert any(expected.values()) and content["relations"] == expected


@pytest.mark.parametrize("gold", [True, "key.jsonl", [(0, 11)], [[(0, 99)]], [[(3, 3)]], [3]])
def test_bad_gold_is_refused(resolver, gold):
    with pytest.raises(fastcoref.InputError, match="gold clusters"):
        resolver.resolve(TEXT).to_html(gold=gold)


def test_a_notebook_is_spared_errors_and_books(resolver):
    result = resolver.resolve(Document(TEXT, clusters=[[(0, 99)]]))
    assert "cannot be used" in result._repr_html_()
    assert documents_of(result.to_html(gold=False))[0]["gold"] is None
    assert resolver.resolve(" " * 200_001)._repr_html_() is None


def test_command_reads_standard_input(run):
    status, out, err = run("view", stdin=TEXT)
    assert (status, err) == (0, "")
    assert shown_mentions(documents_of(out)[0]) == ["Mrs. Okafor", "her"]


def test_command_compares_and_says_what_it_leaves_out(run, save, tmp_path):
    save("in/a.jsonl", *({"id": name, "text": TEXT, "clusters": [[[0, 11], [25, 32]]]} for name in "abc"))
    status, out, err = run("view", "in", "-o", "page.html", "--max-documents", "2")
    page = (tmp_path / "page.html").read_text()
    assert (status, out) == (0, "") and "than the 2 shown" in err and "than the 2 shown" in page
    assert [content["title"] for content in documents_of(page)] == ["a", "b"]
    assert documents_of(page)[0]["gold"]["entities"] == [0, -1, 0]
    _, out, err = run("view", "in", "--max-documents", "3", "--no-gold")
    assert err == "" and [content["gold"] for content in documents_of(out)] == [None] * 3


def test_command_reports_bad_input_and_shows_the_rest(run, save, tmp_path):
    status, out, err = run("view", save("a.jsonl", {"text": 3}, {"text": TEXT}))
    assert status == 1 and "line 1" in err and len(documents_of(out)) == 1
    assert run("view", "absent.txt", "-o", save("page.html", "earlier")).status == 1
    assert (tmp_path / "page.html").read_text() == "earlier"


def test_command_never_overwrites_an_input(run, save, tmp_path):
    os.link(save("in/a.txt", TEXT), "link.html")
    save("b.apf.xml")
    for given, output in [("in", "in/a.txt"), ("in/a.txt", "link.html"), ("b.apf.xml", save("b.sgm", TEXT))]:
        status, _, err = run("view", given, "-o", output)
        assert status == 2 and "also the input" in err and (tmp_path / output).read_text() == TEXT
