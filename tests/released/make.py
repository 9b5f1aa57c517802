"""Saves the folder `0.1.0/`: what a user of that release may have stored, and what the release answered.

Run it with the release installed (commit 3c4181b, with spaCy and pyarrow), and never with a later version:

    python tests/released/make.py

All texts are invented. A file that holds the model is compressed with xz, and the tests unpack it.
Only this script uses private names: to cut the shipped front end down, and to keep absolute paths out of the
pickles.
"""

import bz2
import datetime
import gzip
import json
import lzma
import os
import pickle
import random
import re
import shutil
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import answers
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import spacy
from fastcoref._arrays import prefixed, section
from fastcoref._core.parser import spelling_keys
from fastcoref._front_end import FrontEnd
from fastcoref._model_file import read_model, write_model
from fastcoref.training._collocations import train_collocations
from spacy.tokens import DocBin

import fastcoref
from fastcoref import Document
from fastcoref.integrations.fcoref import FCoref

RELEASE = "0.1.0"
OUT = Path(__file__).resolve().with_name(RELEASE)
MODEL, GAZETTEER = "small.model", "titles.gazetteer"
KEPT_WEIGHTS = 6000  # of the sentence splitter, and of the named-entity tagger

TITLES = "page_title\nPolar_bear\nNew_York\nMercury_(planet)\nCopper_kettle\nZürich\n"
SIMPLE = "Mrs. Okafor repaired her bicycle."
STORY = (
    "Ines Duarte founded a bakery. Duarte still runs it. Peter bought a copper kettle in Zürich, and he "
    'cleaned it. "I like the bakery," Peter said. Then she thanked him.'
)
DIALOGUE = "I found my lamp. You sold your drum."
TURNS = [(0, 16, "Ann"), (17, 36, "Bo")]
TOKENS = [["Anna", "fed", "her", "goat", "."], ["Peter", "sold", "his", "drum", "."]]
ANNA, PETER = "Anna fed her goat.", "Peter sold his drum."

WOMEN = ["Anna", "Maria", "Sofia", "Laura", "Emma", "Ines"]
MEN = ["Peter", "Tomas", "David", "Paul", "Henry"]
SURNAMES = ["Duarte", "Okafor", "Lind", "Reed"]
THINGS = ["lamp", "chair", "copper kettle", "drum", "clock", "bicycle", "bakery", "goat", "polar bear"]
# [1 words] is a mention of entity 1.
PLOTS = [
    "[1 {woman} {surname}] founded [2 a {a}]. [1 {surname}] still runs [2 it].",
    "[1 Mrs. {surname}] repaired [1 her] {a}.",
    "[1 {woman}] fed [1 her] {a}. [2 {man}] sold [2 his] {b}.",
    "[1 {man}] bought [2 a {a}] in Zürich, and [1 he] cleaned [2 it]. [2 The {a}] was heavy.",
    '[1 {woman}] found [2 a {a}]. "[3 I] like [2 the {a}]," [3 {man}] said. Then [1 she] thanked [3 him].',
    "[1 {man}] met [2 {woman}] in New York, and [2 she] smiled. Rain fell. [1 He] sold a {b}.",
    "[1 I] found [1 my] {a}. A {b} fell.",
    "[1 You] sold [1 your] {a}.",
]


def annotated(marked):
    text, clusters = "", {}
    for plain, entity, words in re.findall(r"([^\[]+)|\[(\d) ([^]]+)]", marked):
        if entity:
            clusters.setdefault(entity, []).append((len(text), len(text) + len(words)))
        text += plain or words
    return Document(text, clusters=list(clusters.values()))


def corpus(size, seed):
    chance = random.Random(seed)
    documents = []
    for number in range(size):
        a, b = chance.sample(THINGS, 2)
        cast = {"woman": chance.choice(WOMEN), "man": chance.choice(MEN), "surname": chance.choice(SURNAMES)}
        documents.append(annotated(PLOTS[number % len(PLOTS)].format(a=a, b=b, **cast)))
    return documents


def save(name, content):
    """A name that ends in .xz is compressed."""
    path = OUT / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(content) if name.endswith(".xz") else content)


