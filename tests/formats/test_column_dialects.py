"""CoNLL and CoNLL-U as other tools write them, and as we write them back."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support.sample_files import CLUSTERS, CONLL, CONLLU

from fastcoref import Document, InputError, read, write

WORDS = ["Oona", "lost", "her", "kite", "."]
CELLS = ["(4)", "-", "(9|(4)", "9)", "-"]
KITE = [[(0, 1), (2, 3)], [(2, 4)]]


def table(row, words=WORDS, cells=CELLS):
    return [row.format(n=n, m=n + 1, w=w, c=c) for n, (w, c) in enumerate(zip(words, cells, strict=True))]


def framed(rows, name="kite"):
    return [f"#begin document ({name}); part 000", *rows, "", "#end document", ""]


def conllu(*miscs, header=()):
    rows = zip(WORDS, miscs, strict=True)
    return [
        *header,
        *(f"{n}\t{word}" + "\t_" * 7 + f"\t{misc}" for n, (word, misc) in enumerate(rows, 1)),
        "",
    ]


@pytest.fixture
def one(save, tmp_path):
    def one(name, lines):
        [document] = read(tmp_path / save(name, *lines))
        return document

    return one


@pytest.mark.parametrize(
    "row",
    [
        "{w}\t{c}",
        "{w} Pia - {c}",
        "Pia\t{w}\t-\t{c}",
        "{w}\t0\t{n}\tx\t{c}",
        "{n}\tNN\t{w}\t{c}",
        "kite\t{m}\t{w}\t{c}",
        "kite 0 3 {n} {w} - {c}",
        "7 0 {n} {w} - {c}",
        "{m}\t{w}\t-\tlemma{n}\t-\tNN\t-\t-\t-\t{n}\t-\tdep\t-\t-\t-\t-\t{c}",
        "{m}\t{w}\t_\t_\t_\t_\t_\t_\t_\t{c}",
    ],
)
@pytest.mark.parametrize("frame", [framed, list])
def test_the_word_is_found_in_any_column(one, row, frame):
    document = one("a.conll", frame(table(row)))
    assert (document.sentences, document.clusters, document.hints) == ([WORDS], KITE, {})


@pytest.mark.parametrize("row", ["d 0 {n} {w} - {c}", "{n}\t{w}\t{c}", "{w}\t{c}"])
@pytest.mark.parametrize("words", [["1984"], ["7", "8"], ["#Kites", "#", "fly"], ["#"]])
def test_numbers_and_hash_tags_are_words(one, row, words):
    document = one("a.conll", framed(["# a remark", *table(row, words, ["(1)"] * len(words))]))
    assert (document.sentences, len(document.clusters[0])) == ([words], len(words))


@pytest.mark.parametrize(
    ("cells", "clusters"),
    [
        ("(4) - (9_(4) 9) -", KITE),
        ("(4 4|(9 4|9 4)|9) _", [[(0, 4)], [(1, 4)]]),
        ("(-1) - (-1|(-1) -1) -", [[(0, 1)], [(2, 3)], [(2, 4)]]),
        ("(4) (4+9) (4) - -", [[(0, 1), (2, 3)]]),
        ("(0 - 0)|(0 0) -", [[(0, 4), (2, 3)]]),  # the reference scorer opens before it closes
    ],
)
def test_spellings_of_brackets(one, cells, clusters):
    assert one("a.conll", framed(table("{n}\t{w}\t{c}", cells=cells.split()))).clusters == clusters


def test_a_bare_number_outside_its_mention_is_refused(one):
    with pytest.raises(InputError, match="line 3: the last column"):
        one("a.conll", framed(table("{n}\t{w}\t{c}", cells=["(4)", "4", "-", "-", "-"])))


def test_a_file_without_coreference_gains_a_column(one, run, save):
    rows = table("{m}\t{w}\tNN\t0\tdep")
    assert one("a.conll", rows).clusters is None
    written = run("resolve", "a.conll").out.splitlines()
    assert [line.rpartition("\t")[::2] for line in written] == list(
        zip(rows, ["(0)", "-", "(0)", "-", "-"], strict=True)
    )
    assert "the last column" in run("resolve", save("b.conll", "Oona lost it.", "She ran.")).err


@pytest.mark.parametrize("stray", ["null", "x\t-"])
def test_lines_between_documents_get_a_note(run, save, stray):
    rows = table("{w}\t{c}")
    save("a.conll", "Loading model", *framed(rows), stray, *framed(rows, "two"), "Done")
    for command in (["score", "a.conll", "a.conll"], ["resolve", "a.conll"], ["convert", "a.conll"]):
        outcome = run(*command)
        assert outcome.status == 0
        assert re.search(r"over line 1 and 1 more.*over line 21,", outcome.err, re.S)
    assert len(run("convert", "a.conll", "--to", "jsonl").records) == 2


def test_documents_without_a_header_are_not_stray(save, tmp_path):
    rows = table("{w}\t{c}")
    path = tmp_path / save("a.conll", *rows, "", *framed(rows), *rows, "#end document", *rows)
    assert [(d.id, d.clusters) for d in read(path)] == [(None, KITE), ("kite", KITE), *[(None, KITE)] * 2]


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.jsonl", "a.conll", "a.conllu", "a", "-"])
@pytest.mark.parametrize("content", [CONLL, CONLLU], ids=["conll", "conllu"])
def test_the_content_decides_the_format(run, save, name, content):
    path = name if name == "-" else save(name, content)
    [record] = run("resolve", path, "--to", "jsonl", stdin=content).records
    assert record["sentences"][0] == ["Ines", "fed", "her", "goat"]


@pytest.mark.parametrize("name", ["-", "a.txt"])
def test_records_are_told_from_prose(run, save, name):
    def resolved(content):
        return run("resolve", name if name == "-" else save(name, content), stdin=content).records

    assert [r["text"] for r in resolved('{"text": "Oona ran."}\n{"text": "She fell."}\n')] == [
        "Oona ran.",
        "She fell.",
    ]
    for prose in (
        "[Music] Oona ran.",
        "# begin document review\nOona ran.",
        "{Oona} ran.",
        "a\t-\nb\t-\nc\t-\n",
    ):
        assert [r["text"] for r in resolved(prose)] == [prose]


@pytest.mark.parametrize(
    "lines",
    [
        conllu("Entity=(person-1-Oona)", "_", "Entity=(toy-2(person-1-Oona)", "Entity=toy-2)", "_"),
        conllu(
            *("Entity=(person-1)", "_", "Entity=(toy-2(person-1)", "Entity=toy-2)", "_"),
            header=["# global.Entity = entity-GRP-identity"],
        ),
        conllu(
            "start_char=0|coref_chains=unit-repr-id0",
            "_",
            "coref_chains=unit-id0,start-repr-id1",
            "coref_chains=end-repr-id1",
            "_",
        ),
    ],
)
def test_other_notations_of_conllu(one, tmp_path, lines):
    document = one("a.conllu", lines)
    assert document.clusters == KITE
    for clusters in (KITE, [[(0, 1), (3, 4)]]):
        write(replace(document, clusters=clusters), tmp_path / "b.conllu")
        assert next(read(tmp_path / "b.conllu")).clusters == clusters


def test_stanzas_nested_mentions_of_one_chain(one):
    marks = ["start-id0", "middle-id0,start-id0", "middle-id0,end-id0", "end-id0,unit-id0"]
    assert one("a.conllu", conllu(*(f"coref_chains={m}" for m in marks), "_")).clusters == [
        [(0, 4), (1, 3), (3, 4)]
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (conllu("Entity=(e1)", "coref_chains=unit-id0", *"___"), "both Entity= and Stanza's"),
        (["# global.columns = ID FORM IDENTITY", "1 Oona _"], "Universal Anaphora"),
        (["# global.columns = ID FORM NE", "1\tOona\t_"], "CoNLL-U Plus"),
    ],
)
def test_what_cannot_be_read_is_named(one, lines, message):
    with pytest.raises(InputError, match=message):
        one("a.dat", lines)


@pytest.mark.parametrize(
    ("name", "content"), [("a.conll", CONLL), ("a.conllu", CONLLU)], ids=["conll", "conllu"]
)
def test_what_is_written_is_the_document_as_it_stands(one, tmp_path, name, content):
    content = content.replace("\n", "\n# addressee = Bo\n# genre = tale\n", 1)
    document = one(name, [content])
    document.clusters, document.id, document.hints["speakers"] = None, "d7", ["X Y", None]
    write(document, tmp_path / name)
    written = (tmp_path / name).read_text()
    assert not re.search(r"\b(Ada|Bo|one|Entity|Bridge)\b|\([0-9]", written)
    assert "genre = tale" in written and re.search(r"\(VP\*|\tfeed\t", written)
    [back] = read(tmp_path / name)
    assert (back.id, back.clusters, back.sentences) == ("d7", [], document.sentences)
    assert [name.replace("_", " ") for name in back.hints["speakers"]] == ["X Y", ""]


def test_an_edited_tree_is_written(one, tmp_path):
    document = one("a.conllu", [CONLLU])
    document.syntax.heads[2], document.syntax.labels[2] = 1, "iobj"
    write(document, tmp_path / "b.conllu")
    [back] = read(tmp_path / "b.conllu")
    assert (back.syntax, back.clusters) == (document.syntax, CLUSTERS)


@pytest.mark.parametrize("name", ["a.conll", "a.conllu"])
def test_numbers_as_ids_and_speakers_who_interrupt(tmp_path, name):
    speakers = ["Pia", "Pia", "A|b=%20", "", "Pia"]
    write(Document(sentences=[WORDS], id=0, hints={"speakers": speakers}), tmp_path / name)
    [back] = read(tmp_path / name)
    assert (back.id, back.hints) == ("0", {"speakers": speakers})


@pytest.mark.parametrize("name", ["a.conll", "a.conllu"])
@pytest.mark.parametrize("speakers", [[(0, 2, 7), (2, 5, 8)], [[7, 7, 8, 8, 8]], np.array([7, 7, 8, 8, 8])])
def test_every_form_of_speakers_is_written(tmp_path, name, speakers):
    write(Document(sentences=[WORDS], hints={"speakers": speakers}), tmp_path / name)
    assert next(read(tmp_path / name)).hints == {"speakers": [*"77888"]}


def test_the_turns_of_a_text_reach_its_tokens(run, save, tmp_path):
    save("a.jsonl", {"text": "I ran. You fell.", "speakers": [[0, 6, "Pia"], [7, 16, "Rex"]]})
    run("resolve", "a.jsonl", "-o", "a.conllu")
    assert next(read(tmp_path / "a.conllu")).hints == {"speakers": ["Pia", "Rex"]}


def test_documents_without_ids_get_distinct_headers(one, tmp_path):
    nameless = one("a.conll", ["# begin document ", *table("{w}\t{c}"), "# end document"])
    write(
        [Document(sentences=[WORDS]), Document(sentences=[WORDS]), nameless, nameless], tmp_path / "b.conll"
    )
    assert len(set(re.findall("# ?begin document.*", (tmp_path / "b.conll").read_text()))) == 4
    assert [document.id for document in read(tmp_path / "b.conll")] == [None] * 4


@pytest.mark.parametrize("command", ["resolve", "convert", "write"])
def test_ud_validator_and_udapi_accept_what_we_write(run, save, tmp_path, resolver, command):
    import udapi
    from udapi.block.corefud.movehead import MoveHead
    from udtools.validator import Validator

    sentences = [
        [
            "Oona",
            "Varga",
            "met",
            "the",
            "old",
            "crew",
            "and",
            "the",
            "cook",
            ",",
            "and",
            "she",
            "paid",
            "them",
            ".",
        ],
        [
            "The",
            "crowd",
            "won",
            "40",
            "dollars",
            "(",
            "in",
            "cash",
            ")",
            "because",
            "it",
            "was",
            "lucky",
            ".",
        ],
    ]
    record = {"sentences": sentences, "clusters": [[[0, 1], [11, 11]], [[3, 8], [13, 13]]]}
    save("a.jsonl", record, record)
    path = tmp_path / "a.conllu"
    if command == "write":
        types = {(3, 9): "group", (0, 2): "PER"}
        write([resolver.resolve_tokens(sentences), replace(next(read("a.jsonl")), entity_types=types)], path)
    else:
        run(command, "a.jsonl", "-o", "a.conllu", *(["--model", "gum"] if command == "resolve" else []))
    state = Validator(lang="ud", level=2, check_coref=True).validate_files([str(path)])
    assert state.passed()
    mentions = udapi.Document(str(path)).coref_mentions
    assert "Oona" in [mention.head.form for mention in mentions if len(mention.words) == 2]
    assert all(MoveHead().find_head(mention)[0] is mention.head for mention in mentions)


@pytest.mark.parametrize(("name", "delimiter"), [("a.tsv", "\t"), ("a.csv", ","), ("a.tsv", ";")])
def test_gap_is_known_by_its_columns_in_any_order(one, run, name, delimiter):
    header = "Text|ID|pronoun|Pronoun-Offset|A|A-offset|A-coref|B|B-offset|B-coref"
    row = "Oona met Pia and she left.|q|she|17.0|Oona|0|True|Pia|9|False"
    lines = [line.replace("|", delimiter) for line in (header, row)]
    assert one(name, ["Questions", *lines]).clusters == [[(0, 4), (17, 20)], [(9, 12)]]
    assert run("resolve", name).out.splitlines()[1] == f"{lines[0]}{delimiter}clusters"
