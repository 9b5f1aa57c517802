"""brat and WebAnno TSV."""

import pickle

import pytest

from fastcoref import InputError, read
from fastcoref.formats import _registry
from fastcoref.formats._base import DEFAULTS

TEXT = "Oona 🪁 lost her red\nkite. She found it, and Rex saw the find."
ANNOTATIONS = [
    "T1\tPerson 0 4\tOona",
    "T2\tPerson 12 15\ther",
    "T3\tToy 12 19;20 24\ther red kite",
    "T4\tPerson 26 29\tShe",
    "T5\tToy 36 38\tit",
    "T6\tAct 30 35;36 38;44 47\tfound it Rex",
    "T7\tAct 52 60\tthe find",
    "E1\tAct:T6 Agent:T4",
    "*\tAlias T1 T2 T4",
    "R1\tCoreference Arg1:T5 Arg2:T3\t",
    "R2\tOwns Arg1:T1 Arg2:T3",
    "R3\tIdent Arg1:T7 Arg2:E1",
    "A1\tNumber T1 Singular",
    "#1\tAnnotatorNotes T1\tthe owner",
]
SAID = [["Oona", "her", "She"], ["her red kite", "it"], ["found it", "the find"]]


def said(document):
    return [[" ".join(document.text[start:end].split()) for start, end in c] for c in document.clusters]


def shifted(line, after, by):
    if not line.startswith("T"):
        return line
    name, place, words = line.split("\t")
    kind, _, parts = place.partition(" ")
    moved = (" ".join(str(int(n) + by * (int(n) >= after)) for n in p.split()) for p in parts.split(";"))
    return f"{name}\t{kind} {';'.join(moved)}\t{words}"


@pytest.mark.parametrize(
    ("text", "after", "by"),
    [
        (TEXT, 0, 0),
        (TEXT, 6, 1),  # UTF-16 units
        ("\ufeff" + TEXT, 0, 1),
        (TEXT.replace("\n", "\r\n"), 0, 0),
        (TEXT.replace("\n", "\r\n"), 20, 1),
    ],
)
def test_reads_brat_however_it_counts(save, tmp_path, text, after, by):
    save("k.txt", text)
    [document] = read(tmp_path / save("k.ann", *(shifted(line, after, by) for line in ANNOTATIONS)))
    assert (document.id, document.text, said(document)) == ("k", text.lstrip("\ufeff"), SAID)
    assert document.entity_types[0, 4] == "Person"


LINKING = """Coref COREFERENCE co-reference CoRef PersonCoreference OBJECT_COREFERENCE anaphoric Coref2 IDENT
    Has_antecedent Identity Equiv Alias_of SameAs same_entity refersTo APPOS ana Department_coref"""
OTHERS = """President_of Resident_of Incident_at Same_city NoCoref non-coref Not_same NOT_COREFERENT CorefNo
    Sibling Anaphylaxis Identity_theft Identified_by Equivalent_dose Prefers bridging-anaphora near-identity
    Sesame of"""


@pytest.mark.parametrize("line", ["R1\t{} Arg1:T1 Arg2:T2", "*\t{} T1 T2"])
def test_whole_words_of_a_relations_name_decide(save, tmp_path, line):
    def links(name):
        save("a.txt", "Anna Berg leads Acme.")
        save("a.ann", "T1\tPerson 0 9\tAnna Berg", "T2\tOrg 16 20\tAcme", line.format(name))
        return len(next(read(tmp_path / "a.ann")).clusters) == 1

    assert list(filter(links, [*LINKING.split(), *OTHERS.split()])) == LINKING.split()


def test_a_folder_of_brat_is_its_annotated_documents(run, save, tmp_path):
    save("in/k.txt", TEXT)
    save("in/k.ann", *ANNOTATIONS)
    save("in/plain.txt", "Rex ran.")
    assert run("resolve", "in", "-o", "out").status == 0
    assert sorted(path.name for path in (tmp_path / "out").glob("*.jsonl")) == ["k.jsonl", "plain.jsonl"]
    outcome = run("evaluate", "in", "--json")
    assert outcome.records[0]["settings"]["key_mentions"] == 7
    assert "the relations 'Owns'" in outcome.err
    assert run("resolve", "in/k.ann", "--rewrite", "-o", "in/k.txt").status == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T9\tPerson 1 5\tOona", "line 2: the text has 'ona ' there"),
        ("T1\tPerson 0 4\tOona", "defined twice"),
        ("R1\tCoref Arg1:T1 Arg2:T8", "names T8"),
        ("Oona", "expected an annotation"),
        ("MENTION\tT1\t0\t0\t0\t0\tOona\tPER\tPROP", "LitBank"),
    ],
)
def test_bad_brat_is_explained(save, tmp_path, line, message):
    save("k.txt", TEXT)
    with pytest.raises(InputError, match=message):
        list(read(tmp_path / save("k.ann", ANNOTATIONS[0], line)))


