"""The spaCy component, and how it is saved. Its settings are in spaCy's config, and its files in its data."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.tokens import Doc

from fastcoref._resolver import Resolver, load
from fastcoref._store.model_file import SHIPPED_MODELS, write_model
from fastcoref._util.arguments import checked_probability
from fastcoref._util.arrays import Array
from fastcoref._util.atomic import atomic_write
from fastcoref.errors import ModelError
from fastcoref.integrations._spacy_doc import annotate

_MODEL_FILE, _GAZETTEER_FILE = _FILES = "model.safetensors", "gazetteer"


class Settings(NamedTuple):
    model: str
    method: str
    solver: str
    gazetteer: str | None
    link_threshold: float | None
    min_confidence: float | None
    nominals: bool
    spare: bool = False
    persons: bool = False


class _Loaded(NamedTuple):
    resolver: Resolver
    has_own_model: bool
    gazetteer: Array | None  # the file's bytes, mapped, so that they can be saved after it is gone


class Component:
    """Adds clusters and `resolved_text` to each document. It reads only the document's text."""

    def __init__(self, settings: Settings) -> None:
        if settings.min_confidence is not None:
            checked_probability(settings.min_confidence, "min_confidence")
        self._settings = settings
        self._loaded: _Loaded | None = None
        # `spacy.load` gives the paths of the machine that saved the pipeline, and only then its files.
        with suppress(ModelError):
            self._ready()

    def __call__(self, doc: Doc) -> Doc:
        settings = self._settings
        result = self._ready().resolver.resolve(doc.text)
        replacements = result.replacements(
            min_confidence=settings.min_confidence,
            nominals=settings.nominals,
            spare=settings.spare,
            persons=settings.persons,
        )
        annotate(doc, result, replacements)
        return doc

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        resolver, has_own_model, gazetteer = self._ready()
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        if has_own_model:
            write_model(folder / _MODEL_FILE, resolver._model.arrays, resolver._model.metadata)
        else:
            (folder / _MODEL_FILE).unlink(missing_ok=True)
        if gazetteer is not None:
            with atomic_write(folder / _GAZETTEER_FILE) as stream:
                stream.write(gazetteer.data)
        else:
            (folder / _GAZETTEER_FILE).unlink(missing_ok=True)

    def from_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> "Component":
        model, gazetteer = (Path(path, name) for name in _FILES)
        if self._loaded is None or model.exists() or gazetteer.exists():
            self._loaded = self._load(
                str(model) if model.exists() else self._settings.model,
                str(gazetteer) if gazetteer.exists() else self._settings.gazetteer,
            )
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}
        return bytes(srsly.msgpack_dumps(files))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        try:
            files = srsly.msgpack_loads(bytes_data)
        except ValueError:
            files = None
        if not isinstance(files, dict) or not all(
            name in _FILES and isinstance(content, bytes) for name, content in files.items()
        ):
            raise ModelError("These bytes are not a saved fastcoref component. Save the pipeline again.")
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Windows keeps a mapped file
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            return self.from_disk(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._settings, self.to_bytes())

    def _ready(self) -> _Loaded:
        if self._loaded is None:
            self._loaded = self._load(self._settings.model, self._settings.gazetteer)
        return self._loaded

    def _load(self, model: str, gazetteer: str | None) -> _Loaded:
        settings = self._settings
        resolver = load(
            model,
            method=settings.method,
            solver=settings.solver,
            gazetteer=gazetteer,
            link_threshold=settings.link_threshold,
        )
        titles = None if gazetteer is None else np.memmap(gazetteer, np.uint8, "r")
        return _Loaded(resolver, model not in SHIPPED_MODELS, titles)


def _restore(settings: Settings, files: bytes) -> Component:
    return Component(settings).from_bytes(files)
