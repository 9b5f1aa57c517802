"""Encodings, compression and limits, which every format shares."""

import bz2
import gzip
import json
import lzma
import sys
import tracemalloc

import pytest
from support.sample_files import outcomes

from fastcoref import Document, InputError, UsageError, read, read_text, write
from fastcoref.formats import _files, _limits
from fastcoref.formats._base import Overlong

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PROSE = "“Zoë’s café,” she said — naïvely…\r\nIt cost £5, São Paulo.\r\n"
CODECS = {".gz": gzip, ".bz2": bz2, ".XZ": lzma, ".zst": zstd}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_utf8_and_marked_encodings_need_no_flag(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(PROSE.encode(encoding))
    assert read_text(tmp_path / "a.txt") == PROSE
    records = [json.dumps({"text": text}, ensure_ascii=False) for text in ("plain", PROSE)]
    (tmp_path / "a.JSONL").write_bytes("\r\n\r\n".join(records).encode(encoding))
    assert outcomes(tmp_path / "a.JSONL") == ["plain", PROSE]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(PROSE, "cp1252"), ("in Plzeň", "cp1250"), ("for €9", "iso8859-15"), ("in 東京都", "shift_jis")],
)
def test_no_encoding_is_guessed(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match=r"line 1: .*--encoding cp1252"):
        read_text(tmp_path / "a.txt")
    assert read_text(tmp_path / "a.txt", encoding=encoding) == text


@pytest.mark.parametrize("encoding", ["klingon", "base64", "rot13", "idna"])
def test_only_text_encodings_are_accepted(encoding):
    with pytest.raises(UsageError, match="unknown encoding"):
        read("a.txt", encoding=encoding)


@pytest.mark.parametrize(("encoding", "damage"), [("utf-8", b"\xe9"), ("utf-16", b"\x00\xd8")])
def test_an_undecodable_record_leaves_the_others_readable(tmp_path, encoding, damage):
    content = '{"text": "é"}\n{"text": "?"}\n{"text": "c"}\n'.encode(encoding)
    (tmp_path / "a.jsonl").write_bytes(content.replace(b"?\0" if encoding == "utf-16" else b"?", damage))
    first, error, last = outcomes(tmp_path / "a.jsonl")
    assert (first, last) == ("é", "c")
    assert "line 2: the byte" in str(error)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_of_any_length_are_cut_at_their_ends(tmp_path, monkeypatch, line_end):
    monkeypatch.setattr(_files, "PIECE", 8)
    monkeypatch.setattr(_limits, "MAX_RECORD_CHARACTERS", 12)
    lines = ["x" * length + line_end for length in range(1, 26)]
    (tmp_path / "a").write_bytes("".join(lines).encode())
    with _files.open_input(str(tmp_path / "a")) as file:
        found = [None if isinstance(line, Overlong) else line for line in file.lines()]
    assert found == [line if len(line) <= 12 else None for line in lines]


@pytest.mark.parametrize("ending", CODECS)
def test_compression_follows_the_ending_out_and_the_content_in(tmp_path, ending):
    path, codec = tmp_path / f"a.csv{ending}", CODECS[ending]
    write(Document("Hi"), path)
    assert codec.decompress(path.read_bytes()) == b"text\nHi\n"
    (tmp_path / "b.csv").write_bytes(codec.compress(b"text\nHi\n") + codec.compress(b"Ho\n"))
    assert outcomes(tmp_path / "b.csv") == ["Hi", "Ho"]
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="damaged or incomplete"):
        outcomes(path)


def texts_before_the_fault(path, message):
    texts = []
    with pytest.raises(InputError, match=message):
        texts.extend(document.text for document in read(path))
    return texts


