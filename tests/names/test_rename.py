"""`rename` replaces an entity's names, and lists what is left of them."""

import html
import json
import random
import re
import unicodedata
from html.parser import HTMLParser
from urllib.parse import quote, unquote

import pytest
import yaml
from markdown_it import MarkdownIt

from fastcoref import UsageError

TEXT = "ANNA BERG: I met Tom Berg.\nBOB: Anna, write to anna.berg@example.org. Ms. Berg's idea is good."


def test_labels_and_mentions_go_and_the_rest_is_listed(resolver):
    result = resolver.resolve(TEXT)
    [anna] = [cluster for cluster in result.clusters if "Anna" in cluster.aliases]
    for key in (anna, "Anna Berg", "anna  berg"):
        text, leftovers = result.rename({key: "P1"})
        assert text == "P1: I met Tom Berg.\nBOB: P1, write to anna.berg@example.org. P1's idea is good."
        assert [text[slice(*span)] for span in leftovers] == ["Berg", "anna", "berg"]


def test_a_name_in_no_cluster_goes_too(resolver):
    result = resolver.resolve("We hired Ida Quist. Rain fell. Ask @idaquist.")
    assert result.rename({"Ida Quist": "P1", "Nobody Here": "P2"}) == (
        "We hired P1. Rain fell. Ask @idaquist.",
        [(29, 37)],
    )


def test_a_plural_or_a_name_without_its_marks_is_a_leftover(resolver):
    text, leftovers = resolver.resolve("Tom O'Neil met Ida Berg. The Bergs wrote to @oneil.").rename(
        {"Tom O'Neil": "P1", "Ida Berg": "P2"}
    )
    assert [text[slice(*span)] for span in leftovers] == ["Bergs", "oneil"]


@pytest.mark.parametrize("text", ["See \x1b(Berg now.", "See \x1b]8;;mailto:berg@example.org\x07this."])
def test_a_name_inside_a_terminal_code_is_a_leftover(resolver, text):
    renamed = resolver.resolve(text).rename({"Ida Berg": "P1"})
    assert [own.lower() for own in left(renamed)] == ["berg"]


def test_markup_stays_whole(resolver):
    result = resolver.resolve('<p><b>Ida</b> Quist wrote <a href="/quist">this</a>.</p>', markup="html")
    text, leftovers = result.rename({"Ida Quist": "<P1>"})
    assert text == '<p><b>&lt;P1&gt;</b> wrote <a href="/quist">this</a>.</p>'.replace("</b> ", "</b>  ")
    assert [text[slice(*span)] for span in leftovers] == ["quist"]


def test_every_voice_tag_goes(resolver):
    cues = "".join(
        f"00:0{n}.000 --> 00:0{n}.900\n<v Ida Quist>{words}\n\n" for n, words in enumerate(["I am", "here."])
    )
    renamed = resolver.resolve(f"WEBVTT\n\n{cues}").rename({"Ida Quist": "P1"})
    assert renamed == (f"WEBVTT\n\n{cues}".replace("Ida Quist", "P1"), [])


@pytest.mark.parametrize("names", [["Anna"], {"Anna": 1}, {3: "P1"}, {" ": "P1"}])
def test_wrong_arguments_are_refused(resolver, names):
    with pytest.raises(UsageError):
        resolver.resolve(TEXT).rename(names)


def test_another_results_cluster_is_refused(resolver):
    with pytest.raises(UsageError, match="another result"):
        resolver.resolve(TEXT).rename({resolver.resolve(TEXT).clusters[0]: "P1"})


def left(renamed):
    return [renamed.text[start:end] for start, end in renamed.leftovers]


