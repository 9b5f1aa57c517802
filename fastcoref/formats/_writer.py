"""Writing documents to a stream, one at a time."""

from typing import IO, Any

from fastcoref._document import Document
from fastcoref.formats import _registry
from fastcoref.formats._base import DEFAULTS, Format, Options, require_spans


class Writer:
    """Writes one file. Give it the options that the documents were read with, and call `close` at the end.

    For an input without records, pass its spent `Sources` to `close`. A table then keeps its header, and a
    Parquet file its schema. Without them the output is still a valid file of its format.
    """

    def __init__(self, stream: IO[bytes], format: Format, options: Options = DEFAULTS) -> None:
        self.format = format
        self.written = 0
        self._stream = stream
        self._options = options
        self._sink = format.sink(stream, options) if format.sink else None
        self._owes_line_end = False

    def write(self, document: Document) -> None:
        """Raises `InputError`, having written nothing, for a document that the format cannot hold."""
        if self._sink is None:
            self._stream.write(_registry.render(document, self.format, self.written, self._options))
        else:
            require_spans(document, document.clusters or [])
            self._sink.write(document)
        self.written += 1

    def write_ready(self, content: Any) -> None:
        """Bytes that a worker has rendered, or rows of Parquet."""
        if self._sink is not None:
            self._sink.write(content)
            return
        if self._owes_line_end:  # or a text's last word would join the next one's first
            self._stream.write(b"\n")
        self._stream.write(content)
        self._owes_line_end = content[-1:] not in b"\r\n"

    def close(self, sources: _registry.Sources | None = None) -> None:
        """End the file. The stream stays open."""
        if self._sink is not None:
            self._sink.close(None if sources is None else sources.header)
