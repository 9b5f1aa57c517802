"""From documents to their results, one at a time or in groups."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, ParamSpec, TypeVar

from fastcoref._core.base.doc import Doc
from fastcoref._document import Document
from fastcoref._engine.model import Model
from fastcoref._engine.scoring import Reading
from fastcoref._engine.stages import run_stages
from fastcoref._layout import Layout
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
    layout: Layout
    hints: Hints


class Request(NamedTuple):
    """How documents are to be resolved."""

    model: Model
    link_threshold: float
    syntax: str = "predicted"
    gold_mentions: bool = False

    def resolve(self, document: Document) -> Resolution:
        return self._finish(self._read(document))

    def _read(self, document: Document) -> _Read:
        try:
            doc, layout = read_document(self.model.front_end, document)
            hints = apply_hints(document.hints, doc, layout)
            if self.syntax == "given":
                take_given_syntax(doc, document)
            if self.gold_mentions:
                hints = hints._replace(mentions=GivenMentions.of_clusters(document, layout))
        except (InputError, UsageError) as error:
            _name_in(error, document)
            raise
        return _Read(document, doc, layout, hints)

    def _finish(self, read: _Read, reading: Reading | None = None) -> Resolution:
        (document, doc, layout, hints), model = read, self.model
        reading, decoder = (
            reading or model.scorer.read(doc),
            model.gold_decoder if self.gold_mentions else model.decoder,
        )
        try:
            outcome = run_stages(reading, decoder, model.calibrator, hints, self.link_threshold)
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

    A short document is mostly Python, and threads that pass the GIL about for that are slower than one.
    """

    def __init__(self, request: Request, documents: Sequence[Document]) -> None:
        self._request, self._documents = request, documents
        self._reads = {
            number: attempt(request._read, document)
            for number, document in enumerate(documents)
            if is_short(document)
        }
        self._readings: dict[int, Reading] = {}
        self._long: dict[int, Resolution | Failure] = {}

    def score(self) -> None:
        """The scorer reads the short documents in one stretch without the GIL. Long ones are done whole."""
        plain = {
            number: own.doc
            for number, own in self._reads.items()
            if isinstance(own, _Read) and own.hints is NO_HINTS
        }
        readings = attempt(self._request.model.scorer.read_group, list(plain.values()))
        if not isinstance(readings, Exception):
            self._readings = dict(zip(plain, readings, strict=True))
        for number, document in enumerate(self._documents):
            if number not in self._reads:
                self._long[number] = attempt(self._request.resolve, document)

    def results(self) -> list[Resolution | Failure]:
        results = self._long | {
            number: attempt(self._request._finish, own, self._readings.get(number))
            if isinstance(own, _Read)
            else own
            for number, own in self._reads.items()
        }
        return [results[number] for number in range(len(self._documents))]


def _name_in(error: Exception, document: Document) -> None:
    if document.id is not None or document.source is not None:
        error.args = (f"{document._label()}: {error}",)