def save_json(name, value):
    """An entry on each line."""
    lines = (f"{json.dumps(key)}: {json.dumps(answers.plain(item))}" for key, item in value.items())
    save(name, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def save_pickle(name, value):
    save(name, pickle.dumps(value))


def write_small_base(path, texts):
    """The shipped front end, with only these texts' words and the largest of its hashed weights."""
    arrays, metadata = read_model("ontogum")
    front = section(arrays, "front")
    docs = list(map(FrontEnd(front).read_text, texts))
    tokens = np.concatenate([doc.token_array() for doc in docs])
    known = np.unique(tokens["lexeme"][tokens["lexeme"] > 0]) - 1
    front |= prefixed("lexicon", {name: column[known] for name, column in section(front, "lexicon").items()})
    used = np.isin(front["parser.keys"], np.concatenate([tokens["norm"], spelling_keys(tokens).ravel()]))
    for name in ("parser.keys", "parser.embeddings"):
        front[name] = front[name][used]
    for name in ("splitter.weights", "names.weights"):
        sizes = np.abs(front[name].astype(np.int32))
        front[name] = front[name] * (sizes >= np.sort(sizes, axis=None)[-KEPT_WEIGHTS])
    front |= prefixed("collocations", train_collocations(docs))
    write_model(path, prefixed("front", front), metadata)


def make_model():
    from fastcoref.cli import main

    Path("titles.txt").write_bytes(TITLES.encode())
    try:
        main(["gazetteer", "build", "titles.txt", "-o", GAZETTEER])
    except SystemExit as stop:
        assert not stop.code
    train, dev = corpus(96, 0), corpus(24, 1)
    write_small_base("base.model", [STORY, DIALOGUE, *(document.text for document in train + dev)])
    fastcoref.train(train, dev=dev, output=MODEL, base="base.model", gazetteer=GAZETTEER)
    save(f"{MODEL}.xz", Path(MODEL).read_bytes())
    for name in (GAZETTEER, "titles.txt"):
        save(name, Path(name).read_bytes())
    for name, documents in (("train.jsonl", train[:16]), ("dev.jsonl", dev[:8])):
        fastcoref.write(documents, OUT / name)

    stored = {"text": STORY, "info": load().info}
    for method in answers.METHODS:
        result = load(method=method).resolve(STORY)
        assert result.clusters, method
        stored[method] = answers.of_result(result, explain="copa" in method)
        save_pickle(f"results/{method}.pickle", result)
    save_json("model.json", stored)


def load(model=MODEL, **options):
    """`load` makes its paths absolute. Relative ones serve on any machine, from the folder of the files."""
    resolver = fastcoref.load(model, **options)
    resolver._name = model
    resolver._options = resolver._options._replace(gazetteer=options.get("gazetteer"))
    return resolver


def make_resolvers():
    shipped = {method: {"method": method} for method in answers.METHODS} | {
        "gum": {"model": "gum"},
        "cbc": {"solver": "cbc"},
        "gazetteer": {"gazetteer": GAZETTEER},
        "threshold": {"link_threshold": 0.25},
    }
    stored = {}
    for name, options in shipped.items():
        resolver = load(**{"model": "ontogum"} | options)
        save_pickle(f"resolvers/{name}.pickle", resolver)
        keys = ("model", "method", "solver", "gazetteer", "link_threshold")
        stored[name] = {key: resolver.info[key] for key in keys}
    own = load(method="pipeline", solver="cbc", gazetteer=GAZETTEER, link_threshold=0.25)
    save_pickle("resolvers/own.pickle.xz", own)
    own_answers = {"info": own.info, "result": answers.of_result(own.resolve(STORY))}
    save_json("resolvers.json", {"shipped": stored, "own": own_answers})


def make_objects():
    resolver = load("ontogum")
    [failed] = resolver.resolve_many(
        [Document(SIMPLE, id="bad", hints={"mentions": [(0, 999)]}, fields={"n": 1})], on_error="return"
    )
    results = {
        "text": resolver.resolve(Document(STORY, id="story", part=2, fields={"year": 1999})),
        "tokens": resolver.resolve_tokens(TOKENS),
        "text-speakers": resolver.resolve(DIALOGUE, speakers=TURNS),
        "tokens-speakers": resolver.resolve_tokens(TOKENS, speakers=["Ann", 7]),
        "transcript": resolver.resolve("ANNA: I found my lamp.\nPETER: I sold my drum.\nANNA: I like it."),
        "hints": resolver.resolve(
            "Zelda left. Bunty wrote a letter, and then she slept.",
            genders={"Bunty": "female"},
            must_link=[("Zelda", "Bunty")],
            cannot_link=[((0, 5), (24, 32))],
        ),
        "singletons": load("gum").resolve(SIMPLE),
        "empty": resolver.resolve(""),
        "failed": failed,
    }
    records = {
        name + "-details" * details: results[name].to_dict(details=details)
        for name in ("text", "tokens", "text-speakers", "tokens-speakers")
        for details in (False, True)
    }
    save_json("records.json", records)
    back = {name: fastcoref.Resolution.from_dict(answers.plain(record)) for name, record in records.items()}
    save_json("records-read.json", {name: answers.of_record(result) for name, result in back.items()})
    results["from-dict"] = back["text"]
    for name, result in results.items():
        save_pickle(f"results/{name}.pickle", result)
    save_json(
        "results.json",
        {
            name: {"result": answers.of_result(result), "to_dict": result.to_dict(details=True)}
            for name, result in results.items()
        },
    )

    result, copa = results["text"], load("ontogum", method="copa").resolve(STORY)
    adapter = FCoref()
    objects = {
        "mention": result.clusters[0].mentions[1],
        "cluster": result.clusters[0],
        "replacement": result.replacements()[0],
        "evidence": copa.explain(0)[0],
        "document": results["hints"].to_document(),
        "prediction": adapter.predict([SIMPLE, STORY])[1],
        "prediction-words": adapter.predict(TOKENS[0], is_split_into_words=True),
    }
    stored = {}
    for name, value in objects.items():
        # Asked first, so that the pickle also holds whatever the object caches.
        stored[name] = getattr(answers, f"of_{name.partition('-')[0]}")(value)
        save_pickle(f"objects/{name}.pickle", value)
    save_json("objects.json", stored)
    save_pickle("objects/fcoref.pickle", adapter)
    errors = ("FastcorefError", "InputError", "UsageError", "ModelError")
    save_pickle("objects/errors.pickle", {name: getattr(fastcoref, name)(f"a {name}") for name in errors})
    key, response = (Document(ANNA, clusters=[[(0, 4), (9, 12), *more]]) for more in ([], [(13, 17)]))
    save_pickle("objects/scores.pickle", ([key], [response], fastcoref.score([key], [response])))


def rows(*lines):
    return "".join("\t".join(line.split()) + "\n" if line[:1] != "#" else line + "\n" for line in lines)


CONLL = rows(
    "#begin document (farm); part 001",
    "farm 1 0 Anna NNP (TOP(S(NP*) - - - Bo (PERSON) (4)",
    "farm 1 1 fed VBD (VP* feed 01 - Bo * -",
    "farm 1 2 her PRP$ (NP* - - - Bo * (7|(4)",
    "farm 1 3 goat NN *)) - - - Bo * 7)",
    "farm 1 4 . . *)) - - - Bo * -",
    "",
    "#end document",
)
CONLLU = rows(
    "# newdoc id = farm",
    "# global.Entity = eid-etype-head-other",
    "# sent_id = farm-1",
    "# speaker = Bo",
    "# text = Anna fed her goat.",
    "1 Anna Anna PROPN NNP Number=Sing 2 nsubj _ Entity=(e4-person-1)",
    "2 fed feed VERB VBD Tense=Past 0 root _ _",
    "2.1 _ _ PRON _ _ _ _ 2:obl Entity=(e4-person-1)",
    "3 her she PRON PRP$ Poss=Yes 4 nmod:poss _ Entity=(e7-animal-2(e4-person-1)",
    "4 goat goat NOUN NN Number=Sing 2 obj _ Entity=e7)|SpaceAfter=No",
    "5 . . PUNCT . _ 2 punct _ _",
    "",
)
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "one\tPeter met Anna, and she smiled.\tshe\t20\tPeter\t0\tFALSE\tAnna\t10\tTRUE\tnone\n"
)
ACE = """<?xml version="1.0" encoding="UTF-8"?>
<source_file URI="farm.sgm" TYPE="text"><document DOCID="farm"><entity ID="E1" TYPE="PER">
<entity_mention ID="E1-1"><extent><charseq START="0" END="3">Anna</charseq></extent>
<head><charseq START="0" END="3">Anna</charseq></head></entity_mention>
<entity_mention ID="E1-2"><extent><charseq START="9" END="11">her</charseq></extent>
<head><charseq START="9" END="11">her</charseq></head></entity_mention>
</entity></document></source_file>
"""
RECORDS = (
    f'{{"id": "a", "text": "{ANNA}", "clusters": [[[0, 4], [9, 12]]], "tags": {{"by": ["Zoë", null]}}}}\n'
    f'{{"doc_key": "b", "sentences": {json.dumps(TOKENS)}, "speakers": ["Ann", "Bo"]}}\n'
)
NUMBERS = (
    f'{{"id": 7, "text": "{ANNA}", "exact": 0.12345678901234567890123, "huge": 1e400, '
    '"long": 123456789012345678901234567890, "plain": 2.5, "zero": -0.0}\n'
)


