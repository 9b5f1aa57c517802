"""Every reader, compression and encoding. Only our own errors may come out, and what is read can be written.

An input is a few bytes of choices, and then a file or edits to one of ours. Encoding and compression follow.
"""

import json
import random
from contextlib import suppress
from functools import cache
from pathlib import Path

import fastcoref
from fastcoref import Document, FastcorefError
from fastcoref._util.compression import CODECS
from fastcoref.formats import _registry
from fastcoref.formats._base import Options
from fuzz._common import Choices, check_result, edited, loaded, scratch_folder

FORMATS = tuple(_registry.FORMATS)
WRITTEN = tuple(name for name in FORMATS if name not in ("ace", "gap", "brat", "webanno"))
ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman", "shift-jis", "utf-7")
NAMINGS = ("by ending", "by option", "by content")

TEXT = "Zoë said, “I lost my key.”\nShe found it."
SENTENCES = [["Zoë", "lost", "her", "key", "."], ["She", "found", "it", "."]]
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "one\tAnn met Sue and she left.\tshe\t16\tAnn\t0\tTRUE\tSue\t8\tFALSE\t-\n"
)
ACE = (
    '<?xml version="1.0"?>\n<source_file><document DOCID="d"><entity ID="E" TYPE="PER">'
    '<entity_mention ID="1"><extent><charseq START="0" END="2">Zoë</charseq></extent>'
    '<head><charseq START="0" END="2">Zoë</charseq></head></entity_mention>'
    '<entity_mention ID="2"><extent><charseq START="25" END="27">She</charseq></extent></entity_mention>'
    "</entity></document></source_file>\n"
)
CONLLU = """# newdoc id = d
# global.Entity = eid-etype-head-other
# newpar
# sent_id = 1
# speaker = Ann
# text = Zoë can't, she
1\tZoë\tZoë\tPROPN\tNNP\t_\t2\tnsubj\t_\tEntity=(e1-person-1)(e2[1/2]-thing-1)
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tca\tcan\tAUX\tMD\t_\t0\troot\t_\t_
3\tn't\tnot\tPART\tRB\t_\t2\tadvmod\t_\tEntity=(e2[2/2]-thing-1)
3.1\tit\tit\tPRON\tPRP\t_\t_\t_\t2:obj\tEntity=(e2-thing-1)
4\t,\t,\tPUNCT\t,\t_\t2\tpunct\t_\tEntity=(e1-person-2|Bridge=e2<e1|SplitAnte=e1<e2,e3<e2
5\tshe\tshe\tPRON\tPRP\t_\t2\tconj\t_\tEntity=e1)

"""
GUM_CONLL = (
    "# begin document d\n0\tZoë\t(person-1)\n1\ther\t(thing-2(person-1)\n2\tkey\tthing-2)\n\n# end document\n"
)
BRAT = "T1\tName 0 3\tZoë\nT2\tPronoun 27 30\tShe\nR1\tCoreference Arg1:T2 Arg2:T1\n*\tAlias T1 T2\n"
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Mention|entity\n#T_RL=a.Coref|type|BT_a.Mention\n\n#Text=Zoë, she\n"
    "1-1\t0-3\tZoë\tperson[1]\tana\t1-3[0_1]\n1-2\t3-4\t,\tperson[1]\t_\t_\n1-3\t5-8\tshe\t*\t_\t_\n"
)
BOTH_UNITS = {"text": TEXT, "sentences": SENTENCES, "body": "It", "id": 7, "more": [1.5, {"a": None}]}


def _rarely(choices: Choices, options: tuple[str, ...]) -> str | None:
    """Most bytes choose nothing, or few inputs would get past their first line."""
    number = choices.below(256) - 1
    return options[number] if 0 <= number < len(options) else None


