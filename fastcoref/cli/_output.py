"""Results on a terminal, where a person reads them."""

import codecs
import io
from typing import IO, Any, cast

from fastcoref._document import Document
from fastcoref.cli._terminal import neutralise
from fastcoref.errors import UsageError
from fastcoref.formats._base import Format


class Screen:
    def stream(self, format: Format) -> IO[bytes]:
        if format.name == "parquet":
            raise UsageError("a terminal cannot show Parquet; name a file with -o, or add --to jsonl")
        return cast(IO[bytes], _Neutralising())

    def show(self, document: Document) -> None:
        from fastcoref.cli._highlight import show  # Rich is slow to import

        show(document.id, document.text or "", document.clusters or [])


class _Neutralising(io.RawIOBase):
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        print(neutralise(self._decoder.decode(content)), end="", flush=True)
        return len(content)
