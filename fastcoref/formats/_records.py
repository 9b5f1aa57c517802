"""Between a document and a record of JSON, a table or Parquet.

A record has "text" with character spans, or "sentences" with token spans whose end is inclusive.
"""

from dataclasses import dataclass
from typing import Any

from fastcoref._document import HINTS, Document, Source, Span
from fastcoref.errors import InputError
from fastcoref.formats._base import Options, fault, require_spans
from fastcoref.formats._columns import speaker_hints, token_speakers
from fastcoref.formats._foreign_records import restated
from fastcoref.formats._json import excerpt

Record = dict[str, Any]

# A record's "mentions" are an earlier run's details, and so no hint.
HINT_KEYS = tuple(name for name in HINTS if name != "mentions")


@dataclass
class Layout:
    record: Record  # as it was read
    text_key: str
    row: Any = None  # what a table or a Parquet file needs to give unchanged values back exactly


def layout_of(document: Document) -> Layout | None:
    layout = document.source.layout if document.source else None
    return layout if isinstance(layout, Layout) else None


def to_document(record: Record, source: Source, options: Options, row: Any = None) -> Document:
    text_key = options.text_field or "text"
    if text_key not in record or options.unit == "sentences":
        record, row = (record, row) if (own := restated(record, source)) is record else (own, None)
    unit = _choose_unit(record, text_key, source, options)
    kept = Source(source.format, source.path, source.line, source.lines, Layout(record, text_key, row))
    document = Document(id=_record_id(record), source=kept)
    for name in HINT_KEYS:
        # In a table, a column of plain strings that happens to have a hint's name is the user's own data.
        if record.get(name) and (row is None or not isinstance(record[name], str)):
            document.hints[name] = record[name]
    if type(record.get("part")) is int:
        document.part = record["part"]
    if unit == text_key:
        if not isinstance(record[unit], str):
            raise fault(source, 0, f'"{unit}" must be a string, not {excerpt(record[unit])}')
        document.text = record[unit]
    else:
        if not _is_list_of_word_lists(record[unit]):
            raise fault(source, 0, '"sentences" must be a list of lists of tokens, as in [["Hello", "."]]')
        document.sentences = record[unit]
        document.hints |= _read_speakers(document.hints.pop("speakers", None), record[unit], source)
    taken = (unit, "clusters", "id") if isinstance(record.get("id"), str) else (unit, "clusters")
    document.fields = {name: value for name, value in record.items() if name not in taken}
    if options.annotations and record.get("clusters") is not None:
        document.clusters = read_clusters(record["clusters"], "clusters", document)
    return document


def missing_text(names: list[str], options: Options) -> str:
    wanted = f'"{options.text_field}"' if options.text_field else '"text" or "sentences"'
    return (
        f"needs {wanted}, but has {excerpt(names, 200)}; name the one that holds the text with --text-field"
    )


def _choose_unit(record: Record, text_key: str, source: Source, options: Options) -> str:
    wants_text = options.text_field is not None and options.unit != "sentences"
    if "sentences" not in record or wants_text:
        if text_key not in record:
            raise fault(source, 0, f"the record {missing_text(list(record), options)}")
        return text_key
    if text_key not in record:
        return "sentences"
    if options.unit is not None:
        return text_key if options.unit == "text" else "sentences"
    if record[text_key] and record["sentences"]:
        cause = 'the record has both "text" and "sentences"; choose with --unit (in Python, unit=)'
        raise fault(source, 0, cause)
    # In a table of both kinds of record, each leaves the other's column empty.
    return "sentences" if record["sentences"] or record[text_key] is None else text_key


def _record_id(record: Record) -> str | None:
    return next((str(record[k]) for k in ("id", "doc_key") if type(record.get(k)) in (str, int)), None)


def _is_list_of_word_lists(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(words, list) and all(isinstance(word, str) for word in words) for words in value
    )


def _read_speakers(speakers: Any, sentences: list[list[str]], source: Source) -> dict[str, list[str]]:
    if not speakers:
        return {}
    lengths = [len(sentence) for sentence in sentences]
    names = speakers if isinstance(speakers, list) else [speakers] * sum(lengths)
    if [len(entry) if isinstance(entry, list) else None for entry in names] == lengths:
        names = [name for entry in names for name in entry]
    elif len(names) == len(sentences):
        names = [name for name, length in zip(names, lengths, strict=True) for _ in range(length)]
    if len(names) != sum(lengths) or not all(name is None or type(name) in (str, int) for name in names):
        raise fault(source, 0, '"speakers" must hold a name for each sentence or for each token')
    return speaker_hints(["" if name is None else str(name) for name in names], sentences)


def read_clusters(value: object, name: str, document: Document) -> list[list[Span]]:
    """Check a record's clusters, and make their ends exclusive."""
    if not (isinstance(value, list) and all(isinstance(c, list) and all(map(_is_span, c)) for c in value)):
        raise InputError(f'{document._label()}: "{name}" must have the shape [[[start, end], ...], ...]')
    shift = int(document.sentences is not None)
    clusters = [[(start, end + shift) for start, end in cluster] for cluster in value]
    try:
        require_spans(document, clusters)
    except InputError as error:
        convention = 'with "sentences" the file gives the last token, one less than the end shown here'
        raise InputError(f"{error}; {convention}" if shift else str(error)) from None
    return clusters


def _is_span(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and all(type(n) is int for n in value)


def text_key_of(document: Document, options: Options) -> str:
    layout = layout_of(document)
    return options.text_field or (layout.text_key if layout else "text")


def to_record(document: Document, options: Options) -> Record:
    """The keys that the document was read with keep their order, and new ones follow."""
    layout = layout_of(document)
    original = layout.record if layout else {}
    record: Record = {}
    if document.id is not None and document.id != _record_id(document.fields):
        record["id"] = document.id
    if document.part is not None:
        record["part"] = document.part
    if document.sentences is None:
        record[text_key_of(document, options)] = document.text
    else:
        record["sentences"] = document.sentences
        if "speakers" not in document.fields and any(speakers := token_speakers(document)):
            names = iter(speakers)
            record["speakers"] = [[next(names) or "-" for _ in words] for words in document.sentences]
    record |= {name: value for name, value in document.fields.items() if name not in record}
    for name in ("id", "clusters"):
        if name in original:
            record.setdefault(name, original[name])
    if document.clusters is not None:
        shift = int(document.sentences is not None)
        clusters = [[[int(start), int(end) - shift] for start, end in c] for c in document.clusters]
        record[f"{options.output_prefix}clusters"] = clusters
    return {name: record[name] for name in original if name in record} | record


def is_unchanged(name: str, value: object, layout: Layout) -> bool:
    if name not in layout.record:
        return False
    old = layout.record[name]
    return value is old or (type(value) is type(old) and value == old)
