"""The records that are written for a result, or in place of a record that failed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING
from zlib import crc32

from fastcoref._document import Document, Source
from fastcoref.corpus._job import Job
from fastcoref.errors import InputError
from fastcoref.formats import _json, _records, _registry

if TYPE_CHECKING:
    from fastcoref._passages import Passage
    from fastcoref._resolution import Resolution


def records_for(job: Job, result: "Resolution", *, is_typed: bool) -> Iterable[Document]:
    """`is_typed` is for a format whose columns have types."""
    _records.note_reading(result.document, result._model_name)
    if job.passages is None:
        return [_whole(job, result)]
    # A document with nothing to read gets one empty record, so that it does not go missing.
    passages = result.passages(job.passages, job.overlap, **job.rewriting) or [result.passage(0, 0)]
    whole, source = result.document, result.document.source
    # Parquet's own column of ids may be of numbers, so a null there stays.
    if whole.id in (None, "") and source and not (source.format == "parquet" and "id" in whole.fields):
        whole = replace(whole, id=_place_of(source))
    return (_part(job, whole, number, passage, is_typed) for number, passage in enumerate(passages))


def _place_of(source: Source) -> str:
    """The items of a JSON array may share a line, so a checksum tells them apart."""
    place = f"{source.path}:{source.line}"
    return f"{place}:{crc32(ascii(source.lines).encode()):08x}" if source.format == "json" else place


def _whole(job: Job, result: "Resolution") -> Document:
    """The document is our own, so it is not copied. Records have no place for heads and entity types."""
    document = result.document
    document.clusters = result.spans() if document.sentences is None else result.token_spans()
    document.heads, document.entity_types = {}, {}
    makers = result._details() | {"resolved_text": lambda: result.rewrite(**job.rewriting)}
    asked = {"mentions": job.details, "quotations": job.details, "resolved_text": job.rewrite}
    _records.renew(document, job.options.output_prefix, makers, asked)
    return document


def rewritten_fields(passage: "Passage") -> dict[str, object]:
    """Its spans index the passage's own text."""
    return {
        "resolved_text": passage.resolved_text,
        "plain_text": passage.plain_text,
        "unresolved": [[own.start - passage.start, own.end - passage.start] for own in passage.unresolved],
        "names": passage.names,
    }


def _part(job: Job, whole: Document, number: int, passage: "Passage", is_typed: bool) -> Document:
    """Its spans index its own text, and `start` and `end` the document's."""
    start, end, prefix = passage.start, passage.end, job.options.output_prefix
    document = replace(whole, fields=dict(whole.fields))
    _records.renew(document, prefix, {}, {})
    values = {
        "passage": number,
        "start": start,
        "end": end,
        "headings": passage.headings,
        **rewritten_fields(passage),
    }
    if is_typed:  # a dictionary would need a column for each name
        values["names"] = [{"name": name, "confidence": own} for name, own in passage.names.items()]
    document.fields |= {_records.own_key(name, document, prefix): value for name, value in values.items()}
    clusters = [[(own.start - start, own.end - start) for own in group] for group in passage._mentions()]
    return replace(
        document, text=passage.text, sentences=None, clusters=clusters, hints={}, heads={}, entity_types={}
    )


def with_error(document: Document, error: str | None) -> Document:
    """A table's columns are settled by its first row, so there each row has the field."""
    document.fields[_records.own_key("error", document)] = error
    return document


def failed_record(job: Job, source: Source, error: str) -> Document:
    """With as much of the record as can be read."""
    document = Document("")
    try:
        document = _registry.parse(source, job.options)
    except (InputError, MemoryError):
        with suppress(ValueError, MemoryError):
            if isinstance(record := _json.loads(_registry.raw_record(source)), dict):
                text_key = job.options.text_field or "text"
                kept = {
                    key: own for key, own in record.items() if key not in (text_key, "sentences", "clusters")
                }
                document = Document("", id=_records.record_id(record), fields=kept)
    _records.renew(document, job.options.output_prefix, {}, {})
    return with_error(replace(document, clusters=[]), error)
