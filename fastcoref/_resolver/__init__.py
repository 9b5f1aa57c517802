"""Loading a model, and resolving texts with it."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from fastcoref._document import Document, Span
from fastcoref._engine.ilp import SOLVERS
from fastcoref._engine.model import ENCODER_METHODS, METHODS, Model, build_model
from fastcoref._reading.documents import read_document
from fastcoref._reading.heads import heads_by_tree
from fastcoref._reading.spans import checked_span
from fastcoref._resolution import Resolution
from fastcoref._resolver.request import Failure, Group, Request, attempt, is_short
from fastcoref._store.migrations import FORMAT_VERSION, migrated
from fastcoref._store.model_file import SHIPPED_MODELS, model_path, read_model, sparse_twin
from fastcoref._util.arguments import (
    checked_probability,
    checked_sentences,
    checked_text,
    is_integer,
    is_series,
    refuse_table,
)
from fastcoref.errors import UsageError

if TYPE_CHECKING:
    from fastcoref._passages import Passage


def load(
    model: str | os.PathLike[str] = "ontogum",
    *,
    method: str = "joint",
    solver: str = "auto",
    gazetteer: str | os.PathLike[str] | None = None,
    link_threshold: float | None = None,
) -> "Resolver":
    """Load a shipped model by its name, or any other by its path.

    Links whose confidence is below `link_threshold` are cut.
    """
    threshold = 0.0 if link_threshold is None else checked_probability(link_threshold, "link_threshold")
    _require_choice("method", method, METHODS)
    _require_choice("solver", solver, SOLVERS)
    arrays, metadata = read_model(model if method in ENCODER_METHODS else sparse_twin(model))
    name = os.fspath(model if model in SHIPPED_MODELS else model_path(model).absolute())
    if gazetteer is not None and not isinstance(gazetteer, str | os.PathLike):
        raise UsageError(f"A gazetteer is the path of a file, not {type(gazetteer).__name__}.")
    titles = None if gazetteer is None else os.path.abspath(gazetteer)
    return _resolver_of(arrays, metadata, name, _Options(method, solver, titles, threshold))


_GROUP_IN_MEMORY = 32  # short texts. Nobody can tell how far a list is read ahead.


class _Options(NamedTuple):
    """The keywords of `load`."""

    method: str = "joint"
    solver: str = "auto"
    gazetteer: str | None = None
    link_threshold: float = 0.0


class Resolver:
    """A model with its settings, made by `load`. Threads can share it, and it can be pickled."""

    def __init__(self, model: Model, name: str | None, options: _Options) -> None:
        self._model = model
        self._name = name
        self._options = options

    @property
    def info(self) -> dict[str, Any]:
        """The settings, and the model's own record of how it was trained."""
        return {
            "model": self._name,
            **self._options._asdict(),
            "scorer": self._model.metadata["scorer"],
            "format_version": FORMAT_VERSION,
            "bytes": sum(array.nbytes for array in self._model.arrays.values()),
            "metadata": copy.deepcopy(dict(self._model.metadata)),
        }

    def resolve(self, text: str | Document, **hints: Any) -> Resolution:
        """Resolve a text or a `Document`. Offsets index the caller's own string."""
        document = _as_document(text)
        if hints:
            document = copy.copy(document) if document is text else document
            document.hints = {**document.hints, **hints}
        return self._request().resolve(document)

    def resolve_tokens(self, sentences: Iterable[Iterable[str]], **hints: Any) -> Resolution:
        """Resolve lists of tokens, keeping the caller's tokens and sentences."""
        return self._request().resolve(Document(sentences=checked_sentences(sentences), hints=hints))

    def resolve_many(
        self,
        items: Iterable[str | Document],
        *,
        workers: int = 1,
        on_error: str = "raise",
        syntax: str = "predicted",
        gold_mentions: bool = False,
    ) -> Iterator[Resolution]:
        """Yield one result for each item, lazily and in order.

        With `on_error="return"`, a bad item gives an empty result whose `error` is set. With
        `syntax="given"`, the documents' own tags and trees are used. With `gold_mentions`, the spans of
        their own clusters are the mentions, and only the grouping is predicted.
        """
        refuse_table(items)
        if not is_series(items):
            raise UsageError(
                f"resolve_many takes a list or an iterator of texts, not one {type(items).__name__}. "
                "Use resolve for a single text."
            )
        _check_running(workers, on_error)
        _require_choice("syntax", syntax, ("predicted", "given"))
        request = self._request(syntax, gold_mentions)
        if workers == 1:
            return (_settled(item, attempt(_resolve_item, request, item), on_error) for item in items)
        return (
            _settled(item, outcome, on_error) for item, outcome in _outcomes(request, items, int(workers))
        )

    def resolve_column(
        self, column: object, *, workers: int = 1, on_error: str = "raise", rewrite: bool = False
    ) -> Any:
        """A `pyarrow.Table` with a row for each text: `clusters`, `error` and, if asked, `resolved_text`."""
        from fastcoref._resolver.columns import checked_column, table_of  # pyarrow is optional

        _check_running(workers, on_error)
        return table_of(self._request(), checked_column(column), int(workers), on_error, rewrite=rewrite)

    def follow_up(self, messages: Sequence[Mapping[str, Any]], **rewriting: Any) -> "Passage":
        """A chat's last message, rewritten to stand alone. It takes the options of `Resolution.rewrite`.

        The messages are dictionaries with "role" and "content", the oldest first.
        """
        from fastcoref._answers.follow_ups import on_its_own  # `spans()` starts sooner without these
        from fastcoref._reading.chats import chat_of

        document, start = chat_of(messages)
        model = self._model._replace(rewriting=self._model.following_up)
        result = Request(model, self._options.link_threshold).resolve(document)
        return on_its_own(result.passage(start, len(result.text), **rewriting), result._layout, result._rows)

    def _request(self, syntax: str = "predicted", gold_mentions: bool = False) -> Request:
        return Request(self._model, self._options.link_threshold, syntax, gold_mentions)

    def _find_heads(self, document: Document, spans: Iterable[Span]) -> dict[Span, Span]:
        """The head of each span by our own parse, in the document's own unit."""
        doc, layout = read_document(self._model.front_end, document)
        checked = [checked_span(span, layout) for span in spans]
        return heads_by_tree(self._model.front_end.analyse(doc), layout, checked)

    def __reduce__(self) -> tuple[Any, ...]:
        # Every installation has the shipped models, but a user's file may be gone or on another machine.
        if self._name in SHIPPED_MODELS:
            return partial(load, **self._options._asdict()), (self._name,)
        content = dict(self._model.arrays), self._model.metadata
        return _restore, (*content, self._name, tuple(self._options), FORMAT_VERSION)

    def __repr__(self) -> str:
        method, solver = self._options.method, self._options.solver
        return f"Resolver(model={self._name!r}, method={method!r}, solver={solver!r})"