def parquet_bytes():
    columns = {
        "id": ["a", "b"],
        "text": [ANNA, PETER],
        "count": pa.array([3, None], pa.int16()),
        "price": pa.array([Decimal("1.10"), Decimal("20.00")], pa.decimal128(6, 2)),
        "day": [datetime.date(1999, 12, 31), None],
        "seen": pa.array([datetime.datetime(2001, 2, 3, 4, 5, 6), None], pa.timestamp("ms")),
        "raw": [b"\x00\xff", b""],
        "place": [{"x": 1.5}, {"x": None}],
    }
    sink = pa.BufferOutputStream()
    pa.parquet.write_table(pa.table(columns, metadata={"origin": "invented"}), sink)
    return sink.getvalue().to_pybytes()


def make_files():
    table = f'\ufeffFarm notes\r\nid;Text;price\r\n"a";"{ANNA}";007\r\nb;{PETER};"1;""50"""\r\n'
    # Each file's content, the ending that it is written back with, and the keywords of `read`.
    files = {
        "story.txt": (f"{ANNA}\r\n{PETER}\r\n", ".jsonl", {}),
        "records.jsonl": (RECORDS, ".jsonl", {}),
        "numbers.jsonl": (NUMBERS, ".jsonl", {}),
        "body.jsonl": (json.dumps({"body": ANNA, "n": 1}) + "\n", ".jsonl", {"text_field": "body"}),
        "array.json": (json.dumps([{"id": "a", "text": ANNA}, {"text": PETER}], indent=1), ".json", {}),
        "table.csv": (table, ".csv", {}),
        "western.csv": (f"text,by\n{ANNA},Zoë\n".encode("cp1252"), ".csv", {"encoding": "cp1252"}),
        "table.tsv": (f'id\ttext\tsize\na\t{ANNA}\t5" wide\n', ".tsv", {}),
        "gap.tsv": (GAP, ".tsv", {}),
        "table.parquet": (parquet_bytes(), ".parquet", {}),
        "farm.conll": (CONLL, ".conll", {}),
        "farm.conllu": (CONLLU, ".conllu", {}),
        "farm.apf.xml": (ACE, ".jsonl", {}),
        "records.jsonl.gz": (gzip.compress(RECORDS.encode(), mtime=0), ".jsonl", {}),
        "table.csv.bz2": (bz2.compress(table.encode()), ".csv", {}),
        "farm.conllu.xz": (lzma.compress(CONLLU.encode()), ".conllu", {}),
    }
    folder = Path("files")
    folder.mkdir()
    (folder / "farm.sgm").write_bytes(f"<DOC><TEXT>{ANNA}</TEXT></DOC>".encode())
    for name, (content, _, _) in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    fastcoref.write(fastcoref.read(folder / "records.jsonl"), folder / "records.jsonl.zst")
    files["records.jsonl.zst"] = (None, ".jsonl", {})
    shutil.copytree(folder, OUT / folder)

    resolver, stored = load(), {}
    for name, (_, ending, options) in files.items():
        documents = list(fastcoref.read(folder / name, **options))
        results = list(resolver.resolve_many(documents))
        assert all(result.clusters for result in results), name
        save_pickle(f"read/{name}.pickle", (documents, results))
        stored[name] = {"ending": ending, "options": options} | answers.of_file(documents, results, ending)
    save_json("files.json", stored)


