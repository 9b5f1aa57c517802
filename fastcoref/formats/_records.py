"""Between a document and a record of JSON, a table or Parquet.

A record has "text" with character spans, or "sentences" with token spans whose end is inclusive.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fastcoref._document import Document, Source, Span
from fastcoref.errors import InputError
from fastcoref.formats._base import Options, fault, require_spans
from fastcoref.formats._columns import speaker_hints
from fastcoref.formats._fields import (
    DERIVED,
    HINT_KEYS,
    READING_HINTS,
    are_clusters,
    are_sentences,
    is_hint,
    key_for,
    reading_in,
)
from fastcoref.formats._foreign_records import restated
from fastcoref.formats._json import excerpt

Record = dict[str, Any]

ID_KEYS = ("id", "doc_key", "ID", "Id")
_MEANINGFUL = frozenset(("sentences", "clusters", "read_as", *HINT_KEYS, *DERIVED))


@dataclass
class Layout:
    record: Record  # as it was read
    text_key: str
    row: Any = None  # what a table or a Parquet file needs to give unchanged values back exactly
    blank_is_ours: bool = True  # false if other rows have the user's own values in the column "clusters"


def layout_of(document: Document) -> Layout | None:
    layout = document.source.layout if document.source else None
    return layout if isinstance(layout, Layout) else None


def are_plain(keys: Iterable[str]) -> bool:
    """Whether none of these keys means anything to us, so that our fields simply follow them."""
    return _MEANINGFUL.isdisjoint(keys)


def to_document(
    record: Record, source: Source, options: Options, row: Any = None, *, blank_is_ours: bool = True
) -> Document:
    text_key = options.text_field or "text"
    if text_key not in record or options.unit == "sentences":
        record, row = (record, row) if (own := restated(record, source)) is record else (own, None)
    unit = _choose_unit(record, text_key, source, options)
    layout = Layout(record, text_key, row, blank_is_ours)
    document = Document(
        id=record_id(record), source=Source(source.format, source.path, source.line, source.lines, layout)
    )
    if type(record.get("part")) is int:
        document.part = record["part"]
    if unit == text_key:
        if not isinstance(record[unit], str):
            raise fault(source, 0, f'"{unit}" must be a string, not {excerpt(record[unit])}')
        document.text = record[unit]
    else:
        if not are_sentences(record[unit]):
            raise fault(source, 0, '"sentences" must be a list of lists of tokens, as in [["Hello", "."]]')
        document.sentences = list(map(list, record[unit]))  # a copy, so that edits show
    try:
        if not record.keys().isdisjoint(HINT_KEYS):
            document.hints = _hints_as_read(record, document.sentences)
    except InputError as error:
        raise fault(source, 0, f'"speakers" do not fit the sentences. {error}') from None
    if "read_as" in record:
        document.hints |= reading_hints(record, is_text=document.sentences is None)
    clusters_key = key_for("clusters", record, blank_is_ours=blank_is_ours)
    taken = (
        (unit, clusters_key, "id") if record.get("id") == document.id is not None else (unit, clusters_key)
    )
    document.fields = {name: value for name, value in record.items() if name not in taken}
    if options.annotations:
        if clusters_key not in record and _are_broken_clusters(record.get("clusters")):
            clusters_key = "clusters"
        if record.get(clusters_key) is not None:
            document.clusters = read_clusters(record[clusters_key], clusters_key, document)
    return document


def _are_broken_clusters(value: object) -> bool:
    """Nested lists are far likelier an annotation that went wrong than the user's own data."""
    if isinstance(value, str):
        return value.replace(" ", "").startswith(("[[[", "[[("))
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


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
    if record[text_key] and not are_sentences(record["sentences"]):  # such as their number
        return text_key
    if record[text_key] and record["sentences"]:
        cause = 'the record has both "text" and "sentences"; choose with --unit (in Python, unit=)'
        raise fault(source, 0, cause)
    # In a table of both kinds of record, each leaves the other's column empty.
    return "sentences" if record["sentences"] or record[text_key] is None else text_key


def record_id(record: Mapping[str, Any]) -> str | None:
    for key in ID_KEYS:
        if key in record and type(value := record[key]) in (str, int) and value != "":
            return str(value)
    return None


def hints_in(record: Mapping[str, Any], sentences: Any) -> dict[str, Any]:
    hints: dict[str, Any] = {}
    for name in HINT_KEYS:
        if name in record and is_hint(
            name, value := record.get(key_for(name, record, "", sentences)), sentences
        ):
            hints[name] = value
    if "genders" in hints:  # Parquet gives each row the names of all rows
        hints["genders"] = {name: word for name, word in hints["genders"].items() if word is not None}
    return hints


