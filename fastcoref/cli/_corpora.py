"""The documents of annotated files and folders."""

from collections.abc import Iterable, Iterator

from fastcoref._document import Document, Source
from fastcoref.cli._terminal import tell
from fastcoref.corpus._search import Search, is_folder
from fastcoref.errors import InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options


def annotated_documents(paths: Iterable[str], format: str | None, options: Options) -> Iterator[Document]:
    """Corpora have endings of their own, so all of a folder's files are read but its plain texts."""
    for path in paths:
        search = Search([path], (), any_ending=True, input_format=format, avoid=None)
        for _, message in search.faults:
            raise InputError(message)
        texts = []
        for found in search.files:
            sources = _registry.Sources(found.path, format, options)
            for source in sources:
                if sources.format is _registry.TEXT and is_folder(path):
                    texts.append(found.path)
                else:
                    yield parse_aloud(source, options)
        if texts:
            tell(f"note: passed over plain text in {len(texts)} of the files, such as {texts[0]}")


def parse_aloud(source: Source, options: Options) -> Document:
    document = _registry.parse(source, options)
    for note in _registry.notes_on(document):
        tell(f"note: {note}")
    return document