def make_spacy():
    own = {"model": MODEL, "gazetteer": GAZETTEER, "method": "pipeline", "link_threshold": 0.25}
    configs = {"shipped": {"min_confidence": 0.6}, "own": own | {"min_confidence": 0.1, "nominals": True}}
    stored = {}
    for name, config in configs.items():
        nlp = spacy.blank("en")
        nlp.add_pipe("fastcoref", config=config)
        nlp.to_disk(name)
        for path in sorted(Path(name).rglob("*")):
            if path.is_file():
                save(f"spacy/{path.as_posix()}" + ".xz" * (path.stat().st_size > 10_000), path.read_bytes())
        save(f"spacy/{name}.bytes.xz", nlp.to_bytes())
        save_pickle(f"spacy/{name}.pickle.xz", nlp)
        stored[name] = {"config": config, "doc": answers.of_spacy_doc(nlp(STORY))}

    docs = [nlp(text) for text in (STORY, SIMPLE, "Rain fell.")]
    docs[0].user_data["shelf"] = 3
    for name, with_user_data in (("docs", False), ("docs-user-data", True)):
        save(f"spacy/{name}.spacy", DocBin(docs=docs, store_user_data=with_user_data).to_bytes())
    save_json("spacy.json", stored | {"docs": [answers.of_spacy_doc(doc) for doc in docs]})


def main():
    if fastcoref.__version__ != RELEASE or OUT.parents[2] in Path(fastcoref.__file__).resolve().parents:
        raise SystemExit(f"Run this with release {RELEASE} installed, and not with this checkout.")
    shutil.rmtree(OUT, ignore_errors=True)
    with TemporaryDirectory() as folder:
        os.chdir(folder)  # so that every stored path is relative
        for make in (make_model, make_resolvers, make_objects, make_files, make_spacy):
            make()
        os.chdir(OUT)


if __name__ == "__main__":
    main()
