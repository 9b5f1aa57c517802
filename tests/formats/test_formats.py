import gzip
import json
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sample_files import CLUSTERS, CONLL, CONLLU

from fastcoref import Document, InputError, UsageError, read, read_text, write


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def written(documents, path, **options):
    write(documents, path, **options)
    return path.read_bytes().decode()


def test_reads_conll(save):
    [document] = read(save("a.v4_gold_conll", CONLL))
    assert (document.id, document.part, document.clusters) == ("tales/one", 2, CLUSTERS)
    assert document.sentences == [["Ines", "fed", "her", "goat"], ["It", "slept"]]
    assert document.hints == {"speakers": ["Ada", "Bo"]}
    assert (document.source.layout.tags[1], document.source.layout.parse_bits[1]) == ("VBD", "(VP*")


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_reads_conllu(save, line_end):
    [document] = read(save("a.key", CONLLU.replace("\n", line_end)))
    assert (document.id, document.clusters) == ("one", CLUSTERS)
    assert (document.heads[2, 4], document.entity_types[2, 4]) == ((3, 4), "animal")
    assert document.hints == {"speakers": ["Ada", "Bo"]}
    assert document.syntax.heads == [1, 1, 3, 1, 5, 5]
    assert document._written()[0] == "Ines fed her goat It's"


@pytest.mark.parametrize("content", [CONLL, CONLLU])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_unchanged_documents_come_back_byte_for_byte(save, tmp_path, content, line_end):
    content = 2 * content.replace("\n", line_end)
    documents = list(read(save("in", content)))
    assert len(documents) == 2
    assert written(documents, tmp_path / "out") == content


def test_new_clusters_change_only_the_last_conll_column(save, tmp_path):
    [document] = read(save("in", CONLL))
    document.clusters[:] = [[(0, 2), (5, 6)]]
    lines = written(document, tmp_path / "out").splitlines()
    assert [line.split()[-1] for line in lines if line.startswith("tales")] == ["(0", "0)", *"---", "(0)"]
    assert [line.rpartition(" ")[0] for line in lines] == [x.rpartition(" ")[0] for x in CONLL.splitlines()]


def test_new_clusters_change_only_the_conllu_coreference(save, tmp_path):
    [document] = read(save("in", CONLLU))
    changed = replace(document, clusters=[[(0, 2), (4, 5)]], heads={(0, 2): (1, 2), (4, 5): (4, 5)})
    content = written([changed, changed], tmp_path / "out")
    assert re.findall(r"Entity=([^|\n]*)", content)[:4] == [
        "(e1-animal-2",
        "e1)",
        "(e1-animal-1)",
        "(d2e1-animal-2",
    ]

    def others(text):
        return re.sub(r"(Entity|Bridge)=[^|\n]*\|?|(?<=\t)_$", "", text, flags=re.M)

    assert others(content) == others(2 * CONLLU)
    assert "Bridge" not in content


def test_json_records_keep_their_fields_and_conventions(save, tmp_path):
    records = [
        {"clusters": [[[0, 2], [4, 6]]], "id": 7, "text": "Jo, me \ud800\u2028", "meta": {"a": [1.5, None]}},
        {
            "doc_key": "k",
            "sentences": [["Jo", "ran"], ["I"]],
            "speakers": [["A", "A"], ["-"]],
            "clusters": [[[0, 1]]],
        },
    ]
    text, tokens = read(save("in.jsonl", "\n\n".join(map(json.dumps, records))))
    assert (text.id, text.clusters) == ("7", [[(0, 2), (4, 6)]])
    assert (tokens.id, tokens.clusters, tokens.hints) == ("k", [[(0, 2)]], {"speakers": ["A", ""]})
    lines = written([text, tokens], tmp_path / "out").splitlines()
    assert [list(json.loads(line).items()) for line in lines] == [list(record.items()) for record in records]
    beside = written(replace(tokens, clusters=[[(2, 3)]]), tmp_path / "out", output_prefix="new_")
    assert json.loads(beside) == {**records[1], "new_clusters": [[[2, 2]]]}