def check(data: bytes) -> None:
    choices = Choices(data)
    format, naming, other = choices.pick(FORMATS), choices.pick(NAMINGS), choices.pick(WRITTEN)
    encoding, ending = _rarely(choices, ENCODINGS), _rarely(choices, tuple(c.endings[0] for c in CODECS))
    options = Options(
        encoding=_rarely(choices, ENCODINGS),
        unit=_rarely(choices, ("text", "sentences")),
        text_field=_rarely(choices, ("body", "id")),
        delimiter=_rarely(choices, (",", ";", "\t", " ")),
        annotations=_rarely(choices, ("ignored",)) is None,
    )
    if choices.below(2):
        format, content = choices.pick(_files())
        content = edited(content, choices)
    else:
        content = choices.rest
    if encoding is not None:
        content = content.decode(errors="replace").encode(encoding, "replace")
    for codec in CODECS:
        if ending in codec.endings:
            content = codec.pack(content)
    own_ending = (*_registry.FORMATS[format].endings, ".tsv")[0] if naming == "by ending" else ""
    with scratch_folder() as folder:
        path = folder / f"input{own_ending}{ending or ''}"
        path.write_bytes(content)
        (folder / "input.sgm").write_bytes(f"<DOC>{TEXT}</DOC>".encode())
        if format == "brat":
            (folder / "input.txt").write_bytes(TEXT.encode())
        documents, found = _read(path, format if naming == "by option" else None, options)
        if documents:
            _write_back(
                documents, folder / "same", "jsonl" if found in ("ace", "brat", "webanno") else found, options
            )
            with suppress(FastcorefError):  # not every format can hold every document
                fastcoref.write(documents, folder / "other", format=other)
            _resolve(documents, folder / "resolved", gold=options.annotations)


def _resolve(documents: list[Document], path: Path, *, gold: bool) -> None:
    """A file's speakers, trees and mentions reach the kernels, and results return to its format."""
    for document in documents[:2]:
        syntax = "given" if document.syntax else "predicted"
        with suppress(FastcorefError):
            use_gold = gold and bool(document.clusters)
            [result] = loaded().resolve_many([document], syntax=syntax, gold_mentions=use_gold)
            if not use_gold:  # given mentions need not end where tokens do
                check_result(result)
            fastcoref.write(result, path)


def _read(path: Path, format: str | None, options: Options) -> tuple[list[Document], str]:
    """Go on after a bad record, as a corpus run does."""
    documents = []
    sources = _registry.Sources(str(path), format or None, options)
    with suppress(FastcorefError):
        for source in sources:
            try:
                documents.append(_registry.parse(source, options))
            except FastcorefError:
                _registry.raw_record(source).encode(errors="surrogateescape")
    return documents, sources.format.name


def _write_back(documents: list[Document], path: Path, format: str, options: Options) -> None:
    # An annotated format passes over the option, and may give tokens, which no field of text can hold.
    text_field = None if documents[0].text is None and options.unit != "sentences" else options.text_field
    fastcoref.write(documents, path, format=format, text_field=text_field, delimiter=options.delimiter)
    again = fastcoref.read(
        path,
        format=format,
        unit=options.unit,
        text_field=text_field,
        delimiter=options.delimiter,
        encoding="utf-8",
    )
    if format != "text" and options.annotations:  # plain text has no records, and ignored fields may be bad
        assert list(map(_content, again)) == list(map(_content, documents))


def _content(document: Document) -> object:
    return document.text, document.sentences, sorted(document.clusters or [])


@cache
def _files() -> list[tuple[str, bytes]]:
    of_text = Document(TEXT, id="a", clusters=[[(0, 3), (27, 30)]], fields={"year": 1999})
    of_tokens = Document(
        sentences=SENTENCES,
        id="b",
        clusters=[[(0, 1), (2, 3), (5, 6)], [(2, 4), (7, 8)]],
        hints={"speakers": ["Ann", "Sue"]},
    )
    typed = [("text", TEXT), ("gap", GAP), ("ace", ACE), ("conllu", CONLLU), ("conll", GUM_CONLL)]
    typed += [("brat", BRAT), ("webanno", WEBANNO)]
    typed += [("json", json.dumps([BOTH_UNITS], indent=1)), ("csv", 'id;text\r\n1;"a ""b""\r\nc"\r\n')]
    files = [(format, content.encode()) for format, content in typed]
    with scratch_folder() as folder:
        for format in WRITTEN[1:]:
            for document in (of_text, of_tokens) if _registry.FORMATS[format].holds_records else (of_tokens,):
                fastcoref.write([document, document], folder / "seed", format=format)
                files.append((format, (folder / "seed").read_bytes()))
    return files + [("jsonl", codec.pack(b'{"text": "She left."}\n' * 3)) for codec in CODECS]


def seeds() -> list[bytes]:
    made, chance = [], random.Random(0)
    for number, (format, content) in enumerate(_files()):
        start, other = FORMATS.index(format), number % len(WRITTEN)
        made.append(bytes([start, 0, other, 0, 0, 0, 0, 0, 0, 0, 0]) + content)
        encoding, codec = 1 + number % len(ENCODINGS), number % (len(CODECS) + 1)
        made.append(bytes([start, 1 + number % 2, other, encoding, codec, encoding, 0, 0, 0, 0, 0]) + content)
        made.append(bytes([0, 1, other, 0, 0, 0, 0, 0, 0, 0, 1, number]) + chance.randbytes(5))
    return made