def reading_hints(record: Mapping[str, Any], *, is_text: bool) -> dict[str, Any]:
    names = READING_HINTS if is_text else ("narrator",)
    return {name: value for name, value in reading_in(record).items() if name in names}


def note_reading(document: Document, model: str | None) -> None:
    """Say in a resolved record how its text was read, where that is not the default."""
    hints, key = document.hints, key_for("read_as", document.fields)
    said = {name: hints[name] for name in READING_HINTS if hints.get(name) is not None}
    if "ignore" in said:
        said["ignore"] = [[int(start), int(end)] for start, end in said["ignore"]]
    if said := said | ({"model": model} if model else {}):
        document.fields[key] = said
    elif document.fields.get(key) is not None:
        del document.fields[key]


def _hints_as_read(record: Mapping[str, Any], sentences: Any) -> dict[str, Any]:
    """The speakers of tokens get the form that the column formats give them."""
    hints = hints_in(record, sentences)
    if sentences is not None and "speakers" in hints:
        names = _speaker_names(hints.pop("speakers"), sentences)
        hints |= speaker_hints(["" if name is None else str(name) for name in names], sentences)
    return hints


def _speaker_names(hint: Any, sentences: list[list[str]]) -> list[str | int | None]:
    from fastcoref._reading.speakers import speaker_names  # NumPy would slow `--help`

    return speaker_names(hint, list(map(len, sentences)))


def read_clusters(value: Any, name: str, document: Document) -> list[list[Span]]:
    """Check a record's clusters, and make their ends exclusive."""
    if not are_clusters(value):
        raise InputError(f'{document._label()}: "{name}" must have the shape [[[start, end], ...], ...]')
    shift = int(document.sentences is not None)
    clusters = [[(start, end + shift) for start, end in cluster] for cluster in value]
    try:
        require_spans(document, clusters)
    except InputError as error:
        convention = 'with "sentences" the file gives the last token, one less than the end shown here'
        raise InputError(f"{error}; {convention}" if shift else str(error)) from None
    return clusters


def text_key_of(document: Document, options: Options) -> str:
    layout = layout_of(document)
    return options.text_field or (layout.text_key if layout else "text")


def own_key(name: str, document: Document, prefix: str = "") -> str:
    """Where our field of this name stands in the document's record, or would go."""
    fields, layout = document.fields or {}, layout_of(document)
    text = document.text if document.sentences is None else document.sentences
    if layout is None:
        return key_for(name, fields, prefix, text)
    read = layout.record
    if prefix + name not in fields and layout.blank_is_ours:
        return prefix + name
    key = key_for("clusters", read, blank_is_ours=layout.blank_is_ours)
    record = {key: read[key], **fields} if key in read else fields
    text = read.get(layout.text_key if document.sentences is None else "sentences")
    return key_for(name, record, prefix, text, blank_is_ours=layout.blank_is_ours or bool(prefix))


def renew(
    document: Document, prefix: str, makers: Mapping[str, Callable[[], object]], asked: Mapping[str, bool]
) -> None:
    """Give a document with new clusters the derived fields that are `asked` for.

    Those of an earlier run are made anew if `makers` can, and else removed.
    """
    for name in DERIVED:
        if not asked.get(name) and prefix + name not in document.fields:
            continue
        key = own_key(name, document, prefix)
        if asked.get(name) or _is_filled(name, key, document.fields):
            if name in makers:
                document.fields[key] = makers[name]()
            else:
                del document.fields[key]


def _is_filled(name: str, key: str, record: Mapping[str, Any]) -> bool:
    """An empty list may well be the user's, unless it is of quotations and stands beside our mentions."""
    return bool(record.get(key)) or (name == "quotations" and key in record)


def note_error(document: Document, error: object) -> None:
    """Say in a failed item's record why it failed."""
    if error is not None and document.fields.get("error") != str(error):
        document.fields[own_key("error", document)] = str(error)


