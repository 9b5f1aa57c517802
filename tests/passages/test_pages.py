"""Passages of Markdown and HTML hold all that a reader sees, and nothing else."""

import itertools
import pickle
import random
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from fastcoref import Passage

# Each "@" becomes a word of its own that is seen, and each "%" one that is not.
SHARED = ["@", "@.", "<b>@</b>", "<kbd>@ @</kbd>", "@&amp;@", "@<br>@", "é😀@", "@<!-- <b>%</b>-->"]
INLINE = {
    "markdown": [*SHARED, "*@ @*", "`@ @`", "[@](/%)", "$@ @$", "\\*@"],
    "html": [*SHARED, '<a href="%>">@</a>', "<b>@", "@</u>"],
}
BLOCKS = {
    "markdown": [
        *("{} {} {}", "{}\n{}", "# {}", "### `@`", "{}\n---", "> {}\n> {}", "- {}\n  - {}", "1. {}", "***"),
        *("```\n@ = @\n\n  @\n```", "    @ @\n    @", "> ```\n> @\n> ```", "|@|@|\n|-|-|\n|{}|{}|\n|@||"),
        *("<div>\n@ <i>@</i>\n</div>", "<pre>\n@\n\n@\n</pre>", "<script>\n%\n</script>"),
    ],
    "html": [
        *("<p>{} {} {}", "<div>{}</div>", "<h1>{}</h1>", "<h3><code>@</code></h3>", "<ul><li>{}<li>{}</ul>"),
        *(
            "<pre>@ = @\n\n  <span>@</span>\n <span>@</span></pre>",
            "<style>%</style>",
            "<textarea>@</textarea>",
        ),
        *("<table><tr><td>{}<td><p>{}</p><tr><th>@</table>", "<svg><text>@</text></svg>", "<hr>{}"),
    ],
}
WORD = re.compile(r"[wx][0-9]+")


def generated(chance, markup):
    blocks = chance.choices(BLOCKS[markup], k=chance.randrange(12))
    text = "\n\n".join(own.format(*chance.choices(INLINE[markup], k=3)) for own in blocks)
    numbers = itertools.count()
    text = re.sub("[@%]", lambda found: f"{'w' if found[0] == '@' else 'x'}{next(numbers)}", text)
    return text.replace("\n", chance.choice(["\n", "\r\n", "\r"]))


def seen_in(page):
    words = []

    class Reader(HTMLParser):
        def handle_data(self, data):
            words.extend(WORD.findall(data) if self.cdata_elem not in ("script", "style") else [])

    reader = Reader()
    reader.feed(page)
    reader.close()
    return words


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_each_word_that_another_parser_shows_is_in_one_passage(resolver, markup):
    chance = random.Random(0)
    render = MarkdownIt("commonmark").enable("table").render if markup == "markdown" else str
    for _ in range(200):
        text = generated(chance, markup)
        length, size = chance.choice([(len, chance.randrange(5, 80)), (None, chance.randrange(1, 20))])
        passages = resolver.resolve(text, markup=markup).passages(size, length=length, min_confidence=1)
        assert [word for own in passages for word in WORD.findall(own.plain_text)] == seen_in(render(text)), (
            text
        )
        for own in passages:
            n_words = len(own.plain_text.split())
            assert (len(own.plain_text) if length else n_words) <= size or n_words == 1
            assert set(WORD.findall(own.plain_text)) <= set(WORD.findall(own.text)), text
        assert all(one.end <= other.start for one, other in itertools.pairwise(passages)), text