def test_a_worker_needs_no_disk(save, tmp_path):
    save("k.txt", TEXT)
    save("k.ann", *ANNOTATIONS)
    save("a.sgm", "<DOC>Oona ran.</DOC>")
    save("a.apf.xml", '<source_file><document DOCID="a"/></source_file>')
    sent = [pickle.dumps(next(_registry.Sources(str(tmp_path / n), None))) for n in ("k.ann", "a.apf.xml")]
    for path in tmp_path.iterdir():
        path.unlink()
    assert [_registry.parse(pickle.loads(source), DEFAULTS).text for source in sent] == [TEXT, "Oona ran."]


def webanno(save, tmp_path, layers, rows):
    lines = ("\t".join(row.split()) + "\t" if row[:1].isdecimal() else row for row in rows)
    [document] = read(tmp_path / save("w.tsv", "#FORMAT=WebAnno TSV 3.3", *layers, "", "", *lines))
    return document


def test_reads_webanno_relations(save, tmp_path):
    document = webanno(
        save,
        tmp_path,
        [
            "#T_SP=a.POS|",
            "#T_SP=a.Referent|entity|ROLE_a.Referent:owner_a.OwnerLink|a.POS",
            "#T_RL=a.Dependency|type|BT_a.POS",
            "#T_RL=a.Coref|type|BT_a.Referent",
        ],
        [
            "#Text=Oona's 🪁 a\\_b",
            r"1-1 0-4 Oona * person[1]|toy\|s[2] *|* *|* appos 1-3 ana|bridge 2-1[0_1]|2-3[0_2]",
            r"1-2 4-6 's * toy\|s[2] * * _ _ _ _",
            r"1-3 7-9 🪁 * toy\|s[2] * * _ _ * 2-2.1[0_2]",
            r"1-4 10-13 a\_b * _ _ _ _ _ _ _",
            "",
            "#Text=She",
            "#Text=it's string",
            "2-1 14-17 She * * * * _ _ _ _",
            "2-2 18-22 it's * _ _ _ _ _ _ _",
            "2-2.1 18-20 it _ toy * * _ _ _ _",
            "2-3 23-29 string * thing * * _ _ _ _",
        ],
    )
    assert document._written()[0] == "Oona's 🪁 a_b She it's string"
    assert document.clusters == [[(0, 1), (4, 5)], [(0, 3), (5, 6)], [(6, 7)]]
    assert (document.entity_types[0, 3], len(document.sentences)) == ("toy|s", 2)


@pytest.mark.parametrize("features", ["referenceRelation|referenceType", "referenceType|referenceRelation"])
def test_reads_webanno_chains(save, tmp_path, features):
    rows = [
        "1-1 0-4 Oona nam[1] coref->1-1",
        "1-2 5-9 lost _ _",
        "1-3 10-13 her pr[1]|*[2] *->1-2|*->2-1",
        "1-4 14-18 kite *[2] *->2-1",
        "2-1 19-21 It *[2] *->2-2",
    ]
    document = webanno(save, tmp_path, [f"#T_CH=a.CoreferenceLink|{features}"], rows)
    assert document.clusters == [[(0, 1), (2, 3)], [(2, 4), (4, 5)]]


def test_webanno_without_coreference_has_no_clusters(save, tmp_path):
    assert webanno(save, tmp_path, ["#T_SP=a.Name|value"], ["1-1 0-4 Oona PER"]).clusters is None
    with pytest.raises(InputError, match="line 5: expected a row of 6 columns"):
        webanno(save, tmp_path, ["#T_SP=a.Name|a|b|c"], ["1-1 0-4 Oona PER"])