def test_a_record_with_both_conventions_needs_a_choice(save):
    path = save("in.jsonl", '{"text": "Jo ran", "sentences": [["Jo", "ran"]], "clusters": [[[0, 1]]]}')
    with pytest.raises(InputError, match="--unit"):
        list(read(path))
    assert [next(read(path, unit=unit)).clusters for unit in ("text", "sentences")] == [
        [[(0, 1)]],
        [[(0, 2)]],
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_is_decoded_with_its_line_ends_untouched(save, encoding, pack):
    text = "Zoë left.\r\nShe\rran.\n"
    assert read_text(save("in.TXT", pack(text.encode(encoding)))) == text


def test_output_is_compressed_by_its_name(tmp_path):
    write(Document("Hi", clusters=[]), tmp_path / "out.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes())) == {
        "text": "Hi",
        "clusters": [],
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: broken JSON"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '["a"]', "one JSON object"),
        ("a.jsonl", '{"body": "a"}', 'needs "text" or "sentences"'),
        ("a.jsonl", '{"text": null}', "must be a string"),
        ("a.jsonl", '{"sentences": ["a b"]}', "lists of tokens"),
        ("a.jsonl", '{"sentences": [["a"]], "speakers": [["A", "B"]]}', "a name for each"),
        ("a.jsonl", '{"text": "a", "clusters": [[0, 1]]}', "must have the shape"),
        ("a.jsonl", '{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "the last token"),
        ("a.conll", CONLL.replace(" 3)", " -").replace("(3)", "-"), "line 4: a mention of 3 is never closed"),
        ("a.conll", CONLL.replace("(3|", ""), "line 5: a mention of 3 is closed but"),
        ("a.conll", CONLL.replace("  (7)", ""), "line 2: the last column"),
        ("a.conll", CONLL.replace("#end document", ""), "cut short"),
        ("a.conll", "#end document\nJo\t(1)\n", "line 1: this '#end document' ends nothing"),
        ("a.conllu", CONLLU.replace("|Entity=e3)", ""), "line 7: a mention of e3 is never closed"),
        ("a.conllu", CONLLU.replace("\tfeed", ""), "line 6: CoNLL-U has 10 columns"),
        ("a.conllu", CONLLU.replace("4\tnmod", "9\tnmod"), "line 7: the head '9'"),
        ("a.txt", b"caf\xc3\xa9\ncaf\xe9", "line 2: the byte 0xe9 .* --encoding"),
        ("a.txt", b"\0\0\0\x18ftyp", "is binary"),
        ("a.csv", b"PK\x03\x04...", "Excel"),
        ("a.txt.gz", gzip.compress(b"some words")[:-9], "incomplete gzip"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_files_are_explained(save, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read(save(name, content)))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (Document("a b"), "has no tokens"),
        (Document(sentences=[["a\tb"]]), "cannot hold the token"),
        (Document(sentences=[[*"abcd"]], clusters=[[(0, 3), (1, 4)]]), "crosses another"),
        (Document(sentences=[["a"]], clusters=[[(0, 2)]]), "outside its 1 tokens"),
    ],
)
@pytest.mark.parametrize("name", ["out.conll", "out.conllu"])
def test_a_failed_write_leaves_the_old_file(save, name, document, message):
    path = save(name, "old")
    with pytest.raises(InputError, match=message):
        write(document, path)
    assert path.read_text() == "old"


def test_wrong_arguments_are_usage_errors(tmp_path):
    with pytest.raises(UsageError, match="choose from text"):
        read("a", format="xml")
    with pytest.raises(UsageError, match="and then a path"):
        write("a.jsonl", tmp_path / "out")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


def nests(cluster):
    return not any(a < c < b < d for a, b in cluster for c, d in cluster)


spans = st.tuples(st.integers(0, 5), st.integers(1, 4)).map(lambda pair: (pair[0], min(6, sum(pair))))
clusterings = st.lists(st.sets(spans, min_size=1, max_size=4).map(sorted).filter(nests), max_size=4)


@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu"])
@given(clusters=clusterings)
def test_any_clusters_survive_a_round_trip(scratch, format, clusters):
    sentences, hints = [["#", "New York", "_", "("], ["-", "é"]], {"speakers": ["A B", "C"]}
    write(
        Document(sentences=sentences, id="a b", hints=hints, clusters=clusters), scratch / "f", format=format
    )
    [document] = read(scratch / "f")
    assert (document.id, document.sentences, document.hints) == ("a b", sentences, hints)
    assert sorted(document.clusters) == sorted(clusters)


@pytest.mark.parametrize(
    ("format", "content"), [("conll", CONLL), ("conllu", CONLLU)], ids=["conll", "conllu"]
)
@given(start=st.integers(0, 520), length=st.integers(0, 30), patch=st.text("()|-_#\t\n 019.e[/]", max_size=4))
def test_a_damaged_file_is_refused_or_stays_readable(scratch, format, content, start, length, patch):
    (scratch / "f").write_bytes((content[:start] + patch + content[start + length :]).encode())
    documents = []
    with suppress(InputError):
        documents = list(read(scratch / "f", format=format))
    write(documents, scratch / "g", format=format)
    assert [d.clusters for d in read(scratch / "g", format=format)] == [d.clusters for d in documents]


@pytest.mark.parametrize(
    "pattern",
    [
        "gum/dep/GUM_conversation_g*",
        "gum/coref/ontogum/conllu/GUM_bio_b*",
        "gum/coref/gum/conll/GUM_bio_b*",
        "litbank/coref/conll/541_*",
        "winobias/dev_type1_anti*",
    ],
)
def test_corpora_come_back_as_they_were(data, tmp_path, pattern):
    path = min(data.glob(pattern))
    documents = list(read(path))
    assert written(documents, tmp_path / "same").rstrip("\n") == path.read_text("utf-8").rstrip("\n")
    write([replace(d, clusters=d.clusters[::-1], heads={}) for d in documents], tmp_path / "renumbered")
    assert [sorted(d.clusters) for d in read(tmp_path / "renumbered")] == [
        sorted(d.clusters) for d in documents
    ]


def test_ontogum_gives_the_benchmark_its_clusters(data):
    for expected in list(read(data / "benchmark/ontogum-dev.jsonl"))[::5]:
        [document] = read(data / f"gum/coref/ontogum/conllu/{expected.id}.conllu")
        text, tokens = document._written(flatten=True)
        clusters = [[(tokens[start][0], tokens[end - 1][1]) for start, end in c] for c in document.clusters]
        assert text == expected.text
        assert sorted(clusters) == sorted(map(sorted, expected.clusters))