@pytest.fixture
def cut(resolver):
    def passages(text, size=200, markup=None):
        result = resolver.resolve(text, markup=markup or ("html" if text.startswith("<") else "markdown"))
        return [(own.headings, own.plain_text) for own in result.passages(size, min_confidence=0)]

    return passages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## `a()`\n\nOne.\n\n## `b()`\n\nTwo.", [(["a()"], "a()\n\nOne."), (["b()"], "b()\n\nTwo.")]),
        ("# A\n\n```sh\nmake\n```\n\n# B\n\nRun.", [(["A"], "A\n\nmake"), (["B"], "B\n\nRun.")]),
        ("# A\n# B\n## C\nRun.", [(["A"], "A"), (["B", "C"], "B\n\nC\n\nRun.")]),
        ('<h1>Kiln<a href="#k">¶</a></h1>Heat.', [(["Kiln"], "Kiln\n\nHeat.")]),
        ("<h2>Mill<span>[<a href=x>edit</a>]</span></h2>Go.", [(["Mill"], "Mill\n\nGo.")]),
        ('<h2>Mill</h2><span class="mw-editsection">[edit]</span>Go.', [(["Mill"], "Mill\n\nGo.")]),
        ("# Kiln [¶](#kiln)\nHeat.", [(["Kiln"], "Kiln\n\nHeat.")]),
        ("# Kiln {#kiln}\n# /{id}", [(["Kiln"], "Kiln {#kiln}"), (["/{id}"], "/{id}")]),
        ("<title>A &amp; B</title>Go.<h1>C</h1>", [(["A & B"], "Go."), (["A & B", "C"], "C")]),
        ("<svg><title>Icon</title></svg>Go.", [([], "Go.")]),
        ('---\ntitle: "A: b"\n---\n# C\nGo.', [(["A: b", "C"], "C\n\nGo.")]),
        ("---\ntitle: >\n  A\n  b\n---\n# A b\nGo.", [(["A b"], "A b\n\nGo.")]),
    ],
)
def test_headings(cut, text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<p>A  <b>b</b>\n c<br>d<pre>\nif x:\r\n    <i>y</i>\n\n<i>z</i></pre>",
            "A b c\nd\n\nif x:\n    y\n\nz",
        ),
        ("<table><tr><th>a <th>b<th>c<tr><td><p>1</p><td><td>3</table>", "a\tb\tc\n1\t\t3"),
        ("|a|b|\n|-|-|\n||2|", "a\tb\n\t2"),
        ("<p>Reed<sup>12</sup> ran 2 km<sup>2</sup>.", "Reed [12] ran 2 km²."),
        ("Reed[^1] ran.\n\n[^1]: Far.", "Reed [1] ran.\n\n[1]\n\nFar."),
        ("> [!WARNING]\n> Hot.", "Warning\n\nHot."),
        ("<textarea><b>a</b></textarea>", "<b>a</b>"),
    ],
)
def test_plain_text_is_set_as_a_browser_would(cut, text, expected):
    assert cut(text) == [([], expected)]


@pytest.mark.parametrize(
    "text", ["AT&amp;T grew.\n\n# A\n\n*It* won.", "<p>AT&amp;T grew.<h1>A</h1><i>It</i> won."]
)
def test_plain_text_is_rewritten_and_not_escaped(resolver, text):
    name, it = ((text.index(own), text.index(own) + len(own)) for own in ("AT&amp;T", "It"))
    hints = {
        "markup": "html" if "<p>" in text else "markdown",
        "mentions": [name, it],
        "must_link": [(name, it)],
    }
    last = resolver.resolve(text, **hints).passages(min_confidence=0)[-1]
    assert last.plain_text == "A\n\nAT&T won."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<div><nav>Home</nav><p>One.</p><div role=navigation>Up</div>Two.<footer>Us</footer></div>",
            ["One.", "Two."],
        ),
        (
            "<header>Site</header><article><header>By Bo</header><footer>Fin</footer></article>",
            ["By Bo\n\nFin"],
        ),
        ("<header><h1>Title</h1></header><div class=menu>Soup</div>", ["Title\n\nSoup"]),
        ("<nav>Home<p>Left open.", ["Home\n\nLeft open."]),
    ],
)
def test_furniture_is_what_the_markup_calls_so(resolver, text, expected):
    passages = resolver.resolve(text, markup="html").passages()
    assert [own.plain_text for own in passages] == expected
    assert not any(word in own.text for own in passages for word in (">Up<", ">Us<", ">Site<"))


def test_code_is_cut_at_lines_and_tables_between_rows(cut, resolver):
    assert cut("```\n" + "a b c\n" * 5 + "```", 7) == [([], "a b c\na b c")] * 2 + [([], "a b c")]
    rows = [f"| R{n} | The lights are new. They dim. |" for n in range(8)]
    passages = resolver.resolve("\n".join(["|a|b|", "|-|-|", *rows]), markup="markdown").passages(20)
    assert [line for own in passages for line in own.text.splitlines()][2:] == rows


def test_a_passage_that_was_pickled_without_plain_text_has_it(resolver):
    text = "Ann Berg is a painter.\n\n## Career\n\n*She* studied."
    passage = resolver.resolve(text, markup="markdown").passages(min_confidence=0)[-1]
    assert pickle.loads(pickle.dumps(Passage(*passage[:8]))).plain_text == "Career\n\nAnn Berg studied."


def test_the_plain_text_of_subtitles_has_speakers_and_no_times(cut):
    text = "WEBVTT\n\n00:00.000 --> 00:01.000\n<v Ann>Rain\n<i>fell</i>.</v>\n\n00:01.000 --> 00:02.000\nYes."
    assert cut(text, markup="subtitles") == [([], "Ann: Rain fell.\nYes.")]
