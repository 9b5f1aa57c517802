"""Markup is read as HTML, CommonMark and WebVTT say."""

from pathlib import Path

import pytest

from fastcoref._reading.markup import prose_in


def prose(text, markup):
    read = prose_in(text, markup)[0]
    assert sorted(read.starts) == list(read.starts)
    return " ".join(read.text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<svg><title/></svg><p>Ann sold her car.", "Ann sold her car."),
        ('<p>Ann paints.<iframe src=x /><p title="her house">She left.', "Ann paints."),
        ("<svg><path><p>Ann", "Ann"),
        ("<table><tr><td><code>x<th>Ann", "Ann"),
        ("<table>" + "<tbody><tr><td>b" * 200, " ".join("b" * 200)),
        ("<h1>Ann</h2>Berg", "Ann Berg"),
        ("<table><tr><td>one</td>stray<td>two</table>end", "one stray two end"),
        ("<b>A<p>n</b>n</i> </i>Berg", "A nn Berg"),
        ('<a title="x > y">Ann</a><!-- <b>z</b>--> > 1 < 2 ¤3¤', "Ann > 1 < 2 ¤3¤"),
        ("\ufeff<title>x</title>Zo&euml; &amp co &#1" + "1" * 9, "Zoë & co \ufffd"),
        ("<a name=x>b " * 600, " ".join("b" * 600)),
        ("<font>b " * 600 + "<script>x</script><code>y</code>", " ".join("b" * 600)),
        ("Tom Reed<sup>12</sup> and Li<sup>2, 3</sup> left", "Tom Reed and Li left"),
        (
            "Reed<sup><a href=#n><span>[</span>3]</a></sup> and Bo<a href=#m><sup>a</sup></a> left",
            "Reed and Bo left",
        ),
        (
            "5 km<sup>2</sup>, 10<sup>-6</sup>, the 1<sup>st</sup>, in 1990<sup>4</sup>",
            "5 km², 10⁻⁶, the 1st, in 1990",
        ),
    ],
    ids=lambda own: own[:30],
)
def test_html(text, expected):
    assert prose(text, "html") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann paid $5, but Tom paid US$10 or $5-$10.", "Ann paid $5, but Tom paid US$10 or $5-$10."),
        ('> She sold <img\n> alt="her house"> today.', "She sold today."),
        ('> <div\n> title="her house">Ann\n> Berg</div>', "Ann Berg"),
        ("---\rtitle: She\rtags:\r- a\r---\rAnn left.", "Ann left."),
        ("+++\ntitle = 'She'\n+++\nAnn left.", "Ann left."),
        ("---\nAnn paints.\n\nShe said: go.\n\n---\n\nTom bakes.", "Ann paints. She said: go. Tom bakes."),
        ("---\n# Ann\n---\nTom bakes.", "Ann Tom bakes."),
        ("Use <title> or List<String>.\n\nAnn <code>x</code> left.", "Use or List . Ann left."),
        ("Tom Reed<sup>12</sup> ran 2 km<sup>2</sup>.", "Tom Reed ran 2 km²."),
        ("Tom Reed[^1] and Bo[^x] left.\n\n[^1]: A note.", "Tom Reed and Bo left. A note."),
        ("See https://a.org/her, ![her *own*](x.png) <https://b.org>.", "See , ."),
    ],
)
def test_markdown(text, expected):
    assert prose(text, "markdown") == expected


@pytest.mark.parametrize(
    ("link", "is_kept"),
    [("[a](#her-load-work)", True), ('<a href="#her-load-work-1">a</a>', True), ("[a](#her-life)", False)],
)
def test_a_heading_that_is_linked_to_is_not_rewritten(resolver, link, is_kept):
    text = f"Anna Berg is a painter.\n\n## Her `load()` *work*\n\n## Her dog\n\nSee {link}."
    start = text.index("Her")
    assert any(first <= start < last for first, last in prose_in(text, "markdown")[1].frozen) == is_kept
    assert "## Anna Berg's dog" in resolver.resolve(text, markup="markdown").rewrite(min_confidence=0)


@pytest.mark.parametrize("first", ["<v Ann>I paint.</v>", "<v.loud  Ann >I paint."])
def test_a_voice_ends_with_its_cue(resolver, first):
    cues = [first, "I do not.", "<v Bo>I sing.</v> I never.", "<v Ann>I rest."]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues))
    rewritten = resolver.resolve(text).rewrite(persons=True)
    assert all(
        own in rewritten for own in ("Ann paints.", "I do not.", "Bo sings.", "I never.", "Ann rests.")
    )


@pytest.mark.parametrize(
    ("charset", "encoding", "word"),
    [
        ("windows-1252", "cp1252", "Zoë"),
        ("latin1", "cp1252", "“Zoë”"),
        ("sjis", "cp932", "日本"),
        ("latin1", "utf-8", "Zoë"),
    ],
)
def test_a_page_names_its_encoding(run, charset, encoding, word):
    page = f'<meta charset="{charset}"><p>{word} left.'
    Path("a.html").write_bytes(page.encode(encoding))
    assert run("resolve", "a.html").records[0]["text"] == page


def test_a_page_that_names_no_encoding_is_not_guessed_at(run):
    Path("a.html").write_bytes("<p>Zoë left.".encode("cp1252"))
    assert "--encoding" in run("resolve", "a.html").err