def to_record(document: Document, options: Options) -> Record:
    """The document as it now stands. The keys that it was read with keep their order, and new ones follow."""
    layout = layout_of(document)
    original = layout.record if layout else {}
    fields = fields_of(document)
    record = _identity(document, fields, layout)
    if document.sentences is None:
        unit = options.text_field or (layout.text_key if layout else "text")
        record[unit], read = document.text, layout and original.get(layout.text_key)
    else:
        unit = "sentences"
        record[unit], read = document.sentences, original.get(unit)
    if unit in fields and fields[unit] is not None and fields[unit] != record[unit]:
        raise InputError(f"{document._label()}: its text would replace its field {unit!r}; rename the field")
    is_edited = layout is not None and record[unit] != read
    if document.hints or not fields.keys().isdisjoint(HINT_KEYS):
        is_edited |= _put_hints(document, fields, layout, record)
    record = {**record, **fields, **record}

    own = own_key("clusters", document)
    if own in original and (options.output_prefix or original[own] is None):
        record.setdefault(own, original[own])
    if document.clusters is not None:
        key = own_key("clusters", document, options.output_prefix) if options.output_prefix else own
        shift = int(document.sentences is not None)
        record[key] = [[[int(start), int(end) - shift] for start, end in c] for c in document.clusters]
    if is_edited:  # that outdates the runs of every prefix
        prefixes = {key.removesuffix(name) for name in DERIVED for key in original if key.endswith(name)}
        _drop_derived(document, record, original, prefixes | {""})
    elif not original.keys().isdisjoint(DERIVED) and record.get(own) != original.get(own):
        _drop_derived(document, record, original, {""})
    return {name: record[name] for name in original if name in record} | record


def fields_of(document: Document) -> Record:
    """A copy."""
    try:
        return {**(document.fields or {})}
    except TypeError:
        raise InputError(f"{document._label()}: its fields must be a dictionary") from None


def _drop_derived(document: Document, record: Record, original: Record, prefixes: set[str]) -> None:
    for key, name in {
        own_key(name, document, prefix): name for name in DERIVED for prefix in prefixes
    }.items():
        if _is_filled(name, key, record) and record[key] is original.get(key):
            del record[key]


def _identity(document: Document, fields: Record, layout: Layout | None) -> Record:
    """The id and part, where the fields do not say them. Fields that say the old ones are changed."""
    record: Record = {}
    id = None if isinstance(document.id, float) and document.id != document.id else document.id
    old_id = record_id(layout.record) if layout else None
    if old_id is not None and id != old_id:
        for key in [key for key in ID_KEYS if record_id({key: fields.get(key)}) == old_id]:
            if id is None:
                del fields[key]
            else:
                fields[key] = id
    if id is not None:
        is_kept_apart = layout and old_id is not None and layout.record.get("id") == old_id  # not a field
        if is_kept_apart or (said := record_id(fields)) is None or (id != old_id and str(id) != said):
            record["id"] = id
    if document.part is not None:
        record["part"] = document.part
    elif layout and type(layout.record.get("part")) is int and fields.get("part") == layout.record["part"]:
        del fields["part"]
    return record


def _put_hints(document: Document, fields: Record, layout: Layout | None, record: Record) -> bool:
    """Add the speakers and the record's own hints, where they are not as they were read. Tell if any is.

    The fields that say the old ones are removed.
    """
    hints, sentences = document.hints or {}, document.sentences
    read_sentences = layout.record.get("sentences") if layout and sentences is not None else None
    read = _hints_as_read(layout.record, read_sentences) if layout else {}
    changed = False
    for name in dict.fromkeys(["speakers", *read]):
        value, key = hints.get(name), own_key(name, document)
        value = value.tolist() if hasattr(value, "tolist") else value  # type: ignore[union-attr]
        if value == read.get(name) and (value is None or (key in fields and sentences == read_sentences)):
            continue
        changed = True
        fields.pop(key, None)
        if value is not None and name == "speakers" and sentences is not None:
            value = _by_sentence(value, document)
        if value is not None:
            record[key] = value
    return changed


def _by_sentence(hint: Any, document: Document) -> list[list[str | int]] | None:
    """A name for each token of each sentence, as e2e-coref has them."""
    sentences = document.sentences or []
    try:
        names = _speaker_names(hint, sentences)
    except InputError as error:
        raise InputError(f"{document._label()}: {error}") from None
    if all(name is None for name in names):
        return None
    spelled = ("-" if name is None else name for name in names)
    return [list(islice(spelled, len(words))) for words in sentences]


def is_same(value: object, old: object) -> bool:
    """Unlike `==`, it takes NaN for itself, and parts 1 from 1.0 and True."""
    if type(value) is not type(old):
        return False
    return value == old if isinstance(value, str) else value is old or repr(value) == repr(old)