@pytest.mark.parametrize(
    ("name", "text", "expected", "leftovers"),
    [
        (
            "April Jones",
            "April Jones came on April 5, in April.",
            "P1 came on April 5, in April.",
            ["April"] * 2,
        ),
        (
            "Mark May",
            "Mark May came in May. Mark the date.",
            "P1 came in May. Mark the date.",
            ["May", "Mark"],
        ),
        ("Grace Hill", "Grace Hill came. She said grace.", "P1 came. She said grace.", ["grace"]),
        ("Paris Lund", "Paris Lund flew to Paris.", "P1 flew to Paris.", ["Paris"]),
        ("Mr. Berg", "Mr. Berg met Mrs. Berg and Dr. Berg.", "P1 met Mrs. Berg and Dr. Berg.", ["Berg"] * 2),
        (
            "Anna Berg",
            "Anna Berg met Mr. Berg on Berg Street.",
            "P1 met Mr. Berg on Berg Street.",
            ["Berg"] * 2,
        ),
        ("Ana de la Cruz", "Ana de la Cruz met Ms de la Cruz's son.", "P1 met P1's son.", []),
        ("Will Brown", "Will Brown came. Will you go?", "P1 came. Will you go?", ["Will"]),
        ("Prince Adams", "Prince Adams came. Then Prince left.", "P1 came. Then P1 left.", []),
        (
            "Ida Quist",
            "Ida M. Quist met Ida Quist Jr. today.",
            "P1 met Ida Quist Jr. today.",
            ["Ida", "Quist"],
        ),
        ("Jürgen Müller", "Juergen Mueller is JURGEN MULLER.", "P1 is P1.", []),
        ("Søren Østergård", "Ask soren.ostergaard@a.org.", None, ["soren", "ostergaard"]),
        ("Łukasz Müller", "Ask lukasz.mueller@a.org.", None, ["lukasz", "mueller"]),
        ("Anna Berg", "Follow @therealannaberg and #AnnaBergArt.", None, ["therealannaberg", "AnnaBergArt"]),
        ("Ann Li", "We cannot like @annpaints or #GoLiGo.", None, ["annpaints", "GoLiGo"]),
        ("Anna Berg", "See a.org/%Berg now.", None, ["Berg"]),
        ("Renée Roy", "See a.org/Ren%C3%A9e%20Roy now.", None, ["Ren%C3%A9e", "Roy"]),
    ],
)
def test_only_the_person_goes_and_the_rest_is_listed(resolver, name, text, expected, leftovers):
    renamed = resolver.resolve(text).rename({name: "P1"})
    assert (renamed.text, left(renamed)) == (expected or text, leftovers)


@pytest.mark.parametrize("new", ["P1", "[gone]", 'O\'Hara: "<b>" & #1'])
def test_metadata_is_renamed_and_still_parses(resolver, new):
    page = (
        '<title>Ren&eacute;e Roy</title><meta name="author" content="Roy, Renée"><img alt=\'Renée Roy\'>'
        '<script>{"by": "Ren\\u00e9e Roy"}</script><pre>Renée Roy</pre>'
        '<a href="/Renée Roy"><b>R</b>enée Roy</a>'
    )
    renamed = resolver.resolve(page, markup="html").rename({"Renée Roy": new})
    assert left(renamed) == ["Renée", "Roy"]
    title, script, *seen = (parsed := Parsed(renamed.text)).data
    assert [title, json.loads(script)["by"], *seen] == [new] * 4
    assert parsed.values == ["author", new, new, "/Renée Roy"]

    front = (
        "a: Ida Quist\nb: Ida Quist's day # c\nc: [Ida Quist, Bo]\nd: \"Ida Quist\"\ne:\n  - 'Ida Quist'\n"
    )
    body = "![Ida Quist](a.png) `Ida Quist` met Ida Quist."
    renamed = resolver.resolve(f"---\n{front}---\n{body}", markup="markdown").rename({"Ida Quist": new})
    _, front, body = renamed.text.split("---\n")
    assert yaml.safe_load(front) == {"a": new, "b": f"{new}'s day", "c": [new, "Bo"], "d": new, "e": [new]}
    assert "".join(Parsed(MarkdownIt().render(body)).data).strip() == f"{new} met {new}."
    assert not renamed.leftovers


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.data, self.values = [], []
        self.feed(page)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.values += [value for _, value in attrs]

    def handle_data(self, data):
        self.data.append(data)


def without_accents(text):
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


SPELLINGS = [
    *(str, str.upper, str.lower, without_accents, quote, lambda name: quote(quote(name))),
    lambda name: name.encode("ascii", "xmlcharrefreplace").decode(),
    lambda name: unicodedata.normalize("NFD", name),
    lambda name: name.replace(" ", ""),
    lambda name: name.replace(" ", "_"),
    lambda name: f"{name[:2]}\xad{name[2:]}",
    lambda name: f"<i>{name[:2]}</i>{name[2:]}",
]
FRAMES = [
    *("{} came.", "We met in {}.", "Mrs. {} and Tom {} left.", "@the{}art", "{}: I am.", "`{}`", "# {}"),
    *('<a href="/{}" title="{}">x</a>', "<!-- {} -->", "[{}](a.org/{})", "<title>{}</title>", "the {}s"),
]


@pytest.mark.parametrize("markup", [None, "html", "markdown"])
def test_no_word_of_a_name_is_both_left_and_unlisted(resolver, markup):
    chance = random.Random(str(markup))
    for _ in range(60):
        name = chance.choice(["Renée Müller", "Will Brown", "April Núñez", "Prince Adams", "Zoë O'Neil"])
        parts = [name, *name.split()]
        lines = (
            frame.format(*(chance.choice(SPELLINGS)(chance.choice(parts)) for _ in range(2)))
            for frame in chance.choices(FRAMES, k=6)
        )
        text, leftovers = resolver.resolve("\n".join(lines), markup=markup).rename({name: "P1"})
        for start, end in reversed(leftovers):
            text = f"{text[:start]}?{text[end:]}"
        read = without_accents(html.unescape(unquote(unquote(re.sub("</?i>", "", text))))).lower()
        assert not [word for word in re.findall(r"\w{4,}", without_accents(name).lower()) if word in read]
