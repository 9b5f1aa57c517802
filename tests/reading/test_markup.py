"""Markup and layout add no words, so they change no cluster, and rewriting never touches them."""

import html
import random
import unicodedata
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import fastcoref
from fastcoref import InputError, UsageError

PLAIN = "The government hired Renée Müller in Zürich. She said that the government paid her first."
FORMS = {
    "markdown": f"---\nname: She\n---\n{PLAIN}\n\n```\nShe = it\n```\n<!-- her -->".replace(
        "Renée Müller", "[**Renée** Müller](https://example.org/her 'she')"
    ),
    "html": f"<title>She</title><p>{PLAIN}</p><script>her</script>".replace("é", "&eacute;").replace(
        "Zürich", '<a\r\nhref="she">Zürich</a>'
    ),
    "subtitles": "1\r\n00:00:01,000 --> 00:00:02,000\r\n"
    + PLAIN.replace(" Müller", "\r\n\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\n<i>Müller</i>"),
}
LAYOUTS = [
    PLAIN.replace("government", "govern-\nment"),
    PLAIN.replace("government", "gov\xadern\xadment"),
    unicodedata.normalize("NFD", PLAIN),
    PLAIN.replace("fi", "ﬁ"),
    "> " + PLAIN.replace(" Müller", "\n> Müller").replace(" that", "\n> that"),
    PLAIN.replace(" hired", "\n\nhired").replace(" that", "\n\nthat"),
    PLAIN.replace(" hired", "\r\r\nhired"),
    PLAIN.replace(" hired", "\n\n12\n\fhired"),
    PLAIN.replace(" hired", "\n\n12\n\fLetters of Ann Lee 13\n\nhired").replace(
        " paid", "\n\f\nLetters of Ann Lee 14\npaid"
    ),
    PLAIN.replace("government", "govern- ment"),
    PLAIN.replace(". ", ".\\n\\n"),
]


@pytest.mark.parametrize(("markup", "text"), [*FORMS.items(), *((None, text) for text in LAYOUTS)])
def test_every_form_reads_as_the_plain_text(resolver, markup, text):
    plain, result = resolver.resolve(PLAIN), resolver.resolve(text, markup=markup)
    assert result._layout.words() == plain.tokens
    assert result.token_spans() == plain.token_spans() != []
    assert [own.name for own in result.clusters] == [own.name for own in plain.clusters]
    assert [own.text for own in result.clusters[-1].mentions[1:]] == ["She", "her"]
    assert result.rewrite(min_confidence=0) == text.replace("She said", "Renée Müller said").replace(
        "her f", "Renée Müller f"
    ).replace("her ﬁ", "Renée Müller ﬁ")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ida Quil- vane left. Quilvane sang", "Ida Quilvane left . Quilvane sang"),
        ("good food- bad service", "good food- bad service"),
        ("It is\n\fthe end.\nOf\n\fthe end.\nIt", "It is the end . Of the end . It"),
        ("It is\n\fPart One\nof\n\fPart Two\nnow", "It is Part One of Part Two now"),
    ],
)
def test_only_a_split_word_is_joined_and_only_a_header_left_out(resolver, text, words):
    assert " ".join(resolver.resolve(text).tokens) == words


@pytest.mark.parametrize(
    ("cues", "words"),
    [
        (
            ["we<00:00:00.100><c> met</c>", "we met\n ", "we met\nIda", "Ida\n ", "Ida\nthere"],
            "we met Ida there",
        ),
        (["one", "one\ntwo", "one\ntwo\nthree", "two\nthree\nfour"], "one two three four"),
        (["No", "No", "No"], "No No No"),
        (["Go", "Go\nhome", "now", "or", "stay"], "Go Go home now or stay"),
    ],
)
def test_captions_that_roll_are_read_once(resolver, cues, words):
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues))
    assert " ".join(resolver.resolve(text).tokens) == words


def test_a_compound_keeps_its_hyphen(resolver):
    tokens = resolver.resolve("Jean-\nLuc is a well-\nknown, self-\ntaught cook").tokens
    assert " ".join(tokens) == "Jean - Luc is a well - known , self - taught cook"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", "# Tides\nthe sea\n- one\n- two\n\n|a|b|\n|-|-|\n"),
        ("html", "<h1>Tides</h1>the\nsea<ul><li>one<li>two</ul><table><tr><td>a<td>b</table>"),
    ],
)
def test_headings_items_and_cells_are_sentences(resolver, markup, text):
    assert resolver.resolve(text, markup=markup).sentences == [
        ["Tides"],
        ["the", "sea"],
        ["one"],
        ["two"],
        ["a"],
        ["b"],
    ]


def test_ignored_spans_are_neither_read_nor_rewritten(resolver):
    text = "Mrs. Okafor {her turn} repaired her bicycle."
    result = resolver.resolve(text, ignore=[(12, 18), (15, 22)])
    assert result.spans() == [[(0, 11), (32, 35)]]
    assert result.rewrite() == "Mrs. Okafor {her turn} repaired Mrs. Okafor's bicycle."


