import json

import pytest
from support.ace_files import write_ace

import fastcoref
from fastcoref import InputError, UsageError
from fastcoref.cli import main

TEXT = "The old mayor\nof Évora met Bell &amp; Sons.\nThen he thanked them."
MAYOR = "The old mayor\nof Évora"
MENTIONS = [
    ("PER", [(MAYOR, "mayor"), ("he thanked", "he")]),
    ("ORG", [("Bell &amp; Sons",) * 2, ("them",) * 2]),
]


def span(words, start=0):
    return TEXT.index(words, start), TEXT.index(words, start) + len(words)


def write(folder, drift=0):
    entities = [
        (kind, [(span(extent), span(head, span(extent)[0])) for extent, head in mentions])
        for kind, mentions in MENTIONS
    ]
    return write_ace(folder / "news", TEXT, entities, drift)


def mentions_in(path):
    [document] = fastcoref.read(path)
    return [
        (
            document.entity_types[cluster[0]],
            [(document.text[slice(*m)], document.text[slice(*document.heads[m])]) for m in cluster],
        )
        for cluster in document.clusters
    ]


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize("drift", [0, 1, -3, 30])
def test_mentions_heads_and_types_are_read_even_if_the_offsets_drift(tmp_path, drift):
    assert mentions_in(write(tmp_path, drift)) == MENTIONS


def test_line_ends_that_were_converted_do_not_move_the_mentions(tmp_path):
    path = write(tmp_path)
    edit(tmp_path / "news.sgm", b"\n", b"\r\n")
    assert mentions_in(path) == MENTIONS


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("news.sgm", b"mayor", b"baker", "mention 'E0-0'.*the one that was annotated"),
        ("news.sgm", b"<TEXT>", b"<TEXT>" + b" " * 100, "mention 'E0-0'"),
        ("news.sgm", b"met", b"m\x81t", "news.sgm, line 5.*--encoding"),
        ("news.apf.xml", b"</entity>", b"", "line 13.*not well-formed"),
        ("news.apf.xml", b'START="', b'START="x', "whole numbers"),
        ("news.apf.xml", b"extent>", b"other>", "<extent> is missing"),
        ("news.apf.xml", b"document", b"other", "one <document>"),
        ("news.apf.xml", b'SYSTEM "apf.v5.1.1.dtd"', b'[<!ENTITY a "b">]', "declares XML entities"),
    ],
)
def test_a_faulty_file_gets_a_clear_error(tmp_path, name, old, new, message):
    path = write(tmp_path)
    edit(tmp_path / name, old, new)
    with pytest.raises(InputError, match=message):
        mentions_in(path)


def test_the_dtd_is_never_read(tmp_path):
    (tmp_path / "apf.v5.1.1.dtd").write_text("<!this would not parse")
    assert mentions_in(write(tmp_path)) == MENTIONS


def test_a_missing_text_is_named(tmp_path):
    path = write(tmp_path)
    (tmp_path / "news.sgm").unlink()
    with pytest.raises(InputError, match=r"news\.sgm"):
        mentions_in(path)


def test_ace_converts_to_json_lines_but_is_never_written(tmp_path):
    [document] = fastcoref.read(write(tmp_path))
    fastcoref.write(document, tmp_path / "copy")
    [copy] = fastcoref.read(tmp_path / "copy")
    assert (copy.id, copy.text, copy.clusters) == ("news", document.text, document.clusters)
    with pytest.raises(UsageError, match="not written"):
        fastcoref.write(document, tmp_path / "copy.apf.xml")
    assert not (tmp_path / "copy.apf.xml").exists()


def test_the_command_resolves_ace_to_json_lines(tmp_path):
    with pytest.raises(SystemExit) as ended:
        main(["resolve", str(write(tmp_path)), "--from", "ace", "-o", str(tmp_path / "result")])
    assert ended.value.code == 0
    assert TEXT in json.loads((tmp_path / "result").read_bytes())["text"]