def _restore(
    arrays: Any, metadata: Any, name: str | None, options: Sequence[Any], version: int = 1
) -> Resolver:
    """Pickles name this function and `_Options`. Those of format 1 give no version."""
    return _resolver_of(*migrated(arrays, metadata, version, "The pickled model"), name, _Options(*options))


def _resolver_of(arrays: Any, metadata: Any, name: str | None, options: _Options) -> Resolver:
    gazetteer = None
    if options.gazetteer is not None:
        from fastcoref._store.gazetteer import open_gazetteer  # most runs start sooner without it

        gazetteer = open_gazetteer(options.gazetteer)
    model = build_model(arrays, metadata, options.method, options.solver, gazetteer)
    if name in SHIPPED_MODELS:
        model = model._replace(name=sparse_twin(name) if model.reads_trees else name)
    return Resolver(model, name, options)


def _as_document(item: object) -> Document:
    return item if isinstance(item, Document) else Document(checked_text(item))


def _resolve_item(request: Request, item: object) -> Resolution:
    return request.resolve(_as_document(item))


class _Items:
    """A group of the caller's items, of which some may not be documents."""

    def __init__(self, request: Request, items: list[object]) -> None:
        self._items, self._documents = items, [attempt(_as_document, item) for item in items]
        self._group = Group(request, [own for own in self._documents if isinstance(own, Document)])

    def __len__(self) -> int:
        return len(self._items)

    def scored(self) -> "_Items":
        self._group.score()
        return self

    def outcomes(self) -> Iterator[tuple[object, Resolution | Failure]]:
        results = iter(self._group.results())
        for item, own in zip(self._items, self._documents, strict=True):
            yield item, next(results) if isinstance(own, Document) else own


def _outcomes(
    request: Request, items: Iterable[object], workers: int
) -> Iterator[tuple[object, Resolution | Failure]]:
    from fastcoref._util.parallel import GROUP, in_groups, map_in_threads  # thread pools are slow to import

    size = _GROUP_IN_MEMORY if type(items) in (list, tuple) else GROUP
    groups = (_Items(request, group) for group in in_groups(items, is_short, size))
    for group in map_in_threads(_Items.scored, groups, workers, weigh=lambda own: min(len(own), GROUP)):
        yield from group.outcomes()


def _settled(item: object, outcome: Resolution | Failure, on_error: str) -> Resolution:
    if isinstance(outcome, Resolution):
        return outcome
    if on_error == "raise" or isinstance(outcome, MemoryError):
        raise outcome
    document = attempt(_as_document, item)
    return Resolution._failed(document if isinstance(document, Document) else Document(""), outcome)


def _check_running(workers: Any, on_error: str) -> None:
    if not is_integer(workers) or workers < 1:
        raise UsageError(f"The number of workers must be a whole number from 1, not {workers!r}.")
    _require_choice("on_error", on_error, ("raise", "return"))


def _require_choice(option: str, value: object, choices: Iterable[str]) -> None:
    if value not in tuple(choices):
        raise UsageError(f"There is no {option} {value!r}. Choose from: {', '.join(choices)}.")