@pytest.mark.parametrize(
    "guarded",
    ["`her`", "``a ` her``", '<a title="her">', "https://example.org/her", "\n```\n\nher\n```\n", "[x](her)"],
)
def test_with_no_hint_code_tags_and_addresses_stay(resolver, guarded):
    text = f"Mrs. Okafor fixed {guarded} and her bicycle."
    start = text.index("her")
    clusters = [[[0, 11], [start, start + 3], [len(text) - 12, len(text) - 9]]]
    rewritten = fastcoref.Resolution.from_dict({"text": text, "clusters": clusters}).rewrite()
    assert rewritten == f"Mrs. Okafor fixed {guarded} and Mrs. Okafor's bicycle."


def test_it_after_code_is_left_alone(resolver):
    text = "The parser is slow. Call `cache()` first. It is fast."
    assert resolver.resolve(text, markup="markdown").rewrite(min_confidence=0) == text


def test_her_before_code_is_left_alone(resolver):
    text = "Mrs. Okafor said that Tom broke her `config`."
    assert resolver.resolve(text, markup="markdown").rewrite(min_confidence=0) == text


def html_structure(text):
    events = []

    class Recorder(HTMLParser):
        def handle_starttag(self, tag, attributes):
            events.append((tag, attributes))

        def handle_endtag(self, tag):
            events.append(tag)

        def handle_comment(self, data):
            events.append(data)

        def handle_data(self, data):
            events.extend([data] if events and events[-1][0] in ("code", "script") else [])

    Recorder().feed(text)
    return events


NAMES = ["AT&T", "Ann*Berg", "A_B_C Corp", "Yahoo!", "Ann [B] Lee", "Bo <Lind>", "1. Union", "A|B", "C`D"]
WRAPPINGS = {
    "markdown": [
        "{}",
        "*{}*",
        "**{}**",
        "[{}](/it)",
        "`{}`",
        "<b>{}</b>",
        "![{}](it)",
        "[{}]",
        "~~{}~~",
        "{}[x](y)",
    ],
    "html": [
        "{}",
        "<em>{}</em>",
        '<a href="it">{}</a>',
        "<code>{}</code>",
        "<!-- {} -->",
        "<script>{}</script>",
    ],
}
BLOCKS = {
    "markdown": [
        "{}",
        "# {}",
        "> {}",
        "- {}",
        "    {}",
        "```\n{}\n```",
        "|a|\n|-|\n|{}|",
        "<div>\n{}\n</div>",
    ],
    "html": ["<p>{}</p>", "<h2>{}</h2>", "<li>{}", "{}<br>"],
}


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_rewriting_changes_no_structure(resolver, markup):
    chance, n_replaced = random.Random(0), 0
    render = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render if markup == "markdown" else str
    )
    for _ in range(150):
        name = chance.choice(NAMES)
        spelled = "".join(own if own.isalnum() or own == " " else f"&#{ord(own)};" for own in name)
        words = ([chance.choice(WRAPPINGS[markup]).format(own) for own in ("It", "its")] for _ in range(3))
        blocks = [chance.choice(BLOCKS[markup]).format("{} sold {} shop.".format(*own)) for own in words]
        text = "\n\n".join([f"{spelled} grew.", *blocks, "[it]: /target" * (markup == "markdown")])
        tokens = resolver.resolve(text, markup=markup)._layout
        spans = [
            tokens.to_characters((n, n + 1)) for n, word in enumerate(tokens.words()) if word in ("It", "its")
        ]
        whole = (0, len(spelled))
        result = resolver.resolve(
            text, markup=markup, mentions=[whole, *spans], must_link=[(whole, own) for own in spans]
        )
        rewritten = result.rewrite(min_confidence=0)
        n_replaced += len(result.replacements(min_confidence=0))
        assert html_structure(render(rewritten)) == html_structure(render(text)), rewritten
        assert html.unescape(render(rewritten)).count("\\") == 0
    assert n_replaced > 100


@pytest.mark.parametrize(("markup", "opening"), [("html", "<div>"), ("markdown", ">"), ("markdown", "- ")])
def test_deep_nesting_is_refused(resolver, markup, opening):
    with pytest.raises(InputError, match="more than 500"):
        resolver.resolve(opening * 20_000 + "x", markup=markup)
    assert resolver.resolve("<p>x<li>y<br>" * 2000, markup=markup).tokens == ["x", "y"] * 2000


@pytest.mark.parametrize(
    ("hints", "error"),
    [({"markup": "latex"}, UsageError), ({"ignore": 3}, InputError), ({"ignore": [(0, 99)]}, InputError)],
)
def test_wrong_hints_are_refused(resolver, hints, error):
    with pytest.raises(error):
        resolver.resolve("Hello.", **hints)


def test_a_files_ending_sets_the_markup_and_a_records_field_does_not(run, save):
    text = "<p>Mrs. Okafor fixed her bicycle <code>her</code>.</p>"
    rewritten = text.replace("her b", "Mrs. Okafor's b")
    assert run("resolve", save("a.HTML", text), "--to", "text", "--min-confidence", "0").out == rewritten
    save("a.jsonl", {"text": text, "markup": 0.2, "ignore": True, "narrator": "Bo"})
    [record] = run("resolve", "a.jsonl", "--markup", "html", "--rewrite", "--min-confidence", "0").records
    assert (record["resolved_text"], record["markup"], record["ignore"]) == (rewritten, 0.2, True)
    assert run("resolve", "a.jsonl").status == 0
