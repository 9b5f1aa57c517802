"""Where, and in which format, `resolve` puts its results."""

import os
import stat
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from fastcoref._document import Document
from fastcoref.cli._terminal import neutralise, tell
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options
from fastcoref.formats._columns import crossing_mentions
from fastcoref.formats._files import display_name
from fastcoref.formats._registry import JSONL, TEXT

if TYPE_CHECKING:
    from fastcoref._resolution import Resolution


class Output:
    def __init__(self, path: str, format_name: str | None, *, details: bool, prefix: str) -> None:
        self.path = path
        self.written = 0
        self._details = details
        self._prefix = prefix
        self._on_terminal = path == "-" and sys.stdout.isatty()
        if format_name == TEXT.name:
            raise UsageError("plain text cannot hold clusters; use --to jsonl, conll or conllu")
        asked = _registry.format_named(format_name) if format_name else _registry.format_of_ending(path)
        self._asked = None if asked is TEXT else asked
        self._used: Format | None = None
        if self._asked is not None:
            self._adopt(self._asked)

    def refuse_to_replace(self, inputs: Iterable[str]) -> None:
        if os.path.isdir(self.path):
            raise UsageError(f"the output {self.path} is a folder; name a file")
        target = _regular_file(self.path, sys.stdout)
        for path in inputs:
            if target is not None and _regular_file(path, sys.stdin) == target:
                raise UsageError(f"the output is also the input {display_name(path)}; choose another file")

    def write(self, result: "Resolution", stream: IO[bytes]) -> None:
        source = result.document.source
        origin = TEXT if source is None else _registry.FORMATS[source.format]
        wants_record = self._asked or self._details or self._prefix
        if origin is TEXT and self._on_terminal and not wants_record:
            from fastcoref.cli._highlight import show  # Rich is slow to import

            show(result.document.id, result.text, result.spans())
        else:
            format = self._adopt(self._asked or (JSONL if origin is TEXT else origin))
            document = self._record(result) if format is JSONL else _for_columns(result)
            content = _registry.render(document, format, self.written, Options(output_prefix=self._prefix))
            if self._on_terminal:
                print(neutralise(content.decode()), end="", flush=True)
            else:
                stream.write(content)
        self.written += 1

    def _adopt(self, format: Format) -> Format:
        if self._used not in (None, format):
            raise UsageError("the inputs have different formats; choose one for the output with --to")
        if format is not JSONL and (self._details or self._prefix):
            raise UsageError("--details and --output-prefix need JSON Lines; add --to jsonl")
        self._used = format
        return format

    def _record(self, result: "Resolution") -> Document:
        document = result.to_document()
        if self._details:
            document.fields[f"{self._prefix}mentions"] = result.to_records()
        return document


def _regular_file(path: str, standard: IO[str] | None) -> tuple[int, int] | None:
    """What identifies a file, also one that the shell put behind "-". Pipes and devices give None."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" and standard else os.stat(path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _for_columns(result: "Resolution") -> Document:
    """The result in tokens, and without what brackets cannot express."""
    document = result.to_document()
    if document.sentences is None:
        document = _tokenized(result)
    clusters = []
    for cluster in document.clusters or ():
        crossing = crossing_mentions(cluster)
        for span in crossing:
            tell(f"note: {document._label()}: left out the mention {span}, which crosses one of its cluster")
        clusters.append([span for span in cluster if span not in crossing])
    return replace(document, clusters=clusters)


def _tokenized(result: "Resolution") -> Document:
    document = replace(result.document, text=None, sentences=result.sentences, clusters=result.token_spans())
    document.heads, document.entity_types = {}, {}
    rows, layout = result._rows, result._layout
    for record, head_start, head_end in zip(
        result.to_records(), rows["head_token_start"].tolist(), rows["head_token_end"].tolist(), strict=True
    ):
        span = (record["token_start"], record["token_end"])
        document.heads[span] = (head_start, head_end)
        if record["entity_type"]:
            document.entity_types[span] = record["entity_type"]
    touching = (layout.token_ends[:-1] == layout.token_starts[1:]).tolist()
    document.spacing = ["" if touches else " " for touches in [*touching, False]]
    return document