@pytest.mark.parametrize("ending", CODECS)
def test_no_later_stream_is_silently_lost(tmp_path, ending):
    path = tmp_path / "a.jsonl"
    first, second = (CODECS[ending].compress(b'{"text": "%s"}\n' % word) for word in (b"one", b"two"))
    path.write_bytes(first + bytes(4) + second + bytes(200_000))
    assert outcomes(path) == ["one", "two"]
    for damaged in (b"?" + second[1:], second[:3], second[:4] + bytes(len(second))[4:-1] + b"?", b"end"):
        path.write_bytes(first + damaged)
        assert texts_before_the_fault(path, "damaged or incomplete") == ["one"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_the_whole_records_before_a_cut_are_read(tmp_path, name):
    write([Document(f"Ship {n} sank.") for n in range(9)], tmp_path / name)
    packed = gzip.compress((tmp_path / name).read_bytes(), compresslevel=0)
    (tmp_path / name).write_bytes(packed[: packed.index(b"7 sank")])
    assert texts_before_the_fault(tmp_path / name, "incomplete gzip") == [f"Ship {n} sank." for n in range(7)]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"text":\n oops}', "line 3: broken JSON"),
        ('{"text": "' + "x" * 300_000 + '"}', "line 2: the record is over the limit"),
        ("[" * 50_000, "line 2: the record is nested too deeply"),
    ],
    ids=["broken", "long", "deep"],
)
def test_an_array_ends_at_a_record_whose_end_cannot_be_found(tmp_path, monkeypatch, record, message):
    monkeypatch.setattr(_limits, "MAX_RECORD_CHARACTERS", 100_000)
    (tmp_path / "a.json").write_text(f'[{{"text": "a"}},\n{record}, {{"text": "b"}}]')
    assert texts_before_the_fault(tmp_path / "a.json", message) == ["a"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_must_be_named(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("Jo left.".encode(encoding))
    with pytest.raises(InputError, match="--encoding utf-16"):
        read_text(tmp_path / "a.txt")
    assert read_text(tmp_path / "a.txt", encoding="utf-16") == "Jo left."


def test_a_text_that_begins_like_bzip2_is_text(tmp_path):
    (tmp_path / "a.txt").write_text("BZh9 is a header.")
    assert read_text(tmp_path / "a.txt") == "BZh9 is a header."


def conll(words):
    return "#begin document\n" + "".join(f"d 0 0 {word} -\n" for word in words) + "#end document\n"


def conllu(words):
    return "# newdoc\n" + "".join(f"1\t{word}" + "\t_" * 8 + "\n\n" for word in words)


LONG = "x" * 4_000_000
OVERLONG = {
    "line.jsonl": lambda: "\n".join(json.dumps({"text": text}) for text in ("a", LONG, "b")),
    "line.csv": lambda: f"text\na\n{LONG}\nb\n",
    "lines.csv": lambda: 'text\na\n"' + (LONG[:999] + "\n") * 4000 + '"\nb\n',
    "lines.conll": lambda: conll("a") + conll([LONG[:999]] * 4000) + conll("b"),
    "lines.conllu": lambda: conllu("a") + conllu([LONG[:999]] * 4000) + conllu("b"),
    "whole.txt": lambda: LONG,
}


@pytest.mark.parametrize("name", OVERLONG)
def test_an_overlong_record_is_refused_without_being_held(tmp_path, monkeypatch, name):
    monkeypatch.setattr(_limits, "MAX_RECORD_CHARACTERS", 100_000)
    (tmp_path / name).write_text(OVERLONG[name]())
    (tmp_path / "first.jsonl").write_text('{"text": "a"}')
    outcomes(tmp_path / "first.jsonl")  # imports are not to be measured
    tracemalloc.start()
    found = outcomes(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "over the limit of 100,000 characters" in str(found.pop(len(found) // 2))
    assert found == ([] if name == "whole.txt" else ["a", "b"])
    assert peak < len(LONG) / 2


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_nesting_is_limited(tmp_path, name):
    records = ['{"text": "a", "x": ' + "[" * depth + "]" * depth + "}" for depth in (99, 100, 200, 1)]
    (tmp_path / name).write_text("\n".join(records) if name == "a.jsonl" else f"[{','.join(records)}]")
    first, deep, deeper, last = outcomes(tmp_path / name)
    assert first == last == "a"
    assert "limit is 100 levels" in str(deep) and "limit is 100 levels" in str(deeper)


@pytest.mark.parametrize("ending", CODECS)
def test_expansion_is_limited(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(_limits, "FREE_EXPANSION_BYTES", 100_000)
    (tmp_path / "a.txt").write_bytes(CODECS[ending].compress(b"a" * 1_000_000))
    with pytest.raises(InputError, match="expands to over 500 times"):
        read_text(tmp_path / "a.txt")
    honest = " ".join(map(str, range(40_000)))
    (tmp_path / "a.txt").write_bytes(CODECS[ending].compress(honest.encode()))
    assert read_text(tmp_path / "a.txt") == honest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "entities", ['<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">', '<!ENTITY b SYSTEM "a.sgm">', '<!ENTITY % b "">']
)
def test_xml_never_expands_entities(tmp_path, entities, encoding):
    (tmp_path / "a.sgm").write_text("secret")
    content = f"<!DOCTYPE source_file [{entities}]><source_file><document>&b;</document></source_file>"
    (tmp_path / "a.apf.xml").write_text(content, encoding)
    with pytest.raises(InputError, match="declares XML entities"):
        list(read(tmp_path / "a.apf.xml"))
