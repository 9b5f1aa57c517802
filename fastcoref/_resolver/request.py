"""From documents to their results, one at a time or in groups."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, ParamSpec, TypeVar

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.driver.columns import Clusters, resolve_utf8
from fastcoref._core.driver.compiled import Driver, Pass
from fastcoref._document import Document
from fastcoref._engine.model import Model
from fastcoref._engine.stages import run_stages
from fastcoref._layout import Layout, Notes
from fastcoref._reading.documents import read_document, take_given_syntax
from fastcoref._reading.given import GivenMentions
from fastcoref._reading.hints import NO_HINTS, Hints, apply_hints
from fastcoref._resolution import Resolution
from fastcoref.errors import InputError, UsageError

SHORT_CHARACTERS, SHORT_SENTENCES = 1000, 8

Failure = InputError | UsageError | MemoryError
_Given = ParamSpec("_Given")
_Made = TypeVar("_Made")


def is_short(item: object) -> bool:
    content = item if not isinstance(item, Document) else item.sentences if item.text is None else item.text
    if isinstance(content, list):
        return len(content) <= SHORT_SENTENCES
    return isinstance(content, str) and len(content) <= SHORT_CHARACTERS


def attempt(step: Callable[_Given, _Made], /, *args: _Given.args, **kwargs: _Given.kwargs) -> _Made | Failure:
    try:
        return step(*args, **kwargs)
    except (InputError, UsageError, MemoryError) as error:
        return error.with_traceback(None)  # which would hold on to all that the step made


class _Read(NamedTuple):
    document: Document
    doc: Doc
    layout: Layout | None  # a plain text has none until the driver has found its tokens
    hints: Hints
    compiled: Pass | None  # if the driver can take it


class Request(NamedTuple):
    """How documents are to be resolved."""

    model: Model
    link_threshold: float
    syntax: str = "predicted"
    gold_mentions: bool = False

    @property
    def driver(self) -> Driver | None:
        is_usual = not (self.link_threshold or self.gold_mentions) and self.syntax == "predicted"
        return self.model.driver if is_usual else None

    def resolve(self, document: Document) -> Resolution:
        read = self._read(document)
        self._score([read])
        return self._finish(read)

    def clusters_of(self, texts: Sequence[str]) -> Clusters:
        """Only their spans, with no result for a plain text."""
        encoded = [text.encode(errors="surrogatepass") for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return resolve_utf8(
            self.driver,
            b"".join(encoded),
            offsets,
            lambda number: self.resolve(Document(texts[number]))._rows,
        )

    def _read(self, document: Document) -> _Read:
        driver, text = self.driver, document.text
        try:
            is_bare = type(text) is str and document.sentences is None and document.hints == {}
            if driver and is_bare and (compiled := driver.begin_text(text or "")):
                return _Read(document, compiled.doc, None, NO_HINTS, compiled)
            doc, layout = read_document(self.model.front_end, document)
            hints = apply_hints(document.hints, doc, layout)
            if self.syntax == "given":
                take_given_syntax(doc, document)
            if self.gold_mentions:
                hints = hints._replace(mentions=GivenMentions.of_clusters(document, layout))
        except (InputError, UsageError) as error:
            _name_in(error, document)
            raise
        return _Read(
            document, doc, layout, hints, driver.begin(doc) if driver and hints is NO_HINTS else None
        )

    def _score(self, reads: list[_Read]) -> None:
        """What can be done for them all in one stretch without the GIL."""
        if self.model.driver:
            self.model.driver.run([own.compiled for own in reads if own.compiled])
        elif self.model.reads_trees:
            self.model.front_end.parser.parse(*(own.doc for own in reads if not own.doc.is_parsed))

    def _finish(self, read: _Read) -> Resolution:
        (document, doc, layout, hints, compiled), model = read, self.model
        layout = layout or Layout(doc.text, *doc.token_offsets(), doc.sentence_array(), counts_tokens=False)
        if compiled and compiled.is_finished:
            rows, notes = compiled.outcome()
            layout.notes = Notes._make(notes)
            return Resolution(document, layout, layout.placed(rows), optimal=True, model=model)
        decoder = model.gold_decoder if self.gold_mentions else model.decoder
        try:
            outcome = run_stages(
                model.scorer.read(doc), decoder, model.calibrator, hints, self.link_threshold
            )
        except (InputError, UsageError) as error:
            _name_in(error, document)
            raise
        layout.syntax = doc.syntax_array() if doc.is_parsed else None
        layout.notes, rows = outcome.notes(model.front_end), layout.placed(outcome.rows)
        return Resolution(
            document,
            layout,
            rows if hints.mentions is None else hints.mentions.restore(rows),
            optimal=outcome.linked.optimal,
            edges=outcome.linked.edges,
            model=model,
        )


class Group:
    """Documents that are resolved in three steps, of which only `score` is worth another thread.

    Threads that pass the GIL about for the Python around a short document are slower than one.
    """

    def __init__(self, request: Request, documents: Sequence[Document]) -> None:
        self._request, self._documents = request, documents
        self._states: list[_Read | Resolution | Failure | None] = [
            attempt(request._read, document) if is_short(document) else None for document in documents
        ]

    def score(self) -> None:
        """The short documents are scored together. Long ones are done whole."""
        if attempt(self._request._score, [own for own in self._states if isinstance(own, _Read)]):
            self._states = [None] * len(self._states)  # it failed, so each is tried by itself
        self._states = [
            attempt(self._request.resolve, document) if own is None else own
            for own, document in zip(self._states, self._documents, strict=True)
        ]

    def results(self) -> list[Resolution | Failure]:
        return [
            attempt(self._request._finish, own) if isinstance(own, _Read) else own
            for own in self._states
            if own is not None
        ]


def _name_in(error: Exception, document: Document) -> None:
    if document.id is not None or document.source is not None:
        error.args = (f"{document._label()}: {error}",)
